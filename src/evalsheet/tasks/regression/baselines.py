"""The constants that a model of numbers has to beat."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Floats, positions, quantiles, ratio
from evalsheet.estimators.estimator import Derived, Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics import numbers
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import BIAS, MAE, MAPE, MAX_ERROR, MEDIAN_AE, MSE, R2, RMSE, SMAPE, Errors
from evalsheet.metrics.quantiles import MEAN_PINBALL
from evalsheet.predictions.merged_numeric import MergedNumeric
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.predictions.protocol import Baseline, Baselines
from evalsheet.predictions.quantiles import spread_like
from evalsheet.wording.numbers import number

CANDIDATES = 400
_BY_THE_MEAN = (MSE, RMSE, R2, BIAS)


class Constant(NamedTuple):
    name: str
    value: float

    @property
    def rule(self) -> str:
        return f"always predicting {self.name} of {number(self.value, whole=False)}"


Constants = dict[Metric[Any], Constant]
Spread = tuple[str, NumericPredictions]


def best_constants(model: NumericPredictions, rows: Rows, whose: str) -> Constants:
    """For each metric, the one prediction that does best on these rows."""
    truth = rows.of(model.truth)
    order = np.argsort(truth)
    truth, weights = truth[order], rows.weights[order]
    constants = dict.fromkeys(numbers.METRICS, Constant(f"{whose} median", float(quantiles(truth, weights, 0.5))))
    constants |= dict.fromkeys(_BY_THE_MEAN, Constant(f"{whose} mean", float(np.average(truth, weights=weights))))
    constants[MAX_ERROR] = Constant(f"{whose} midpoint", float(truth[0] + truth[-1]) / 2)
    spaced = quantiles(truth, weights, (np.arange(CANDIDATES) + 0.5) / CANDIDATES)
    shortest = _least_median(model, truth, weights)
    constants[MEDIAN_AE] = Constant(f"{whose} best constant for the median error", shortest)
    constants[SMAPE] = Constant(f"{whose} best constant for sMAPE", _least_smape(spaced))
    if truth.all():
        relative_weights = weights * (np.abs(truth).min() / np.abs(truth))
        constants[MAPE] = Constant(f"{whose} best constant for MAPE", float(quantiles(truth, relative_weights, 0.5)))
    return constants


def constant_quantiles(model: NumericPredictions, rows: Rows, whose: str) -> Spread:
    """The truths' own quantiles are the constants with the least pinball loss, and the least interval score."""
    order = np.argsort(rows.of(model.truth))
    truth, weights = rows.of(model.truth)[order], rows.weights[order]
    ranges, own = spread_like(model, lambda level: np.broadcast_to(quantiles(truth, weights, level), len(model.truth)))
    return f"giving every case the same estimates, from {whose} values", replace(model, ranges=ranges, quantiles=own)


def _least_median(model: NumericPredictions, ascending: Floats, weights: Floats) -> float:
    """The middle of the shortest half of the truths (Rousseeuw, 1984)."""
    starts = np.linspace(0, 0.5, CANDIDATES, endpoint=False)
    ends = np.stack([starts, starts + 0.5]) + 1e-9
    if isinstance(model, MergedNumeric) and len(model.truths.edges):
        low, high = model.truths.quantiles(ascending, weights, ends)
    else:
        low, high = ascending[positions(weights, ends)]
    shortest = np.argmin(high - low)
    return float(low[shortest] + high[shortest]) / 2


def _least_smape(truths: Floats) -> float:
    """There is no closed form, so each of these evenly spaced truths is tried."""
    losses = ratio(np.abs(truths - truths[:, None]), np.abs(truths) + np.abs(truths[:, None]))
    return float(truths[np.argmin(np.nansum(losses, 1))])


def constant_baselines(
    model: NumericPredictions, constants: Constants, fitted_to: Rows | None, spread: Spread | None, scorecard: Scorecard
) -> Baselines:
    rows = scorecard[MAE].rows
    scorecards = {constant: model.always(constant.value).on(rows) for constant in set(constants.values())}
    baselines = {
        metric: Baseline(constant.rule, scorecards[constant][metric])
        for metric, constant in constants.items()
        if metric in scorecard
    }
    if spread and MEAN_PINBALL in scorecard:
        baselines[MEAN_PINBALL] = Baseline(spread[0], spread[1].on(rows)[MEAN_PINBALL])
    if rows is fitted_to:
        own_mean = Baseline(constants[MSE].rule, Derived(scorecard[MSE], Errors.predicting_the_mean))
        baselines |= dict.fromkeys(_BY_THE_MEAN, own_mean)
    return baselines
