"""Failure rates by capability, by type of test and by test."""

from collections.abc import Iterator

from evalsheet.analysis.records import estimate
from evalsheet.analysis.slices import slice_estimates, subsets
from evalsheet.analysis.study import Study
from evalsheet.dataset.groups import divide, split_by
from evalsheet.reading.labels import Labels
from evalsheet.results import Record, Slicing
from evalsheet.tasks.behaviour.card import BehaviourCard
from evalsheet.tasks.behaviour.metrics import FAILURE_RATE
from evalsheet.tasks.behaviour.predictions import BehaviourPredictions
from evalsheet.tasks.behaviour.series import SuiteFacts, View

BehaviourStudy = Study[BehaviourCard, BehaviourPredictions]


def failures(study: BehaviourStudy) -> Iterator[Record]:
    card, dataset, views = study.card, study.dataset, _views(study)
    # A suite that is attached to another card gets none of the shared analyses, so it needs its own overall rate.
    yield estimate(FAILURE_RATE, study.scorecard[FAILURE_RATE])
    yield SuiteFacts(
        acceptable=card.acceptable,
        constant=study.model.is_constant,
        capabilities=len(split_by(views[View.CAPABILITIES])),
        tests=len(split_by(views[View.TESTS])),
    ).stored()
    divided = divide(views, dataset.divisions, dataset.counted[: dataset.scored], card.min_group, dataset.fewest)
    for view, parts in divided.items():
        yield Slicing(name=view.value, slices=[part.slice for part in parts])
        yield from slice_estimates(study, subsets(study, view.slice_kind, parts), beside=[FAILURE_RATE])


def _views(study: BehaviourStudy) -> dict[View, dict[str, Labels]]:
    """The columns that each view slices by."""
    card, model, scored = study.card, study.model, study.dataset.scored
    capabilities, tests, types = model.names
    capability = {card.capability: Labels(model.capability[:scored], capabilities)}
    test = {card.test: Labels(model.test[:scored], tests)}
    views = {View.CAPABILITIES: capability, View.TESTS: capability | test, View.TEST_NAMES: test}
    if types:
        kind = {card.type or "type": Labels(model.kind[:scored], types)}
        views |= {View.TYPES: kind, View.CELLS: capability | kind}
    return views
