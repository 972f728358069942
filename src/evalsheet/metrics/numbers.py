"""Metrics of numeric predictions. An error is the prediction minus the truth."""

from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, quantiles, ratio, subtract
from evalsheet.metrics.means import Proportion, Totals, mean
from evalsheet.metrics.metric import NON_NEGATIVE, UNBOUNDED, Catalogue
from evalsheet.metrics.tally import Additive


@dataclass(frozen=True)
class Errors(Additive):
    """Weighted sums over rows."""

    weight: Floats
    signed: Floats
    absolute: Floats
    squared: Floats
    relative: Floats
    symmetric: Floats
    truth: Floats
    truth_squared: Floats
    centre: float = field(kw_only=True)
    """The truths are measured from here, so that large ones keep their precision and equal ones have no spread."""

    @classmethod
    def of_rows(cls, truth: Floats, prediction: Floats, weights: Floats | None) -> "Errors":
        """What each row adds at weight 1. The weights only place the centre."""
        error = prediction - truth
        size = np.abs(error)
        relative = ratio(size, np.abs(truth))
        symmetric = size / np.maximum(np.abs(truth) + np.abs(prediction), np.finfo(float).tiny)
        centre = float(np.clip(np.average(truth, weights=weights), truth.min(), truth.max())) if len(truth) else 0.0
        centred = truth - centre
        return cls(np.ones_like(size), error, size, error**2, relative, symmetric, centred, centred**2, centre=centre)

    def without(self, part: "Errors") -> "Errors":
        by = part.centre - self.centre
        squared = part.truth_squared + by * (2 * part.truth + by * part.weight)
        return super().without(replace(part, truth=part.truth + by * part.weight, truth_squared=squared))

    @property
    def spread(self) -> Floats:
        """The squared error of predicting the mean."""
        return subtract(self.truth_squared, self.truth * ratio(self.truth, self.weight))

    def predicting_the_mean(self) -> "Errors":
        """The same rows under their own mean. Only the signed and squared errors follow from a tally."""
        return replace(self, signed=np.zeros_like(self.signed), squared=self.spread)


class Sizes(NamedTuple):
    """Absolute errors in rising order, for the metrics that no sum can give. An exact median needs every one."""

    sizes: Floats
    weights: Floats

    @classmethod
    def of(cls, truth: Floats, prediction: Floats, weights: Floats | None = None) -> "Sizes":
        sizes = np.abs(prediction - truth)
        if weights is None:
            return cls(np.sort(sizes), np.broadcast_to(1.0, len(sizes)))
        order = np.argsort(sizes)
        order = order if weights.all() else order[weights[order] > 0]
        return cls(sizes[order], weights[order])


def _mse(tally: Errors) -> Floats:
    return ratio(tally.squared, tally.weight)


_error = Catalogue(tally=Errors, family="Errors", better="lower", unit="target", bounds=NON_NEGATIVE)

MAE = _error(
    "mae", lambda tally: ratio(tally.absolute, tally.weight), "MAE", "Average miss",
    "Mean absolute error: the average size of a miss, whichever its direction.",
    counterparts=("rmse", "mean_pinball"),
)  # fmt: skip
RMSE = _error(
    "rmse", lambda tally: np.sqrt(_mse(tally)), "RMSE", "Average miss, large ones weighing more",
    "Root mean squared error: an average miss in which large misses weigh more. It is never below MAE.",
    counterparts=("mae", "mean_pinball"),
)  # fmt: skip
MSE = _error(
    "mse", _mse, "MSE", "Average squared miss",
    "Mean squared error: the square of RMSE.",
    unit="target squared", counterparts=("mae",),
)  # fmt: skip
MEDIAN_AE = _error(
    "median_ae", lambda tally: quantiles(tally.sizes, tally.weights, 0.5), "Median error", "Typical miss",
    "Median absolute error: half of the misses are smaller than this, and half are larger.",
    counterparts=("rmse",), tally=Sizes,
)  # fmt: skip
MAX_ERROR = _error(
    "max_error", lambda tally: tally.sizes[-1], "Largest error", "Worst miss",
    "The largest single miss. It tends to grow as more rows are scored.",
    tally=Sizes,
)  # fmt: skip
BIAS = _error(
    "bias", lambda tally: ratio(tally.signed, tally.weight), "Bias", "Average lean, high or low",
    "The mean of prediction minus truth: above 0 the model predicts too high, and below 0 too low.",
    better="nearer zero", bounds=UNBOUNDED,
)  # fmt: skip
R2 = _error(
    "r2", lambda tally: 1 - ratio(tally.squared, tally.spread), "R²", "Variation explained",
    "The share of the variation in the truth that the model accounts for: 1 is perfect, and predicting the mean "
    "scores 0.",
    better="higher", unit="index", bounds=(-inf, 1), undefined="the truth does not vary", counterparts=("mae",),
    too_good=0.9995,
)  # fmt: skip
MAPE = _error(
    "mape", lambda tally: 100 * ratio(tally.relative, tally.weight), "MAPE", "Average miss, in percent",
    "Mean absolute percentage error. It has no value when a truth is zero, and it favours models that predict low.",
    unit="percent", undefined="a true value is zero, and a miss cannot be a percentage of zero",
    counterparts=("rmse",),
)  # fmt: skip
SMAPE = _error(
    "smape", lambda tally: 200 * ratio(tally.symmetric, tally.weight), "sMAPE", "Average miss, in percent of size",
    "Symmetric MAPE: each miss as a percentage of the mean size of truth and prediction, from 0 to 200.",
    unit="percent", bounds=(0, 200), counterparts=("rmse",),
)  # fmt: skip
WAPE = _error(
    "wape", lambda tally: 100 * tally.mean, "WAPE", "Total miss, in percent of the total",
    "Weighted absolute percentage error: the sum of the misses, as a percentage of the sum of the true values’ sizes.",
    unit="percent", undefined="every true value is zero", counterparts=("rmse",),
    tally=Totals, applies=lambda model: model.has_wape,
)  # fmt: skip
INTERVAL_COVERAGE = _error(
    "interval_coverage", mean, "Interval coverage", "Truths inside the predicted range",
    "The share of true values inside the model’s own prediction interval. It should match the interval’s level.",
    better=None, unit="share", bounds=(0, 1), tally=Proportion,
)  # fmt: skip

METRICS = _error.metrics
