"""The model against its rivals."""

from collections.abc import Iterator
from dataclasses import replace

from evalsheet.report.blocks import Block, Cell, Figures, Row, Section, Table, Text, lead
from evalsheet.report.cells import (
    BEFORE_ROUNDING,
    CORRECTED,
    cell,
    intervals_note,
    mark_notes,
    measure_cell,
    verdict_cell,
)
from evalsheet.report.figures.comparison import differences_from_rivals
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.rival_groups import rivals_by_group
from evalsheet.results import Agreement, Difference, Measured, Results
from evalsheet.wording.numbers import number, p_value, setting
from evalsheet.wording.phrases import listing, lower
from evalsheet.wording.rivals import against, decisive, lost_to_correction, sides, standings

MOST_RIVALS = 25
MOST_IN_DETAIL = 4


def comparison(results: Results, additions: Additions) -> Section | None:
    verdicts = [d for name, key in results.setup.rivals.items() if (d := decisive(results, key, name))]
    if not verdicts:
        return None
    shown, detailed = _hardest(verdicts, MOST_RIVALS), [d.against for d in _hardest(verdicts, MOST_IN_DETAIL)]
    phrases = list(standings(results))
    conclusion = f"The model {listing(phrases)}." if phrases else "No verdict is possible."
    details = [against(results, name) for name in detailed]
    blocks: list[Block] = [lead(*details)] if len(verdicts) == 1 else [lead(conclusion), *map(Text, details)]
    if cuts := [f"{setting(cut)} for “{name}”" for name, cut in results.setup.thresholds.items() if name in detailed]:
        blocks.append(Text(f"The threshold is {listing(cuts)}."))
    blocks += map(Text, additions.rival_notes(results, detailed))
    if len(verdicts) > len(detailed):
        which = f"the {len(detailed)} that the model does least well against"
        blocks.append(Text(f"Of the {len(verdicts):,} rivals, {which} are shown in detail. All are in results.json."))
    blocks.append(_verdicts(results, shown))
    if len(alike := [d for d in shown if d.metric == results.setup.headline and d.low is not None]) > 1:
        blocks.append(Figures([differences_from_rivals(results, alike, conclusion)]))
    blocks += _agreement(results, [d.against for d in shown])
    # With one measure, that table would only repeat the verdicts.
    if len((every_measure := _every_measure(results, detailed, additions)).rows) > 1 or results.settings.report.full:
        blocks.append(every_measure)
    if curves := additions.rival_charts(results, detailed):
        blocks.append(Figures(curves))
    return Section("comparison", "Against other models", [*blocks, *rivals_by_group(results, detailed)])


def _hardest(verdicts: list[Difference], most: int) -> list[Difference]:
    """In the card's order, so that the bound on length never hides a rival that wins."""
    ranked = sorted(verdicts, key=lambda d: {"worse": 0, "cannot tell": 1}.get(d.verdict or "", 2))[:most]
    return [difference for difference in verdicts if difference in ranked]


def _sides(results: Results, difference: Difference) -> list[Cell]:
    return [cell(results, record) for record in (*sides(results, difference), difference)]


def _verdicts(results: Results, verdicts: list[Difference]) -> Table:
    is_open = any(d.rows_needed for d in verdicts)
    rows = []
    for d in verdicts:
        measure = replace(
            measure_cell(results, d.metric, f"mean over {d.at['over']}" if d.at else ""), style="word wrap"
        )
        cells = [Cell(d.against), measure, *_sides(results, d), Cell(p_value(d.p_adjusted)), verdict_cell(d)]
        if is_open:
            cells.append(Cell(number(d.rows_needed, 2, whole=False) if d.rows_needed else "–"))
        rows.append(Row(cells))
    head = [
        Cell("Rival"),
        Cell("Measure", style="word"),
        *map(Cell, ("Model", "Rival", "Model minus rival", "p-value")),
        Cell("Model is", style="word"),
    ]
    notes = [
        intervals_note(results),
        BEFORE_ROUNDING,
        "A small p-value means that two equal models would seldom differ this much.",
    ]
    if len(verdicts) > 1:
        notes.append("It is adjusted for the number of rivals, by Holm’s method.")
    if is_open:
        head.append(Cell("Rows to settle it"))
        notes.append("On that many rows in all, a true gap of this size would show four times in five.")
    return Table("The verdict on each rival", head, rows, [*notes, *mark_notes(results, verdicts)])


def _agreement(results: Results, rivals: list[str]) -> Iterator[Table]:
    rows, tests, labels = [], set(), set()
    for name in rivals:
        table = Agreement.find(results, name)
        if table and (accuracy := results.difference(table.labels[0], against=name)):
            counts = (Cell(f"{n:,.0f}") for n in (table.both_right, table.fixed, table.broken, table.both_wrong))
            rows.append(Row([Cell(name), *counts, Cell(p_value(accuracy.p_value)), verdict_cell(accuracy)]))
            tests.add(accuracy.method)
            labels.add(lower(results.measures[accuracy.metric].label))
    if rows:
        head = [Cell("Rival"), Cell("Both right"), Cell("Fixed", "only the model is right")]
        head += [Cell("Broken", "only the rival is right"), Cell("Both wrong"), Cell("p-value")]
        test = "McNemar’s exact test" if tests == {"mcnemar"} else "a paired test that allows for weights or dependence"
        note = f"Only the rows on which the two disagree can tell them apart. The p-value is from {test}, unadjusted."
        notes = [f"What counts as right is as for {listing(sorted(labels))}.", note]
        yield Table("Rows fixed and rows broken", [*head, Cell("Model is", style="word")], rows, notes)


def _every_measure(results: Results, rivals: list[str], additions: Additions) -> Table:
    rows, records, lone = [], list[Measured | None](), len(rivals) == 1
    for key, measure in results.measures.items():
        differences = [decisive(results, key, name) for name in rivals]
        if measure.unit == "count" or not (first := next(filter(None, differences), None)):
            continue
        label = measure_cell(results, key, additions.measure_detail(results, key, {}))
        cells = [label, cell(results, results.estimate(key, at=first.at), bare=True)]
        for name, difference in zip(rivals, differences, strict=True):
            theirs = results.estimate(key, model=name, at=difference.at) if difference else None
            gap = [cell(results, difference), verdict_cell(difference)] if lone else [tagged(results, difference)]
            cells += [cell(results, theirs, bare=True), *gap]
        rows.append(Row(cells, "marked" if key == results.setup.headline else ""))
        records += differences
    head = [Cell("Measure"), Cell("Model"), *(Cell(text) for name in rivals for text in (name, "Gap"))]
    notes = [f"A gap is the model minus the rival before it, taken before rounding. {intervals_note(results)}"]
    if lone:
        head.append(Cell("Model is", style="word"))
    else:
        notes.append("A word marks a clear gap.")
    over = next((record.at["over"] for record in records if record and record.at), None)
    title = f"Every measure, by model, averaged over the {over}" if over else "Every measure, by model"
    return Table(title, head, rows, [*notes, *mark_notes(results, records)], "inline" if lone else "dense")


def tagged(results: Results, difference: Difference | None) -> Cell:
    if not difference or difference.verdict not in ("better", "worse"):
        plain = cell(results, difference)
        is_corrected = difference is not None and lost_to_correction(difference)
        return replace(plain, detail=plain.detail + CORRECTED) if is_corrected else plain
    style = "alert" if difference.verdict == "worse" else "strong"
    return replace(cell(results, difference), style=style, tag=difference.verdict)
