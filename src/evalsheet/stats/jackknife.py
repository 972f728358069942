"""The delete-a-group jackknife, with t quantiles on Satterthwaite's degrees of freedom.

Those fall when a few units dominate the variance.
"""

from dataclasses import replace
from math import inf

import numpy as np
from scipy.special import stdtrit

from evalsheet.arrays import Floats
from evalsheet.stats.interval import Interval
from evalsheet.stats.scales import Bounds, unbounded_scale
from evalsheet.stats.serial import cosines, count_cosines
from evalsheet.stats.unpaired import t_test

TOO_FEW = "there are too few rows to estimate an interval"
NO_VARIATION = "the rows do not vary enough to estimate an interval"
FEWEST_UNITS = 3


def leave_each_out(by_unit: Floats) -> Floats:
    """The total along the first axis, without each unit in turn."""
    # Adding what lies on either side stays exact where one unit dwarfs the rest; subtracting would not.
    others = np.zeros(by_unit.shape)
    others[1:] = by_unit.cumsum(0)[:-1]
    others[:-1] += by_unit[::-1].cumsum(0)[-2::-1]
    return others


def jackknife(
    value: float,
    left_out: Floats,
    level: float,
    bounds: Bounds = (-inf, inf),
    null: float | None = None,
    most_freedom: float = inf,
    times: int = 0,
) -> Interval:
    """The interval and, given a `null` value, the test against it.

    With a number of `times`, the units are blocks of them in order, and the variance is the equal-weighted cosine one.
    """
    if value == null and len(left_out) > 2 and (left_out == null).all():
        return Interval(value, value, "jackknife", test="jackknife", p_value=1)
    forward, back = unbounded_scale(*bounds)
    with np.errstate(all="ignore"):
        spread = spread_of(forward(left_out), times)
        if isinstance(spread, str):
            return Interval.withheld(spread)
        error, freedom = spread[0], min(spread[1], most_freedom)
        reach = error * stdtrit(freedom, (1 + level) / 2)
        interval = Interval(float(back(forward(value) - reach)), float(back(forward(value) + reach)), "jackknife")
        if null is not None:
            p_value = t_test(forward(value) - forward(null), error, freedom)
            interval = replace(interval, test="jackknife", p_value=p_value)
    return interval if np.isfinite([interval.low, interval.high]).all() else Interval.withheld(TOO_FEW)


def spread_of(left_out: Floats, times: int = 0) -> tuple[float, float] | str:
    """The standard error and its degrees of freedom, or why there are none."""
    units = len(left_out)
    if units < FEWEST_UNITS:
        return TOO_FEW
    if not np.isfinite(left_out).all():
        return NO_VARIATION
    centred = left_out - left_out.mean()
    largest = np.abs(centred).max()
    if largest <= 1e-13 * np.abs(left_out).max():
        return NO_VARIATION
    squares = np.square(centred / largest)
    unevenness = np.square(squares).sum() - squares.sum() ** 2 / units
    freedom = 2 * squares.sum() ** 2 / max(unevenness, 1e-12)
    if times:
        squares = np.square(cosines(centred / largest, count_cosines(centred, times)))
    most = len(squares) if times else units - 1
    return float(largest * np.sqrt((units - 1) / units * squares.sum())), float(np.clip(freedom, 2, most))
