"""Each shifted test set against the reference: how far the results fall, for whom, and what else moved."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from evalsheet.analysis.dependence import rows_with_ties
from evalsheet.analysis.explanations import explain
from evalsheet.analysis.slice_calibration import miscalibration
from evalsheet.analysis.slices import Measurement, Subset, measure_slices, slice_estimates
from evalsheet.analysis.splits import contrast
from evalsheet.analysis.stability import deciles, score_of, shares_in, stability, worth
from evalsheet.analysis.study import Study
from evalsheet.arrays import lower_quantiles
from evalsheet.dataset.dataset import TestSet
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Distribution
from evalsheet.results import Contrast, Drift, Estimate, Record, Skipped, Slice, Slicing
from evalsheet.stats.interval import bonferroni_stretch
from evalsheet.stats.unpaired import chi_squared, holm
from evalsheet.wording.numbers import number, percent

BINS = 10
FEWEST_ROWS = 10
"""With fewer, one or two unlucky rows would make a finding."""
LEAST_DISTANCE = 0.02
"""With many rows, even a trivial change is beyond chance."""


def shift(study: Study[Any, Any]) -> Iterator[Record]:
    reference, level = study.dataset.reference, study.card.intervals.level
    others = [each for each in study.dataset.sets if each is not reference]
    if not reference or not others:
        reason = "The intervals cover chance in which rows were scored. " + (
            "No other test set has a row to score." if study.card.shift else "`shift` would compare other test sets."
        )
        yield Skipped(topic="A change in the world", reason=reason)
        return
    sets = [reference, *others]
    slices = [as_subset(study, each) for each in sets]
    yield Slicing(name="sets", slices=[each.slice for each in slices])
    drifts: list[Drift] = []
    worst_groups: list[Slice] = []
    # Rivals and baselines need have no predictions for the training or validation rows.
    (before,) = measure_slices(study, slices[:1], beside=study.key_metrics if study.dataset.reference_is_tested else ())
    measurements = measure_slices(study, slices[1:], beside=study.key_metrics)
    for each, (subset, scorecard, found) in zip(sets, chain([before], measurements), strict=True):
        in_groups = _in_groups(study, each, subset)
        yield from (*found, *in_groups)
        if defined := [record for record in in_groups if record.value is not None]:
            worst = min if study.headline.better == "higher" else max
            worst_groups.append(worst(defined, key=lambda record: record.value or 0).slice)
        if subset.rows is not study.rows and (each is not reference or study.dataset.reference_is_tested):
            yield from miscalibration(study, scorecard, subset.slice)
        if each is not reference:
            yield from _changes(study, scorecard, subset, before, len(others))
            drifts += [_drift(kind, slices[0].rows, subset.rows, subset.slice) for kind in study.model.distributions()]
    yield from _stability(study, slices[0], slices[1:])
    yield Slicing(name="worst groups", slices=worst_groups)
    for drift, p_value in zip(drifts, holm(np.array([drift.p_adjusted for drift in drifts])).tolist(), strict=True):
        moved = p_value <= 1 - level and drift.distance >= LEAST_DISTANCE
        yield drift.model_copy(update={"p_adjusted": p_value, "moved": moved})


def shifted_sets(study: Study[Any, Any]) -> list[Subset]:
    """The scored one first."""
    return [as_subset(study, each) for each in study.dataset.sets]


def as_subset(study: Study[Any, Any], each: TestSet) -> Subset:
    """Every set has its own dependence."""
    card, dataset = study.card, study.dataset
    rows = study.rows if each is dataset.sets[0] else rows_with_ties(card, dataset, study.model, each.index)
    return Subset("set", {card.shift.column: each.name}, rows)


def _stability(study: Study[Any, Any], reference: Subset, others: list[Subset]) -> Iterator[Record]:
    rivals = study.models.rivals if study.dataset.reference_is_tested else {}
    for name, model in {"model": study.model, **rivals}.items():
        if (scores := score_of(model)) is None:
            continue
        bands = deciles(scores, reference.rows, study.dataset.fewest)
        for subset in others:
            found, shares = stability(bands, scores, subset.rows, model=name, **subset.identity)
            yield found
            if subset.rows is study.rows:
                yield shares.stored(name)


def _changes(
    study: Study[Any, Any], scorecard: Scorecard, subset: Subset, reference: Measurement, sets: int
) -> Iterator[Contrast]:
    tests, before = sets * len(study.judged_on), reference.scorecard
    can_fall = min(subset.rows.n, reference.subset.rows.n) >= FEWEST_ROWS and "model" not in study.inverted
    can_fall &= not study.dataset.reference_was_learned
    for metric, estimator in scorecard.items():
        if metric.unit != "count":
            change = contrast(metric, estimator, before[metric], reference.subset.slice, **subset.identity)
            fell = can_fall and metric in study.judged_on and _stands(change, tests, study.card.intervals.level)
            cause = explain(study, metric, estimator, before[metric]) if fell else None
            yield change.model_copy(update={"flagged": fell and not cause, "explained_by": cause})


def _stands(change: Contrast, tests: int, level: float) -> bool:
    """Whether it is still a fall with its interval widened by Bonferroni's correction."""
    if change.verdict != "worse" or change.value is None or change.low is None or change.high is None:
        return False
    reach = change.value - change.low if change.value > 0 else change.high - change.value
    return abs(change.value) > reach * bonferroni_stretch(level, tests)


def _in_groups(study: Study[Any, Any], each: TestSet, subset: Subset) -> list[Estimate]:
    groups = (group for groups in each.groupings.values() if len(groups) > 1 for group in groups)
    slices = (Subset("group in a set", subset.slice | g.slice, subset.rows.other(g.index)) for g in groups)
    return list(slice_estimates(study, slices, [study.headline]))


def _drift(distribution: Distribution, reference: Rows, rows: Rows, slice: Slice) -> Drift:
    name, values, labels, _ = distribution
    sides, size = [side.of(values) for side in (reference, rows)], len(labels)
    if labels:
        codes = [side.astype(int) for side in sides]
    else:
        counts = None if reference.counts is None or rows.counts is None else np.append(reference.counts, rows.counts)
        edges = np.unique(lower_quantiles(np.concatenate(sides), np.arange(1, BINS) / BINS, counts))
        codes, size = [np.searchsorted(edges, side) for side in sides], len(edges) + 1
    before, after = (shares_in(side, at, size) for side, at in zip((reference, rows), codes, strict=True))
    if labels:
        most = size - 1 - int(np.argmax(np.abs(after - before).round(12)[::-1]))
        detail = f"“{labels[most]}” went from {percent(before[most])} to {percent(after[most])}"
    else:
        means = (np.average(at, weights=side.weights) for side, at in zip((reference, rows), sides, strict=True))
        detail = "the mean went from {} to {}".format(*(number(float(mean)) for mean in means))
    if np.abs(after - before).max() < 0.005:
        detail = ""
    sizes = (worth(side, at) for side, at in zip((reference, rows), codes, strict=True))
    distance = float(np.abs(after - before).sum() / 2)
    return Drift(
        slice=slice,
        of=name,
        distance=distance,
        p_adjusted=chi_squared(before, after, *sizes),
        moved=False,
        detail=detail,
    )
