"""Every measure in every group, for a card that asks for it."""

from collections.abc import Iterator
from itertools import groupby

from evalsheet.report.blocks import Block, Cell, Row, Section, Table, Text
from evalsheet.report.cells import cell, intervals_note, mark_notes, measure_cell
from evalsheet.report.groups import Group, groupings, worst_and_largest
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results, Setting
from evalsheet.wording.phrases import columns_phrase, group_name

MOST_GROUPS = 35
GROUPS_A_TABLE = 7


def every_measure_by_group(results: Results, additions: Additions) -> Section | None:
    look = results.settings.report
    if not (look.full or "by-group" in look.sections):
        return None
    every_group = [group for grouping in groupings(results) for group in grouping.groups]
    if not (groups := worst_and_largest(every_group, MOST_GROUPS)):
        return None
    blocks: list[Block] = []
    if left_out := len(every_group) - len(groups):
        blocks.append(
            Text(f"These are the worst served and the largest groups. Another {left_out:,} are in results.json.")
        )
    blocks += [_measures_table(results, batch, additions) for batch in _batches(groups)]
    return Section("by-group", "Every measure by group", blocks)


def _batches(groups: list[Group]) -> list[list[Group]]:
    """The groups for each table. A grouping starts a new table sooner than straddle two."""
    batches: list[list[Group]] = [[]]
    for _, members in groupby(groups, lambda group: list(group.slice)):
        waiting = list(members)
        if batches[-1] and len(batches[-1]) + len(waiting) > GROUPS_A_TABLE:
            batches.append([])
        for group in waiting:
            if len(batches[-1]) == GROUPS_A_TABLE:
                batches.append([])
            batches[-1].append(group)
    return batches


def _measured(results: Results, groups: list[Group]) -> Iterator[tuple[str, Setting]]:
    """The metrics that every slice is scored on, and any other at each setting that these groups have it at."""
    slices = [group.slice for group in groups]
    at_settings = [e for e in results.estimates if e.at and e.model == "model" and e.slice in slices]

    def values(key: str, at: Setting) -> list[float | None]:
        return [each.value if (each := results.estimate(key, slice=slice, at=at)) else None for slice in slices]

    for key in results.measures:
        settings = list({str(e.at): e.at for e in at_settings if e.metric == key}.values())
        # A metric's usual setting may be among them, and is then shown once.
        if key in results.setup.metrics and not any(values(key, at) == values(key, {}) for at in settings):
            yield key, {}
        yield from ((key, at) for at in settings)


def _measures_table(results: Results, groups: list[Group], additions: Additions) -> Table:
    rows = [Row([Cell("Rows"), *(Cell(f"{group.n:,}") for group in groups)])]
    records = []
    for key, at in _measured(results, groups):
        estimates = [results.estimate(key, slice=group.slice, at=at) for group in groups]
        if any(estimates):
            is_count = results.measures[key].unit == "count"
            label = measure_cell(results, key, additions.measure_detail(results, key, at) if at else "")
            rows.append(Row([label, *(cell(results, e, bare=is_count) for e in estimates)]))
            records += [] if is_count else estimates
    columns = [columns_phrase(group.slice) for group in groups]
    is_mixed = len(set(columns)) > 1
    head = [Cell("Measure")]
    head += [Cell(group_name(g.slice), by if is_mixed else "") for g, by in zip(groups, columns, strict=True)]
    style = "dense" if is_mixed or len(groups) > 4 else "inline"
    title = "Every measure, by " + "; ".join(dict.fromkeys(columns))
    return Table(title, head, rows, [intervals_note(results), *mark_notes(results, records)], style)
