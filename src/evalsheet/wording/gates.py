"""Gates, and how they came out, in words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from evalsheet.card.gates import Gate as Condition
from evalsheet.results import PREVIOUS, Difference, Estimate, Gate, Measured, Results, Status
from evalsheet.results.calibration import AT_A_NEW_SITE
from evalsheet.wording.harms import as_measured
from evalsheet.wording.names import named
from evalsheet.wording.numbers import adds_up, count, decimals_to_judge, setting, show
from evalsheet.wording.phrases import (
    capital,
    columns_phrase,
    for_whom,
    group_name,
    in_words,
    lower,
    plain,
    quantity,
    rests_on_default,
    threshold_phrase,
    with_unit,
)

STATUS_WORDS: dict[Status, str] = {"pass": "Passed", "inconclusive": "Inconclusive", "fail": "Failed"}


class Scope(NamedTuple):
    """The rows that a gate judged."""

    rows: int
    sets: int
    is_reference_alone: bool
    is_of_suite: bool = False
    is_of_stability: bool = False


def gate_rule(gate: Condition) -> str:
    """As it was written, or else in the same style."""
    bounds = [f"{sign} {bound:.15g}" for sign, _, bound in _bounds(gate)]
    condition = " and ".join(bounds) or _comparison(gate, str(gate.against), f"{gate.margin:.15g}")
    each = f" in each {' and '.join(gate.in_each)}" if gate.in_each else ""
    return (gate.rule or f"{gate.metric} {condition}") + "".join(_scope(gate)) + each


def gate_title(results: Results, gate: Condition) -> str:
    label, name = results.measures[gate.metric].label, plain(results, gate.metric)
    if not set(label.casefold().split()) <= set(name.casefold().split()):
        name += f" ({lower(label)})"
    condition = _limits(results, gate) or _comparison(gate, _other(results, gate), _margin(results, gate))
    each = f" in each {columns_phrase(gate.in_each)}" if gate.in_each else ""
    return f"{_at_its_k(name, gate)}: {condition}{''.join(_readers_scope(results, gate))}{each}"


def needed_and_got(results: Results, gate: Condition, record: Measured, status: Status) -> str:
    """For page one: the deciding figure, beside what the check asks for."""
    decimals = decimals_to_judge(results, record)
    need, figure = _limits(results, gate), quantity(results, record, bare=True, decimals=decimals)
    against = ""
    if isinstance(record, Difference):
        other, margin = _other(results, gate), _margin(results, gate).replace("\u00a0pt", "\u00a0point")
        need = f"better than {other}" + (f" by more than {margin}" if gate.margin else "")
        if not gate.beats:
            need = f"no more than {margin} worse than {other}" if gate.margin else f"no worse than {other}"
        if sides := _sides(results, record):
            figure, theirs = (quantity(results, side, bare=True, decimals=decimals) for side in sides)
            against = f", against {theirs} for {other}"
    got = f"{plain(results, gate.metric)} cannot be measured in this test"
    if record.value is not None:
        got = as_measured(results, gate.metric, figure) + against
    if isinstance(gate.setting.get("k"), float):
        got = got.replace(plain(results, gate.metric), _at_its_k(plain(results, gate.metric), gate))
    place = [for_whom(record.slice)] if record.slice else []
    place += [part.strip(", ") for part in _readers_scope(results, gate)]
    got = f"{' '.join(place)}, {lower(got)}" if place else got
    doubt = ""
    if status == "inconclusive" and figure:
        spread = "" if against else show(results, record, decimals=decimals).hedged
        doubt = f" The test cannot settle that{f': its likely range is {spread}' if spread else ''}."
    return f"{capital(got)}. {'Needed' if gate.severity == 'block' else 'Aimed for'}: {need}.{doubt}"


def _at_its_k(name: str, gate: Condition) -> str:
    """A measure's words are for its usual k."""
    return re.sub(r"\b\d+\b", f"{k:g}", name) if isinstance(k := gate.setting.get("k"), float) else name


def _limits(results: Results, gate: Condition) -> str:
    return " and ".join(f"{words} {_amount(results, gate, bound, '%')}" for _, words, bound in _bounds(gate))


def _margin(results: Results, gate: Condition) -> str:
    return re.sub(r"^(1\spt)s$", r"\1", _amount(results, gate, gate.margin, "\u00a0pts"))


def _amount(results: Results, gate: Condition, value: float, share: str) -> str:
    measure = results.measures[gate.metric]
    if measure.unit in ("share", "percent"):
        return setting(round(100 * value, 10) if measure.unit == "share" else value) + share
    return with_unit(setting(value), {"target": results.setup.unit, "cost": measure.symbol}.get(measure.unit))


def _other(results: Results, gate: Condition) -> str:
    known = {"baseline": "the baseline"} | ({PREVIOUS: "the previous report"} if results.previous else {})
    return known.get(gate.against or "", f"“{gate.against}”")


def _bounds(gate: Condition) -> list[tuple[str, str, float]]:
    """Each with its sign and its words."""
    bounds = [
        (">=", "at least", gate.at_least),
        (">", "above", gate.above),
        ("<=", "at most", gate.at_most),
        ("<", "below", gate.below),
    ]
    return [(sign, words, bound) for sign, words, bound in bounds if bound is not None]


def _comparison(gate: Condition, other: str, margin: str) -> str:
    if gate.beats:
        return f"beats {other} by more than {margin}" if gate.margin else f"beats {other}"
    return f"no worse than {other}, within {margin}" if gate.margin else f"no worse than {other}"


def _scope(gate: Condition, name: Callable[[str], str] = str) -> Iterator[str]:
    for key, value in gate.setting.items():
        if {key: value} == AT_A_NEW_SITE:
            yield ", at a new site"
        elif key == "over":
            yield f", over the {value}"
        else:
            yield f" for “{name(value)}”" if isinstance(value, str) else f" at {key} {setting(value)}"


def _readers_scope(results: Results, gate: Condition) -> list[str]:
    """Without a k that the measure's words hold already."""
    has_k = any(map(str.isdigit, plain(results, gate.metric)))
    return [part for part in _scope(gate, named) if not (has_k and part.startswith(" at k "))]


def observed(results: Results, record: Measured, scope: Scope) -> str:
    """Which rows were judged, and the deciding figure."""
    rows = ", ".join(_judged(results, record, scope))
    if record.slice:
        return f"{rows}. Worst is “{group_name(record.slice)}”: {_figure(results, record)}"
    return f"{rows}: {_figure(results, record)}"


def _judged(results: Results, record: Measured, scope: Scope) -> Iterator[str]:
    card = results.settings
    if scope.is_of_suite and card.attachment:
        yield f"On {count(scope.rows, card.attachment.case)}"
    elif scope.is_of_stability:
        sets = results.slicings.get("sets")
        yield f"Against “{group_name(sets[0])}”" if record.slice and sets else "Against the previous report"
    elif scope.sets > 1:
        yield "On both test sets" if scope.sets == 2 else f"On all {in_words(scope.sets)} test sets"
    elif scope.is_reference_alone and card.shift:
        yield f"On the reference set, “{card.shift.reference}”, alone"
    elif results.setup.subject:
        yield f"On “{results.setup.subject}” alone"
    else:
        rows = count(scope.rows, "test row" if card.split else "row")
        if results.suite and not record.slice and record.n < scope.rows:
            yield f"On {record.n:,} of the {rows}"
        else:
            yield f"On all {rows}" if scope.rows > 2 else f"On {rows}"
    if over := record.at.get("over"):
        yield f"averaged over the {over}"
    elif card.run and card.run not in record.slice and not scope.is_of_suite:
        yield "with the runs pooled"
    if results.setup.one_origin:
        yield "in this one period"
    if rests_on_default(results, record.metric) and "threshold" not in record.at:
        yield threshold_phrase(results)


def _figure(results: Results, record: Measured) -> str:
    if record.value is None:
        return "undefined"
    decimals = decimals_to_judge(results, record)
    figure = quantity(results, record, decimals=decimals)
    if not isinstance(record, Difference):
        return figure
    if not (sides := _sides(results, record)):
        return f"a gap of {figure}"
    ours, theirs = (quantity(results, side, bare=True, decimals=decimals) for side in sides)
    # "9% against 10%, a gap of −2 pts" reads as a slip, and it is the range that decides.
    if (spread := show(results, record, decimals=decimals).hedged) and not adds_up(results, *sides, record, decimals):
        figure = spread + ("\u00a0pts" if ours.endswith("%") else "")
    return f"{ours} against {theirs}, a gap of {figure}"


def _sides(results: Results, record: Difference) -> tuple[Estimate, Estimate] | None:
    """Both models' figures, or neither."""
    ours, theirs = (
        results.estimate(record.metric, model=m, slice=record.slice, at=record.at) for m in ("model", record.against)
    )
    return (ours, theirs) if ours and theirs else None


def more_rows(record: Measured, more: int | None, *, would_pass: bool) -> str:
    if more is None:
        return "The result is on the line itself, so more rows might never decide it."
    where = f" of “{group_name(record.slice)}”" if record.slice else ""
    return (
        f"About {more:,} more rows{where} would decide it, and if the result held it would "
        f"{'pass' if would_pass else 'fail'}."
    )


def status_word(gate: Gate) -> str:
    only_warns = gate.severity == "warn" and gate.status != "pass"
    return f"{STATUS_WORDS[gate.status]} (warning only)" if only_warns else STATUS_WORDS[gate.status]


def gates_outcome(gates: list[Gate]) -> str:
    """Empty if there are none."""
    if all(gate.status == "pass" for gate in gates):
        return {0: "", 1: "It passes its release check.", 2: "It passes both release checks."}.get(
            len(gates), f"It passes all {in_words(len(gates))} release checks."
        )
    required, aims = ([gate for gate in gates if gate.severity == each] for each in ("block", "warn"))
    blocking, missed = _shortfalls(required), _shortfalls(aims)
    if len(gates) == 1:
        detail = f"release check {(blocking or missed).removeprefix('one ')}"
        return f"It is not cleared for release: its {detail}." if blocking else f"Its {detail}, but that only warns."
    kind = "required" if aims else "release"
    if not blocking:
        outcome = "It passes every check that can block its release." if required else ""
    elif len(required) == 1:
        outcome = f"It is not cleared for release: its {kind} check {blocking.removeprefix('one ')}."
    else:
        outcome = f"It is not cleared for release: of {in_words(len(required))} {kind} checks, {blocking}."
    return f"{outcome} Of the checks that only warn, {missed}.".strip() if missed else outcome


def _shortfalls(gates: list[Gate]) -> str:
    """Such as "one failed and two are inconclusive". Empty if all passed."""
    failed, undecided = (sum(gate.status == status for gate in gates) for status in ("fail", "inconclusive"))
    parts = [f"{in_words(failed)} failed"] if failed else []
    if undecided:
        parts.append(f"{in_words(undecided)} {'is' if undecided == 1 else 'are'} inconclusive")
    return " and ".join(parts)
