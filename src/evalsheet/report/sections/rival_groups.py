"""The model against its rivals, group by group."""

from collections.abc import Iterator
from dataclasses import replace

from evalsheet.report.blocks import Block, Cell, Heading, Row, Table, Text
from evalsheet.report.cells import (
    BEFORE_ROUNDING,
    KEPT,
    RecordCell,
    cell,
    intervals_note,
    mark_notes,
    plain_measure_cell,
    verdict_cell,
)
from evalsheet.results import Difference, Results
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import capital, group_phrase, in_words
from evalsheet.wording.rivals import sides

MOST_GROUPS = 30


def rivals_by_group(results: Results, detailed: list[str]) -> Iterator[Block]:
    """Every group against the `detailed` rivals. Against any other, the groups in which it is clearly ahead."""
    tested = [d for d in results.differences if d.slice_kind == "group" and d.against in results.setup.rivals]
    if not tested:
        return
    counts = {verdict: sum(d.verdict == verdict for d in tested) for verdict in ("better", "worse")}
    clear = [f"clearly {verdict} in {in_words(times)}" for verdict, times in counts.items() if times]
    outcome = f"the model is {' and '.join(clear)}" if clear else "none shows a clear gap"
    yield Heading("Group by group", "behind")
    yield Text(f"Of {count(len(tested), 'comparison')} within groups, {outcome}, after allowing for their number.")
    for rival in results.setup.rivals:
        theirs = [d for d in tested if d.against == rival]
        if shown := theirs if rival in detailed else [d for d in theirs if d.verdict == "worse"]:
            yield _table(results, rival, _worth_showing(results, shown), len(theirs))


def _worth_showing(results: Results, differences: list[Difference]) -> dict[str, list[Difference]]:
    """By measure: the one that carries the verdict, any that a gate sets for a group, and any on which one loses."""
    metrics = [results.setup.rivals[differences[0].against], *(gate.metric for gate in results.gates if gate.slice)]
    metrics += [d.metric for d in differences if d.verdict == "worse"]
    shown = {}
    for metric in dict.fromkeys(metrics):
        found = [d for d in differences if d.metric == metric]
        foremost = sorted(found, key=lambda d: (d.verdict != "worse", -d.n))[:MOST_GROUPS]
        if found:
            shown[metric] = sorted(foremost, key=found.index)
    return shown


def _table(results: Results, rival: str, shown: dict[str, list[Difference]], tested: int) -> Table:
    rows = []
    for metric, differences in shown.items():
        name = plain_measure_cell(results, metric)
        rows.append(Row([Cell(f"{name.text}: {name.detail}" if name.detail else name.text)], "family"))
        rows += [_row(results, difference) for difference in differences]
    records = [difference for differences in shown.values() for difference in differences]
    notes = [intervals_note(results), BEFORE_ROUNDING, *mark_notes(results, records)]
    if left_out := tested - len(records):
        notes.append(f"The other comparisons with it, {left_out:,} in all, are {KEPT}.")
    head = [*map(Cell, ("Group", "Rows", "Model", rival, "Model minus rival")), Cell("Model is", style="word")]
    return Table(f"Each group, against “{rival}”", head, rows, notes, "inline")


def _row(results: Results, difference: Difference) -> Row:
    values = [cell(results, side, bare=True) for side in sides(results, difference)]
    if difference.verdict == "worse":
        values = [replace(each, is_quoted=True) if isinstance(each, RecordCell) else each for each in values]
    name = Cell(capital(group_phrase(difference.slice)))
    return Row([name, Cell(f"{difference.n:,}"), *values, cell(results, difference), verdict_cell(difference)])
