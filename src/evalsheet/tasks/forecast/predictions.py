"""Forecasts of one series or many."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.means import Means, equal_shares, mean_of
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import Errors
from evalsheet.predictions.protocol import Baseline, Baselines, Distribution, PerRow, Skill
from evalsheet.tasks.forecast import metrics as forecasts
from evalsheet.tasks.forecast.metrics import BIAS, MAE, MAPE, MASE, MSE, RMSE, RMSSE, SMAPE, UNSCALED


@dataclass(frozen=True)
class ForecastPredictions(PerRow):
    truth: Floats
    prediction: Floats
    series: Ints
    step: Ints
    horizon: Ints
    scale: Floats | None
    """The mean absolute change over a season in the series' history. NaN where there is none."""
    root_scale: Floats | None
    """The root mean squared change."""
    ends: Floats
    """The prediction intervals: by level, low and high, and row."""
    levels: tuple[float, ...]
    one_origin: bool
    """Whether each series was forecast only once."""

    @property
    def skill(self) -> Skill:
        return Skill(MAE if self.scale is None else MASE, 0)

    @property
    def ranges(self) -> dict[float, tuple[Floats, Floats]]:
        return {level: (low, high) for level, (low, high) in zip(self.levels, self.ends, strict=True)}

    def on(self, rows: Rows) -> Scorecard:
        shares, scales = equal_shares(rows.of(self.series)), self._scales(rows)
        return {
            metric: self._marked(
                _SeriesMeans(rows, each, shares * (scales[metric] > 0) if metric in scales else shares)
            )
            for metric, each in self._per_row(rows).items()
        }

    def by_series(self, rows: Rows, metric: Metric[Any]) -> Floats:
        """NaN where it is undefined."""
        return self._series_means(rows, self._per_row(rows)[metric]())

    def covered(self, rows: Rows, level: float) -> Estimator[Any]:
        low, high = self.ranges[level]
        return self._marked(mean_of(rows, (low <= self.truth) & (self.truth <= high), self.series))

    def errors(self, rows: Rows) -> list[Floats]:
        errors = rows.of(self.prediction) - rows.of(self.truth)
        errors = errors if self.scale is None else np.nan_to_num(ratio(errors, rows.of(self.scale)))
        return [errors, np.abs(errors)]

    def distributions(self) -> list[Distribution]:
        return [Distribution("The true values", self.truth), Distribution("The forecasts", self.prediction)]

    def _marked(self, estimator: Estimator[Any]) -> Estimator[Any]:
        """One origin cannot show how large a shock to all the series can be."""
        estimator.is_rough = self.one_origin
        return estimator

    def _scales(self, rows: Rows) -> dict[Metric[Any], Floats]:
        scales = {MASE: self.scale, RMSSE: self.root_scale}
        return {metric: rows.of(scale) for metric, scale in scales.items() if scale is not None}

    def _per_row(self, rows: Rows) -> dict[Metric[Any], Callable[[], Floats]]:
        """For each metric, values whose mean in a series is that series' own figure."""
        errors = cache(lambda: Errors.of_rows(rows.of(self.truth), rows.of(self.prediction), rows.weights))
        misses = cache(lambda: np.abs(rows.of(self.prediction) - rows.of(self.truth)))
        values: dict[Metric[Any], Callable[[], Floats]] = {
            MAE: misses,
            RMSE: lambda: self._roots(rows, misses()),
            MSE: lambda: errors().squared,
            BIAS: lambda: errors().signed,
            SMAPE: lambda: 200 * errors().symmetric,
            MAPE: lambda: 100 * errors().relative,
        }
        for metric, scale in self._scales(rows).items():
            values[metric] = partial(_scaled, values[UNSCALED[metric]], scale)
        return {metric: values[metric] for metric in forecasts.METRICS if metric in values}

    def _series_means(self, rows: Rows, values: Floats) -> Floats:
        series = rows.of(self.series)
        return ratio(sum_by(series, rows.weigh(values), 0), rows.sum_by(series, 0))

    def _roots(self, rows: Rows, misses: Floats) -> Floats:
        """Values whose mean in each series is its RMSE, and which vary as each row sways it."""
        series = rows.of(self.series)
        # In units of the series' mean miss, so that no square underflows.
        unit = self._series_means(rows, misses)[series]
        squares = (misses / np.where(unit > 0, unit, 1)) ** 2
        roots = np.sqrt(self._series_means(rows, squares))[series]
        return np.asarray(unit * (roots + squares / np.where(roots > 0, roots, 1)) / 2)


class _SeriesMeans(Means):
    def is_approximate(self, metric: Metric[Any]) -> bool:
        """Unless the errors are scaled, a few large series or near-zero truths can dominate the mean."""
        return metric not in (MASE, RMSSE, SMAPE) or super().is_approximate(metric)


def _scaled(values: Callable[[], Floats], scale: Floats) -> Floats:
    return ratio(values(), scale)


def forecast_baselines(rule: str, simple: ForecastPredictions, scorecard: Scorecard) -> Baselines:
    return {metric: Baseline(rule, estimator) for metric, estimator in simple.on(scorecard[MAE].rows).items()}
