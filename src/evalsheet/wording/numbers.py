"""One number has one format throughout: rounded to what its interval supports."""

from dataclasses import dataclass
from math import ceil, floor, log10

from evalsheet.results import Difference, Gap, Measure, Measured

MINUS = "−"


def fixed(value: float, decimals: int, *, signed: bool = False) -> str:
    """Negative `decimals` round to tens, hundreds and so on."""
    rounded = round(value, decimals) + 0.0
    sign = "+" if signed and rounded else ""
    if rounded and (abs(rounded) >= 1e13 or abs(rounded) < 1e-7):
        text = f"{rounded:{sign}.{min(15, max(0, _magnitude(rounded) + decimals))}e}"
    else:
        text = f"{rounded:{sign},.{max(decimals, 0) if rounded or decimals < 8 else 0}f}"
    return text.replace("-", MINUS)


def number(value: float, digits: int = 3) -> str:
    """A value with no interval: a few significant digits, and no trailing zeros."""
    decimals = digits - 1 - _magnitude(value)
    text = fixed(value, decimals if abs(value) >= 1e13 else max(decimals, 0))
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def setting(value: float) -> str:
    """A value that someone chose, in full."""
    return number(value, 15)


def percent(share: float, digits: int = 2) -> str:
    while share < 1 and round(100 * share, digits - 2) >= 100 and digits < 12:
        digits += 1
    return number(100 * share, digits) + "%"


def count(value: float, noun: str, plural: str = "") -> str:
    return f"{number(value)} {noun if value == 1 else plural or noun + 's'}"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}" if value < 0.1 else f"{value:.2f}"


@dataclass(frozen=True)
class Shown:
    """A record's value and interval as text. Either is empty when the record has none."""

    value: str
    interval: str

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


def show(record: Measured, measure: Measure, *, as_share: bool = False) -> Shown:
    if record.value is None:
        return Shown("", "")
    is_change = isinstance(record, Difference | Gap)
    is_share = as_share or measure.unit == "share"
    scale = 100 if is_share else 1
    suffix = "" if not is_share and measure.unit != "percent" else "\u00a0pts" if is_change else "%"
    value = scale * record.value
    ends = [] if record.low is None or record.high is None else [scale * record.low, scale * record.high]
    if not ends or ends[0] == ends[1]:
        value = 0 if is_change and abs(value) < 1e-12 and not measure.unit.startswith("target") else value
        return Shown(("+" if is_change and value > 0 else "") + number(value) + suffix, "")

    decimals = ceil(-log10((ends[1] - ends[0]) / 3))
    if not is_change and measure.unit != "share" and abs(value) > (ends[1] - ends[0]) / 10:
        decimals = max(decimals, 1 - _magnitude(value))
    if is_share or measure.unit in ("percent", "count"):
        decimals = max(decimals, 0)
    if measure.unit == "index" and not is_share:
        decimals = max(decimals, 2 if abs(value) < 10 else 0)
    if measure.unit == "count" and value.is_integer():
        decimals = 0
    # Rounding must not turn "nearly" into "all" or "none", nor hide which side of zero a difference lies on.
    landmarks = [0, scale] if not is_change and (is_share or measure.unit == "index") else [0]
    watched = ends if is_change and ends[0] * ends[1] > 0 else [] if is_change else [value]
    for _ in range(3):
        decimals += any(abs(x) > 1e-300 and x != mark == round(x, decimals) for x in watched for mark in landmarks)

    low, high = (fixed(end, decimals, signed=is_change) for end in ends)
    joint = " to " if is_change or ends[0] < 0 or "e" in low + high else "–"
    return Shown(fixed(value, decimals, signed=is_change) + suffix, low + joint + high + ("" if is_change else suffix))


def _magnitude(value: float) -> int:
    return floor(log10(abs(value))) if value else 0
