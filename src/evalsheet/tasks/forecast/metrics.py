"""Metrics of forecasts. Each is worked out for each series, and then averaged over the series."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.metrics import numbers, quantiles
from evalsheet.metrics.means import Totals, mean
from evalsheet.metrics.metric import Catalogue, Metric
from evalsheet.metrics.numbers import Errors
from evalsheet.stats.influence import Linearised


@dataclass(frozen=True)
class Forecasts:
    """Some rows. A metric's `per_row` turns them into values whose mean in a series is that series' own figure."""

    truth: Floats
    prediction: Floats
    series: Ints
    weights: Floats
    scale: Floats | None
    root_scale: Floats | None
    quantiles: dict[float, Floats]

    @cached_property
    def errors(self) -> Errors:
        return Errors.of_rows(self.truth, self.prediction, self.weights)

    @cached_property
    def misses(self) -> Floats:
        return np.abs(self.prediction - self.truth)

    def series_means(self, values: Floats) -> Floats:
        return ratio(sum_by(self.series, values * self.weights, 0), sum_by(self.series, self.weights, 0))

    def rmse(self) -> Linearised:
        """Of each row's own series."""
        # In units of the series' mean miss, so that no square underflows.
        unit = self.series_means(self.misses)[self.series]
        squares = (self.misses / np.where(unit > 0, unit, 1)) ** 2
        mse = Linearised.of_mean(squares, self.series_means(squares)[self.series])
        root = np.sqrt(mse.estimate)
        return mse.transformed(unit * root, unit / (2 * np.where(root > 0, root, 1)))


_NO_SCALE = "no series has a history that varies"
_forecast = Catalogue()


def _by_series(metric: Metric[Any], **changes: Any) -> Metric[Any]:
    return _forecast.add(metric, formula=mean, tally=Totals, **changes)


MASE = _by_series(
    numbers.MAE, key="mase", label="MASE", plain="Average miss, against the usual change",
    unit="index", undefined=_NO_SCALE, counterparts=("rmsse", "mean_pinball"),
    meaning="Mean absolute scaled error: the average miss, as a multiple of how much the series changed from one "
    "season to the next in its training history. Lower is better.",
    per_row=lambda rows: ratio(rows.misses, rows.scale), share=lambda rows: rows.scale > 0,
    applies=lambda model: model.scale is not None,
)  # fmt: skip
RMSSE = _by_series(
    MASE, key="rmsse", label="RMSSE", plain="Scaled miss, large ones weighing more",
    counterparts=("mase", "mean_pinball"),
    meaning="Root mean squared scaled error: like MASE, but large misses and large changes weigh more.",
    per_row=lambda rows: ratio(rows.rmse().pseudo_values, rows.root_scale), share=lambda rows: rows.root_scale > 0,
    applies=lambda model: model.root_scale is not None,
)  # fmt: skip
MAE = _by_series(numbers.MAE, per_row=lambda rows: rows.misses)
RMSE = _by_series(numbers.RMSE, per_row=lambda rows: rows.rmse().pseudo_values)
MSE = _by_series(
    numbers.MSE, per_row=lambda rows: rows.errors.squared,
    meaning="Mean squared error. In one series it is the square of RMSE. Averaged over several, it is usually more.",
)  # fmt: skip
BIAS = _by_series(numbers.BIAS, per_row=lambda rows: rows.errors.signed)
SMAPE = _by_series(numbers.SMAPE, per_row=lambda rows: 200 * rows.errors.symmetric)
MAPE = _by_series(numbers.MAPE, per_row=lambda rows: 100 * rows.errors.relative)
WAPE = _forecast.add(numbers.WAPE)
"""The one that pools the series, so that the large ones count for more."""
MEAN_PINBALL = _forecast.add(quantiles.MEAN_PINBALL)

UNSCALED = {MASE: MAE, RMSSE: RMSE, WAPE: MAE}
METRICS = _forecast.metrics
