"""One number has one format throughout: rounded to what its interval supports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from math import ceil, floor, isclose, log10

from evalsheet.card.gates import BENCHMARK
from evalsheet.results import Contrast, Difference, Estimate, Gap, Measure, Measured, Results, Setting, Unit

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
    return "–" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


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
    scale = _scale(unit)
    supported = _decimals(record, unit)
    if supported is None or record.low is None or record.high is None:
        text = percent(record.value, 3)[:-1] if unit == "share" else number(record.value, whole=unit == "count")
        if decimals is None and (own := decimals_in(text)) and (fewer := _evened(results, record, unit, own)) < own:
            decimals = fewer
        if decimals is not None:
            text = _clear_of([0, scale], scale * record.value, decimals, signed=False)
        sign = "+" if is_change and record.value > 0 else ""
        return Shown(sign + text + suffix, "")

    is_in_column = decimals is not None
    if decimals is None:
        decimals = _evened(results, record, unit, supported)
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


def _evened(results: Results, record: Measured, unit: Unit, supported: int) -> int:
    """Figures that are read side by side share their decimals, unless that would blur one or pad it with noise."""
    decimals = None if isinstance(record, Gap | Contrast) else _shared_decimals(results, record, unit)
    if decimals is None or decimals > supported + 2:
        decimals = supported
    while decimals < supported and _is_blurred(results, record, unit, decimals):
        decimals += 1
    return max(decimals, measure_of(results, record).decimals or decimals)


def _shared_decimals(results: Results, record: Measured, unit: Unit) -> int | None:
    """A rival, a baseline and a difference follow the model. Groups follow the least certain one that stands out."""
    gap = _gap_with_rest(results, record)
    own = results.estimate(record.metric, slice=gap.slice if gap else record.slice, at=record.at)
    if record.model == "model" and isinstance(record, Estimate) and not gap:
        own = record
    if not own or (decimals := _decimals(own, unit)) is None:
        return None
    if not own.slice:
        return _clear_of_gates(results, own, unit, decimals + _garbles_a_rival(results, own, unit, decimals))
    flagged = (g for g in results.gaps if g.flagged and g.metric == own.metric and g.slice.keys() == own.slice.keys())
    quoted = (results.estimate(g.metric, slice=g.slice, at=own.at) for g in flagged)
    return min((found for each in quoted if each and (found := _decimals(each, unit)) is not None), default=decimals)


def _gap_with_rest(results: Results, record: Measured) -> Gap | None:
    """The gap whose "elsewhere" this is. Such a record names no rows of its own."""
    if record.slice or record is results.estimate(record.metric, model=record.model, at=record.at):
        return None
    return next((gap for gap in results.gaps if gap.rest is record), None)


def _garbles_a_rival(results: Results, own: Measured, unit: Unit, decimals: int) -> bool:
    """Whether a comparison needs one more digit, as "9% against 10%, a gap of −2 pts" does."""
    if unit == "count" or results.measures[own.metric].better not in ("higher", "lower"):
        return False
    # The verdict is over the folds or the runs, where there are any.
    settings: list[Setting] = [{"over": "folds"}, {"over": "runs"}, own.at, {}]
    for rival in results.setup.rivals:
        found = (results.difference(own.metric, against=rival, at=at) for at in settings)
        if not (gap := next((each for each in found if each and _decimals(each, unit) is not None), None)):
            continue
        values = (*(results.value(own.metric, model=model, at=gap.at) for model in ("model", rival)), gap.value)
        ours, theirs, steps = (round(_scale(unit) * (value or 0) * 10.0**decimals) for value in values)
        # In a larger gap, a slip of one in the last place misleads nobody.
        if (ours - theirs != steps and abs(steps) <= 2) or _is_blurred(results, gap, unit, decimals):
            return True
    return False


def _is_blurred(results: Results, record: Measured, unit: Unit, decimals: int) -> bool:
    """Whether so few decimals would lose its size, its range, or the side of zero that a difference is on."""
    exact = [_scale(unit) * (each or 0) for each in (record.value, record.low, record.high)]
    value, low, high = (round(each, decimals) for each in exact)
    if isinstance(record, Difference):
        return low == high or (exact[1] * exact[2] > 0 and not low * high)
    shows_range = exact[1] != exact[2] and record.model != "baseline" and not _gap_with_rest(results, record)
    is_flat = shows_range and low == high and abs(value) * 10.0**decimals < 100
    return is_flat or not isclose(value, exact[0], rel_tol=0.2)


def _scale(unit: Unit) -> int:
    return 100 if unit == "share" else 1


def decimals_in(figure: str) -> int | None:
    """Of a printed figure. None for one in millions or with an exponent, whose decimals mean something else."""
    found = _PLAIN_FIGURE.fullmatch(figure)
    return len(found[1] or "") if found else None


def decimals_to_judge(results: Results, record: Measured) -> int | None:
    """For a check on a group or a difference, whose usual decimals may hide the line. None if they do not."""
    unit = measure_of(results, record).unit
    if (supported := _decimals(record, unit)) is None:
        return None
    usual = _evened(results, record, unit, supported)
    decimals = _clear_of_gates(results, record, unit, usual)
    return decimals if decimals > usual else None


def _clear_of_gates(results: Results, record: Measured, unit: Unit, decimals: int) -> int:
    """Enough to show which side of each check's line a figure is on: "0.50–0.59" does not, for "at least 0.5"."""
    figures = (each for each in (record.value, record.low, record.high) if each is not None)
    pairs = [pair for pair in product(figures, _gate_lines(results, record)) if not isclose(*pair, abs_tol=1e-12)]
    scale = _scale(unit)
    for each in range(decimals, decimals + 4):
        if all((round(scale * figure, each) - round(scale * line, 10)) * (figure - line) > 0 for figure, line in pairs):
            return each
    return decimals


def _gate_lines(results: Results, record: Measured) -> Iterator[float]:
    for gate in results.settings.all_gates.values():
        if gate.metric != record.metric:
            continue
        if not isinstance(record, Difference):
            yield from (bound for bound in (gate.lowest, gate.highest) if bound is not None)
        elif gate.against == record.against:
            is_above_zero = bool(gate.beats) == (measure_of(results, record).better == "higher")
            yield gate.margin if is_above_zero else -gate.margin


def adds_up(results: Results, first: Measured, second: Measured, gap: Measured, decimals: int | None = None) -> bool:
    """Whether the first less the second is the gap, as they are printed. Figures in millions are not checked."""
    figures = [show(results, each, decimals=decimals).value for each in (first, second, gap)]
    if None in map(decimals_in, figures):
        return True
    one, other, difference = (Decimal(re.sub(r"[^-.\d]", "", each.replace(MINUS, "-"))) for each in figures)
    return one - other == difference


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
    scale = _scale(unit)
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
