"""The errors of numeric predictions."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats, positions, ratio
from evalsheet.estimators.dependence import Clustering
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator, Unresampled
from evalsheet.estimators.means import STEADY_ROWS
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.estimators.widening import widen
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import UNBOUNDED, Metric
from evalsheet.metrics.numbers import MAPE, MAX_ERROR, MSE, R2, RMSE, SMAPE, Errors, Sizes
from evalsheet.stats.interval import Interval, hull, normal_quantile, square_and_add
from evalsheet.stats.jackknife import leave_each_out
from evalsheet.stats.order import median_interval
from evalsheet.stats.tails import is_led_by_few

# One row that the sample happens to lack can move these a long way, and such a sample looks innocent.
_LED_BY_RARE_ROWS = (MSE, RMSE, R2, MAPE)
_NO_BOUND = "a larger sample can always hold a larger miss"


class ErrorSums(Sums[Errors]):
    rows_add_alone = True

    def __init__(self, rows: Rows, truth: Floats, prediction: Floats) -> None:
        def per_row() -> Errors:
            return Errors.of_rows(rows.of(truth), rows.of(prediction), rows.weights)

        super().__init__(rows, per_row)

    def is_approximate(self, metric: Metric[Errors]) -> bool:
        return metric in _LED_BY_RARE_ROWS or _is_few(self.rows) or super().is_approximate(metric)

    def is_led_by_few(self, metric: Metric[Errors]) -> bool:
        errors = self._per_row()
        misses = {MAPE: errors.relative, SMAPE: errors.symmetric}.get(metric, errors.absolute)
        return is_led_by_few(misses, self.rows.counts, squared=metric in (MSE, RMSE, R2))


class RelativeErrors(Sums[Totals]):
    """The sizes of the errors over those of the truths. A row whose truth is zero still adds its error."""

    rows_add_alone = True

    def __init__(self, rows: Rows, truth: Floats, prediction: Floats, caveats: Caveats = NO_CAVEATS) -> None:
        def per_row() -> Totals:
            return Totals(np.abs(rows.of(prediction) - rows.of(truth)), np.abs(rows.of(truth)))

        super().__init__(rows, per_row, caveats)

    def is_approximate(self, metric: Metric[Totals]) -> bool:
        return _is_few(self.rows) or super().is_approximate(metric)

    def is_led_by_few(self, metric: Metric[Totals]) -> bool:
        return is_led_by_few(self._per_row().top, self.rows.counts)


class ErrorSizes(Unresampled[Sizes]):
    def __init__(self, rows: Rows, truth: Floats, prediction: Floats) -> None:
        super().__init__(rows)
        self._truth, self._prediction = truth, prediction

    def _sizes(self) -> Floats:
        return np.abs(self.rows.of(self._prediction) - self.rows.of(self._truth))

    @cached_property
    def tally(self) -> Sizes:
        rows = self.rows
        return Sizes.of(rows.of(self._truth), rows.of(self._prediction), rows.given_weights)

    def _interval(self, metric: Metric[Sizes]) -> Interval:
        if metric is MAX_ERROR:
            return Interval.withheld(_NO_BOUND)
        return median_interval(self._at, self.rows.effective_n, self.level)

    def _at(self, shares: list[float]) -> Floats:
        return self.tally.sizes[positions(self.tally.weights, shares)]

    def _widen(
        self, metric: Metric[Sizes], own: Interval, clustering: Clustering, null: float | None = None
    ) -> Interval:
        """Woodruff (1952): the interval for the share of rows under the median, read back as sizes."""
        if not own:
            return own
        sizes, median = self._sizes(), self.value(metric)
        under = self.rows.weigh((np.sign(median - sizes) + 1) / 2)
        left_out = ratio(*(leave_each_out(clustering.units.sum(each)) for each in (under, self.rows.weights)))
        reach = normal_quantile(self.level) / 2 / self.rows.effective_n**0.5
        shares = widen(Interval(0.5 - reach, 0.5 + reach, None), 0.5, left_out, clustering, self.level, UNBOUNDED)
        if not shares:
            return shares
        low, high = self._at(np.clip([shares.low, shares.high], 0, 1).tolist())
        return hull(own, replace(shares, low=float(low), high=float(high)))

    def _difference(self, metric: Metric[Sizes], other: Estimator[Sizes]) -> Interval:
        """Two medians move together as far as the same rows lie above both (Bonett and Price, 2020)."""
        assert isinstance(other, ErrorSizes)
        mine, theirs = self.value(metric), other.value(metric)
        above = np.stack([self._sizes() > mine, other._sizes() > theirs])
        varies = bool(np.ptp(above.astype(np.int8), axis=1).all())
        covariance = (
            np.cov(above, aweights=self.rows.squares if self.rows.weighted else self.rows.weights, bias=True)
            if varies
            else np.eye(2)
        )
        correlation = float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))
        interval = square_and_add(mine, self.interval(metric), theirs, other.interval(metric), correlation)
        return interval.marked(_is_few(self.rows) or bool(self.rows.clusterings))


def _is_few(rows: Rows) -> bool:
    return rows.effective_n / rows.design_effect < STEADY_ROWS
