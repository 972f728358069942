"""Forecasts of one series or many."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.metrics import forecasts
from evalsheet.metrics.forecasts import BIAS, MAE, MAPE, MASE, MSE, RMSE, RMSSE, SMAPE
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import Errors
from evalsheet.models.model import Baseline, Baselines, Distribution, PerRow, Skill
from evalsheet.samples.means import Means, equal_shares, mean_of
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Sample, Scorecard


@dataclass(frozen=True)
class Forecaster(PerRow):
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

    @property
    def skill(self) -> Skill:
        return Skill(MAE if self.scale is None else MASE, 0)

    @property
    def ranges(self) -> dict[float, tuple[Floats, Floats]]:
        return {level: (low, high) for level, (low, high) in zip(self.levels, self.ends, strict=True)}

    def on(self, rows: Rows) -> Scorecard:
        shares = equal_shares(rows.of(self.series))
        errors = cache(lambda: Errors.of_rows(rows.of(self.truth), rows.of(self.prediction), rows.weights))
        roots = partial(self._roots, rows, errors)
        values: dict[Metric[Any], Callable[[], Floats]] = {
            MAE: lambda: errors().absolute,
            RMSE: roots,
            MSE: lambda: errors().squared,
            BIAS: lambda: errors().signed,
            SMAPE: lambda: 200 * errors().symmetric,
            MAPE: lambda: 100 * errors().relative,
        }
        scorecard: Scorecard = {metric: _SeriesMeans(rows, each, shares) for metric, each in values.items()}
        for metric, unscaled, scales in ((MASE, MAE, self.scale), (RMSSE, RMSE, self.root_scale)):
            if scales is not None:
                scale = rows.of(scales)
                scorecard[metric] = _SeriesMeans(rows, partial(_scaled, values[unscaled], scale), shares * (scale > 0))
        return {metric: scorecard[metric] for metric in forecasts.METRICS if metric in scorecard}

    def by_series(self, rows: Rows) -> Floats:
        """Each series' MASE or, with no scale, its MAE. NaN where it is undefined."""
        sizes = np.abs(rows.of(self.prediction) - rows.of(self.truth))
        sizes = sizes if self.scale is None else ratio(sizes, rows.of(self.scale))
        return ratio(sum_by(rows.of(self.series), rows.weigh(sizes), 0), rows.sum_by(rows.of(self.series), 0))

    def covered(self, rows: Rows, level: float) -> Sample[Any]:
        low, high = self.ranges[level]
        return mean_of(rows, (low <= self.truth) & (self.truth <= high), self.series)

    def errors(self, rows: Rows) -> list[Floats]:
        errors = rows.of(self.prediction) - rows.of(self.truth)
        errors = errors if self.scale is None else np.nan_to_num(ratio(errors, rows.of(self.scale)))
        return [errors, np.abs(errors)]

    def distributions(self) -> list[Distribution]:
        return [Distribution("The true values", self.truth), Distribution("The forecasts", self.prediction)]

    def _roots(self, rows: Rows, errors: Callable[[], Errors]) -> Floats:
        """Values whose mean in each series is its RMSE, and which vary as each row sways it."""
        series, squares = rows.of(self.series), errors().squared
        roots = np.sqrt(ratio(sum_by(series, rows.weigh(squares), 0), rows.sum_by(series, 0)))[series]
        return np.asarray((roots + np.nan_to_num(ratio(squares, roots))) / 2)


class _SeriesMeans(Means):
    def is_approximate(self, metric: Metric[Any]) -> bool:
        """Unless the errors are scaled, a few large series or near-zero truths can dominate the mean."""
        return metric not in (MASE, RMSSE, SMAPE) or super().is_approximate(metric)


def _scaled(values: Callable[[], Floats], scale: Floats) -> Floats:
    return ratio(values(), scale)


def forecast_baselines(rule: str, simple: Forecaster, scorecard: Scorecard) -> Baselines:
    return {metric: Baseline(rule, sample) for metric, sample in simple.on(scorecard[MAE].rows).items()}
