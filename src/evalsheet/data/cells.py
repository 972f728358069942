"""Cells that each have a type of their own, as in JSON or a sheet."""

import json
from contextlib import suppress
from typing import Any

import pyarrow as pa

from evalsheet.text import printable


def cell_text(value: Any) -> str | None:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value)
    return None if value is None else printable(str(value))


def as_column(values: list[Any]) -> pa.ChunkedArray:
    """Numbers stay numbers, out of the reach of any decimal mark."""
    kinds = set(map(type, values)) - {type(None)}
    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        if kinds and kinds <= {int, float}:
            return pa.chunked_array([values], pa.int64() if kinds == {int} else pa.float64())
        if kinds in ({str}, {list}):
            return pa.chunked_array([values], pa.string() if kinds == {str} else pa.list_(pa.float64()))
    return pa.chunked_array([list(map(cell_text, values))], pa.string())
