"""Page one, which stands alone."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from evalsheet.report.blocks import Callout, Scoreboard, Table
from evalsheet.report.links import COMPARISON, claim_of
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.findings import callout, part_about
from evalsheet.report.sections.front_height import height_of
from evalsheet.report.sections.front_parts import Answer, Front
from evalsheet.report.sections.gates import most_pressing
from evalsheet.report.sections.scoreboard import scoreboard
from evalsheet.report.theme import MARGINS, PAPER
from evalsheet.results import Breakdown, Finding, Gate, Point, Results, Summary
from evalsheet.wording.attention import gravity, point_of
from evalsheet.wording.names import readers_words
from evalsheet.wording.phrases import for_whom, title_of
from evalsheet.wording.status import DECISIONS
from evalsheet.wording.summary import page_one, questions
from evalsheet.wording.today import reservations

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
        answers = [_answer(results, summary, question, points) for question, points in asked.items()]
    purpose = (results.settings.model.summary or "").split("\n\n")[0]
    front = Front(
        len(title_of(results)) > LONG_TITLE,
        (purpose or "Its owners have not said what it is for.") if len(purpose) <= MOST_SUMMARY_LETTERS else "",
        summary,
        DECISIONS[summary.status or "no checks were set"],
        _weight(results, summary),
        None,
        answers,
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


def _answer(results: Results, summary: Summary, question: str, points: list[Point]) -> Answer:
    """Each point is labelled and linked as a finding is."""
    listed, passages = [], []
    for point in points[:MOST_POINTS]:
        is_comparison = [point] == summary.comparison[:1]
        claim = COMPARISON if is_comparison and point.evidence else ""
        whole = callout(point.severity or "note", point.text, part_about(results, point), claim)
        listed.append(whole if point.severity else replace(whole, label="", style="plain"))
        told = reservations(results) if is_comparison else _findings_in(results, point)
        passages.append(_passages(results, listed[-1], told))
    return Answer(question, listed, passages, len(points))


def _findings_in(results: Results, point: Point) -> dict[str, Finding]:
    """By the words that the point may have for each. It names its group once, and then says "there"."""
    found = {point_of(each).text: each for each in reversed(results.findings) if each.slice == point.slice}
    return found | {text.replace(for_whom(point.slice), "there"): each for text, each in found.items() if point.slice}


def _passages(results: Results, whole: Callout, told: dict[str, Finding]) -> list[Callout]:
    """A point may tell of several findings, whose evidence is on different pages. So each has its own link."""
    passages, rest = [], whole.text
    for words in sorted(told, key=rest.find):
        before, found, after = rest.partition(words)
        if found:
            link, claim = part_about(results, told[words]), claim_of(results, told[words])
            passages += [replace(whole, text=before.strip()), replace(whole, text=words, link=link, claim=claim)]
            rest = after
    last = replace(whole, text=rest.strip(), link="", claim="") if passages else whole
    return [passage for passage in (*passages, last) if passage.text]
