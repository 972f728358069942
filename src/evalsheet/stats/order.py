"""The interval for a median, which the jackknife gets wrong."""

from collections.abc import Callable

import numpy as np
from scipy.special import bdtr

from evalsheet.arrays import Floats
from evalsheet.stats.interval import Interval, normal_quantile
from evalsheet.stats.jackknife import TOO_FEW


def median_interval(at: Callable[[list[float]], Floats], effective_rows: float, level: float) -> Interval:
    """The distribution-free interval between two order statistics, which inverts the sign test.

    `at` gives the values that these shares of the rows reach.
    """
    rows = round(effective_rows)
    near = int(rows / 2 - normal_quantile(level) * rows**0.5 / 2)
    candidates = np.arange(max(0, near - 3), min(rows, near + 3))
    outside = candidates[bdtr(candidates, rows, 0.5) <= (1 - level) / 2]
    if not len(outside):
        return Interval.withheld(TOO_FEW)
    share = (outside[-1] + 0.5) / rows
    low, high = at([share, 1 - share])
    return Interval(float(low), float(high), "order_statistics")
