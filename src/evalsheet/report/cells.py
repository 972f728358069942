"""Records as table cells, and the notes that explain their marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from evalsheet.report.blocks import Cell, Row, Table
from evalsheet.results import Contrast, Difference, Measured, Results
from evalsheet.wording.numbers import decimals_in, is_marked, percent, show
from evalsheet.wording.phrases import capital, label_with_unit, listing, lower, plain
from evalsheet.wording.rivals import lost_to_correction

APPROXIMATE, CORRECTED = "†", "‡"
_APPROXIMATE_NOTE = f"{APPROXIMATE}\u00a0Approximate: take it as a rough guide."
MOST_WITH_INTERVALS = 6
BEFORE_ROUNDING = "Differences are taken before rounding."
KEPT = "in results.json and the workbook"
"""Where to find what a report leaves out."""


@dataclass(frozen=True, kw_only=True)
class RecordCell(Cell):
    """A cell that keeps its record, so that it can be rounded again to match its column."""

    record: Measured
    is_quoted: bool = False
    """Whether a finding gives this figure, which must then read the same here."""

    def rounded(self, results: Results, decimals: int) -> Self:
        old, new = show(results, self.record), show(results, self.record, decimals=decimals)
        return replace(self, text=new.value, detail=self.detail.replace(old.interval, new.interval))


def cell(results: Results, record: Measured | None, *, bare: bool = False, style: str = "") -> Cell:
    if record is None:
        return Cell("")
    if record.value is None:
        return Cell("undefined", style="absent")
    shown = show(results, record)
    if not shown.interval and (own := results.estimate(record.metric, slice=record.slice, at=record.at)):
        # An exact figure, such as a baseline of 0.5, is padded to match the model's.
        wanted = decimals_in(show(results, own).value) or 0
        shown = show(results, record, decimals=wanted) if decimals_in(shown.value) in range(wanted) else shown
    detail = "" if bare else shown.interval + APPROXIMATE if shown.approximate else shown.interval
    return RecordCell(shown.value, detail, style, record=record)


def verdict_cell(difference: Difference | Contrast | None) -> Cell:
    verdict = difference.verdict if difference else None
    text = capital(verdict or "–")
    if isinstance(difference, Difference) and lost_to_correction(difference):
        text += CORRECTED
    return Cell(text, style="word strong" if verdict == "worse" else "word")


def measure_cell(results: Results, metric: str, detail: str = "") -> Cell:
    return Cell(label_with_unit(results, results.measures[metric]), detail)


def plain_measure_cell(results: Results, metric: str) -> Cell:
    """Under the name that a finding gives it, with the usual one beneath."""
    everyday, usual = plain(results, metric), measure_cell(results, metric)
    return usual if everyday == results.measures[metric].label else Cell(everyday, usual.text)


Head = list[str | Cell]


def table_of(
    results: Results,
    title: str,
    head: Head,
    rows: Iterable[Sequence[str | Cell | Measured | None]],
    *notes: str,
    style: str = "",
) -> Table:
    """A table in which records show as their values and intervals, and are explained beneath."""
    lines = list(rows)
    records = [item for line in lines for item in line if isinstance(item, Measured)]

    def as_cell(item: str | Cell | Measured | None) -> Cell:
        return Cell(item) if isinstance(item, str) else item if isinstance(item, Cell) else cell(results, item)

    body = [Row([as_cell(item) for item in line]) for line in lines]
    return Table(
        title,
        [as_cell(item) for item in head],
        body,
        [intervals_note(results), *notes, *mark_notes(results, records)],
        style,
    )


def abridged(results: Results, table: Table) -> Table:
    """A long table keeps intervals only in the rows that it marks, unless the card asks for the full report."""
    if results.settings.report.full or len(table.rows) <= MOST_WITH_INTERVALS:
        return table

    def bare(row: Row) -> Row:
        return replace(row, cells=[replace(c, detail="") if isinstance(c, RecordCell) else c for c in row.cells])

    rows = [row if row.style == "marked" or row.cells[0].tag else bare(row) for row in table.rows]
    details = "".join(cell.detail for row in rows for cell in row.cells if isinstance(cell, RecordCell))
    stale = [intervals_note(results)] * (not details) + [_APPROXIMATE_NOTE] * (APPROXIMATE not in details)
    notes = [note for note in table.notes if note not in stale]
    return replace(table, rows=rows, notes=[*notes, f"Every row’s intervals are {KEPT}."])


def intervals_note(results: Results) -> str:
    kind = "approximate " if results.setup.is_approximate else ""
    return f"Grey figures are {kind}{percent(results.settings.intervals.level, 4)} intervals."


def mark_notes(results: Results, records: Iterable[Measured | None]) -> list[str]:
    """What the dagger means, whether folds or runs are pooled, and why any value or interval is missing."""
    present = [record for record in records if record]
    notes = [_APPROXIMATE_NOTE] if any(is_marked(results, record) for record in present) else []
    if any(isinstance(record, Difference) and lost_to_correction(record) for record in present):
        notes.append(
            f"{CORRECTED}\u00a0The interval excludes zero, but not once the number of comparisons is allowed for."
        )
    repeats = [over for over in ("folds", "runs") if results.estimate(results.setup.headline, at={"over": over})]
    if repeats and present and not any(record.slice or "over" in record.at for record in present):
        notes.append(f"The {listing(repeats)} are pooled here, so a mean over them can differ.")
    reasons: dict[tuple[str, bool], dict[str, None]] = {}
    for record in present:
        if record.reason:
            reasons.setdefault((record.reason, record.value is None), {})[
                lower(results.measures[record.metric].label)
            ] = None
    for (reason, is_undefined), labels in reasons.items():
        subject = capital(listing(labels)) if len(labels) < 5 else "Several measures"
        notes.append(f"{subject}: {'undefined where' if is_undefined else 'no interval, as'} {reason}.")
    return notes
