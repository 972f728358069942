"""About how tall page one prints, in points. The numbers follow front.css, and a test holds them to it."""

from math import ceil

from evalsheet.report.blocks import Callout, Gauge, Row, Scoreboard, Table
from evalsheet.report.measure import line_count
from evalsheet.report.sections.front_parts import Answer, Front
from evalsheet.report.theme import POINTS
from evalsheet.results import Breakdown, Gate, Results
from evalsheet.wording.phrases import title_of

QUESTION = 89
"""The width of the column of headings."""
_LINK = "Evidence,\u00a0p.\u00a010"
"""As wide as the link, which is in smaller type."""


def height_of(results: Results, front: Front, width: float) -> float:
    summary, beside_logo, answers = front.summary, width - 125 if results.logo else width, width - QUESTION
    small_print = (
        (summary.rows, 0.326 * width),
        *((text, 0.337 * width - 25) for text in (summary.measure, summary.baseline)),
    )
    status = str(summary.status).upper() if front.weight == "grave" else summary.status
    heights = [
        24 + _tall(title_of(results), "heading" if front.has_long_title else "display", beside_logo, 1.15, bold=True),
        2 + _tall(front.purpose, "body", beside_logo) if front.purpose else 0,
        32 + _tall(f"{status} {front.decision}", "display", width - 27, 1.2, bold=True),
        _tall(summary.reason, "lead", width - 27) + _tall(summary.release, "body", width - 27),
        8 + max(25, _tall(summary.opening, "lead", answers, bold=True) + _tall(summary.detail, "body", answers)),
        _breakdown(front.breakdown, answers) if front.breakdown else 0,
        *(_answer(answer, answers) for answer in front.answers),
        21 + sum(_gate(gate, width) for gate in front.gates) if front.gates else 0,
        11 if len(front.gates) < len(results.gates) else 0,
        _scoreboard(front.evidence, width) if isinstance(front.evidence, Scoreboard) else 0,
        _table(front.evidence, width) if isinstance(front.evidence, Table) else 0,
        30 + max(_tall(text, "small", room) for text, room in small_print),
        4 + _tall(f"As first worded: {front.first_worded}", "small", width, 1.45) if front.first_worded else 0,
        4 + 30 * max(1, ceil(len(front.approvals) / 3)),
    ]
    return sum(heights)


def _tall(text: str, step: str, room: float, leading: float = 1.35, *, bold: bool = False) -> float:
    return line_count(text, step, room, bold=bold) * POINTS[step] * leading


def _breakdown(breakdown: Breakdown, width: float) -> float:
    # Each part is kept on one line, and three letters stand for its swatch and its margin.
    parts = (f"MMi{part.number} {part.label}".replace(" ", "\u00a0") for part in breakdown.parts)
    return 16 + _tall(f"{breakdown.title}: {' '.join(parts)}", "table", width) + _tall(breakdown.note, "small", width)


def _answer(answer: Answer, width: float) -> float:
    def point(passages: list[Callout]) -> float:
        is_serious = passages[0].style == "serious"
        words = (f"{each.text} {_LINK * bool(each.link)}" for each in passages)
        text = " ".join([passages[0].label * is_serious, *words])
        return 2.5 + _tall(text, "body", width - 4, bold=is_serious)

    points = sum(map(point, answer.passages[: answer.shown])) + (11 if answer.left_out else 0)
    return 8 + max(points, _tall(answer.question, "body", QUESTION - 9, bold=True))


def _gate(gate: Gate, width: float) -> float:
    room = (width - 58) / 2 - 7.5
    result = _tall(gate.observed, "small", room, 1.25) + _tall(gate.reason, "fine", room, 1.25)
    return 3.1 + max(_tall(gate.title, "small", room, 1.25), result, 18.2 if gate.severity == "warn" else 0)


def _scoreboard(board: Scoreboard, width: float) -> float:
    def gauge(each: Gauge) -> float:
        parts = (each.name, "table"), (each.detail, "fine"), (each.rule, "fine")
        name = sum(_tall(text, step, 0.4 * width - 9, 1.25, bold=step == "table") for text, step in parts)
        return 6 + max(name, sum(_tall(dot.text, "small", 0.24 * width - 5, bold=True) for dot in each.dots))

    return 21 + sum(map(gauge, board.gauges)) + _tall(board.caption, "small", width, 1.45)


def _table(table: Table, width: float) -> float:
    def row(each: Row) -> float:
        name, is_abreast = each.cells[0], "abreast" in table.style
        lines = _tall(f"{name.text} {name.detail}" if is_abreast else name.text, "table", 0.3 * width, 1.25)
        return 3.7 + lines + (0 if is_abreast else POINTS["fine"] * 1.25)

    head = max(_tall(cell.text, "table", 0.65 * width / len(table.head), 1.25, bold=True) for cell in table.head)
    return 13 + head + sum(map(row, table.rows)) + _tall(" ".join(table.notes), "small", width, 1.45)
