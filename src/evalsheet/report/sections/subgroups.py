"""Whom the model serves worse."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import KEPT, RecordCell, cell, intervals_note, mark_notes, measure_cell, plain_measure_cell
from evalsheet.report.figures.groups import dots_and_intervals
from evalsheet.report.groups import MOST_GROUPINGS, Grouping, drawn_groupings, groupings
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.ratios import ratios_table
from evalsheet.report.sections.slice_calibration import calibration_by_group
from evalsheet.results import POOL, Gap, Results
from evalsheet.wording.calibration import where_off
from evalsheet.wording.numbers import count, show
from evalsheet.wording.phrases import columns_phrase, group_name, group_phrase, joined, listing, threshold_phrase


def subgroups(results: Results, additions: Additions) -> Section | None:
    if not results.gaps:
        return None
    blocks: list[Block] = [
        lead(groups_conclusion(results)),
        Text(" ".join(_how_to_read(results, additions))),
    ]
    drawn = drawn_groupings(results)
    is_full = results.settings.report.full
    apart = [each for each in drawn if each.differs or is_full] or sorted(drawn, key=lambda each: not each.is_tested)[
        :1
    ]
    # A chart repeats its table, so only the grouping with the most groups served worse has one.
    gravest = max(apart, key=lambda each: (len(each.columns) == 1, sum(group.is_worse for group in each.groups)))
    for grouping in apart:
        blocks += [Heading(f"By {grouping.title}", grouping.id), _values(results, [grouping])]
        if is_full or grouping is gravest:
            blocks.append(Figures([dots_and_intervals(results, grouping)]))
        blocks += ratios_table(results, grouping)
    if alike := [each for each in drawn if each not in apart]:
        blocks += [
            Heading("The other groups" if alike[1:] else f"By {alike[0].title}"),
            _values(results, alike),
        ]
        blocks += (table for grouping in alike for table in ratios_table(results, grouping))
    if left_out := len(groupings(results)[MOST_GROUPINGS:]):
        blocks.append(Text(f"Not shown here, but {KEPT}: {count(left_out, 'more grouping')}."))
    return Section(
        "subgroups", "Subgroups and fairness", [*blocks, *calibration_by_group(results), *_shortcuts(results)]
    )


def _shortcuts(results: Results) -> Iterator[Block]:
    shortcuts = sorted(results.shortcuts, key=lambda shortcut: -(shortcut.share or 0))[:MOST_GROUPINGS]
    if not shortcuts or not (pooled := results.estimate(shortcuts[0].alone.metric)):
        return
    found = any(finding.code == "group_shortcut" for finding in results.findings)
    if not (found or results.settings.report.full):
        yield Text(f"It is not shown to score well merely by telling the groups apart. That check is {KEPT}.")
        return
    yield Heading("Does the model only tell the groups apart?", "shortcut")
    answer = "Largely, yes." if found else "Not by this check."
    yield Text(
        f"{answer} A model can score well overall just by knowing which group a case is in, and still be poor within "
        "each."
    )
    rows = []
    for shortcut in shortcuts:
        share = "–" if shortcut.share is None else f"{max(0, shortcut.share):.0%}"
        cells = [cell(results, record) for record in (pooled, shortcut.within, shortcut.alone)]
        rows.append(Row([Cell(columns_phrase(shortcut.columns), source=shortcut), *cells, Cell(share)]))
    head = map(Cell, ("Groups by", "Model, pooled", "Model, within groups", "The group alone", "Its share of the lead"))
    records = [record for shortcut in shortcuts for record in (pooled, shortcut.within, shortcut.alone)]
    note = (
        "The group alone is a rule that gives each case what is usual in its group. It learns that from other rows, so "
        "it can do a little worse than guessing. The lead is the model’s, over guessing."
    )
    notes = [intervals_note(results), note, *mark_notes(results, records)]
    yield Table(f"{results.measures[pooled.metric].label}, between and within groups", list(head), rows, notes)


def groups_conclusion(results: Results) -> str:
    off = where_off(results, [gap.slice for gap in results.gaps])
    return joined([_of_the_gaps(results, but_for_calibration=bool(off)), off])


def _of_the_gaps(results: Results, *, but_for_calibration: bool) -> str:
    if results.gaps and "model" in results.setup.inverted:
        return "The groups were not tested, because the score points the wrong way."
    if not (groups := [group for each in groupings(results) if each.is_tested for group in each.groups]):
        return "Whether any group is served worse was not checked."
    if worse := sum(group.is_worse for group in groups):
        return f"On at least one measure, the model does worse for {worse:,} of the {len(groups):,} groups."
    none = "Neither of the two" if len(groups) == 2 else f"None of the {len(groups):,}"
    conclusion = f"{none} groups is shown to be served worse than the rest"
    if but_for_calibration:
        conclusion = f"{none} groups is shown to do worse than the rest on the measures compared"
    if better := next((gap for gap in results.gaps if gap.flagged and _mark(results, gap) == "better"), None):
        return f"{conclusion}, though the model does better for {group_phrase(better.slice)}."
    return f"{conclusion}."


def _how_to_read(results: Results, additions: Additions) -> Iterator[str]:
    tests = sum(gap.p_value is not None for gap in results.gaps)
    yield (
        "Each group is compared with all the other rows. A word marks a gap that holds up after allowing for "
        f"{count(tests, 'comparison')}. An unmarked group with a wide range may still be served worse: there is too "
        f"little data to tell. Every gap, and every other measure by group, is {KEPT}."
    )
    yield from additions.group_notes(results)
    if causes := sorted({f"“{gap.explained_by}”" for gap in results.gaps if gap.explained_by}):
        yield f"A gap that is marked {' or '.join(causes)} goes once the group and the rest are made alike in that."
    if results.setup.default_threshold:
        yield f"Decisions are made {threshold_phrase(results)}, which nobody chose."
    if any(group_name(gap.slice) == POOL for gap in results.gaps):
        yield (
            f"For privacy, groups of under {results.settings.min_group:,} rows are combined as {POOL} and not named. "
            "A larger group joins them wherever a subtraction would otherwise give them away."
        )


def _values(results: Results, shown: list[Grouping]) -> Table:
    """Where a finding may lead to it, each measure goes by the name that findings give it."""
    keys, rows = results.setup.group_metrics, []
    for grouping in shown:
        if len(shown) > 1:
            rows.append(Row([Cell(f"By {grouping.title}")], "family"))
        for group in grouping.shown:
            cells = (_value_cell(results, group.gaps[key]) for key in keys)
            rows.append(Row([Cell(group_name(group.slice)), Cell(f"{group.n:,}"), *cells]))
    records = [results.estimate(key, slice=group.slice) for each in shown for group in each.shown for key in keys]
    notes = [intervals_note(results), *mark_notes(results, records)]
    if left_out := sum(len(each.groups) - len(each.shown) for each in shown):
        notes.append(f"These are the worst served and the largest. Another {left_out:,} are {KEPT}.")
    if bands := _bands(results, shown):
        notes.append(
            f"The groups by {listing(bands)} are bands of the model’s own score. They differ by design, and are not "
            "tested. Within one, little is left to rank, and a low figure for ranking is no fault."
        )
    has_marks = any(each.differs for each in shown)
    named = plain_measure_cell if has_marks else measure_cell
    head = [Cell("Group"), Cell("Rows"), *(named(results, key) for key in keys)]
    title = f"Each group’s results, by {listing(each.title for each in shown)}"
    return Table(title, head, rows, notes, ("gaps few" if len(keys) == 1 else "gaps") if has_marks else "inline")


def _bands(results: Results, shown: list[Grouping]) -> list[str]:
    banded = [tuple(shortcut.columns) for shortcut in results.shortcuts if shortcut.are_bands]
    return [each.title for each in shown if each.columns in banded]


def _value_cell(results: Results, gap: Gap) -> Cell:
    value = results.estimate(gap.metric, slice=gap.slice)
    own = cell(results, value)
    if not (value and gap.flagged):
        return own
    detail = f"{own.detail}; {show(results, gap.rest).value}\u00a0elsewhere".removeprefix("; ")
    style = "alert" if gap.worse else "strong"
    return RecordCell(own.text, detail, style, _mark(results, gap), record=value, is_quoted=True)


def _mark(results: Results, gap: Gap) -> str:
    if gap.explained_by:
        return gap.explained_by
    if gap.worse:
        return "worse"
    if results.measures[gap.metric].better in ("higher", "lower"):
        return "better"
    return "higher" if (gap.value or 0) > 0 else "lower"
