"""The findings in full, with what to do about each."""

from evalsheet.report.blocks import Block, Callout, Section, Text
from evalsheet.results import Finding, Results

MOST_FINDINGS = 20
_LABELS = {"critical": "Serious", "warning": "Warning", "note": "Note"}


def callout(finding: Finding, *, with_advice: bool) -> Callout:
    return Callout(_LABELS[finding.severity], finding.message, finding.advice if with_advice else "", finding.evidence)


def findings(results: Results) -> Section | None:
    if not results.findings:
        return None
    shown = results.findings[:MOST_FINDINGS]
    # Findings of one kind share their advice, which follows the last of them.
    last_of_kind = {finding.code: finding for finding in shown}
    blocks: list[Block] = [callout(finding, with_advice=last_of_kind[finding.code] is finding) for finding in shown]
    if left_out := len(results.findings) - len(shown):
        blocks.append(Text(f"Another {left_out:,} are in results.json."))
    return Section("findings", "Findings, and what to do", blocks)
