"""A model's predicted numbers."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints, quantiles
from evalsheet.estimators.errors import ErrorSizes, ErrorSums, RelativeErrors
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.means import Means, mean_of
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.metrics import numbers
from evalsheet.metrics.means import Totals
from evalsheet.metrics.numbers import R2, Errors, Sizes
from evalsheet.metrics.quantiles import MEAN_PINBALL, mean_pinball
from evalsheet.predictions.group_means import group_means
from evalsheet.predictions.losses import Amounts, Grades
from evalsheet.predictions.protocol import Distribution, Skill
from evalsheet.predictions.quantiles import Quantiles, Ranges, losses_of, take_spread


@dataclass(frozen=True)
class NumericPredictions:
    truth: Floats
    prediction: Floats
    ranges: Ranges = field(default_factory=dict)
    """The model's own prediction intervals, by level."""
    quantiles: Quantiles = field(default_factory=dict)
    has_wape: bool = False
    aim: float | None = None
    """The level of the prediction, where it is a high or a low quantile."""

    def on(self, rows: Rows) -> Scorecard:
        sums, sizes = self._sums_and_sizes(rows)
        scorecard = measure(numbers.METRICS, self, {Errors: sums, Totals: self.relative_errors(rows)})
        scorecard |= measure(numbers.METRICS, self, {Sizes: sizes})
        return scorecard | measure([MEAN_PINBALL], self, {Totals: Means(rows, lambda: self._pinball(rows))})

    def always(self, value: float) -> "NumericPredictions":
        """One prediction for every row."""
        return replace(self, prediction=np.broadcast_to(value, len(self.truth)), quantiles={})

    def _sums_and_sizes(self, rows: Rows) -> tuple[ErrorSums, ErrorSizes]:
        return ErrorSums(rows, self.truth, self.prediction), ErrorSizes(rows, self.truth, self.prediction)

    def _pinball(self, rows: Rows) -> Floats:
        return mean_pinball(rows.of(self.truth), {level: rows.of(each) for level, each in self.quantiles.items()})

    def losses(self, rows: Rows) -> Amounts | Grades:
        return losses_of(Amounts(rows.of(self.truth), rows.of(self.prediction)), self.aim)

    def errors(self, rows: Rows) -> list[Floats]:
        errors = rows.of(self.prediction) - rows.of(self.truth)
        return [errors, np.abs(errors)]

    def take(self, order: Ints) -> "NumericPredictions":
        spread = take_spread(self, order)
        return NumericPredictions(self.truth[order], self.prediction[order], *spread, self.has_wape, self.aim)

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

    def mean(self, rows: Rows, values: Floats | Bools) -> Estimator[Any]:
        return mean_of(rows, values)

    def relative_errors(self, rows: Rows) -> Estimator[Any]:
        return RelativeErrors(rows, self.truth, self.prediction)


def mostly_one_value(truth: Floats, weights: Floats) -> bool:
    """Whether over half of the truths share one value. Absolute errors then favour a model that says nothing else."""
    order = np.argsort(truth)
    median = quantiles(truth[order], weights[order], 0.5)
    return bool(0.5 < np.average(truth == median, weights=weights) < 1)
