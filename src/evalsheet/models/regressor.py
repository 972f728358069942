"""A model of numbers, and the constants that it has to beat."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, positions, quantiles, ratio
from evalsheet.metrics import numbers
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import BIAS, MAE, MAPE, MAX_ERROR, MEDIAN_AE, MSE, R2, RMSE, SMAPE, Errors
from evalsheet.models.group_means import group_means
from evalsheet.models.model import Baseline, Baselines, Distribution, Skill
from evalsheet.samples.errors import ErrorSizes, ErrorSums
from evalsheet.samples.means import hits
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Derived, Sample, Scorecard
from evalsheet.wording.numbers import number

CANDIDATES = 400
_BY_THE_MEAN = (MSE, RMSE, R2, BIAS)


@dataclass(frozen=True)
class Regressor:
    truth: Floats
    prediction: Floats
    ranges: dict[float, tuple[Floats, Floats]] = field(default_factory=dict)
    """The model's own prediction intervals, by level."""

    def on(self, rows: Rows) -> Scorecard:
        sums: Scorecard = dict.fromkeys(numbers.FROM_SUMS, ErrorSums(rows, self.truth, self.prediction))
        return sums | dict.fromkeys((MEDIAN_AE, MAX_ERROR), ErrorSizes(rows, self.truth, self.prediction))

    def errors(self, rows: Rows) -> list[Floats]:
        errors = rows.of(self.prediction) - rows.of(self.truth)
        return [errors, np.abs(errors)]

    def take(self, order: Ints) -> "Regressor":
        ranges = {level: (low[order], high[order]) for level, (low, high) in self.ranges.items()}
        return Regressor(self.truth[order], self.prediction[order], ranges)

    def arrays(self) -> list[NDArray[Any]]:
        return [self.truth, self.prediction]

    @property
    def skill(self) -> Skill:
        return Skill(R2, 0)

    def group_only(self, rows: Rows, codes: Ints, folds: Ints) -> tuple["Regressor", Floats]:
        means, spreads = group_means(self.truth, rows, codes, folds)
        return Regressor(self.truth, means), spreads

    def distributions(self) -> list[Distribution]:
        return [Distribution("The true values", self.truth), Distribution("The predictions", self.prediction)]

    def covered(self, rows: Rows, level: float) -> Sample[Any]:
        low, high = self.ranges[level]
        return hits(rows, (low <= self.truth) & (self.truth <= high))


class Constant(NamedTuple):
    name: str
    value: float

    @property
    def rule(self) -> str:
        return f"always predicting {self.name} of {number(self.value, whole=False)}"


Constants = dict[Metric[Any], Constant]


def best_constants(model: Regressor, rows: Rows, whose: str) -> Constants:
    """For each metric, the one prediction that does best on these rows."""
    truth = rows.of(model.truth)
    order = np.argsort(truth)
    truth, weights = truth[order], rows.weights[order]
    constants = dict.fromkeys(numbers.METRICS, Constant(f"{whose} median", float(quantiles(truth, weights, 0.5))))
    constants |= dict.fromkeys(_BY_THE_MEAN, Constant(f"{whose} mean", float(np.average(truth, weights=weights))))
    constants[MAX_ERROR] = Constant(f"{whose} midpoint", float(truth[0] + truth[-1]) / 2)
    spaced = quantiles(truth, weights, (np.arange(CANDIDATES) + 0.5) / CANDIDATES)
    constants[MEDIAN_AE] = Constant(f"{whose} best constant for the median error", _least_median(truth, weights))
    constants[SMAPE] = Constant(f"{whose} best constant for sMAPE", _least_smape(spaced))
    if truth.all():
        relative_weights = weights * (np.abs(truth).min() / np.abs(truth))
        constants[MAPE] = Constant(f"{whose} best constant for MAPE", float(quantiles(truth, relative_weights, 0.5)))
    return constants


def _least_median(ascending: Floats, weights: Floats) -> float:
    """The middle of the shortest half of the truths (Rousseeuw, 1984)."""
    starts = np.linspace(0, 0.5, CANDIDATES, endpoint=False)
    low, high = (ascending[positions(weights, shares + 1e-9)] for shares in (starts, starts + 0.5))
    shortest = np.argmin(high - low)
    return float(low[shortest] + high[shortest]) / 2


def _least_smape(truths: Floats) -> float:
    """There is no closed form, so each of these evenly spaced truths is tried."""
    losses = ratio(np.abs(truths - truths[:, None]), np.abs(truths) + np.abs(truths[:, None]))
    return float(truths[np.argmin(np.nansum(losses, 1))])


def constant_baselines(
    model: Regressor, constants: Constants, fitted_to: Rows | None, scorecard: Scorecard
) -> Baselines:
    rows = scorecard[MAE].rows
    scorecards = {
        constant: Regressor(model.truth, np.broadcast_to(constant.value, len(model.truth))).on(rows)
        for constant in constants.values()
    }
    baselines = {
        metric: Baseline(constants[metric].rule, scorecards[constants[metric]][metric]) for metric in scorecard
    }
    if rows is fitted_to:
        own_mean = Baseline(constants[MSE].rule, Derived(scorecard[MSE], Errors.predicting_the_mean))
        baselines |= dict.fromkeys(_BY_THE_MEAN, own_mean)
    return baselines


def mostly_one_value(truth: Floats, weights: Floats) -> bool:
    """Whether over half of the truths share one value. Absolute errors then favour a model that says nothing else."""
    order = np.argsort(truth)
    median = quantiles(truth[order], weights[order], 0.5)
    return bool(0.5 < np.average(truth == median, weights=weights) < 1)
