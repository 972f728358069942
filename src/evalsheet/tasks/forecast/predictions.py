"""Forecasts of one series or many."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio
from evalsheet.estimators.estimator import Caveats, Estimator, Scorecard
from evalsheet.estimators.means import Means, equal_shares, mean_of
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Amounts
from evalsheet.predictions.protocol import Baseline, Baselines, Distribution, PerRow, Skill
from evalsheet.tasks.forecast.metrics import MAE, MASE, METRICS, RMSSE, SMAPE, Forecasts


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
        forecasts, shares = self._forecasts(rows), equal_shares(rows.of(self.series))

        def over_series(metric: Metric[Any]) -> Means:
            values = partial(metric.of_rows, forecasts)
            return _SeriesMeans(rows, values, shares * metric.share(forecasts), caveats=self._caveats)

        return measure(METRICS, self, {Totals: over_series})

    def by_series(self, rows: Rows, metric: Metric[Any]) -> Floats:
        """NaN where it is undefined."""
        forecasts = self._forecasts(rows)
        return forecasts.series_means(metric.of_rows(forecasts))

    def covered(self, rows: Rows, level: float) -> Estimator[Any]:
        low, high = self.ranges[level]
        return mean_of(rows, (low <= self.truth) & (self.truth <= high), self.series, self._caveats)

    def losses(self, rows: Rows) -> Amounts:
        return Amounts(rows.of(self.truth), rows.of(self.prediction), 1 if self.scale is None else rows.of(self.scale))

    def errors(self, rows: Rows) -> list[Floats]:
        errors = rows.of(self.prediction) - rows.of(self.truth)
        errors = errors if self.scale is None else np.nan_to_num(ratio(errors, rows.of(self.scale)))
        return [errors, np.abs(errors)]

    def distributions(self) -> list[Distribution]:
        forecasts = Distribution("The forecasts", self.prediction, is_score=True)
        return [Distribution("The true values", self.truth), forecasts]

    @property
    def _caveats(self) -> Caveats:
        """One origin cannot show how large a shock to all the series can be."""
        return Caveats(rough=self.one_origin)

    def _forecasts(self, rows: Rows) -> Forecasts:
        scales = (None if scale is None else rows.of(scale) for scale in (self.scale, self.root_scale))
        return Forecasts(rows.of(self.truth), rows.of(self.prediction), rows.of(self.series), rows.weights, *scales)


class _SeriesMeans(Means):
    def is_approximate(self, metric: Metric[Any]) -> bool:
        """Unless the errors are scaled, a few large series or near-zero truths can dominate the mean."""
        return metric not in (MASE, RMSSE, SMAPE) or super().is_approximate(metric)


def forecast_baselines(rule: str, simple: ForecastPredictions, scorecard: Scorecard) -> Baselines:
    return {metric: Baseline(rule, estimator) for metric, estimator in simple.on(scorecard[MAE].rows).items()}
