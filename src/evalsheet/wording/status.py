"""The first thing on page one: whether the model passes, and the one reason that matters most."""

from evalsheet.results import Finding, Gate, Outcome, Results
from evalsheet.wording.attention import point_of
from evalsheet.wording.gates import gates_outcome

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
    """A check that blocks; or else a serious fault, a check that warns, or a warning. Empty if there is none."""
    unmet = [gate for gate in results.gates if gate.status != "pass"]
    gate = min(unmet, key=lambda each: (not each.blocks, each.status != "fail"), default=None)
    found = [finding for finding in results.findings if finding.severity != "note"]
    finding = min(found, key=lambda each: (each.severity != "critical", each.code in _LESSER), default=None)
    if gate and (gate.blocks or not finding or finding.severity != "critical"):
        finding = next((each for each in found if not gate.blocks and _says_the_same(each, gate)), None)
        if not finding:
            return gate.brief or f"{gate.title}. {gate.observed}."
    return point_of(finding).text if finding else ""


def _says_the_same(finding: Finding, gate: Gate) -> bool:
    """It rests on the figure that failed the check, and names the harm."""
    cited = finding.records[0].key if finding.records else {}
    return gate.status == "fail" and finding.slice == gate.slice and cited.get("metric") == gate.metric


def what_follows(results: Results) -> str:
    """What the status means for a release."""
    has_fault = any(finding.severity == "critical" for finding in results.findings)
    if not results.gates:
        unjudged = "Nobody has set what it must achieve, so this report does not clear it for release or reject it."
        return f"Do not rely on it until that serious fault is resolved. {unjudged}" if has_fault else unjudged
    outcome = gates_outcome(results.gates)
    if has_fault and not results.blocked:
        return f"{outcome} Do not rely on that until the fault is resolved."
    return f"{outcome} It also has a serious fault." if has_fault else outcome
