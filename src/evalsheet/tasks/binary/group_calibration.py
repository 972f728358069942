"""Calibration in each group and test set. Groups that the card asks to see also get a curve, or a test."""

from collections.abc import Iterator
from math import nan
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, estimates
from evalsheet.analysis.shift import shifted_sets
from evalsheet.analysis.slices import Subset
from evalsheet.dataset.groups import Group
from evalsheet.estimators.events import ExpectedEvents
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.calibration import MEAN_PREDICTION, OBSERVED_EXPECTED
from evalsheet.results import Record, Slicing
from evalsheet.results.calibration import CALIBRATED, GroupCurves, GroupEvents, SmoothCurve
from evalsheet.stats.excess import binomial_test, jeffreys_test
from evalsheet.stats.unpaired import holm
from evalsheet.tasks.binary.calibration import Calibrated
from evalsheet.tasks.binary.sites import pooled_over_sites
from evalsheet.tasks.binary.study import BinaryStudy

MOST_FITTED_UNASKED = 100_000
"""On more rows, two fits in every slice would slow a report that does not show them."""


def group_calibration(study: BinaryStudy) -> Iterator[Record]:
    if not study.model.has_probabilities:
        return
    card, shown = study.card, list[tuple[Subset, Calibrated]]()
    is_small = len(study.dataset.order) <= MOST_FITTED_UNASKED
    for columns, groups in study.dataset.groupings.items():
        if len(groups) < 2:
            continue
        is_shown = len(columns) == 1 and columns[0] in card.calibrated_columns
        for subset in (_within(study, group) for group in groups):
            own = Calibrated.on(study.model, subset.rows)
            yield from _measures(own, subset, with_fits=is_shown or is_small)
            if is_shown:
                shown.append((subset, own))
                yield estimate(MEAN_PREDICTION, own.events, **subset.identity)
                yield from _of_rivals(study, subset)
    for subset in shifted_sets(study) if len(study.dataset.sets) > 1 else ():
        yield from _measures(Calibrated.on(study.model, subset.rows), subset, with_fits=is_small)
    if shown:
        yield Slicing(name=CALIBRATED, slices=[subset.slice for subset, _ in shown])
        yield from (_events(study, shown).stored(), _curves(study, shown).stored())
    if column := card.calibration.sites:
        yield from pooled_over_sites(study, [(subset, own) for subset, own in shown if column in subset.slice])


def _measures(own: Calibrated, subset: Subset, *, with_fits: bool) -> Iterator[Record]:
    return estimates(own.scorecard if with_fits else {OBSERVED_EXPECTED: own.events}, **subset.identity)


def _within(study: BinaryStudy, group: Group) -> Subset:
    """Where each group is one cluster, as a site may be, that is no doubt about the group's own figures."""
    whole = set() if group.is_pool else {("cluster", column) for column in group.slice}
    others = tuple(each for each in study.rows.dependence if (each.record.kind, each.record.column) not in whole)
    return Subset(
        "group", group.slice, Rows(group.index, study.dataset.weights, study.rows.options, others, study.rows.merged)
    )


def _of_rivals(study: BinaryStudy, subset: Subset) -> Iterator[Record]:
    for name, rival in study.models.rivals.items():
        if rival.has_probabilities:
            yield estimate(OBSERVED_EXPECTED, Calibrated.on(rival, subset.rows).events, model=name, **subset.identity)


def _events(study: BinaryStudy, shown: list[tuple[Subset, Calibrated]]) -> GroupEvents:
    jeffreys, binomial = np.array(
        [_tests(own.events) if subset.slice.keys() <= study.card.orders.keys() else (nan, nan) for subset, own in shown]
    ).T
    adjusted, is_tested = binomial.copy(), np.isfinite(binomial)
    adjusted[is_tested] = holm(binomial[is_tested])
    events = [own.events.count for _, own in shown]
    return GroupEvents(events=events, jeffreys=jeffreys, binomial=binomial, adjusted=adjusted)


def _tests(events: ExpectedEvents) -> tuple[float, float]:
    """Weighted or dependent rows count for as many equal and independent ones as they are worth."""
    trials = events.trials / events.rows.design_effect
    counts = events.observed_rate * trials, trials, events.expected_rate
    return jeffreys_test(*counts), binomial_test(*counts)


def _curves(study: BinaryStudy, shown: list[tuple[Subset, Calibrated]]) -> GroupCurves:
    """A grade spans too little of the scale for a curve."""
    columns: dict[str, list[Any]] = {key: [] for key in GroupCurves.model_fields}
    for place, (subset, own) in enumerate(shown):
        if not subset.slice.keys() <= study.card.orders.keys() and (curve := own.curve(study.dataset.fewest)):
            for key in SmoothCurve.model_fields:
                columns[key] += getattr(curve, key)
            columns["group"] += [place] * len(curve.predicted)
    return GroupCurves.model_validate(columns)
