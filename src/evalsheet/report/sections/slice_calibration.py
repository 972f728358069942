"""The groups, or the shifted sets, whose probabilities are off."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Heading
from evalsheet.report.cells import Head, cell, measure_cell, table_of
from evalsheet.report.groups import MOST_GROUPS
from evalsheet.results import Estimate, Results, Slice
from evalsheet.wording.calibration import miscalibrations
from evalsheet.wording.numbers import decimals_in, fixed, is_marked, percent
from evalsheet.wording.phrases import group_name


def calibration_by_group(results: Results) -> Iterator[Block]:
    return _calibration(results, "group", [gap.slice for gap in results.gaps])


def calibration_by_set(results: Results) -> Iterator[Block]:
    return _calibration(results, "set", results.slicings["sets"])


def _calibration(results: Results, kind: str, slices: list[Slice]) -> Iterator[Block]:
    if not (found := [each for each in miscalibrations(results) if each.slice in slices]):
        return
    found.sort(key=lambda each: -abs(each.predicted - each.observed))
    yield Heading("Where the probabilities are off", f"calibration-by-{kind}")
    left_out = f" Another {len(found) - MOST_GROUPS:,} are in results.json." if len(found) > MOST_GROUPS else ""
    note = f"Each {kind} was checked. In these, the error is more than chance explains.{left_out}"
    has_ratio = results.estimate("observed_expected", slice=found[0].slice) is not None
    head: Head = [kind.capitalize(), "Mean probability", "True rate"]
    head += [measure_cell(results, "observed_expected")] if has_ratio else []
    head.append(Cell("Off by, on average", "calibration error"))
    shown = found[:MOST_GROUPS]
    rows = (
        [
            Cell(group_name(each.slice), source=each),
            *map(_rate, (each.predicted, each.observed)),
            *([results.estimate("observed_expected", slice=each.slice)] if has_ratio else []),
            _in_points(results, results.estimate("ece", slice=each.slice)),
        ]
        for each in shown
    )
    yield table_of(results, f"Probabilities against outcomes, by {kind}", head, rows, note, style="inline")


def _rate(rate: float) -> str:
    return f"{fixed(100 * rate, 3 if 0 < rate < 0.001 else 2 if 0 < rate < 0.01 else 1)}%"


def _in_points(results: Results, error: Estimate | None) -> Cell:
    """As its finding gives it."""
    if not error or error.value is None:
        return cell(results, error)
    value = percent(error.value).removesuffix("%")
    ends = [fixed(100 * end, decimals_in(value) or 0) for end in (error.low, error.high) if end is not None]
    interval = f"{'roughly ' if is_marked(results, error) else ''}{'–'.join(ends)}" if ends else ""
    return Cell(f"{value}\u00a0pts", interval, source=error)
