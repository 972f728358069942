"""Sources whose columns already have types: Parquet, Feather, Stata, SPSS and SAS files, and tables in memory."""

import hashlib
import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.errors import InputError, Problem
from evalsheet.reading.source import Source, for_arrow, limit_expansion, refusing_damage
from evalsheet.reading.table import GLIMPSE_ROWS, Request, Table
from evalsheet.text import printable

TYPED_FORMATS = {".parquet": "Parquet", ".pq": "Parquet", ".feather": "Feather", ".arrow": "Feather"}
TYPED_FORMATS |= {".dta": "Stata", ".sav": "SPSS", ".zsav": "SPSS", ".sas7bdat": "SAS", ".xpt": "SAS transport"}


def read_typed(source: Source, request: Request) -> Table:
    kind, file = TYPED_FORMATS[source.suffix], io.BytesIO(source.data)
    with refusing_damage(source, kind):
        if kind == "Parquet":
            frame = _read_parquet(source, request)
        elif kind == "Feather":
            frame = pd.read_feather(for_arrow(source.data), dtype_backend="pyarrow")
        elif kind == "Stata":  # Unlike pyreadstat, pandas does not widen a float32, which is Stata's usual number.
            frame = pd.read_stata(file)
        else:
            from pyreadstat import read_sas7bdat, read_sav, read_xport

            read: dict[str, Any] = {"SPSS": partial(read_sav, apply_value_formats=True), "SAS": read_sas7bdat}
            frame = read.get(kind, read_xport)(file, encoding=request.encoding)[0]
        return replace(from_frame(frame, source.name, request), form=f"{kind} data")


def _read_parquet(source: Source, request: Request) -> pd.DataFrame:
    """Only the columns that are used. An index of consecutive numbers is in pandas' metadata, and comes by itself."""
    import pyarrow.parquet as pq

    parquet = pq.ParquetFile(file := for_arrow(source.data))
    limit_expansion(source, 8 * parquet.metadata.num_rows)
    stored, indexes = parquet.schema_arrow.names, (parquet.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    header = stored + [str(each["name"] or "") for each in indexes if type(each) is dict and each["name"] not in stored]
    top = next(parquet.iter_batches(GLIMPSE_ROWS), pa.table({})).to_pydict()
    chosen = request.choose(header, lambda i: top.get(header[i], []), source.name).values()
    used = [name for position, name in enumerate(stored) if position in chosen]
    return pd.read_parquet(file, columns=used, dtype_backend="pyarrow", page_checksum_verification=True)


def read_memory(data: Any, request: Request) -> Table:
    if isinstance(data, Mapping):
        data = _by_position(data)
    elif not hasattr(data, "__arrow_c_stream__"):
        fix = "Pass a path, a DataFrame, an Arrow table or a mapping of arrays."
        raise InputError(Problem("the predictions", f"a {type(data).__name__} cannot be read.", fix))
    frame = data if isinstance(data, pd.DataFrame) else pa.table(data).to_pandas(types_mapper=pd.ArrowDtype)
    table = from_frame(frame, "the DataFrame", request)
    return replace(table, form="a table, whose hash covers the columns used", sha256=_hash(table.columns))


def _by_position(arrays: Mapping[Any, Any]) -> pd.DataFrame:
    """Left to itself, pandas would line Series up by their index. An array of two dimensions is a column of lists."""
    columns = {}
    for name, values in arrays.items():
        if not isinstance(values, list | tuple | pd.Series):
            values = list(array) if (array := np.atleast_1d(values)).ndim > 1 else array
        columns[name] = pd.Series(values, dtype=object if isinstance(values, list) else None).reset_index(drop=True)
    lengths = {name: len(values) for name, values in columns.items()}
    if len(set(lengths.values())) > 1:
        raise InputError(Problem("the arrays", f"they differ in length: {lengths}.", "Give each one value a row."))
    return pd.DataFrame(columns)


def from_frame(frame: pd.DataFrame, name: str, request: Request) -> Table:
    """The levels of the index count as further columns."""
    header = [str(column) for column in frame.columns]
    header += ["" if level is None or str(level) in header else str(level) for level in frame.index.names]

    def column(position: int, rows: int | None = None) -> pa.ChunkedArray:
        level = position - frame.shape[1]
        series = frame.iloc[:rows, position] if level < 0 else frame.index[:rows].get_level_values(level).to_series()
        with suppress(pa.ArrowException, OverflowError, ValueError):
            return plain(pa.table({"values": series})[0])
        return _as_printed(series)

    chosen = request.choose(header, lambda i: column(i, GLIMPSE_ROWS).to_pylist(), name)
    return Table(name, {each: column(position) for each, position in chosen.items()})


def plain(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Integers, doubles or text, or lists or mappings of those. Numbers stay out of the reach of any decimal mark."""
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    if isinstance(kind, pa.BaseExtensionType) or pa.types.is_duration(kind):  # They are stored as integers.
        return _as_printed(values.cast(kind).to_pandas())
    if kind == pa.float64() or pa.types.is_integer(kind):
        return values.cast(kind)
    if pa.types.is_map(kind):
        return plain(pa.chunked_array([[row and dict(row) for row in values.to_pylist()]]))
    if pa.types.is_struct(kind):
        parts = [plain(part).combine_chunks() for part in values.flatten()]
        return pa.chunked_array([pa.StructArray.from_arrays(parts, [field.name for field in kind])])
    if pa.types.is_nested(kind):
        return values.cast(pa.large_list(pa.float64() if pa.types.is_floating(kind.value_type) else pa.string()))
    text = values.cast(pa.string())
    if pa.types.is_decimal(kind) and (pc.max(pc.abs(values)).as_py() or 0) >= 10**15:
        return pc.replace_substring_regex(text, r"\.0+$", "")  # Ids, which a double would round.
    # By way of text, a float32 0.7 stays 0.7.
    return text.cast(pa.float64()) if pa.types.is_floating(kind) or pa.types.is_decimal(kind) else text


def _as_printed(series: "pd.Series[Any]") -> pa.ChunkedArray:
    texts = [None if blank else printable(str(value)) for value, blank in zip(series, series.isna(), strict=True)]
    return pa.chunked_array([texts], pa.string())


def _hash(columns: dict[str, pa.ChunkedArray]) -> str:
    """Of the values alone: `take` lays them out afresh, however they lay in memory."""
    batches = pa.table(columns).take(np.arange(len(pa.table(columns)))).to_batches()
    return hashlib.sha256(b"".join([repr([*columns]).encode(), *(batch.serialize() for batch in batches)])).hexdigest()
