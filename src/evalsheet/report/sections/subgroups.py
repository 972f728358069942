"""Whom the model serves worse."""

from collections.abc import Iterator
from math import ceil

from evalsheet.report.blocks import Block, Cell, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell
from evalsheet.report.figures.groups import dots_and_intervals
from evalsheet.report.groups import MOST_GROUPINGS, Group, Grouping, groupings, worst_and_largest
from evalsheet.results import POOL, Gap, Results
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import group_name, in_words

MOST_IN_APPENDIX = 35
GROUPS_A_TABLE = 7


def subgroups(results: Results) -> Section | None:
    if not (everything := groupings(results)):
        return None
    groups = [group for grouping in everything for group in grouping.groups]
    blocks: list[Block] = [lead(_conclusion(groups)), *map(Text, _how_to_read(results, groups))]
    ranked = sorted(everything, key=lambda grouping: not any(group.is_worse for group in grouping.groups))
    for grouping in (grouping for grouping in everything if grouping in ranked[:MOST_GROUPINGS]):
        blocks.append(Heading(f"By {grouping.title}"))
        if left_out := len(grouping.groups) - len(grouping.shown):
            blocks.append(
                Text(f"These are the worst served and the largest. Another {left_out:,} are in results.json.")
            )
        blocks += [Figures([dots_and_intervals(results, grouping)]), _gaps(results, grouping)]
    if left_out := len(ranked[MOST_GROUPINGS:]):
        blocks.append(Text(f"Not shown here, but in results.json: {count(left_out, 'more grouping')}."))
    return Section("subgroups", "Subgroups and fairness", blocks)


def _conclusion(groups: list[Group]) -> str:
    if worse := sum(group.is_worse for group in groups):
        return f"On at least one measure, the model does worse for {in_words(worse)} of the {len(groups):,} groups."
    return f"None of the {len(groups):,} groups is shown to be served worse than the rest."


def _how_to_read(results: Results, groups: list[Group]) -> Iterator[str]:
    tests = sum(gap.p_value is not None for gap in results.gaps)
    yield (
        f"Each group is compared with all the other rows. That makes {count(tests, 'test')}, and some gaps would look "
        "real by luck, so only those that survive a correction for making so many are marked. An unmarked group with a "
        "wide range is not cleared: there is too little data on it."
    )
    if "flag_rate" in results.setup.group_metrics:
        yield (
            "When groups have different base rates, no imperfect model can give them all the same recall, false alarm "
            "rate and precision. Which gap matters most is a question about the use, which the data cannot settle."
        )
    if any(group_name(group.slice) == POOL for group in groups):
        yield (
            f"Groups under {results.card['min_group']:,} rows are pooled as {POOL}, with the next smallest wherever a "
            "subtraction could otherwise reveal them."
        )


def _gaps(results: Results, grouping: Grouping) -> Table:
    keys, groups = results.setup.group_metrics, grouping.shown
    rows = [
        Row(
            [
                Cell(group_name(group.slice)),
                Cell(f"{group.n:,}"),
                *(_gap_cell(results, group.gaps[key]) for key in keys),
            ]
        )
        for group in groups
    ]
    head = [Cell("Group"), Cell("Rows"), *(measure_cell(results, key) for key in keys)]
    notes = [
        f"{intervals_note(results)} They are not corrected for the number of tests; the marks in words are.",
        *mark_notes(results, (gap for group in groups for gap in group.gaps.values())),
    ]
    return Table(f"Each group minus the rest, by {grouping.title}", head, rows, notes, "gaps")


def _gap_cell(results: Results, gap: Gap) -> Cell:
    plain = cell(results, gap)
    if not gap.flagged:
        return plain
    has_direction = results.measures[gap.metric].better in ("higher", "lower")
    word = "worse" if gap.worse else "better" if has_direction else "higher" if (gap.value or 0) > 0 else "lower"
    return Cell(plain.text, plain.detail, "alert" if gap.worse else "strong", word)


def every_measure_by_group(results: Results) -> Section | None:
    every_group = [group for grouping in groupings(results) for group in grouping.groups]
    if not (groups := worst_and_largest(every_group, MOST_IN_APPENDIX)):
        return None
    blocks: list[Block] = []
    if left_out := len(every_group) - len(groups):
        blocks.append(
            Text(f"These are the worst served and the largest groups. Another {left_out:,} are in results.json.")
        )
    size = ceil(len(groups) / ceil(len(groups) / GROUPS_A_TABLE))
    blocks += [_measures_table(results, groups[start : start + size]) for start in range(0, len(groups), size)]
    return Section("by-group", "Every measure by group", blocks)


def _measures_table(results: Results, groups: list[Group]) -> Table:
    rows = [Row([Cell("Rows"), *(Cell(f"{group.n:,}") for group in groups)])]
    records = []
    for key, measure in results.measures.items():
        estimates = [results.estimate(key, slice=group.slice) for group in groups]
        if any(estimates):
            is_count = measure.unit == "count"
            rows.append(Row([measure_cell(results, key), *(cell(results, e, bare=is_count) for e in estimates)]))
            records += [] if is_count else estimates
    head = [Cell("Measure"), *(Cell(group_name(group.slice), " and ".join(group.slice)) for group in groups)]
    title = "Every measure, by " + "; ".join(dict.fromkeys(" and ".join(group.slice) for group in groups))
    return Table(title, head, rows, [intervals_note(results), *mark_notes(results, records)], "dense")
