"""The groups, or the shifted sets, whose probabilities are off."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Heading, Text
from evalsheet.report.cells import Head, measure_cell, table_of
from evalsheet.report.groups import MOST_GROUPS
from evalsheet.results import Results, Slice
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import group_name


def calibration_by_group(results: Results) -> Iterator[Block]:
    return _calibration(results, "group", [gap.slice for gap in results.gaps])


def calibration_by_set(results: Results) -> Iterator[Block]:
    return _calibration(results, "set", results.slicings["sets"])


def _calibration(results: Results, kind: str, slices: list[Slice]) -> Iterator[Block]:
    if not (found := [each for each in results.miscalibrations if each.slice in slices]):
        return
    found.sort(key=lambda each: -abs(each.predicted - each.observed))
    yield Heading("Where the probabilities are off", f"calibration-by-{kind}")
    left_out = f" Another {len(found) - MOST_GROUPS:,} are in results.json." if len(found) > MOST_GROUPS else ""
    yield Text(f"Each {kind} was checked. In these, the error is more than chance explains.{left_out}")
    keys = [key for key in ("observed_expected", "ece") if results.estimate(key, slice=found[0].slice)]
    head: Head = [kind.capitalize(), "Mean probability", "True rate", *(measure_cell(results, key) for key in keys)]
    rows = (
        [
            group_name(e.slice),
            percent(e.predicted, 3),
            percent(e.observed, 3),
            *(results.estimate(key, slice=e.slice) for key in keys),
        ]
        for e in found[:MOST_GROUPS]
    )
    yield table_of(results, f"Probabilities against outcomes, by {kind}", head, rows)
