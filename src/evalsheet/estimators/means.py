"""Means over rows, or over the items or series that rows belong to."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.classes import LOG_LOSS
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.stats.tails import is_led_by_few

# With skewed values, the interval for a mean covers only 90% at 60 rows and 92% at 150.
STEADY_ROWS = 200


class Means(Sums[Totals]):
    def __init__(
        self,
        rows: Rows,
        values: Callable[[], Floats],
        shares: Floats | float = 1,
        *,
        steady_rows: float = STEADY_ROWS,
        caveats: Caveats = NO_CAVEATS,
    ) -> None:
        """`values` and `shares` are for these rows alone. A row with no share is left out, whatever its value."""
        super().__init__(rows, lambda: Totals.of_rows(values(), shares), caveats)
        self._shares, self._steady_rows = shares, steady_rows

    @classmethod
    def of_metric(cls, rows: Rows, view: object, metric: Metric[Any], **options: Any) -> Self:
        """`view` is what the metric's `per_row` and `share` take, for these rows."""
        return cls(rows, partial(metric.of_rows, view), metric.share(view), **options)

    def is_approximate(self, metric: Metric[Totals]) -> bool:
        counted = float(np.mean(np.asarray(self._shares) > 0))
        is_few = counted * self.rows.effective_n / self.rows.design_effect < self._steady_rows
        return is_few or super().is_approximate(metric)

    def is_led_by_few(self, metric: Metric[Totals]) -> bool:
        # Confident mistakes always lead a classifier's losses, and that is no long tail of misses.
        if np.isfinite(metric.bounds).all() or metric is LOG_LOSS:
            return False
        sizes = np.abs(self._per_row().top)
        return is_led_by_few(sizes - sizes.min(), self.rows.counts)


class _PlainMeans(Means):
    rows_add_alone = True


def equal_shares(items: Ints) -> Floats:
    """Each row's share of its item, so that every item counts the same."""
    return np.asarray(1 / np.bincount(items)[items])


def mean_of(
    rows: Rows, values: Floats | Bools, items: Ints | None = None, caveats: Caveats = NO_CAVEATS
) -> Estimator[Any]:
    """The arrays cover the whole dataset. Yes-or-no values are a proportion, unless their items differ in size."""
    shares = np.ones(1) if items is None else equal_shares(rows.of(items))
    if values.dtype == bool and not np.ptp(shares):
        return proportion(rows, values.astype(bool, copy=False), caveats)
    kind = _PlainMeans if items is None else Means
    return kind(rows, lambda: rows.of(values.astype(float, copy=False)), shares, caveats=caveats)
