"""Each shifted test set against the reference: how far the results fall, for whom, and what else moved."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.dependence import rows_with_ties
from evalsheet.analysis.explanations import explain
from evalsheet.analysis.slice_calibration import miscalibration
from evalsheet.analysis.slices import Subset, measure_slices, slice_estimates
from evalsheet.analysis.splits import contrast
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, ratio
from evalsheet.dataset.dataset import TestSet
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Distribution
from evalsheet.results import Contrast, Drift, Estimate, Record, Skipped, Slice, Slicing
from evalsheet.stats.interval import bonferroni_stretch
from evalsheet.stats.serial import design_effect
from evalsheet.stats.unpaired import chi_squared, holm
from evalsheet.wording.numbers import number, percent

BINS = 10
FEWEST_ROWS = 10
"""With fewer, one or two unlucky rows would make a finding."""
LEAST_DISTANCE = 0.02
"""With many rows, even a trivial change is beyond chance."""


def shift(study: Study[Any, Any]) -> Iterator[Record]:
    sets, level = study.dataset.sets, study.card.intervals.level
    if not study.card.shift or len(sets) < 2:
        reason = "The intervals cover chance in which rows were scored. " + (
            "No other test set has a row to score." if study.card.shift else "`shift` would compare other test sets."
        )
        yield Skipped(topic="A change in the world", reason=reason)
        return
    slices = shifted_sets(study)
    yield Slicing(name="sets", slices=[each.slice for each in slices])
    drifts: list[Drift] = []
    worst_groups: list[Slice] = []
    for each, (subset, scorecard, found) in zip(
        sets, measure_slices(study, slices, beside=study.key_metrics), strict=True
    ):
        in_groups = _in_groups(study, each, subset)
        yield from (*found, *in_groups)
        if defined := [record for record in in_groups if record.value is not None]:
            worst = min if study.headline.better == "higher" else max
            worst_groups.append(worst(defined, key=lambda record: record.value or 0).slice)
        if each is not sets[0]:
            yield from _changes(study, scorecard, subset, slices[0].slice)
            yield from miscalibration(study, scorecard, subset.slice)
            drifts += [_drift(kind, study.rows, subset.rows, subset.slice) for kind in study.model.distributions()]
    yield Slicing(name="worst groups", slices=worst_groups)
    for drift, p_value in zip(drifts, holm(np.array([drift.p_adjusted for drift in drifts])).tolist(), strict=True):
        moved = p_value <= 1 - level and drift.distance >= LEAST_DISTANCE
        yield drift.model_copy(update={"p_adjusted": p_value, "moved": moved})


def shifted_sets(study: Study[Any, Any]) -> list[Subset]:
    """The reference first. Each of the others has its own dependence."""
    card, dataset = study.card, study.dataset
    rows = [study.rows, *(rows_with_ties(card, dataset, study.model, each.index) for each in dataset.sets[1:])]
    return [Subset("set", {card.shift.column: each.name}, own) for each, own in zip(dataset.sets, rows, strict=True)]


def _changes(study: Study[Any, Any], scorecard: Scorecard, subset: Subset, reference: Slice) -> Iterator[Contrast]:
    tests = (len(study.dataset.sets) - 1) * len(study.judged_on)
    can_fall = subset.rows.n >= FEWEST_ROWS and "model" not in study.inverted
    for metric, estimator in scorecard.items():
        if metric.unit != "count":
            change = contrast(metric, estimator, study.scorecard[metric], reference, **subset.identity)
            fell = can_fall and metric in study.judged_on and _stands(change, tests, study.card.intervals.level)
            cause = explain(study, metric, estimator, study.scorecard[metric]) if fell else None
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
    name, values, labels = distribution
    sides, size = [side.of(values) for side in (reference, rows)], len(labels)
    if labels:
        codes = [side.astype(int) for side in sides]
    else:
        edges = np.unique(np.quantile(np.concatenate(sides), np.arange(1, BINS) / BINS, method="lower"))
        codes, size = [np.searchsorted(edges, side) for side in sides], len(edges) + 1
    before, after = (_shares(side, at, size) for side, at in zip((reference, rows), codes, strict=True))
    if labels:
        most = size - 1 - int(np.argmax(np.abs(after - before).round(12)[::-1]))
        detail = f"“{labels[most]}” went from {percent(before[most])} to {percent(after[most])}"
    else:
        means = (np.average(at, weights=side.weights) for side, at in zip((reference, rows), sides, strict=True))
        detail = "the mean went from {} to {}".format(*(number(float(mean)) for mean in means))
    if np.abs(after - before).max() < 0.005:
        detail = ""
    worth = (_worth(side, at) for side, at in zip((reference, rows), codes, strict=True))
    distance = float(np.abs(after - before).sum() / 2)
    return Drift(
        slice=slice,
        of=name,
        distance=distance,
        p_adjusted=chi_squared(before, after, *worth),
        moved=False,
        detail=detail,
    )


def _shares(rows: Rows, codes: Ints, size: int) -> Floats:
    return ratio(rows.sum_by(codes, size), rows.weights.sum())


def _worth(rows: Rows, codes: Ints) -> float:
    """As independent rows. The values themselves can bunch in clusters or in time even where the errors do not."""
    centred = codes - codes.mean()
    effects = [design_effect(centred, rows.of(each.neighbourhoods)) for each in rows.dependence if centred.any()]
    return rows.effective_n / max([rows.design_effect, *effects])
