"""Whether a pooled score mostly reflects which group each row is in."""

from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, measured
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, ratio, subtract, sum_by
from evalsheet.results import Estimate, Shortcut
from evalsheet.stats.interval import Interval


def shortcut(study: Study[Any, Any], columns: tuple[str, ...], codes: Ints, skills: list[Estimate]) -> Shortcut:
    """`codes` has each row's group, and `skills` the model's skill in each group."""
    rows, (metric, chance) = study.rows, study.model.skill
    truth = rows.of(study.model.truth).astype(float)
    means = np.full(len(study.dataset.order), np.nan)
    # With a cluster to a group, leaving clusters out would leave nothing of a group to learn from.
    means[rows.index] = _cross_fitted_means(truth, rows.weights, codes, rows.folds(fewest=2 * len(skills)))
    alone = estimate(metric, study.model.predicting(means).on(rows)[metric], model="group alone")

    centred = truth - (np.bincount(codes, rows.weigh(truth)) / np.bincount(codes, rows.weights))[codes]
    within = _weighted_mean(skills, sum_by(codes, rows.weigh(centred**2), 0), rows.n)
    gain = study.scorecard[metric].value(metric) - chance
    share = (alone.value - chance) / gain if alone.value is not None and isfinite(gain) and gain > 0 else None
    return Shortcut(columns=list(columns), alone=alone, within=within, share=share)


def _cross_fitted_means(truth: Floats, weights: Floats, codes: Ints, folds: Ints) -> Floats:
    """For each row, its group's mean truth in the other folds, or else the mean of all the rows."""
    shape = int(codes.max()) + 1, int(folds.max()) + 1
    cells, overall = codes * shape[1] + folds, np.average(truth, weights=weights)
    by_fold = [
        np.bincount(cells, w, shape[0] * shape[1]).reshape(shape) for w in (weights * (truth - overall), weights)
    ]
    shifts = ratio(*(subtract(sums.sum(1, keepdims=True), sums) for sums in by_fold))
    return np.asarray(overall + np.nan_to_num(shifts).ravel()[cells])


def _weighted_mean(skills: list[Estimate], spreads: Floats, n: int) -> Estimate:
    """Each group counts for the variation in its truth. For R², that gives the share of it that the model explains."""
    low, value, high = np.array([(e.low, e.value, e.high) for e in skills], float).T
    shares = np.where(np.isnan(value), 0, spreads)
    if not shares.any():
        return Estimate(metric=skills[0].metric, value=None, reason="the truth does not vary within any group", n=n)
    used = shares > 0
    low, value, high, shares = low[used], value[used], high[used], shares[used] / shares.sum()
    mean = float(shares @ value)
    below, above = (float(np.linalg.norm(shares * (value - end))) for end in (low, high))
    interval = Interval(mean - below, mean + above, "square_and_add", approximate=True)
    interval = interval or Interval.withheld("some group has no interval of its own")
    return Estimate(metric=skills[0].metric, n=n, **measured(mean, interval))
