"""One number has one format throughout: rounded to what its interval supports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, isclose, log10

from evalsheet.card.gates import BENCHMARK
from evalsheet.results import Contrast, Difference, Gap, Measure, Measured, Results, Unit

MINUS = "−"
_PLAIN_FIGURE = re.compile(rf"[+{MINUS}]?[\d,]+(?:\.(\d+))?(?:%|\spts?)?")
_LARGE = {6: "m", 9: "bn", 12: "tn"}


def fixed(value: float, decimals: int, *, signed: bool = False) -> str:
    """Negative `decimals` round to tens, hundreds and so on."""
    rounded = round(value, decimals) + 0.0
    sign = "+" if signed and rounded else ""
    if rounded and not 1e-7 <= abs(rounded) < 1e15:
        text = f"{rounded:{sign}.{min(15, max(0, _magnitude(rounded) + decimals))}e}"
    elif abs(rounded) >= 1e6 and decimals <= -3:
        power = _magnitude(rounded) // 3 * 3
        text = f"{rounded / 10**power:{sign}.{max(0, power + decimals)}f}{_LARGE[power]}"
    else:
        text = f"{rounded:{sign},.{max(decimals, 0) if rounded or decimals < 8 else 0}f}"
    return text.replace("-", MINUS)


def number(value: float, digits: int = 3, *, whole: bool = True) -> str:
    """A value with no interval: a few significant digits and no trailing zeros. `whole` keeps every whole digit."""
    decimals = digits - 1 - _magnitude(value)
    text = fixed(value, max(decimals, 0) if whole and abs(value) < 1e15 else decimals)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def setting(value: float) -> str:
    """A value that someone chose, in full."""
    return number(value, 15)


def percent(share: float, digits: int = 2) -> str:
    while share < 1 and round(100 * share, digits - 2) >= 100 and digits < 12:
        digits += 1
    return number(100 * share, digits) + "%"


def p_value(value: float | None) -> str:
    return "–" if value is None else "<0.001" if value < 0.001 else f"{value:.{2 if value >= 0.095 else 3}f}"


def count(value: float, noun: str) -> str:
    return f"{number(value)} {noun if value == 1 else noun + 's'}"


@dataclass(frozen=True)
class Shown:
    """A record's value and interval as text. Either is empty when the record has none."""

    value: str
    interval: str
    approximate: bool = False

    @property
    def hedged(self) -> str:
        """The interval for a sentence, where there is no dagger to mark it."""
        return f"roughly {self.interval}" if self.approximate else self.interval


def measure_of(results: Results, record: Measured) -> Measure:
    """A benchmark of a suite may have a unit and a direction of its own."""
    own = results.benchmarks[record.slice[BENCHMARK]] if record.slice_kind == BENCHMARK else results
    return own.measures[record.metric]


def show(results: Results, record: Measured, *, as_share: bool = False, decimals: int | None = None) -> Shown:
    """To the `decimals` that its interval supports, unless a table's column needs others."""
    if record.value is None:
        return Shown("", "")
    unit = "share" if as_share else measure_of(results, record).unit
    is_change = isinstance(record, Difference | Gap | Contrast)
    suffix = "" if unit not in ("share", "percent") else "\u00a0pts" if is_change else "%"
    scale = 100 if unit == "share" else 1
    supported = _decimals(record, unit)
    if supported is None or record.low is None or record.high is None:
        text = percent(record.value, 3)[:-1] if unit == "share" else number(record.value, whole=unit == "count")
        if decimals is not None:
            text = _clear_of([0, scale], scale * record.value, decimals, signed=False)
        sign = "+" if is_change and record.value > 0 else ""
        return Shown(sign + text + suffix, "")

    is_in_column = decimals is not None
    if decimals is None:
        decimals = _beside_the_model(results, record, unit, supported)
        decimals = max(decimals, measure_of(results, record).decimals or decimals)
    # Rounding must not turn "nearly" into "all" or "none", nor hide which side of a line an interval lies on.
    bounds = (0, scale) if unit in ("share", "index") and not is_change else (0,)
    ends = scale * record.low, scale * record.high
    lines = [line for line in ([0] if is_change else _fixed_baseline(results, record, scale)) if not _holds(ends, line)]
    bounds_in_doubt = [] if is_change else [bound for bound in bounds if not _holds(ends, bound)]
    value = _clear_of(bounds_in_doubt, scale * record.value, decimals, signed=is_change)
    if unit == "share" and not (is_change or is_in_column) and round(scale * record.value, 10) in bounds:
        value = fixed(scale * record.value, 0)
    low, high = (_clear_of(lines, end, decimals, signed=is_change) for end in ends)
    joint = " to " if is_change or record.low < 0 or "e" in low + high else "–"
    suffix = suffix.removesuffix("s") if value[1:] == "1" else suffix
    return Shown(value + suffix, low + joint + high + ("" if is_change else suffix), is_marked(results, record))


def _beside_the_model(results: Results, record: Measured, unit: Unit, decimals: int) -> int:
    """The decimals of a rival's figure, a baseline's or a difference, which are read beside the model's own."""
    if record.model == "model" and not isinstance(record, Difference):
        return decimals
    own = results.estimate(record.metric, slice=record.slice, at=record.at)
    if not own or (wanted := _decimals(own, unit)) is None:
        return decimals
    # It may take one more digit, so that the sum reads true.
    if wanted > decimals:
        decimals += 1
    # One that hardly varies would otherwise show digits that nothing else has.
    two_digits = 1 - _magnitude((100 if unit == "share" else 1) * (record.value or 0))
    return min(decimals, max(wanted + isinstance(record, Difference), two_digits))


def decimals_in(figure: str) -> int | None:
    """Of a printed figure. None for one in millions or with an exponent, whose decimals mean something else."""
    found = _PLAIN_FIGURE.fullmatch(figure)
    return len(found[1] or "") if found else None


def decimals_to_add_up(results: Results, first: Measured, second: Measured, gap: Measured) -> int | None:
    """For "9% against 10%, a gap of −2 pts", which reads as a slip. None if the usual figures add up, or none would."""
    usual = [decimals_in(show(results, each).value) for each in (first, second, gap)]
    if None in usual or first.value is None or second.value is None or gap.value is None:
        return None
    scale = 100 if measure_of(results, gap).unit == "share" else 1
    values, most = [scale * value for value in (first.value, second.value, gap.value)], max(each or 0 for each in usual)

    def adds_up(decimals: Sequence[int | None]) -> bool:
        one, other, difference = map(round, values, decimals)
        return isclose(one - other, difference, abs_tol=10.0 ** -(most + 4))

    return None if adds_up(usual) else next((each for each in (most, most + 1) if adds_up([each] * 3)), None)


def is_marked(results: Results, record: Measured) -> bool:
    """Where every interval is approximate, the report says so in words and marks none."""
    return record.approximate and not results.setup.is_approximate


def _holds(ends: tuple[float, float], line: float) -> bool:
    return ends[0] < line < ends[1]


def _fixed_baseline(results: Results, record: Measured, scale: int) -> list[float]:
    baseline = results.estimate(record.metric, model="baseline", slice=record.slice, at=record.at)
    return [scale * baseline.low] if baseline and baseline.low and baseline.low == baseline.high else []


def _clear_of(lines: Sequence[float], value: float, decimals: int, *, signed: bool) -> str:
    for _ in range(3):
        if any(round(value, decimals) == line and not isclose(value, line) for line in lines):
            decimals += 1
    return fixed(value, decimals, signed=signed)


def _decimals(record: Measured, unit: Unit) -> int | None:
    """How many decimals the interval supports, or None if it has no width."""
    if record.value is None or record.low is None or record.high is None or record.low == record.high:
        return None
    scale = 100 if unit == "share" else 1
    value, low, high = scale * record.value, scale * record.low, scale * record.high
    is_change = isinstance(record, Difference | Gap | Contrast)
    if unit == "count":
        return 0 if value.is_integer() else max(0, ceil(-log10((high - low) / 3)))
    decimals = ceil(-log10((high - low) / (1.5 if unit in ("share", "index") else 3)))
    if unit == "index" and abs(value) < 10:
        decimals = max(decimals, 2)
    if unit != "share" and not is_change and abs(value) > (high - low) / (3 if unit == "index" else 10):
        decimals = max(decimals, 1 - _magnitude(value))
    # Zeros that only hold places look like digits, so three are kept before any is rounded away.
    return max(decimals, min(0, 2 - _magnitude(value)))


def _magnitude(value: float) -> int:
    return floor(log10(abs(value))) if value else 0
