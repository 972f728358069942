"""Sources whose columns already have types: Parquet files and DataFrames."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.csv as arrow_csv

from evalsheet.data.table import GLIMPSE_ROWS, Table, Wanted, Worthwhile, find_columns, find_extras
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import printable, read_bytes

if TYPE_CHECKING:
    import pandas as pd

FRAME = "the DataFrame"


def read_parquet(path: Path, wanted: Wanted, also: Worthwhile) -> Table:
    import pyarrow.parquet as pq

    name, data = str(path), read_bytes(path)
    columns = {}
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        header = file.schema_arrow.names
        positions = find_columns(header, wanted, name)
        for column, position in (positions | find_extras(header, _glimpse(file), positions, also)).items():
            field = file.schema_arrow.field(position)
            if _is_encoded(field.type) or b"ARROW:extension:name" in (field.metadata or {}):
                import pandas as pd

                values = _as_printed(pd.read_parquet(io.BytesIO(data), columns=[field.name]).reset_index()[field.name])
            else:
                values = file.read([field.name])[field.name]
            columns[column] = _plain(values, column, name)
    except (pa.ArrowException, OSError):
        raise InputError(Problem(name, "this is not a whole Parquet file.", "Export it again.")) from None
    return Table(name, columns, hashlib.sha256(data).hexdigest(), "a Parquet file")


def _glimpse(file: Any) -> Iterator[tuple[int, list[str]]]:
    """The first values of each column that holds single values. Those of floats say nothing that is needed."""
    for position, field in enumerate(file.schema_arrow):
        if pa.types.is_floating(field.type):
            yield position, []
        elif not pa.types.is_nested(field.type):
            for batch in islice(file.iter_batches(GLIMPSE_ROWS, columns=[field.name]), 1):
                with suppress(pa.ArrowException):
                    yield position, batch[0].cast(pa.string()).fill_null("").to_pylist()


def read_frame(frame: "pd.DataFrame", wanted: Wanted, also: Worthwhile) -> Table:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        cause = f"a {type(frame).__name__} cannot be read."
        raise InputError(Problem("the predictions", cause, "Pass a path or a pandas DataFrame."))
    header = [str(name) for name in frame.columns]
    header += ["" if name is None or str(name) in header else str(name) for name in frame.index.names]
    positions, top = find_columns(header, wanted, FRAME), frame.head(GLIMPSE_ROWS)
    glimpses = ((i, [str(value) for value in _series(top, i).dropna()]) for i in range(len(header)))
    positions |= find_extras(header, glimpses, positions, also)
    columns = {name: _plain(_to_arrow(_series(frame, position)), name, FRAME) for name, position in positions.items()}
    text = io.BytesIO()
    arrow_csv.write_csv(pa.table(columns), text)
    return Table(
        FRAME, columns, hashlib.sha256(text.getbuffer()).hexdigest(), "a table, whose hash covers the columns used"
    )


def _series(frame: "pd.DataFrame", position: int) -> "pd.Series[Any]":
    """The levels of the index count as further columns."""
    level = position - frame.shape[1]
    return frame.iloc[:, position] if level < 0 else frame.index.get_level_values(level).to_series()


def _to_arrow(series: "pd.Series[Any]") -> pa.ChunkedArray:
    try:
        values = pa.array(series)
    except (pa.ArrowException, OverflowError, ValueError):
        return _as_printed(series)
    if _is_encoded(values.type):
        return _as_printed(series)
    return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])


def _is_encoded(kind: pa.DataType) -> bool:
    """Durations, periods and the like, whose stored integers would pass for numbers."""
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return isinstance(kind, pa.BaseExtensionType) or bool(pa.types.is_duration(kind))


def _as_printed(series: "pd.Series[Any]") -> pa.ChunkedArray:
    texts = [None if blank else printable(str(value)) for value, blank in zip(series, series.isna(), strict=True)]
    return pa.chunked_array([texts], pa.string())


def _plain(values: pa.ChunkedArray, column: str, source: str) -> pa.ChunkedArray:
    """Integers, doubles or text. Numbers stay numbers, out of the reach of any decimal mark."""
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    try:
        if kind == pa.float64() or pa.types.is_integer(kind):
            return values.cast(kind)
        text = values.cast(pa.string())
        # By way of text, a float32 0.7 stays 0.7.
        return text.cast(pa.float64()) if pa.types.is_floating(kind) or pa.types.is_decimal(kind) else text
    except pa.ArrowException:
        cause = f"its values, of type {quote(values.type)}, are neither text nor numbers."
        fix = "Save one number or one piece of text in each cell."
        raise InputError(Problem(f"{source}, column {quote(column)}", cause, fix)) from None
