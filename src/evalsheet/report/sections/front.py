"""Page one, which stands alone."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from evalsheet.report.blocks import Scoreboard, Table
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.findings import callouts
from evalsheet.report.sections.front_height import height_of
from evalsheet.report.sections.front_parts import Answer, Front
from evalsheet.report.sections.gates import most_pressing
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.theme import MARGINS, PAPER
from evalsheet.results import Breakdown, Finding, Gate, Point, Results, Summary
from evalsheet.wording.attention import gravity
from evalsheet.wording.names import readers_words
from evalsheet.wording.phrases import title_of
from evalsheet.wording.status import DECISIONS
from evalsheet.wording.summary import page_one, questions

MOST_SUMMARY_LETTERS = 240
MOST_POINTS = 12
"""More than would ever fit under one question."""
MOST_GATES = 12
MOST_APPROVALS = 6
ROWS_KEPT = 9
"""Of a task's own table. It has this many before any lesser finding is shown."""
LONG_TITLE = 45
SLACK = 14
"""Points that are left spare, because the height of the page is an estimate."""
_GRAVE = ("does not pass", "not yet shown to pass")


def front_page(results: Results, sections: int, additions: Additions) -> Front:
    """It starts with the least that it could say, and takes on each further part that there is room for."""
    with readers_words(results.settings.names):
        summary, asked = page_one(results), questions(results)
        forms = _forms_of_evidence(results, additions)
    purpose = (results.settings.model.summary or "").split("\n\n")[0]
    front = Front(
        len(title_of(results)) > LONG_TITLE,
        (purpose or "Its owners have not said what it is for.") if len(purpose) <= MOST_SUMMARY_LETTERS else "",
        summary,
        DECISIONS[summary.status or "no checks were set"],
        _weight(results, summary),
        None,
        [_answer(results, question, points) for question, points in asked.items()],
        most_pressing(results.gates, 1),
        None,
        "" if results.summary.status else summary.verdict,
        results.settings.approvals[:MOST_APPROVALS],
    )
    width, height = PAPER[results.settings.report.paper]
    width, room = width - 2 * MARGINS["side"], height - MARGINS["top"] - MARGINS["bottom"] - SLACK
    for part in _parts(results, summary, list(asked.values()), forms):
        if (fuller := _with(front, part)) and height_of(results, fuller, width) <= room:
            front = fuller
    return replace(front, holds_contents=room - height_of(results, front, width) > 42 + 14.4 * ceil(sections / 2))


Part = tuple[int, int] | list[Gate] | Breakdown | Scoreboard | Table
"""A pair is a question's place, and the place of a point under it."""


def _parts(
    results: Results, summary: Summary, answers: list[list[Point]], forms: list[Scoreboard] | list[Table]
) -> Iterator[Part]:
    """The most needed first. Every warning comes before any passed check past the third, or any further measure."""
    points = [(at, place) for at, each in enumerate(answers) for place in range(1, min(len(each), MOST_POINTS))]

    def of_gravity(least: int, most: int, places: range = range(MOST_POINTS)) -> list[Part]:
        chosen = (p for p in points if p[1] in places and least <= gravity(answers[p[0]][p[1]]) <= most)
        return [*sorted(chosen, key=lambda pair: pair[1])]

    def gates(fewest: int, most: int) -> list[Part]:
        return [most_pressing(results.gates, count) for count in range(fewest, min(most, len(results.gates)) + 1)]

    unmet = sum(gate.status != "pass" for gate in results.gates)
    yield from of_gravity(0, 0)
    yield from gates(2, min(unmet, 3))
    yield from of_gravity(1, 3, range(3))
    yield from forms[:1]
    yield from filter(None, [summary.breakdown])
    yield from (point for point in points if point[0] == 0)
    yield from (form for form in forms[1:] if isinstance(form, Table) and len(form.rows) <= ROWS_KEPT)
    yield from gates(2, 3)
    yield from of_gravity(1, 3)
    yield from gates(4, MOST_GATES)
    yield from of_gravity(4, 4)
    yield from forms[1:]


def _with(front: Front, part: Part) -> Front | None:
    """None if the part adds nothing, or is a point that follows one for which there was no room."""
    if isinstance(part, tuple):
        at, place = part
        answers = [replace(each, shown=each.shown + (index == at)) for index, each in enumerate(front.answers)]
        return replace(front, answers=answers) if front.answers[at].shown == place else None
    if isinstance(part, list):
        return replace(front, gates=part) if len(part) > len(front.gates) else None
    return replace(front, breakdown=part) if isinstance(part, Breakdown) else replace(front, evidence=part)


def _forms_of_evidence(results: Results, additions: Additions) -> list[Scoreboard] | list[Table]:
    """The shortest first."""
    if tables := additions.front_tables(results):
        return tables[::-1]
    board = scoreboard(results, additions.subjects)
    return [replace(board, gauges=board.gauges[:count]) for count in range(1, len(board.gauges) + 1)]


def _weight(results: Results, summary: Summary) -> str:
    if summary.status in _GRAVE or any(finding.severity == "critical" for finding in results.findings):
        return "grave"
    return {"passes its checks": "clear", "passes, with warnings": "wary"}.get(summary.status or "", "open")


def _answer(results: Results, question: str, points: list[Point]) -> Answer:
    """Each point is labelled and linked as a finding is."""
    listed = points[:MOST_POINTS]
    found = [
        Finding(code="", severity=p.severity or "note", slice=p.slice, message=p.text, advice="", evidence=p.evidence)
        for p in listed
    ]
    pairs = zip(listed, callouts(results, found, with_advice=False), strict=True)
    shown = [each if point.severity else replace(each, label="", style="plain") for point, each in pairs]
    return Answer(question, shown, len(points))
