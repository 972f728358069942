"""The findings in full, with what to do about each."""

from evalsheet.report.blocks import Block, Callout, Section, Text
from evalsheet.report.groups import MOST_FINDINGS, drawn_groupings
from evalsheet.report.links import claim_of
from evalsheet.results import Finding, Point, Results, Severity

_LABELS = {"critical": "Serious", "warning": "Warning", "note": "Note"}
_STYLES = {"critical": "serious", "warning": "warning", "note": "note"}


def callout(severity: Severity, text: str, link: str, claim: str = "", advice: str = "") -> Callout:
    return Callout(_LABELS[severity], _STYLES[severity], text, advice, link, claim)


def part_about(results: Results, said: Finding | Point) -> str:
    """Where it links to if no table shows its figures."""
    if said.evidence != "subgroups":
        return said.evidence
    return next((each.id for each in drawn_groupings(results) if each.columns == tuple(said.slice)), said.evidence)


def findings(results: Results) -> Section | None:
    if not results.findings:
        return None
    shown = results.findings[:MOST_FINDINGS]
    blocks: list[Block] = []
    for finding in shown:
        # Findings of one kind share their advice, which follows the first of them.
        is_first = finding is next(each for each in shown if each.code == finding.code)
        link, claim = part_about(results, finding), claim_of(results, finding)
        blocks.append(callout(finding.severity, finding.message, link, claim, finding.advice if is_first else ""))
    if left_out := len(results.findings) - len(shown):
        blocks.append(Text(f"Another {left_out:,} are in results.json."))
    return Section("findings", "Findings, and what to do", blocks)
