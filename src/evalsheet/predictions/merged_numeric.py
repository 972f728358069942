"""A model of numbers on merged rows, whose errors were tallied apart from their truths and predictions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats, Ints, positions
from evalsheet.dataset.merged import Merged, Misses, Within
from evalsheet.estimators.errors import ErrorSizes, ErrorSums, RelativeErrors
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import MAX_ERROR, Errors, Sizes
from evalsheet.predictions.numeric import NumericPredictions

_HALVINGS = 40


@dataclass(frozen=True, kw_only=True)
class MergedNumeric(NumericPredictions):
    misses: Misses
    truths: Within

    @classmethod
    def of(cls, model: NumericPredictions, merged: Merged, truth: str, prediction: str) -> "MergedNumeric":
        within = merged.within.get(truth) or Within.of_exact(model.truth)
        misses = merged.misses[prediction]
        return cls(model.truth, model.prediction, has_wape=model.has_wape, misses=misses, truths=within)

    def take(self, order: Ints) -> "MergedNumeric":
        truth, prediction, misses = self.truth[order], self.prediction[order], self.misses.take(order)
        return replace(self, truth=truth, prediction=prediction, misses=misses, truths=self.truths.take(order))

    def always(self, value: float) -> "MergedNumeric":
        prediction = np.broadcast_to(value, len(self.truth))
        own = Errors.of_rows(self.truth, prediction, None)
        misses = Misses(own.signed, self._truth_spread, self.truths.reach, own.relative, own.symmetric, own.absolute)
        return replace(self, prediction=prediction, misses=misses)

    def with_outputs_from(self, order: Ints) -> NumericPredictions:
        return NumericPredictions(self.truth, self.prediction[order])

    def errors(self, rows: Rows) -> list[Floats]:
        return [errors := rows.of(self.misses.mean), np.abs(errors)]

    def relative_errors(self, rows: Rows) -> Estimator[Totals]:
        return RelativeErrors(rows, self.truth, self._implied)

    def _sums_and_sizes(self, rows: Rows) -> tuple[ErrorSums, ErrorSizes]:
        return _Sums(rows, self), _Sizes(rows, self)

    @cached_property
    def _truth_spread(self) -> Floats:
        return self.truths.spread

    @cached_property
    def _implied(self) -> Floats:
        """The predictions that would give these errors."""
        return self.truth + self.misses.mean


class _Sums(ErrorSums):
    def __init__(self, rows: Rows, model: MergedNumeric) -> None:
        def per_row() -> Errors:
            truth, (mean, spread, _, relative, symmetric, _) = rows.of(model.truth), map(rows.of, model.misses)
            plain = Errors.of_rows(truth, truth, rows.weights)
            squares = plain.truth_squared + rows.of(model._truth_spread) ** 2
            sums = mean, np.abs(mean), mean**2 + spread**2, relative, symmetric
            return Errors(plain.weight, *sums, plain.truth, squares, centre=plain.centre)

        super().__init__(rows, model.truth, model._implied)
        self._per_row = per_row


class _Sizes(ErrorSizes):
    """Each row's own misses are taken to be evenly spread, so that a quantile can fall inside a cell."""

    def __init__(self, rows: Rows, model: MergedNumeric) -> None:
        super().__init__(rows, model.truth, model._implied)
        self._misses = model.misses

    def value(self, metric: Metric[Sizes]) -> float:
        return float(self.rows.of(self._misses.largest).max()) if metric is MAX_ERROR else self._median

    @cached_property
    def _median(self) -> float:
        return float(self._at([0.5 - 1e-12, 0.5 + 1e-10]).mean())

    def _at(self, shares: list[float]) -> Floats:
        sizes, weights = self._sizes(), self.rows.weights / self.rows.weights.sum()
        reach = self.rows.of(self._misses.reach) + 1e-300
        found = []
        for share in shares:
            low, high = self.tally.sizes[positions(self.tally.weights, np.clip([share - 0.02, share + 0.02], 0, 1))]
            is_near = (sizes + reach >= low) & (sizes - reach <= high)
            under, near = weights[~is_near & (sizes < low)].sum(), (sizes[is_near], reach[is_near], weights[is_near])
            found.append(_reaching(share - under, low, high, *near))
        return np.array(found)


def _reaching(share: float, low: float, high: float, sizes: Floats, reach: Floats, weights: Floats) -> float:
    """The least size between these two that has this share of the weight at or under it."""

    def is_enough(size: float) -> bool:
        return bool(weights @ (np.clip(size - sizes + reach, 0, 2 * reach) / (2 * reach)) >= share)

    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    # Where many misses are the same, that is the answer.
    tied = sizes[(low <= sizes) & (sizes <= high)]
    return float(tied[0] if len(tied) else high)
