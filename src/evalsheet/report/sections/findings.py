"""The findings in full, with what to do about each."""

from evalsheet.report.blocks import Block, Callout, Section, Text
from evalsheet.report.groups import drawn_groupings
from evalsheet.results import Finding, Results

MOST_FINDINGS = 20
_LABELS = {"critical": "Serious", "warning": "Warning", "note": "Note"}


def callout(results: Results, finding: Finding, *, with_advice: bool) -> Callout:
    anchors = {grouping.columns: grouping.id for grouping in drawn_groupings(results)} if finding.slice else {}
    link = anchors.get(tuple(finding.slice), finding.evidence)
    return Callout(_LABELS[finding.severity], finding.message, finding.advice if with_advice else "", link)


def findings(results: Results) -> Section | None:
    if not results.findings:
        return None
    shown = results.findings[:MOST_FINDINGS]
    # Findings of one kind share their advice, which follows the first of them.
    first_of_kind = {finding.code: finding for finding in reversed(shown)}
    blocks: list[Block] = [
        callout(results, finding, with_advice=first_of_kind[finding.code] is finding) for finding in shown
    ]
    if left_out := len(results.findings) - len(shown):
        blocks.append(Text(f"Another {left_out:,} are in results.json."))
    return Section("findings", "Findings, and what to do", blocks)
