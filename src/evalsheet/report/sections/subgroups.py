"""Whom the model serves worse."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell
from evalsheet.report.figures.groups import dots_and_intervals
from evalsheet.report.groups import MOST_GROUPINGS, Grouping, drawn_groupings, groupings
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.ratios import ratios_table
from evalsheet.report.sections.slice_calibration import calibration_by_group
from evalsheet.results import POOL, Gap, Results
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import group_name, group_phrase, threshold_phrase


def subgroups(results: Results, additions: Additions) -> Section | None:
    if not results.gaps:
        return None
    blocks: list[Block] = [lead(groups_conclusion(results)), *map(Text, _how_to_read(results, additions))]
    for grouping in drawn_groupings(results):
        blocks.append(Heading(f"By {grouping.title}", grouping.id))
        if left_out := len(grouping.groups) - len(grouping.shown):
            blocks.append(
                Text(f"These are the worst served and the largest. Another {left_out:,} are in results.json.")
            )
        blocks += [Figures([dots_and_intervals(results, grouping)]), _gaps(results, grouping)]
        blocks += ratios_table(results, grouping)
    if left_out := len(groupings(results)[MOST_GROUPINGS:]):
        blocks.append(Text(f"Not shown here, but in results.json: {count(left_out, 'more grouping')}."))
    return Section(
        "subgroups", "Subgroups and fairness", [*blocks, *calibration_by_group(results), *_shortcuts(results)]
    )


def _shortcuts(results: Results) -> Iterator[Block]:
    shortcuts = sorted(results.shortcuts, key=lambda shortcut: -(shortcut.share or 0))[:MOST_GROUPINGS]
    if not shortcuts or not (pooled := results.estimate(shortcuts[0].alone.metric)):
        return
    yield Heading("Does the model only tell the groups apart?", "shortcut")
    found = any(finding.code == "group_shortcut" for finding in results.findings)
    answer = "Largely, yes." if found else "Not by this check."
    yield Text(
        f"{answer} A model can score well overall just by knowing which group a case is in, and still be poor within "
        "each."
    )
    rows = []
    for shortcut in shortcuts:
        share = "–" if shortcut.share is None else f"{max(0, shortcut.share):.0%}"
        cells = [cell(results, record) for record in (pooled, shortcut.within, shortcut.alone)]
        rows.append(Row([Cell(" and ".join(shortcut.columns)), *cells, Cell(share)]))
    head = map(Cell, ("Groups by", "Model, pooled", "Model, within groups", "The group alone", "Its share of the lead"))
    records = [record for shortcut in shortcuts for record in (pooled, shortcut.within, shortcut.alone)]
    note = (
        "The group alone is a rule that gives each case what is usual in its group. It learns that from other rows, so "
        "it can do a little worse than guessing. The lead is the model’s, over guessing."
    )
    notes = [intervals_note(results), note, *mark_notes(results, records)]
    yield Table(f"{results.measures[pooled.metric].label}, between and within groups", list(head), rows, notes)


def groups_conclusion(results: Results) -> str:
    groups = [group for grouping in groupings(results) for group in grouping.groups]
    if not groups:
        return "Whether any group is served worse was not checked."
    if "model" in results.setup.inverted:
        return "The groups were not tested, because the score points the wrong way."
    if worse := sum(group.is_worse for group in groups):
        return f"On at least one measure, the model does worse for {worse:,} of the {len(groups):,} groups."
    none = "Neither of the two" if len(groups) == 2 else f"None of the {len(groups):,}"
    conclusion = f"{none} groups is shown to be served worse than the rest"
    if better := next((gap for gap in results.gaps if gap.flagged and _mark(results, gap) == "better"), None):
        return f"{conclusion}, though the model does better for {group_phrase(better.slice)}."
    return f"{conclusion}."


def _how_to_read(results: Results, additions: Additions) -> Iterator[str]:
    tests = sum(gap.p_value is not None for gap in results.gaps)
    yield (
        f"Each group is compared with all the other rows. That makes {count(tests, 'comparison')}, and some gaps would "
        "look real by luck, so only those that hold up after allowing for that are marked. An unmarked group with a "
        "wide range may still be served worse: there is too little data to tell."
    )
    yield from additions.group_notes(results)
    if causes := sorted({f"“{gap.explained_by}”" for gap in results.gaps if gap.explained_by}):
        yield f"A gap that is marked {' or '.join(causes)} goes once the group and the rest are made alike in that."
    if bands := [" and ".join(shortcut.columns) for shortcut in results.shortcuts if shortcut.are_bands]:
        yield f"The groups by {bands[0]} are bands of the model’s own score. They differ by design, and are not tested."
    if results.setup.default_threshold:
        yield f"Decisions are made {threshold_phrase(results)}, which nobody chose."
    if any(group_name(gap.slice) == POOL for gap in results.gaps):
        yield (
            f"For privacy, groups of under {results.settings.min_group:,} rows are combined as {POOL} and not named. "
            "A larger group joins them wherever a subtraction would otherwise give them away."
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
        f"{intervals_note(results)} Only gaps marked with a word hold up after allowing for the many comparisons.",
        *mark_notes(results, (gap for group in groups for gap in group.gaps.values())),
    ]
    return Table(
        f"Each group minus the rest, by {grouping.title}", head, rows, notes, "gaps few" if len(keys) == 1 else "gaps"
    )


def _gap_cell(results: Results, gap: Gap) -> Cell:
    plain = cell(results, gap)
    if not gap.flagged:
        return plain
    return Cell(plain.text, plain.detail, "alert" if gap.worse else "strong", _mark(results, gap))


def _mark(results: Results, gap: Gap) -> str:
    if gap.explained_by:
        return gap.explained_by
    if gap.worse:
        return "worse"
    if results.measures[gap.metric].better in ("higher", "lower"):
        return "better"
    return "higher" if (gap.value or 0) > 0 else "lower"
