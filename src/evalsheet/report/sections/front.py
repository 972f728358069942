"""Page one, which stands alone."""

from dataclasses import dataclass, replace
from math import ceil

from evalsheet.report.blocks import Callout, Gauge, Row, Scoreboard, Table
from evalsheet.report.measure import line_count
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.findings import callouts
from evalsheet.report.sections.gates import most_pressing
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.sections.subgroups import groups_conclusion
from evalsheet.report.theme import MARGINS, PAPER, POINTS
from evalsheet.results import Breakdown, Gate, Results
from evalsheet.wording.phrases import title_of

MOST_FINDINGS = 5
MOST_GATES = 6
MOST_SUMMARY_LETTERS = 240
ROWS_KEPT = 9
"""Of a task's own table. Findings give way before it has fewer."""
LONG_TITLE = 45
SLACK = 14
"""Points that are left spare, because the height of the page is an estimate."""
_NOTHING_FOUND = " Nothing was found, apart from the release checks above. See also what was not assessed."


@dataclass(frozen=True)
class Front:
    has_long_title: bool
    purpose: str
    opening: str
    """The verdict's first sentence."""
    verdict: str
    """And the rest of it."""
    gates: list[Gate]
    scoreboard: Scoreboard
    breakdown: Breakdown | None
    findings: list[Callout]
    silences: str
    """What no finding or check says: whom the model serves worse, and whether it passed."""
    tables: list[Table]
    """The first is set in place of the scoreboard. The others are its shorter forms."""
    holds_contents: bool = False


def front_page(results: Results, sections: int, additions: Additions) -> Front:
    purpose = (results.settings.model.summary or "").split("\n\n")[0]
    findings = results.findings[:MOST_FINDINGS]
    silences = [] if any(gap.worse for gap in results.gaps) else [groups_conclusion(results)]
    if not results.gates:
        silences.append("No release checks were set.")
    front = Front(
        len(title_of(results)) > LONG_TITLE,
        (purpose or "Its card does not say what the model is for.") if len(purpose) <= MOST_SUMMARY_LETTERS else "",
        results.summary.opening,
        results.summary.verdict.removeprefix(results.summary.opening).lstrip(),
        most_pressing(results.gates, MOST_GATES),
        scoreboard(results, additions.subjects),
        results.summary.breakdown,
        callouts(results, findings, with_advice=False),
        " ".join(silences),
        additions.front_tables(results),
    )
    width, height = PAPER[results.settings.report.paper]
    width, room = width - 2 * MARGINS["side"], height - MARGINS["top"] - MARGINS["bottom"] - SLACK
    while (spare := room - _height(results, front, width)) < 0 and (shorter := _shortened(front)):
        front = shorter
    return replace(front, holds_contents=spare > 42 + 14.4 * ceil(sections / 2))


def _shortened(front: Front) -> Front | None:
    """What gives way, in turn: the later findings, the later measures, the breakdown, and the checks that passed."""
    gauges, shorter = [] if front.tables else front.scoreboard.gauges, front.tables[1:]
    if shorter and len(shorter[0].rows) >= ROWS_KEPT:
        return replace(front, tables=shorter)
    for least in (3, 2):
        if len(gauges) > least + 1:
            return replace(front, scoreboard=replace(front.scoreboard, gauges=gauges[:-1]))
        if len(front.findings) > least:
            return replace(front, findings=front.findings[:-1])
    if len(gauges) > 2:
        return replace(front, scoreboard=replace(front.scoreboard, gauges=gauges[:-1]))
    if len(front.findings) > 1:
        return replace(front, findings=front.findings[:-1])
    if shorter:
        return replace(front, tables=shorter)
    if front.breakdown:
        return replace(front, breakdown=None)
    return replace(front, gates=most_pressing(front.gates, len(front.gates) - 1)) if len(front.gates) > 2 else None


def _height(results: Results, front: Front, width: float) -> float:
    """About how tall the page prints, in points. The numbers follow the style sheet, and a test holds them to it."""

    def tall(text: str, step: str = "body", room: float = width, leading: float = 1.45, bold: bool = False) -> float:
        return line_count(text, step, room, bold=bold) * POINTS[step] * leading

    def gate(gate: Gate) -> float:
        room = (width - 88) / 2 - 12
        result = tall(gate.observed, "body", room, 1.3) + tall(gate.reason, "fine", room, 1.3)
        return 4 + max(tall(gate.title, "body", room, 1.3), result, 21 if gate.severity == "warn" else 0)

    def gauge(gauge: Gauge) -> float:
        parts = (gauge.name, "body"), (gauge.detail, "fine"), (gauge.rule, "fine")
        return max(36, 6 + sum(tall(text, step, 0.42 * width, 1.25, step == "body") for text, step in parts))

    def row(row: Row, style: str) -> float:
        name, is_abreast = row.cells[0], "abreast" in style
        lines = tall(f"{name.text} {name.detail}" if is_abreast else name.text, "table", 0.3 * width, 1.25)
        return 4 + lines + (0 if is_abreast else POINTS["fine"] * 1.25)

    def table(table: Table) -> float:
        head = max(tall(cell.text, "table", 0.65 * width / len(table.head), 1.25, bold=True) for cell in table.head)
        return 44 + head + sum(row(each, table.style) for each in table.rows) + tall(" ".join(table.notes), "small")

    def board(board: Scoreboard) -> float:
        return 29 + sum(map(gauge, board.gauges)) + tall(board.caption, "small")

    summary, beside_logo = results.summary, width - 125 if results.logo else width
    answers = {summary.rows: 0.36 * width, summary.measure: 0.32 * width - 25, summary.baseline: 0.32 * width - 25}
    heights = [
        28 + tall(title_of(results), "display" if front.has_long_title else "title", beside_logo, 1.15, bold=True),
        4 + tall(front.purpose, room=beside_logo) if front.purpose else 0,
        19 + tall(front.opening, "heading", leading=1.3) + tall(front.verdict, "lead", leading=1.4),
        35 + sum(map(gate, front.gates)) if front.gates else 0,
        14 if len(front.gates) < len(results.gates) else 0,
        30 + max(tall(answer, "table", room) for answer, room in answers.items()),
        table(front.tables[0]) if front.tables else board(front.scoreboard),
        58 + tall(front.breakdown.note, "small") if front.breakdown else 0,
        10 + tall(summary.caveat, "table", width - 9) if summary.caveat else 0,
        26 + sum(7 + tall(f"{each.text} Evidence,\u00a0page\u00a010", room=width - 45) for each in front.findings),
        15 if len(front.findings) < len(results.findings) else 0,
        2 + tall(front.silences if front.findings else front.silences + _NOTHING_FOUND),
    ]
    return sum(heights)
