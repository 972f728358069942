"""The result of any interval method, and the ways to combine two."""

from dataclasses import dataclass, replace
from math import hypot, isnan, nan, sqrt

from scipy.special import ndtri


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    method: str | None
    approximate: bool = False
    reason: str | None = None
    test: str | None = None
    p_value: float | None = None
    """For a difference: two-sided, against zero."""

    @classmethod
    def withheld(cls, reason: str) -> "Interval":
        return cls(nan, nan, None, reason=reason)

    def __bool__(self) -> bool:
        return not (isnan(self.low) or isnan(self.high))

    def marked(self, approximate: bool) -> "Interval":
        return replace(self, approximate=bool(self) and (self.approximate or bool(approximate)))


def normal_quantile(level: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    return float(ndtri((1 + level) / 2))


def square_and_add(a: float, around_a: Interval, b: float, around_b: Interval, correlation: float = 0) -> Interval:
    """An interval for a - b that keeps the lopsidedness of each (Newcombe, 1998; Zou and Donner, 2008)."""
    if not around_a or not around_b:
        return Interval.withheld(around_a.reason or around_b.reason or "")

    def reach(first: float, second: float) -> float:
        return hypot(first - correlation * second, second * sqrt(max(0, 1 - correlation**2)))

    low = a - b - reach(a - around_a.low, around_b.high - b)
    high = a - b + reach(around_a.high - a, b - around_b.low)
    return Interval(low, high, "square_and_add", around_a.approximate or around_b.approximate)
