"""Gates, and how they came out, in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from evalsheet.results import Difference, Gate, Measured, Results, Status
from evalsheet.wording.numbers import count, setting
from evalsheet.wording.phrases import (
    group_name,
    in_words,
    listing,
    lower,
    plain,
    quantity,
    rests_on_default,
    threshold_phrase,
)

Keys = dict[str, Any]
STATUS_WORDS: dict[Status, str] = {"pass": "Passed", "inconclusive": "Inconclusive", "fail": "Failed"}
_BOUNDS = {"at_least": ">=", "above": ">", "at_most": "<=", "below": "<"}


class Scope(NamedTuple):
    """The rows that a gate judged."""

    rows: int
    sets: int
    is_reference_alone: bool
    is_of_suite: bool = False


def gate_rule(gate: Keys) -> str:
    """As it was written, or else in the same style."""
    parts = [f"{sign} {gate[key]:.15g}" for key, sign in _BOUNDS.items() if gate[key] is not None]
    condition = " and ".join(parts) or _comparison(gate, "{}", f"{gate['margin']:.15g}")
    return str(gate["rule"] or f"{gate['metric']} {condition}") + "".join(_scope(gate))


def gate_title(results: Results, gate: Keys) -> str:
    measure = results.measures[gate["metric"]]

    def amount(value: float, share: str = "%") -> str:
        if measure.unit == "share":
            return setting(round(100 * value, 10)) + share
        unit = {"percent": share, "target": f" {results.setup.unit}" if results.setup.unit else ""}
        return setting(value) + unit.get(measure.unit, "")

    parts = [f"{key.replace('_', ' ')} {amount(gate[key])}" for key in _BOUNDS if gate[key] is not None]
    other = "the {}" if (gate["beats"] or gate["no_worse_than"]) == "baseline" else "“{}”"
    condition = " and ".join(parts) or _comparison(gate, other, amount(gate["margin"], "\u00a0pts"))
    name = plain(results, measure.key)
    name += f" ({lower(measure.label)})" * (not set(measure.label.casefold().split()) <= set(name.casefold().split()))
    return f"{name}: {condition}{''.join(_scope(gate))}"


def _comparison(gate: Keys, name: str, margin: str) -> str:
    if gate["beats"]:
        return f"beats {name.format(gate['beats'])}" + f" by more than {margin}" * bool(gate["margin"])
    return f"no worse than {name.format(gate['no_worse_than'])}" + f", within {margin}" * bool(gate["margin"])


def _scope(gate: Keys) -> Iterator[str]:
    for key, value in gate["at"].items():
        if value is not None:
            yield {"over": f", over the {value}", "class": f" for “{value}”"}.get(key) or f" at {key} {setting(value)}"
    if gate["in_each"]:
        yield f" in each {' and '.join(gate['in_each'])}"


def observed(results: Results, record: Measured, scope: Scope) -> str:
    """Which rows were judged, and the deciding figure."""
    rows = ", ".join(_judged(results, record, scope))
    return (
        f"{rows}. Worst is “{group_name(record.slice)}”: {_figure(results, record)}"
        if record.slice
        else (f"{rows}: {_figure(results, record)}")
    )


def _judged(results: Results, record: Measured, scope: Scope) -> Iterator[str]:
    if scope.is_of_suite:
        yield f"On {count(scope.rows, 'behavioural test case')}"
    elif scope.sets > 1:
        yield "On both test sets" if scope.sets == 2 else f"On all {in_words(scope.sets)} test sets"
    elif scope.is_reference_alone:
        yield f"On the reference set, “{results.card['shift']['reference']}”, alone"
    else:
        rows = count(scope.rows, "test row" if results.card["split"] else "row")
        yield f"On all {rows}" if scope.rows > 2 else f"On {rows}"
    if over := record.at.get("over"):
        yield f"averaged over the {over}"
    elif results.card["run"] and results.card["run"] not in record.slice and not scope.is_of_suite:
        yield "with the runs pooled"
    if results.setup.one_origin:
        yield "in this one period"
    if rests_on_default(results, record.metric) and "threshold" not in record.at:
        yield threshold_phrase(results)


def _figure(results: Results, record: Measured) -> str:
    if record.value is None:
        return "undefined"
    if not isinstance(record, Difference):
        return quantity(results, record)
    sides = (
        results.estimate(record.metric, model=m, slice=record.slice, at=record.at) for m in ("model", record.against)
    )
    values = [quantity(results, side, bare=True) for side in sides if side]
    return f"{' against '.join(values) + ', ' if len(values) == 2 else ''}a gap of {quantity(results, record)}"


def more_rows(record: Measured, more: int | None, *, would_pass: bool) -> str:
    if more is None:
        return "The result is on the line itself, so more rows might never decide it."
    where = f" of “{group_name(record.slice)}”" if record.slice else ""
    return (
        f"About {more:,} more rows{where} would decide it, and if the result held it would "
        f"{'pass' if would_pass else 'fail'}."
    )


def status_word(gate: Gate) -> str:
    return STATUS_WORDS[gate.status] + " (warning only)" * (gate.severity == "warn" and gate.status != "pass")


def gates_outcome(gates: list[Gate]) -> str:
    """Empty if there are none."""
    if all(gate.status == "pass" for gate in gates):
        return {0: "", 1: "It passes its release check.", 2: "It passes both release checks."}.get(
            len(gates), f"It passes all {in_words(len(gates))} release checks."
        )
    blocking = any(gate.blocks for gate in gates)
    sizes = {status: sum(gate.status == status for gate in gates) for status in ("fail", "inconclusive")}
    parts = [f"{in_words(sizes['fail'])} failed"] * bool(sizes["fail"])
    if undecided := sizes["inconclusive"]:
        parts.append(f"{in_words(undecided)} {'is' if undecided == 1 else 'are'} inconclusive")
    if len(gates) == 1:
        detail = f"release check {parts[0].removeprefix('one ')}"
        return f"It is not cleared for release: its {detail}." if blocking else f"Its {detail}, but that only warns."
    if blocking:
        return f"It is not cleared for release: of {in_words(len(gates))} release checks, {listing(parts)}."
    passes = "It passes every check that can block its release." if any(g.severity == "block" for g in gates) else ""
    return f"{passes} Of the checks that only warn, {listing(parts)}.".strip()
