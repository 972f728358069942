"""Two models on the same independent, equally weighted rows."""

from math import sqrt

import numpy as np
from scipy.special import bdtr, ndtr

from evalsheet.arrays import Floats, Ints
from evalsheet.stats.interval import Interval, normal_quantile
from evalsheet.stats.jackknife import NO_VARIATION, TOO_FEW
from evalsheet.stats.rates import clopper_pearson

STEADY_PAIRED_ROWS = 30
"""Of the rarer outcome. With fewer, only the exact test can be relied on."""


def mcnemar(only_first: int, only_second: int, rows: int, level: float) -> Interval:
    """McNemar's (1947) exact test, with an interval that excludes zero exactly when the test is significant.

    The test's own interval treats the number of disagreements as known, and so is too short on its far side.
    There, Bonett and Price's (2012) interval takes over.
    """
    disagreements = only_first + only_second
    p_value = min(1.0, 2 * float(bdtr(min(only_first, only_second), disagreements, 0.5))) if disagreements else 1.0
    split = clopper_pearson(only_first, disagreements, level)
    exact_low, exact_high = ((2 * end - 1) * disagreements / rows for end in (split.low, split.high))

    first, second = (only_first + 1) / (rows + 2), (only_second + 1) / (rows + 2)
    reach = normal_quantile(level) * sqrt((first + second - (first - second) ** 2) / (rows + 2))
    low, high = first - second - reach, first - second + reach
    low = exact_low if low <= 0 < exact_low else min(low, exact_low)
    high = exact_high if exact_high < 0 <= high else max(high, exact_high)
    return Interval(max(low, -1), min(high, 1), "mcnemar", test="mcnemar", p_value=p_value)


def delong(
    of_positives: Floats, of_negatives: Floats, level: float, counts: tuple[Ints, Ints] | None = None
) -> Interval:
    """DeLong, DeLong and Clarke-Pearson (1988), from each row's placement value under one model less the other's.

    `counts` say how many rows each value stands for.
    """
    sides = list(zip((of_positives, of_negatives), counts or (None, None), strict=True))
    sizes = [len(shares) if times is None else int(times.sum()) for shares, times in sides]
    if min(sizes) < 2:
        return Interval.withheld(TOO_FEW)
    value = float(np.average(of_positives, weights=sides[0][1]))
    spreads = (np.average((each - np.average(each, weights=times)) ** 2, weights=times) for each, times in sides)
    error = sqrt(sum(spread / (size - 1) for spread, size in zip(spreads, sizes, strict=True)))
    if error < 1e-12:
        return Interval.withheld(NO_VARIATION) if value else Interval(0, 0, "delong", test="delong", p_value=1)
    reach = normal_quantile(level) * error
    return Interval(value - reach, value + reach, "delong", test="delong", p_value=2 * float(ndtr(-abs(value) / error)))
