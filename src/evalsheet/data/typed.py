"""Sources whose columns already have types: Parquet, Feather, Stata, SPSS and SAS files, and tables in memory."""

import hashlib
import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.data.cells import cell_text
from evalsheet.data.source import Source, arrow_copy, limit_expansion
from evalsheet.data.table import GLIMPSE_ROWS, Request, Table
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import printable

FRAME = "the DataFrame"
PACKAGES = {".dta": "Stata", ".sav": "SPSS", ".zsav": "SPSS", ".sas7bdat": "SAS", ".xpt": "SAS transport"}
TYPED_FORMATS = PACKAGES | {".parquet": "Parquet", ".pq": "Parquet", ".feather": "Feather", ".arrow": "Feather"}


def read_typed(source: Source, request: Request) -> Table:
    kind = TYPED_FORMATS[source.suffix]
    try:
        if kind == "Parquet":
            table = _read_parquet(source, request)
        elif kind == "Feather":
            opener = pa.ipc.open_file if source.data.startswith(b"ARROW1") else pa.ipc.open_stream
            whole = opener(arrow_copy(source.data)).read_all()
            whole.validate(full=True)
            table = _from_arrow(whole, whole.select, source.name, request)
        else:
            table = _from_frame(_read_package(kind, io.BytesIO(source.data), request.encoding), source.name, request)
    except InputError:
        raise
    except Exception as error:  # These libraries report damage in a dozen ways.
        cause = f"this is not a whole {kind} file ({printable(str(error))[:100].strip()})."
        raise InputError(Problem(source.name, cause, "Export it again. If it has no fault, set `encoding`.")) from None
    return replace(table, form=f"a {kind} file")


def _read_parquet(source: Source, request: Request) -> Table:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(arrow_copy(source.data)), page_checksum_verification=True)
    limit_expansion(source, 8 * file.metadata.num_rows)
    top = pa.Table.from_batches(filter(None, [next(file.iter_batches(GLIMPSE_ROWS), None)]), file.schema_arrow)
    return _from_arrow(top, file.read, source.name, request)


def _read_package(kind: str, file: io.BytesIO, encoding: str | None) -> Any:
    if kind == "Stata":
        return pd.read_stata(file)  # Unlike pyreadstat, it keeps a float32, which is Stata's usual number.
    import pyreadstat

    if kind == "SPSS":
        return pyreadstat.read_sav(file, apply_value_formats=True, encoding=encoding)[0]
    return (pyreadstat.read_sas7bdat if kind == "SAS" else pyreadstat.read_xport)(file, encoding=encoding)[0]


def read_memory(data: Any, request: Request) -> Table:
    if isinstance(data, pd.DataFrame | Mapping):
        table = _from_frame(data if isinstance(data, pd.DataFrame) else _by_position(data), FRAME, request)
    elif hasattr(data, "__arrow_c_stream__"):
        table = _from_arrow(whole := pa.table(data), whole.select, FRAME, request)
    else:
        fix = "Pass a path, a DataFrame, an Arrow table or a mapping of arrays."
        raise InputError(Problem("the predictions", f"a {type(data).__name__} cannot be read.", fix))
    return replace(table, form="a table, whose hash covers the columns used", sha256=_hash(table.columns))


def _by_position(arrays: Mapping[Any, Any]) -> pd.DataFrame:
    """Left to itself, pandas would line Series up by their index. An array of two dimensions is a column of lists."""
    columns = {}
    for name, values in arrays.items():
        if not isinstance(values, list | tuple | pd.Series):
            values = list(array) if (array := np.atleast_1d(values)).ndim > 1 else array
        columns[name] = pd.Series(values, dtype=object if isinstance(values, list) else None).reset_index(drop=True)
    if len({len(values) for values in columns.values()}) > 1:
        lengths = ", ".join(f"{quote(name)} has {len(values):,}" for name, values in columns.items())
        raise InputError(
            Problem("the predictions", f"the arrays differ in length: {lengths}.", "Give one value a row.")
        )
    return pd.DataFrame(columns)


def _from_arrow(top: pa.Table, read: Callable[[list[str]], pa.Table], name: str, request: Request) -> Table:
    """`top` has the first rows, or more, and `read` fetches whole columns."""
    # pandas keeps an index of consecutive numbers in the metadata alone.
    indexes = (top.schema.pandas_metadata or {}).get("index_columns", [])
    ranges = [each for each in indexes if isinstance(each, dict) and each["name"] not in (None, *top.column_names)]
    for each in ranges:
        top = top.append_column(str(each["name"]), pa.nulls(len(top)))
    counted = {str(each["name"]): np.arange(each["start"], each["stop"], each["step"]) for each in ranges}
    positions = request.choose(top.column_names, lambda i: [*map(cell_text, top[i][:GLIMPSE_ROWS].to_pylist())], name)
    fields = {column: top.field(position) for column, position in positions.items()}
    stored, columns = read([*{field.name for field in fields.values()} - counted.keys()]), {}
    for column, field in fields.items():
        if field.name in counted and len(counted[field.name]) != stored.num_rows:
            cause = f"the index {quote(field.name)} was recorded for another number of rows."
            raise InputError(Problem(name, cause, "Save it as a column."))
        values = pa.chunked_array([counted[field.name]]) if field.name in counted else stored[field.name]
        if _is_encoded(field.type) or b"ARROW:extension:name" in (field.metadata or {}):
            values = _as_printed(stored.select([field.name]).to_pandas().reset_index()[field.name])
        columns[column] = _plain(values)
    return Table(name, columns)


def _from_frame(frame: pd.DataFrame, name: str, request: Request) -> Table:
    """The levels of the index count as further columns."""
    header = [str(column) for column in frame.columns]
    header += ["" if level is None or str(level) in header else str(level) for level in frame.index.names]

    def series(rows: pd.DataFrame, position: int) -> "pd.Series[Any]":
        level = position - rows.shape[1]
        return rows.iloc[:, position] if level < 0 else rows.index.get_level_values(level).to_series()

    top = frame.head(GLIMPSE_ROWS)
    positions = request.choose(header, lambda i: [str(value) for value in series(top, i).dropna()], name)
    columns = {column: _plain(_to_arrow(series(frame, i))) for column, i in positions.items()}
    return Table(name, columns)


def _to_arrow(series: "pd.Series[Any]") -> pa.ChunkedArray:
    with suppress(pa.ArrowException, OverflowError, ValueError):
        if not _is_encoded((values := pa.array(series)).type):
            return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
    return _as_printed(series)


def _is_encoded(kind: pa.DataType) -> bool:
    """Durations, periods and the like, whose stored integers would pass for numbers."""
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return isinstance(kind, pa.BaseExtensionType) or bool(pa.types.is_duration(kind))


def _as_printed(series: "pd.Series[Any]") -> pa.ChunkedArray:
    texts = [None if blank else printable(str(value)) for value, blank in zip(series, series.isna(), strict=True)]
    return pa.chunked_array([texts], pa.string())


def _plain(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Integers, doubles or text, or lists or mappings of those. Numbers stay out of the reach of any decimal mark."""
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    try:
        if kind == pa.float64() or pa.types.is_integer(kind):
            return values.cast(kind)
        if pa.types.is_map(kind):
            return _plain(pa.chunked_array([[row and dict(row) for row in values.to_pylist()]]))
        if pa.types.is_struct(kind):
            parts = [_plain(part).combine_chunks() for part in values.flatten()]
            return pa.chunked_array([pa.StructArray.from_arrays(parts, [field.name for field in kind])])
        if pa.types.is_nested(kind):
            is_numeric = pa.types.is_floating(kind.value_type) or pa.types.is_decimal(kind.value_type)
            return values.cast(pa.large_list(pa.float64() if is_numeric else pa.string()))
        text = values.cast(pa.string())
        if pa.types.is_decimal(kind) and abs(pc.max(pc.abs(values)).as_py() or 0) >= 10**15:
            return pc.replace_substring_regex(text, r"\.0+$", "")  # Ids, which a double would round.
        # By way of text, a float32 0.7 stays 0.7.
        return text.cast(pa.float64()) if pa.types.is_floating(kind) or pa.types.is_decimal(kind) else text
    except pa.ArrowException:
        return pa.chunked_array([[None if row is None else cell_text(row) for row in values.to_pylist()]], pa.string())


def _hash(columns: dict[str, pa.ChunkedArray]) -> str:
    """Of the values alone, however they lie in memory."""
    digest, waiting = hashlib.sha256(), list(columns.items())
    for name, values in waiting:
        digest.update(f"{name!r} {len(values)} {values.type}".encode())
        if pa.types.is_struct(values.type):
            waiting += [(name, part) for part in values.flatten()]
        elif pa.types.is_nested(values.type):
            waiting += [(name, pc.list_value_length(values)), (name, pc.list_flatten(values))]
        elif values.type == pa.string():
            encoded = values.fill_null("").combine_chunks().dictionary_encode()
            digest.update(repr(encoded.dictionary.to_pylist()).encode() + np.asarray(encoded.indices).tobytes())
        else:
            digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()
