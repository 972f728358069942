"""Whether a gap between two sets of rows goes once they are made alike in base rate, or in scale."""

from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, ratio
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import HasCaseMix, HasTruth
from evalsheet.results import Explanation
from evalsheet.stats.interval import Interval, square_and_add

LEAST_SCALE = 1.2
NEGLIGIBLE = 0.1
"""Of the gap. With many rows, even a trivial remainder is beyond chance."""
_POWERS = {"target": 1, "target squared": 2}
_WITHIN_AN_OUTCOME = ("recall", "fpr", "fnr", "specificity", "roc_auc", "gini", "ks", "balanced_accuracy")


def explain(
    study: Study[Any, Any], metric: Metric[Any], ours: Estimator[Any], theirs: Estimator[Any]
) -> Explanation | None:
    skill = study.model.skill.metric
    if not isinstance(study.model, HasTruth) or metric in study.measures:
        return None
    if isinstance(study.model, HasCaseMix) and metric is skill:
        return "case mix" if _is_case_mix(study, metric, ours, theirs) else None
    truth = study.model.truth
    if truth.dtype.kind == "f":
        return "scale" if _is_scale(study, metric, ours, theirs) else None
    if metric.key in _WITHIN_AN_OUTCOME:
        return None
    # Each row's outcome or class or, with several labels, how many it has.
    strata = truth if truth.ndim == 1 else truth.sum(0)
    return "base rate" if _is_base_rate(study, metric, ours, theirs, strata) else None


def _is_base_rate(
    study: Study[Any, Any], metric: Metric[Any], ours: Estimator[Any], theirs: Estimator[Any], strata: Ints
) -> bool:
    """Direct standardisation: one side is reweighted to the other's mix of outcomes."""
    size = int(strata.max()) + 1
    mixes = [side.rows.sum_by(side.rows.of(strata), size) / side.rows.weights.sum() for side in (ours, theirs)]
    sides = [ours, theirs]
    moved = 0 if (mixes[0] > 0)[mixes[1] > 0].all() else 1
    if not (rows := _reweighted(sides[moved].rows, strata, mixes[1 - moved])):
        return False
    sides[moved] = study.model.on(rows)[metric]
    return _has_gone(ours.minus(metric, theirs), *(_measure(metric, side) for side in sides))


def is_down_to_base_rate(
    study: Study[Any, Any], metric: Metric[Any], rows: Rows, gap: float, theirs: tuple[float, Interval], rate: float
) -> bool:
    """The same, where all that is known of the other side is its figure and its base rate."""
    if metric.key in _WITHIN_AN_OUTCOME or metric in study.measures:
        return False
    alike = _reweighted(rows, study.model.truth, np.array([1 - rate, rate]))
    return bool(alike and _has_gone(gap, _measure(metric, study.model.on(alike)[metric]), theirs))


def _reweighted(rows: Rows, strata: Ints, mix: Floats) -> Rows | None:
    own, weights = rows.of(strata).astype(int), np.zeros(len(strata))
    weights[rows.index] = rows.weigh(ratio(mix, rows.sum_by(own, len(mix)) / rows.weights.sum())[own])
    return rows.reweighted(weights) if weights.any() else None


def _is_case_mix(study: Study[Any, Any], metric: Metric[Any], ours: Estimator[Any], theirs: Estimator[Any]) -> bool:
    """Predictions can also be alike because the model knows nothing there, so it must still beat guessing."""
    beyond_expected = []
    for side in (ours, theirs):
        expected = study.model.expected_skill(side.rows, study.rows)
        beyond_expected.append((side.value(metric) - expected, side.interval(metric).shifted(-expected)))
    has_skill = ours.interval(metric).low > study.model.skill.chance
    return bool(has_skill and _has_gone(ours.minus(metric, theirs), *beyond_expected))


def _is_scale(study: Study[Any, Any], metric: Metric[Any], ours: Estimator[Any], theirs: Estimator[Any]) -> bool:
    """Misses that are larger only as the values are, or a larger share of them only as the values are smaller."""
    truths = [side.rows.of(study.model.truth) for side in (ours, theirs)]
    if min(truth.min() for truth in truths) < 0 or not all(truth.any() for truth in truths):
        return False
    own, other = (
        np.average(truth, weights=side.rows.weights) for truth, side in zip(truths, (ours, theirs), strict=True)
    )
    if metric.unit == "percent" and other >= LEAST_SCALE * own:
        mae = next(each for each in study.scorecard if each.key == "mae")
        sizes = [_measure(mae, study.model.on(side.rows)[mae]) for side in (ours, theirs)]
        difference = square_and_add(*sizes[0], *sizes[1])
        return difference.low <= 0 <= difference.high or abs(sizes[0][0] / sizes[1][0] - 1) <= NEGLIGIBLE
    if metric.unit not in _POWERS or own < LEAST_SCALE * other:
        return False
    factor = (own / other) ** _POWERS[metric.unit]
    value, interval = _measure(metric, theirs)
    scaled = factor * value, Interval(factor * interval.low, factor * interval.high, None)
    return _has_gone(ours.minus(metric, theirs), _measure(metric, ours), scaled)


def _measure(metric: Metric[Any], estimator: Estimator[Any]) -> tuple[float, Interval]:
    return estimator.value(metric), estimator.interval(metric)


def _has_gone(gap: float, ours: tuple[float, Interval], theirs: tuple[float, Interval]) -> bool:
    """Most of the gap must go, and what is left must be trivial or within chance."""
    left, remainder = (ours[0] - theirs[0]) / gap, square_and_add(*ours, *theirs)
    return bool(left <= NEGLIGIBLE or (left <= 0.5 and remainder.low <= 0 <= remainder.high))
