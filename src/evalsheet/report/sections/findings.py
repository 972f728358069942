"""The findings in full, with what to do about each."""

from evalsheet.report.blocks import Block, Callout, Section, Text
from evalsheet.report.groups import MOST_FINDINGS, drawn_groupings
from evalsheet.results import Finding, Results

_LABELS = {"critical": "Serious", "warning": "Warning", "note": "Note"}
_STYLES = {"critical": "serious", "warning": "warning", "note": "note"}


def callouts(results: Results, shown: list[Finding], *, with_advice: bool) -> list[Callout]:
    """Findings of one kind share their advice, which follows the first of them."""
    anchors = {grouping.columns: grouping.id for grouping in drawn_groupings(results)}
    first_of_kind = {finding.code: finding for finding in reversed(shown)}
    return [
        Callout(
            _LABELS[finding.severity],
            _STYLES[finding.severity],
            finding.message,
            finding.advice if with_advice and first_of_kind[finding.code] is finding else "",
            anchors.get(tuple(finding.slice), finding.evidence)
            if finding.evidence == "subgroups"
            else finding.evidence,
        )
        for finding in shown
    ]


def findings(results: Results) -> Section | None:
    if not results.findings:
        return None
    shown = results.findings[:MOST_FINDINGS]
    blocks: list[Block] = [*callouts(results, shown, with_advice=True)]
    if left_out := len(results.findings) - len(shown):
        blocks.append(Text(f"Another {left_out:,} are in results.json."))
    return Section("findings", "Findings, and what to do", blocks)
