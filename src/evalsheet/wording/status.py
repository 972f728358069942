"""The first thing on page one: whether the model passes, and the one reason that matters most."""

from collections.abc import Iterator
from typing import get_args

from evalsheet.results import Finding, Gate, Outcome, Results, Status, Summary
from evalsheet.wording.attention import point_of
from evalsheet.wording.gates import gates_outcome
from evalsheet.wording.phrases import capital

DECISIONS: dict[Outcome, str] = {
    "passes its checks": "cleared for release",
    "passes, with warnings": "cleared for release",
    "passes its checks, but has a serious fault": "do not rely on it yet",
    "does not pass": "not cleared for release",
    "not yet shown to pass": "not cleared for release",
    "no checks were set": "no decision is made here",
}
_LESSER = ("overfit", "miscalibrated", "large_misses", "sites_differ")
"""Warnings that leave the decisions as they were measured, and so are the reason only where there is no other."""


def status_of(results: Results) -> Outcome:
    blocking = {gate.status for gate in results.gates if gate.blocks}
    severities = {finding.severity for finding in results.findings}
    if not results.gates:
        return "no checks were set"
    if blocking:
        return "does not pass" if "fail" in blocking else "not yet shown to pass"
    if "critical" in severities:
        return "passes its checks, but has a serious fault"
    if "warning" in severities or any(gate.status != "pass" for gate in results.gates):
        return "passes, with warnings"
    return "passes its checks"


def reason_for(results: Results) -> str:
    """A check that blocks; or else a serious fault, a check that warns, a warning, or the first check that passed."""
    gate = min(results.gates, key=_urgency, default=None)
    found = [finding for finding in results.findings if finding.severity != "note"]
    finding = min(found, key=lambda each: (each.severity != "critical", each.code in _LESSER), default=None)
    if gate and gate.blocks:
        return _brief(gate)
    if finding and finding.severity == "critical":
        return f"Serious fault: {point_of(finding).text}"
    if gate and gate.status != "pass":
        finding = next((each for each in found if _says_the_same(each, gate)), None)
        return f"Warning: {point_of(finding).text if finding else _brief(gate)}"
    if finding:
        return f"Warning: {point_of(finding).text}"
    return _brief(gate) if gate else ""


def _urgency(gate: Gate) -> tuple[bool, int]:
    return not gate.blocks, -get_args(Status).index(gate.status)


def _brief(gate: Gate) -> str:
    """Format version 1 has none."""
    return gate.brief or f"{gate.title}. {gate.observed}."


def _says_the_same(finding: Finding, gate: Gate) -> bool:
    """It rests on the figure that failed the check, and names the harm."""
    cited = finding.records[0].key if finding.records else {}
    return gate.status == "fail" and finding.slice == gate.slice and cited.get("metric") == gate.metric


def about_the_checks(results: Results) -> Iterator[str]:
    """What the reason leaves unsaid: how many were met, and the first that was."""
    gates, status = results.gates, status_of(results)
    required = [gate for gate in gates if gate.severity == "block"]
    missed_aims = [gate for gate in gates if gate.severity == "warn" and gate.status != "pass"]
    if not gates:
        yield "Nobody has set what it must achieve."
    elif results.blocked:
        passed = sum(not gate.blocks for gate in required)
        yield f"It passes {passed} of its {len(required)} required checks." if len(required) > 1 else ""
        if missed_aims:
            yield f"It also falls short of a further aim. {_brief(min(missed_aims, key=_urgency))}"
        if any(finding.severity == "critical" for finding in results.findings):
            yield "It also has a serious fault, below."
    elif missed_aims and not required:
        yield "Its owners set every check only to warn."
    else:
        yield "It passes every required check." if missed_aims else gates_outcome(gates)
        if status != "passes its checks":
            yield _brief((required or gates)[0])
        if missed_aims:
            extra = "an extra check" if len(missed_aims) == 1 else f"{len(missed_aims)} extra checks"
            # Short of a serious fault, the reason above is the worst of them.
            if status == "passes, with warnings":
                among = "" if len(missed_aims) == 1 else "one of "
                yield f"The warning comes from {among}{extra}, which its owners chose not to require."
            else:
                yield f"It misses {extra}, which its owners chose not to require."


def headline(summary: Summary) -> str:
    return f"{capital(summary.status)}: {DECISIONS[summary.status]}." if summary.status else ""
