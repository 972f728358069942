"""An interval for the population stability index."""

import numpy as np
from scipy.special import chdtr, chndtrinc

from evalsheet.arrays import Floats
from evalsheet.stats.interval import Interval, normal_quantile

STEADY_ROWS_A_BAND = 5
NEARLY_NORMAL = 1e4
"""Past this, the noncentral chi-squared is as good as normal, and slow to invert."""


def psi_interval(index: float, sides: tuple[Floats, Floats], rows: tuple[float, float], level: float) -> Interval:
    """Scaled, the index is a noncentral chi-squared. Inverting that allows for the part that is only noise.

    With no change the scale is 1/n + 1/m. With a large one, the delta method's variance sets it.
    """
    variance = sum(_variance(own, other) / n for own, other, n in zip(sides, sides[::-1], rows, strict=True))
    scale = max(1 / rows[0] + 1 / rows[1], variance / (4 * index) if index > 1e-12 else 0)
    low, high = (scale * _noncentrality(index / scale, len(sides[0]) - 1, level, sign) for sign in (-1, 1))
    fewest = min(n * shares.min() for shares, n in zip(sides, rows, strict=True))
    return Interval(low, high, "noncentral_chi_squared", approximate=bool(fewest < STEADY_ROWS_A_BAND))


def _variance(own: Floats, other: Floats) -> float:
    """What one row of one side adds."""
    gradient = np.log(own / other) - other / own
    return float(own @ np.square(gradient - own @ gradient))


def _noncentrality(statistic: float, freedom: int, level: float, sign: int) -> float:
    if statistic > NEARLY_NORMAL:
        return float((np.sqrt(statistic - freedom) + sign * normal_quantile(level)) ** 2)
    below = (1 - sign * level) / 2
    return float(chndtrinc(statistic, freedom, below)) if chdtr(freedom, statistic) > below else 0
