"""What a model of numbers says beyond its one prediction: quantiles, and ranges."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import INTERVAL_COVERAGE
from evalsheet.metrics.quantiles import INTERVAL_SCORE, PINBALL, QUANTILE_COVERAGE, interval_score, pinball
from evalsheet.predictions.losses import Amounts, Grades

Quantiles = dict[float, Floats]
Ranges = dict[float, tuple[Floats, Floats]]


class HasSpread(Protocol):
    @property
    def truth(self) -> Floats: ...

    @property
    def quantiles(self) -> Quantiles: ...

    @property
    def ranges(self) -> Ranges: ...

    def mean(self, rows: Rows, values: Floats | Bools) -> Estimator[Any]:
        """Of values for the whole dataset, in the way that the task averages its errors."""


def at_each_level(model: HasSpread, metric: Metric[Any]) -> dict[float, Floats | Bools]:
    """What each row gives one of the metrics that have a level."""
    truth, quantiles, ranges = model.truth, model.quantiles.items(), model.ranges.items()
    if metric is PINBALL:
        return {level: pinball(truth, quantile, level) for level, quantile in quantiles}
    if metric is QUANTILE_COVERAGE:
        return {level: truth <= quantile for level, quantile in quantiles}
    if metric is INTERVAL_SCORE:
        return {level: interval_score(truth, low, high, level) for level, (low, high) in ranges}
    assert metric is INTERVAL_COVERAGE
    return {level: (low <= truth) & (truth <= high) for level, (low, high) in ranges}


def spread_like(model: HasSpread, quantile: Callable[[float], Floats]) -> tuple[Ranges, Quantiles]:
    """A baseline's ranges and quantiles at the model's levels, from its quantile at any level."""
    ranges = {level: (quantile((1 - level) / 2), quantile((1 + level) / 2)) for level in model.ranges}
    return ranges, {level: quantile(level) for level in model.quantiles}


def take_spread(model: HasSpread, order: Ints) -> tuple[Ranges, Quantiles]:
    ranges = {level: (low[order], high[order]) for level, (low, high) in model.ranges.items()}
    return ranges, {level: each[order] for level, each in model.quantiles.items()}


def losses_of(amounts: Amounts, aim: float | None) -> Amounts | Grades:
    """A high or a low quantile is meant to lean one way, so its lean in some rows is no fault."""
    if aim is None:
        return amounts
    is_scaled = np.broadcast_to(np.greater(amounts.scale, 0), len(amounts.truth))
    loss = ratio(pinball(amounts.truth, amounts.prediction, aim), amounts.scale)
    return Grades(np.where(is_scaled, loss, 0), is_scaled.astype(float), is_noisy=True)
