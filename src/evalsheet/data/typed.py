"""Sources whose columns already have types: Parquet files and DataFrames."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from evalsheet.data.table import Table, Wanted, find_columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import read_bytes

if TYPE_CHECKING:
    import pandas as pd

FRAME = "the DataFrame"


def read_parquet(path: Path, wanted: Wanted) -> Table:
    import pyarrow.parquet as pq

    name, data = str(path), read_bytes(path)
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        header = file.schema_arrow.names
        positions = find_columns(header, wanted, name)
        table = file.read(list({header[position] for position in positions.values()}))
    except (pa.ArrowException, OSError):
        raise InputError(Problem(name, "this is not a whole Parquet file.", "Export it again.")) from None
    columns = {column: _plain(table[header[position]], column, name) for column, position in positions.items()}
    return Table(name, columns, hashlib.sha256(data).hexdigest(), "a Parquet file")


def read_frame(frame: "pd.DataFrame", wanted: Wanted) -> Table:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        cause = f"a {type(frame).__name__} cannot be read."
        raise InputError(Problem("the predictions", cause, "Pass a path or a pandas DataFrame."))
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    positions = find_columns([str(name) for name in frame.columns], wanted, FRAME)
    columns = {name: _plain(_to_arrow(frame.iloc[:, position]), name, FRAME) for name, position in positions.items()}
    digest = hashlib.sha256()
    for position in sorted(positions.values()):
        digest.update(pd.util.hash_pandas_object(frame.iloc[:, position], index=False).to_numpy().tobytes())
    return Table(FRAME, columns, digest.hexdigest(), "a pandas DataFrame, whose hash covers the columns used")


def _to_arrow(series: "pd.Series[Any]") -> pa.ChunkedArray:
    try:
        values = pa.array(series)
    except (pa.ArrowException, OverflowError):
        values = None
    # Mixed objects, and pandas' own types such as the intervals from `cut`, are read as they print.
    if values is None or isinstance(getattr(values.type, "value_type", values.type), pa.ExtensionType):
        values = pa.array(series.astype("string"))
    return pa.chunked_array(values if isinstance(values, pa.ChunkedArray) else [values])


def _plain(values: pa.ChunkedArray, column: str, source: str) -> pa.ChunkedArray:
    """Doubles stay as they are, and all else becomes text. Through text, a float32 0.7 stays 0.7."""
    try:
        return values if values.type == pa.float64() else values.cast(pa.string())
    except pa.ArrowException:
        cause = f"its values, of type {quote(values.type)}, are neither text nor numbers."
        raise InputError(Problem(f"{source}, column {quote(column)}", cause, "Save one value in each cell.")) from None
