"""How a table is shown on a phone."""

from evalsheet.report.blocks import Cell, Table
from evalsheet.report.measure import text_width

ROOM, PADDING = 196, 5
"""The width of a small phone's page, and the space in a cell, in the points of the type scale."""
LEAST_NAME, LEAST_PROSE = 48, 90
MOST_UNFOLDED = 40
"""Cells, each of which takes a line when the table is stacked."""
_NEVER_FOLDED = {"checklist", "gaps", "suite"}
"""Page one shows these, or links to them."""


def is_stacked(table: Table) -> bool:
    """A table that is too wide for its columns gives each cell a line, beside the name of its column."""
    columns = zip(*(row.cells for row in table.rows if len(row.cells) > 1), strict=False)
    names, *values = [*columns] or [()]
    widths = [max(_least_width(cell, LEAST_NAME) for cell in (table.head[0], *names))]
    for head, cells in zip(table.head[1:], values, strict=False):
        widths.append(max(_longest_word(head, bold=True), *map(_value_width, cells)))
    return sum(widths) + PADDING * len(widths) > ROOM


def is_folded(table: Table) -> bool:
    """Whether, once stacked, it is too long to scroll past."""
    is_evidence = not _NEVER_FOLDED.isdisjoint(table.style.split()) or any(row.id for row in table.rows)
    return not is_evidence and sum(bool(cell.text) for row in table.rows for cell in row.cells[1:]) > MOST_UNFOLDED


def _value_width(cell: Cell) -> float:
    """Prose and words may wrap, and figures may not."""
    if "wrap" in cell.style or "word" in cell.style:
        return _least_width(cell, LEAST_PROSE if "wrap" in cell.style else 0)
    return max(text_width(cell.text, "table", bold=True), _longest_word(cell))


def _least_width(cell: Cell, shortest_line: float) -> float:
    whole = max(text_width(cell.text, "table"), text_width(cell.detail, "fine"))
    return max(min(whole, shortest_line), _longest_word(cell, bold=True))


def _longest_word(cell: Cell, *, bold: bool = False) -> float:
    words = [text_width(word, "table", bold=bold) for word in cell.text.split(" ")]
    return max(*words, *(text_width(word, "fine") for word in f"{cell.detail} {cell.tag}".split(" ")))
