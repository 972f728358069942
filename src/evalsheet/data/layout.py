"""What people put around a table in a text file or a sheet: titles above it, and totals below."""

import re
from collections.abc import Sequence

from evalsheet.card.fields import Pattern
from evalsheet.data.table import Wanted
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import fold

HEADER_SEARCH_ROWS = 100
ROWS_UNDER_A_HEADER = 10
_TOTALS = re.compile(r"((grand |sub)?totals?|sum|mean|average|avg|overall|summe|gesamt|totale|totaal|合計|合计|总计):?")
Row = Sequence[str]


def columns_found(row: Row, wanted: Wanted) -> int:
    """How many of the card's columns this row would name, as a header."""
    names = set(map(fold, row))

    def is_there(column: str) -> bool:
        if not isinstance(column, Pattern):
            return fold(column) in names
        return fold(column.list_column or "*") in names or (len(row) > 1 and any(map(column.part_of, row)))

    return sum(map(is_there, wanted))


def header_score(row: Row, below: Sequence[Row], wanted: Wanted) -> tuple[int, bool, bool]:
    """The card's columns decide. Where it names none that are here, a header is as wide and full as the rows below."""
    filled, *others = (sum(bool(cell.strip()) for cell in each) for each in (row, *below))
    fits = any(len(each) == len(row) for each in below) and filled > max(others, default=0) * 0.6
    return columns_found(row, wanted), filled > 1 and fits, filled > 1


def totals_label(last: Row) -> str | None:
    """It is often in a column that is never read, so the row would pass for data."""
    label = next((cell for cell in map(str.strip, last[:2]) if cell and not cell.isdigit()), "")
    return label if _TOTALS.fullmatch(fold(label)) else None


def totals_error(place: str, label: str) -> InputError:
    return InputError(Problem(place, f"this row, {quote(label)}, sums up the others.", "Remove the totals row."))
