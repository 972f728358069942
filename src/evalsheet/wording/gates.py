"""Gates, and how they came out, in words."""

from collections.abc import Iterator
from typing import Any

from evalsheet.results import Difference, Gate, Measured, Results, Status
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import group_name, in_words, listing, quantity

Keys = dict[str, Any]
STATUS_WORDS: dict[Status, str] = {"pass": "Passed", "inconclusive": "Inconclusive", "fail": "Failed"}
_BOUNDS = {"at_least": ">=", "above": ">", "at_most": "<=", "below": "<"}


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
    name = "the {}" if (gate["beats"] or gate["no_worse_than"]) == "baseline" else "“{}”"
    condition = " and ".join(parts) or _comparison(gate, name, amount(gate["margin"], "\u00a0pts"))
    return f"{measure.label} {condition}{''.join(_scope(gate))}"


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


def observed(results: Results, record: Measured) -> str:
    where = f"{group_name(record.slice)}: " if record.slice else ""
    kind = "Gap of " * isinstance(record, Difference)
    return where + (kind + quantity(results, record) if record.value is not None else "undefined")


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
        return {0: "", 1: "It passes its release check."}.get(
            len(gates), f"It passes all {in_words(len(gates))} release checks."
        )
    sizes = {status: sum(gate.status == status for gate in gates) for status in ("fail", "inconclusive")}
    parts = [f"{in_words(sizes['fail'])} failed"] * bool(sizes["fail"])
    parts += [f"{in_words(sizes['inconclusive'])} {'is' if sizes['inconclusive'] == 1 else 'are'} inconclusive"] * bool(
        sizes["inconclusive"]
    )
    detail = (
        f"of {in_words(len(gates))} release checks, {listing(parts)}"
        if len(gates) > 1
        else f"its release check {parts[0].removeprefix('one ')}"
    )
    blocked = any(gate.blocks for gate in gates)
    return f"It is not cleared for release: {detail}." if blocked else f"Nothing blocks its release, though {detail}."
