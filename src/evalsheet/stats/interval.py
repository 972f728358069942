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

    def shifted(self, by: float) -> "Interval":
        return replace(self, low=self.low + by, high=self.high + by)

    def within(self, bounds: tuple[float, float]) -> "Interval":
        return replace(self, low=max(self.low, bounds[0]), high=min(self.high, bounds[1]))

    def marked(self, approximate: bool) -> "Interval":
        return replace(self, approximate=bool(self) and (self.approximate or bool(approximate)))


def hull(first: Interval, *others: Interval) -> Interval:
    """The span of them all, under the last one's name and with the least convinced test. One withheld withholds it."""
    parts = (first, *others)
    if (withheld := next((part for part in parts if not part), None)) is not None:
        return withheld
    tests = [(part.p_value, part.test) for part in parts if part.p_value is not None]
    p_value, test = max(tests, key=lambda pair: pair[0], default=(None, None))
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    approximate = any(part.approximate for part in parts)
    return Interval(low, high, parts[-1].method, approximate, test=test, p_value=p_value)


def normal_quantile(level: float) -> float:
    """How many standard errors a two-sided interval reaches."""
    return float(ndtri((1 + level) / 2))


def bonferroni_stretch(level: float, tests: int) -> float:
    """How many times further an interval must reach to hold for all of this many tests at once."""
    return normal_quantile(1 - (1 - level) / tests) / normal_quantile(level)


def mover_ratio(a: float, around_a: Interval, b: float, around_b: Interval) -> Interval:
    """The MOVER interval for a / b, where the two are independent and not negative (Donner and Zou, 2012)."""
    if not around_a or not around_b:
        return Interval.withheld(around_a.reason or around_b.reason or "")
    if around_b.low <= 0:
        return Interval.withheld("the reference group’s value could be 0")
    least, most = (end * (2 * a - end) for end in (max(around_a.low, 0), around_a.high))
    lower, upper = (end * (2 * b - end) for end in (around_b.low, around_b.high))
    low = least and least / (a * b + sqrt(max(0, (a * b) ** 2 - least * upper)))
    high = (a * b + sqrt(max(0, (a * b) ** 2 - most * lower))) / lower
    return Interval(low, high, "mover_ratio", around_a.approximate or around_b.approximate)


def square_and_add(a: float, around_a: Interval, b: float, around_b: Interval, correlation: float = 0) -> Interval:
    """The MOVER interval for a - b, which keeps the skew of each side (Newcombe, 1998; Zou and Donner, 2008)."""
    if not around_a or not around_b:
        return Interval.withheld(around_a.reason or around_b.reason or "")

    def reach(first: float, second: float) -> float:
        return hypot(first - correlation * second, second * sqrt(max(0, 1 - correlation**2)))

    low = a - b - reach(a - around_a.low, around_b.high - b)
    high = a - b + reach(around_a.high - a, b - around_b.low)
    return Interval(low, high, "square_and_add", around_a.approximate or around_b.approximate)
