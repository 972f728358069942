"""How many rows a question needs."""

from math import ceil, log10

from scipy.special import ndtri

from evalsheet.stats.interval import Interval, normal_quantile

POWER = 0.8
MOST_ROWS = 1e12


def rows_to_settle(gap: float, interval: Interval, rows: int, level: float, tests: int = 1) -> int | None:
    """On about this many rows in all, a true gap of this size would be shown four times in five. None if it is zero."""
    towards_zero = gap - interval.low if gap > 0 else interval.high - gap
    error = max(towards_zero, (interval.high - interval.low) / 2) / normal_quantile(level)
    needed = (normal_quantile(1 - (1 - level) / tests) + float(ndtri(POWER))) * error
    if needed >= abs(gap) * (MOST_ROWS / rows) ** 0.5:
        return None
    return round_up(max(rows * (needed / gap) ** 2, rows + 1))


def round_up(rows: float) -> int:
    """To two significant digits."""
    step = int(10 ** max(0, int(log10(rows)) - 1))
    return ceil(rows / step) * step
