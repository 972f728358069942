"""The tables of benchmarks by models."""

from collections.abc import Iterator
from dataclasses import replace

from evalsheet.report.blocks import Cell, Row, Table
from evalsheet.report.cells import cell, intervals_note, mark_notes, verdict_cell
from evalsheet.report.sections.comparison import tagged
from evalsheet.results import Measured, Results
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.suite.lines import (
    MOST_RIVALS,
    SCORE,
    Line,
    hardest_rivals,
    is_suite,
    left_out_of,
    line_of,
    lines_of,
    most_telling,
)
from evalsheet.wording.numbers import count, number, show
from evalsheet.wording.phrases import in_words, quantity

MOST_LINES = 100
_ON_PAGE_ONE = range(20, 2, -1)
_STYLES = {"better": "strong", "worse": "alert"}


def front_tables(results: Results[ScoresCard]) -> list[Table]:
    if not is_suite(results):
        return []
    lines = lines_of(results)
    lengths = [len(lines), *(length for length in _ON_PAGE_ONE if length < len(lines))]
    return [_front_table(results, lines, length) for length in lengths]


def _front_table(results: Results[ScoresCard], lines: list[Line], most: int) -> Table:
    rivals, shown = hardest_rivals(results, lines), most_telling(lines, most)

    def row(line: Line, detail: str, style: str = "") -> Row:
        cells = [Cell(line.name, detail), cell(line.results, line.score)]
        return Row([*cells, *(_in_plain_words(line, rival) for rival in rivals)], style)

    rows = [row(line, ", ".join(_how_to_read(line, left_out_of(results)))) for line in shown]
    if overall := line_of("Overall", results):
        rows.insert(0, row(overall, "", "marked"))
    notes = ["Likely ranges are beside the model’s scores."]
    if rivals:
        notes.append(
            "Gaps are in points, and are clear only if luck is unlikely among all "
            f"{count(sum(len(line.against) for line in lines), 'comparison')}."
        )
    notes += _left_off(results, lines, shown, rivals)
    notes += mark_notes(results, (line.score for line in shown))
    head = [Cell("Benchmark"), Cell("Model"), *map(Cell, rivals)]
    return Table("Benchmark by benchmark", head, rows, notes, _style(rivals))


def _style(rivals: list[str]) -> str:
    """With few models, each figure's small print fits beside it."""
    return "suite" if len(rivals) > 2 else "suite abreast"


def _how_to_read(line: Line, left_out: list[str]) -> Iterator[str]:
    if line.results.measures[SCORE].better == "lower":
        yield "lower is better"
    if line.chance and line.results.settings.baseline.column is None:
        yield f"chance {quantity(line.results, line.chance, bare=True)}"
    if line.name in left_out:
        yield "not in overall"


def _in_plain_words(line: Line, rival: str) -> Cell:
    theirs, verdict = cell(line.results, line.theirs(rival), bare=True), line.verdict(rival)
    if verdict not in _STYLES:
        return replace(theirs, detail="no clear gap" if verdict else "")
    size = show(line.results, line.against[rival]).value.split()[0][1:]
    return replace(theirs, detail=f"model {size} {verdict}", style=_STYLES[verdict])


def _left_off(results: Results[ScoresCard], lines: list[Line], shown: list[Line], rivals: list[str]) -> Iterator[str]:
    if hidden := len(lines) - len(shown):
        losing, seen = (sum("worse" in map(line.verdict, line.against) for line in each) for each in (lines, shown))
        lost = f"{in_words(losing - seen)} with a clear loss" if losing > seen else "none with a clear loss"
        yield f"Not shown here: {count(hidden, 'more benchmark')}{f', {lost}' if rivals else ''}."
    if len(rivals) == MOST_RIVALS < len(results.setup.rivals):
        yield f"Of the {len(results.setup.rivals)} rivals, these are the {len(rivals)} that it loses to most often."


def scoring_table(results: Results[ScoresCard], lines: list[Line]) -> Table:
    """How each benchmark was scored, and how the model stands against chance."""
    shown, has_chance = most_telling(lines, MOST_LINES), any(line.chance for line in lines)
    benchmarks, left_out = {each.name: each for each in results.suite}, left_out_of(results)
    rows = []
    for line in shown:
        own, is_lower = benchmarks[line.name], line.results.measures[SCORE].better == "lower"
        cells = [
            Cell(line.name, "not in overall" if line.name in left_out else ""),
            Cell(own.scored_by + (", lower is better" if is_lower else ""), style="word wrap"),
            Cell(number(own.items), f"×\u00a0{number(own.most_samples)}" if own.most_samples > 1 else ""),
            cell(line.results, line.score),
        ]
        chance = [cell(line.results, line.chance, bare=True), verdict_cell(line.against_chance)]
        rows.append(Row([*cells, *chance] if has_chance else cells))
    head = [Cell("Benchmark"), Cell("Scored by", style="word"), Cell("Items"), Cell("Model")]
    if has_chance:
        head += [Cell("Baseline" if results.settings.baseline.column else "Chance"), Cell("Model is", style="word")]
    notes = [intervals_note(results), *mark_notes(results, (line.score for line in shown))]
    if any(each.most_samples > 1 for each in results.suite):
        notes.append("× gives the most samples that an item has.")
    notes += _left_off(results, lines, shown, list(results.setup.rivals))
    return Table("Each benchmark, and how it was scored", head, rows, notes, "inline")


def gaps_table(results: Results[ScoresCard], lines: list[Line], title: str) -> Table:
    """Every model's figure on one measure, and each paired gap with its interval."""
    rivals, shown = hardest_rivals(results, lines), most_telling(lines, MOST_LINES)
    rows, records = [], list[Measured]()
    for line in shown:
        label = line.results.measures[line.score.metric].label
        name = Cell(line.name, label if line.score.metric == "pass_at_k" else "")
        rows.append(Row([name, cell(line.results, line.score), *(_with_gap(line, rival) for rival in rivals)]))
        records += [line.score, *(line.against[rival] for rival in rivals if rival in line.against)]
    head = [Cell("Benchmark"), Cell("Model"), *(Cell(rival, "and the model’s gap") for rival in rivals)]
    notes = [intervals_note(results)]
    if rivals:
        notes.append("A gap is the model minus the rival. “Better” and “worse” mark only the clear gaps.")
    notes += [*mark_notes(results, records), *_left_off(results, lines, shown, rivals)]
    return Table(title, head, rows, notes, "compact")


def _with_gap(line: Line, rival: str) -> Cell:
    if not (difference := line.against.get(rival)):
        return Cell("")
    theirs, gap = cell(line.results, line.theirs(rival), bare=True), tagged(line.results, difference)
    size = gap.text.split()[0]
    # Beside the rival's score, a bare "worse" would be read as the rival's.
    tag = f"model {gap.tag}" if gap.tag else ""
    return Cell(theirs.text, f"{size} ({gap.detail})" if gap.detail else size, gap.style, tag)
