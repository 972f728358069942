"""Forecasts of one series or many."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio
from evalsheet.estimators.errors import RelativeErrors
from evalsheet.estimators.estimator import Caveats, Estimator, Scorecard
from evalsheet.estimators.means import Means, equal_shares, mean_of
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Amounts, Grades
from evalsheet.predictions.protocol import Baseline, Baselines, Distribution, PerRow, Skill
from evalsheet.predictions.quantiles import Quantiles, Ranges, losses_of, take_spread
from evalsheet.tasks.forecast.metrics import MAE, MASE, MEAN_PINBALL, METRICS, RMSSE, SMAPE, WAPE, Forecasts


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
    one_origin: bool
    """Whether each series was forecast only once."""
    ranges: Ranges = field(default_factory=dict)
    quantiles: Quantiles = field(default_factory=dict)
    has_wape: bool = False
    aim: float | None = None
    """The level of the prediction, where it is a high or a low quantile."""

    @property
    def skill(self) -> Skill:
        return Skill(MAE if self.scale is None else MASE, 0)

    def take(self, order: Ints) -> Self:
        ranges, quantiles = take_spread(self, order)
        return replace(super().take(order), ranges=ranges, quantiles=quantiles)

    def on(self, rows: Rows) -> Scorecard:
        forecasts, shares = self._forecasts(rows), equal_shares(rows.of(self.series))

        def over_series(metric: Metric[Any]) -> Estimator[Any]:
            if metric is WAPE:
                return self.relative_errors(rows)
            values = partial(metric.of_rows, forecasts)
            return _SeriesMeans(rows, values, shares * metric.share(forecasts), caveats=self._caveats)

        return measure(METRICS, self, {Totals: over_series})

    def by_series(self, rows: Rows, metric: Metric[Any]) -> Floats:
        """NaN where it is undefined."""
        forecasts = self._forecasts(rows)
        if metric is WAPE:
            return 100 * ratio(*map(forecasts.series_means, (forecasts.misses, np.abs(forecasts.truth))))
        return forecasts.series_means(metric.of_rows(forecasts))

    def mean(self, rows: Rows, values: Floats | Bools) -> Estimator[Any]:
        if values.dtype == bool:
            return mean_of(rows, values, self.series, self._caveats)
        shares = equal_shares(rows.of(self.series))
        return _SeriesMeans(rows, partial(rows.of, values.astype(float)), shares, caveats=self._caveats)

    def relative_errors(self, rows: Rows) -> Estimator[Any]:
        """A few large series can dominate it, as they can any unscaled error."""
        return RelativeErrors(rows, self.truth, self.prediction, Caveats(rough=True))

    def losses(self, rows: Rows) -> Amounts | Grades:
        scale = 1 if self.scale is None else rows.of(self.scale)
        return losses_of(Amounts(rows.of(self.truth), rows.of(self.prediction), scale), self.aim)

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
        scale, root_scale = (None if each is None else rows.of(each) for each in (self.scale, self.root_scale))
        quantiles = {level: rows.of(each) for level, each in self.quantiles.items()}
        truth, prediction, series = rows.of(self.truth), rows.of(self.prediction), rows.of(self.series)
        return Forecasts(truth, prediction, series, rows.weights, scale, root_scale, quantiles)


class _SeriesMeans(Means):
    def is_approximate(self, metric: Metric[Any]) -> bool:
        """Unless the errors are scaled, a few large series or near-zero truths can dominate the mean."""
        return metric not in (MASE, RMSSE, SMAPE) or super().is_approximate(metric)


def forecast_baselines(rule: str, simple: ForecastPredictions, scorecard: Scorecard) -> Baselines:
    rules = {MEAN_PINBALL: spread_rule(rule)}
    return {metric: Baseline(rules.get(metric, rule), each) for metric, each in simple.on(scorecard[MAE].rows).items()}


def spread_rule(rule: str) -> str:
    return f"{rule}, give or take its usual miss"
