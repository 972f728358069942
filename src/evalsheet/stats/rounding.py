"""Round numbers to stand for exact scores, as thresholds and cuts."""

from collections.abc import Callable
from itertools import pairwise
from math import floor, log10

from evalsheet.arrays import Floats


def roundest(above: float, at_most: float) -> float:
    """The number with the fewest digits in (above, at_most]."""
    if above < 0 <= at_most:
        return 0.0
    size = floor(log10(max(abs(above), abs(at_most))))
    for decimals in range(-size, 17 - size):
        nearest = round(at_most, decimals)
        candidate = nearest if nearest <= at_most else round(nearest - 10.0**-decimals, decimals)
        if above < candidate <= at_most:
            return candidate
    return at_most


def round_marks(marks: Floats, between: Callable[[float, float], float] = roundest) -> list[float]:
    """A round number a little under each of these rising values but the first."""
    return [between(float(before + mark) / 2, float(mark)) for before, mark in pairwise(marks)]
