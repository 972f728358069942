"""Columns whose cells each hold a list of names, of any length and in an order that matters."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.card.fields import LabelsPattern
from evalsheet.reading.labels import as_text, is_blank
from evalsheet.reading.table import Wanted


def with_whole_lists(wanted: Wanted, names: Collection[str | None]) -> Wanted:
    """Asks the reader to leave these columns' lists as they are."""
    return {LabelsPattern(f"{name}.*") if name in names else name: key for name, key in wanted.items()}


def as_lists(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """From lists as they are, or as Python, JSON or NumPy prints them, or from names with spaces between."""
    if pa.types.is_nested(cells.type) and not pa.types.is_struct(cells.type):
        return cells
    text = pc.utf8_trim(as_text(cells), "[]() \r\n")
    is_quoted = pc.any(pc.match_substring_regex(text, "^['\"]")).as_py()
    text = pc.if_else(is_blank(text), None, pc.utf8_trim(text, "'\""))
    return pc.split_pattern_regex(text, "['\"][\\s,]+['\"]" if is_quoted else r"[\s,]+")
