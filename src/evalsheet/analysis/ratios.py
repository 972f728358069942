"""Each group against the reference group that the card names, as ratios."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from evalsheet.analysis.records import measured
from evalsheet.analysis.slices import subsets
from evalsheet.analysis.study import Study
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.groups import Group
from evalsheet.errors import InputError, quote, suggest
from evalsheet.estimators.estimator import Scorecard
from evalsheet.metrics.metric import Metric
from evalsheet.reading.labels import meaning
from evalsheet.results import Estimate, Record, Skipped, Slicing
from evalsheet.results.ratios import RatioCorrection
from evalsheet.stats.interval import bonferroni_stretch
from evalsheet.wording.ratios import RATIO, REFERENCES


def ratios(study: Study[Any, Any]) -> Iterator[Record]:
    references, compared = [], 0
    for columns, groups in study.dataset.groupings.items():
        if not set(columns) <= set(study.card.references) or len(groups) < 2:
            continue
        topic = f"Ratios by {' and '.join(columns)}"
        if not (reference := reference_among(study.card, groups)):
            yield Skipped(topic=topic, reason="The reference group is too small to show, as `min_group` asks.")
        elif not study.ratios:
            yield Skipped(topic=topic, reason="These measures have no true zero, so their ratios would mean nothing.")
        else:
            references.append(reference.slice)
            compared += len(groups) - 1
            yield from _against(study, reference, [group for group in groups if group is not reference])
    if references:
        yield Slicing(name=REFERENCES, slices=references)
        yield RatioCorrection(stretch=bonferroni_stretch(study.card.intervals.level, compared)).stored()


def _against(study: Study[Any, Any], reference: Group, groups: list[Group]) -> Iterator[Estimate]:
    """The rivals get the task's own ratios, which show whether another model would treat the groups more alike."""
    rows, slices = study.rows.other(reference.index), subsets(study, RATIO, groups)
    for model in ("model", *(study.rivals if study.own_ratios else ())):
        theirs = study.scorecard_on(rows, model)
        wanted = study.ratios if model == "model" else study.own_ratios
        for subset in slices:
            ours = study.scorecard_on(subset.rows, model)
            for ratio, of in wanted.items():
                if of in ours:
                    yield measure_ratio(ratio, of, ours, theirs, model=model, **subset.identity)


def measure_ratio(
    ratio: Metric[Any], of: Metric[Any], group: Scorecard, reference: Scorecard, **identity: Any
) -> Estimate:
    ours, theirs = group[of].value(of), reference[of].value(of)
    fields: dict[str, Any] = {"value": None}
    if not isfinite(ours):
        fields["reason"] = of.undefined
    elif not theirs > 0:
        fields["reason"] = f"in the reference group, {'the measure is 0' if theirs == 0 else of.undefined}"
    else:
        fields = measured(ours / theirs, group[of].ratio(of, reference[of]))
    return Estimate(metric=ratio.key, n=group[of].rows.n, **fields, **identity)


def reference_among(card: Card, groups: list[Group]) -> Group | None:
    """The group that is the reference of each of its columns, however the card spells them."""
    wanted = {column: card.references.get(column, "") for column in groups[0].slice}
    alike = [
        group
        for group in groups
        if not group.is_pool and all(meaning(group.slice[column]) == meaning(wanted[column]) for column in wanted)
    ]
    return max(alike, key=lambda group: group.slice == wanted, default=None)


def check_references(study: Study[Any, Any], source: CardSource) -> None:
    """Each must serve in some grouping. The message names no group that the report would not."""
    card, problems = study.card, []
    for column, name in card.references.items():
        found = {columns: groups for columns, groups in study.dataset.groupings.items() if column in columns}
        if any(reference_among(card, groups) for groups in found.values()):
            continue
        cause = f"{quote(column)} is only crossed with other columns, where its reference makes no group to show."
        fix = "List it under `groups` on its own too, or give each of the crossed columns a reference."
        if alone := found.get((column,)):
            cause = f"the reference {quote(name)} is not among the groups of {quote(column)} that may be shown."
            named = [group.slice[column] for group in alone if not group.is_pool]
            fix = suggest(name, named) if named else "Lower `min_group`, or remove the reference."
        problems.append(source.problem(("groups",), cause, fix))
    if problems:
        raise InputError(*problems)
