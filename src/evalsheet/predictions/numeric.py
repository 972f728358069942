"""A model's predicted numbers."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, quantiles
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.errors import ErrorSizes, ErrorSums
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.metrics import numbers
from evalsheet.metrics.numbers import R2, Errors, Sizes
from evalsheet.predictions.group_means import group_means
from evalsheet.predictions.losses import Amounts
from evalsheet.predictions.protocol import Distribution, Skill


@dataclass(frozen=True)
class NumericPredictions:
    truth: Floats
    prediction: Floats
    ranges: dict[float, tuple[Floats, Floats]] = field(default_factory=dict)
    """The model's own prediction intervals, by level."""

    def on(self, rows: Rows) -> Scorecard:
        columns = rows, self.truth, self.prediction
        from_sums = measure(numbers.METRICS, self, {Errors: ErrorSums(*columns)})
        return from_sums | measure(numbers.METRICS, self, {Sizes: ErrorSizes(*columns)})

    def losses(self, rows: Rows) -> Amounts:
        return Amounts(rows.of(self.truth), rows.of(self.prediction))

    def errors(self, rows: Rows) -> list[Floats]:
        errors = rows.of(self.prediction) - rows.of(self.truth)
        return [errors, np.abs(errors)]

    def take(self, order: Ints) -> "NumericPredictions":
        ranges = {level: (low[order], high[order]) for level, (low, high) in self.ranges.items()}
        return NumericPredictions(self.truth[order], self.prediction[order], ranges)

    def arrays(self) -> list[NDArray[Any]]:
        return [self.truth, self.prediction]

    @property
    def skill(self) -> Skill:
        return Skill(R2, 0)

    @property
    def own_score(self) -> Floats:
        return self.prediction

    def group_only(self, rows: Rows, codes: Ints, folds: Ints) -> tuple["NumericPredictions", Floats]:
        means, spreads = group_means(self.truth, rows, codes, folds)
        return NumericPredictions(self.truth, means), spreads

    def distributions(self) -> list[Distribution]:
        predictions = Distribution("The predictions", self.prediction, is_score=True)
        return [Distribution("The true values", self.truth), predictions]

    def covered(self, rows: Rows, level: float) -> Estimator[Any]:
        low, high = self.ranges[level]
        return proportion(rows, (low <= self.truth) & (self.truth <= high))


def mostly_one_value(truth: Floats, weights: Floats) -> bool:
    """Whether over half of the truths share one value. Absolute errors then favour a model that says nothing else."""
    order = np.argsort(truth)
    median = quantiles(truth[order], weights[order], 0.5)
    return bool(0.5 < np.average(truth == median, weights=weights) < 1)
