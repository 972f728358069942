"""Page one, which stands alone."""

from dataclasses import dataclass
from math import ceil

from evalsheet.report.blocks import Block, Callout
from evalsheet.report.sections.findings import callouts
from evalsheet.report.sections.gates import most_pressing
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.sections.subgroups import groups_conclusion
from evalsheet.results import Finding, Gate, Results
from evalsheet.wording.gates import status_word

MOST_FINDINGS = 5
MOST_GATES = 6
MOST_SUMMARY_LETTERS = 240
ROOM = 545
"""The height in points that the printed page has, after its margins and its fixed headings."""
GAUGE_HEIGHT, BREAKDOWN_HEIGHT, GATE_BOX_HEIGHT = 35, 75, 36


@dataclass(frozen=True)
class Front:
    purpose: str
    gates: list[tuple[Gate, str]]
    """Each with its status as a word."""
    more_gates: int
    charts: list[Block]
    findings: list[Callout]
    more_findings: int
    groups: str


def front_page(results: Results) -> Front:
    purpose = (results.card["model"]["summary"] or "").split("\n\n")[0]
    purpose = purpose if len(purpose) <= MOST_SUMMARY_LETTERS else ""
    gates, findings = most_pressing(results.gates, MOST_GATES), results.findings[:MOST_FINDINGS]
    gauges, breakdown = results.setup.key_metrics, results.summary.breakdown

    def is_too_tall() -> bool:
        figures = GAUGE_HEIGHT * len(gauges) + BREAKDOWN_HEIGHT * bool(breakdown)
        return figures + _text_height(results, purpose, gates, findings) > ROOM

    # What gives way, in turn: the later findings, the later measures, the breakdown, and the checks that passed.
    while is_too_tall() and len(findings) > 2:
        findings = findings[:-1]
    while is_too_tall() and len(gauges) > 2:
        gauges = gauges[:-1]
    while is_too_tall() and len(findings) > 1:
        findings = findings[:-1]
    breakdown = None if is_too_tall() else breakdown
    while is_too_tall() and len(gates) > 2:
        gates = most_pressing(gates, len(gates) - 1)
    return Front(
        purpose,
        [(gate, status_word(gate)) for gate in gates],
        len(results.gates) - len(gates),
        [scoreboard(results, gauges), *filter(None, [breakdown])],
        callouts(results, findings, with_advice=False),
        len(results.findings) - len(findings),
        groups_conclusion(results),
    )


def _text_height(results: Results, purpose: str, gates: list[Gate], findings: list[Finding]) -> float:
    """About how tall the text will print: for each part, its lines times their height."""
    summary = results.summary
    answers = max(map(len, (summary.rows, summary.measure, summary.baseline)))
    parts = [
        (len(results.card["name"]), 60, 17),
        (len(purpose), 105, 13),
        (len(summary.verdict), 68, 17),
        (answers, 31, 12),
        (len(summary.caveat), 110, 14),
        *((len(finding.message) + 18, 92, 16) for finding in findings),
        *((max(len(gate.title), len(gate.observed)), 42, 16) for gate in gates),
        *((len(gate.reason), 52, 10) for gate in gates),
    ]
    return GATE_BOX_HEIGHT * bool(gates) + sum(ceil(letters / a_line) * height for letters, a_line, height in parts)
