"""Records as table cells, and the notes that explain their marks."""

from collections.abc import Iterable, Sequence

from evalsheet.report.blocks import Cell, Row, Table
from evalsheet.results import Contrast, Difference, Measured, Results
from evalsheet.wording.numbers import is_marked, percent, show
from evalsheet.wording.phrases import capital, label_with_unit, listing, lower
from evalsheet.wording.rivals import lost_to_correction

APPROXIMATE, CORRECTED = "†", "‡"


def cell(results: Results, record: Measured | None, *, bare: bool = False, style: str = "") -> Cell:
    if record is None:
        return Cell("")
    if record.value is None:
        return Cell("undefined", style="absent")
    shown = show(results, record)
    if bare or not shown.interval:
        return Cell(shown.value, style=style)
    return Cell(shown.value, shown.interval + APPROXIMATE if shown.approximate else shown.interval, style)


def verdict_cell(difference: Difference | Contrast | None) -> Cell:
    verdict = difference.verdict if difference else None
    text = capital(verdict or "–")
    if isinstance(difference, Difference) and lost_to_correction(difference):
        text += CORRECTED
    return Cell(text, style="word strong" if verdict == "worse" else "word")


def measure_cell(results: Results, metric: str, detail: str = "") -> Cell:
    return Cell(label_with_unit(results, results.measures[metric]), detail)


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


def intervals_note(results: Results) -> str:
    kind = "approximate " if results.setup.is_approximate else ""
    return f"Grey figures are {kind}{percent(results.settings.intervals.level, 4)} intervals."


def mark_notes(results: Results, records: Iterable[Measured | None]) -> list[str]:
    """What the dagger means, and why any value or interval is missing."""
    present = [record for record in records if record]
    notes = (
        [f"{APPROXIMATE}\u00a0Approximate: take it as a rough guide."]
        if any(is_marked(results, r) for r in present)
        else []
    )
    if any(isinstance(record, Difference) and lost_to_correction(record) for record in present):
        notes.append(
            f"{CORRECTED}\u00a0The interval excludes zero, but not once the number of comparisons is allowed for."
        )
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
