"""The errors of numeric predictions."""

from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import MAPE, MAX_ERROR, MSE, R2, RMSE, Errors, Sizes
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Sample
from evalsheet.stats.interval import Interval, square_and_add
from evalsheet.stats.order import median_interval

# With skewed errors, the interval for MAE covers only 90% at 60 rows and 92% at 150.
STEADY_ROWS = 200
# One row that the sample happens to lack can move these a long way, and such a sample looks innocent.
_LED_BY_RARE_ROWS = (MSE, RMSE, R2, MAPE)
_NO_BOUND = "a larger sample can always hold a larger miss"


class ErrorSums(Sample[Errors]):
    def __init__(self, rows: Rows, truth: Floats, prediction: Floats) -> None:
        super().__init__(rows)
        self._truth, self._prediction = truth, prediction

    @cached_property
    def _sums(self) -> tuple[Errors, Errors]:
        per_row = Errors.of_rows(self.rows.of(self._truth), self.rows.of(self._prediction), self.rows.weights)
        return Errors(*map(self.rows.total, per_row)), Errors(*map(self.rows.leave_out, per_row))

    @cached_property
    def tally(self) -> Errors:
        return self._sums[0]

    @cached_property
    def left_out(self) -> Errors:
        return self._sums[1]

    def is_approximate(self, metric: Metric[Errors]) -> bool:
        return metric in _LED_BY_RARE_ROWS or self.rows.effective_n < STEADY_ROWS or super().is_approximate(metric)


class ErrorSizes(Sample[Sizes]):
    def __init__(self, rows: Rows, truth: Floats, prediction: Floats) -> None:
        super().__init__(rows)
        self._truth, self._prediction = truth, prediction

    def _sizes(self) -> Floats:
        return np.abs(self.rows.of(self._prediction) - self.rows.of(self._truth))

    @cached_property
    def tally(self) -> Sizes:
        sizes = self._sizes()
        if not self.rows.weighted:
            return Sizes(np.sort(sizes), self.rows.weights)
        order = np.argsort(sizes)
        return Sizes(sizes[order], self.rows.weights[order])

    def _interval(self, metric: Metric[Sizes]) -> Interval:
        return Interval.withheld(_NO_BOUND) if metric is MAX_ERROR else median_interval(*self.tally, self.level)

    def _difference(self, metric: Metric[Sizes], other: Sample[Sizes]) -> Interval:
        """Two medians move together as far as the same rows lie above both (Bonett and Price, 2020)."""
        assert isinstance(other, ErrorSizes)
        mine, theirs = self.value(metric), other.value(metric)
        above = np.stack([self._sizes() > mine, other._sizes() > theirs])
        varies = bool(np.ptp(above.astype(np.int8), axis=1).all())
        covariance = np.cov(above, aweights=self.rows.weights**2, bias=True) if varies else np.eye(2)
        correlation = float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))
        interval = square_and_add(mine, self.interval(metric), theirs, other.interval(metric), correlation)
        return interval.marked(self.rows.effective_n < STEADY_ROWS)
