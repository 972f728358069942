"""Page one, which stands alone."""

from dataclasses import dataclass
from math import ceil

from evalsheet.report.blocks import Block, Callout
from evalsheet.report.sections.findings import callouts
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.sections.subgroups import groups_conclusion
from evalsheet.results import Finding, Results

MOST_FINDINGS = 5
MOST_SUMMARY_LETTERS = 240
GAUGE_HEIGHT = 35
ROOM_FOR_TEXT = 312
"""The height in points that the printed page has left, after its figure and its headings."""


@dataclass(frozen=True)
class Front:
    purpose: str
    charts: list[Block]
    findings: list[Callout]
    more_findings: int
    groups: str


def front_page(results: Results) -> Front:
    purpose = (results.card["model"]["summary"] or "").split("\n\n")[0]
    purpose = purpose if len(purpose) <= MOST_SUMMARY_LETTERS else ""
    shown = results.findings[:MOST_FINDINGS]
    while len(shown) > 1 and _height(results, purpose, shown) > ROOM_FOR_TEXT:
        shown = shown[:-1]
    return Front(
        purpose,
        [scoreboard(results), *filter(None, [results.summary.breakdown])],
        callouts(results, shown, with_advice=False),
        len(results.findings) - len(shown),
        groups_conclusion(results),
    )


def _height(results: Results, purpose: str, findings: list[Finding]) -> float:
    """About how tall the text will print: for each part, its lines times their height."""
    summary = results.summary
    answers = max(map(len, (summary.rows, summary.measure, summary.baseline)))
    parts = [
        (len(results.card["name"]), 60, 17),
        (len(purpose), 105, 13),
        (len(summary.verdict), 68, 17),
        (answers, 31, 12),
        (len(summary.caveat), 110, 14),
    ]
    parts += [(len(finding.message) + 18, 92, 16) for finding in findings]
    # The room allows for four gauges and a breakdown, and some tasks have fewer.
    spare = GAUGE_HEIGHT * (4 - len(results.setup.key_metrics) + 2 * (summary.breakdown is None))
    return sum(ceil(letters / letters_a_line) * height for letters, letters_a_line, height in parts) - spare
