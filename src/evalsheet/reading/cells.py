"""Cells that each have a type of their own, as in JSON or a sheet."""

import json
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from evalsheet.reading.numbers import BLANKS
from evalsheet.text import printable

_NUMBER_AS_TEXT = re.compile(r"[-+−]?[\d.,\s]+%?")


def cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value, default=str)
    return "" if value is None else printable(str(value))


def as_column(values: list[Any]) -> pa.ChunkedArray:
    """Numbers stay numbers, out of the reach of any decimal mark."""
    kinds = set(map(type, values)) - {type(None)}
    if {str, float} <= kinds:
        texts = {value.strip().lower() for value in values if isinstance(value, str)}
        if texts <= set(BLANKS):
            return as_column([None if isinstance(value, str) else value for value in values])
        if all(text in BLANKS or _NUMBER_AS_TEXT.fullmatch(text) for text in texts):
            values = [_without_a_mark(value) if isinstance(value, float) else value for value in values]
    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        if kinds and kinds <= {int, float}:
            return pa.chunked_array([values], pa.int64() if kinds == {int} else pa.float64())
        if kinds in ({str}, {list}):
            return pa.chunked_array([values], pa.string() if kinds == {str} else pa.list_(pa.float64()))
    return pa.chunked_array([[None if value is None else cell_text(value) for value in values]], pa.string())


def _without_a_mark(number: float) -> str:
    """1.43 as 143e-2, which reads the same whichever decimal mark the text beside it uses."""
    whole, _, decimals = np.format_float_positional(number).partition(".")
    return f"{whole}{decimals}e-{len(decimals)}" if decimals else whole
