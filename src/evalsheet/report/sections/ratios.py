"""Each group against the reference group."""

from collections.abc import Iterator

from evalsheet.report.blocks import Cell, Table
from evalsheet.report.cells import table_of
from evalsheet.report.groups import Grouping
from evalsheet.results import Results
from evalsheet.wording.phrases import group_name
from evalsheet.wording.ratios import by_reference


def ratios_table(results: Results, grouping: Grouping) -> Iterator[Table]:
    for reference, ratios in by_reference(results):
        if tuple(reference) != grouping.columns:
            continue
        keys, name = list(dict.fromkeys(each.metric for each in ratios)), group_name(reference)
        yield table_of(
            results,
            f"Each group over “{name}”, by {grouping.title}",
            ["Group", *(Cell(results.measures[key].label) for key in keys)],
            (
                [group_name(group.slice), *(results.estimate(key, slice=group.slice) for key in keys)]
                for group in grouping.shown
                if group.slice != reference
            ),
            f"At 1 a group is level with “{name}”, and at 2 it has twice as much. These intervals make no allowance "
            "for the number of comparisons.",
            style="inline" if len(keys) < 5 else "",
        )
