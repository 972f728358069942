"""Sources whose columns already have types: Parquet files and DataFrames."""

import hashlib
import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.data.source import Source, limit_expansion
from evalsheet.data.table import GLIMPSE_ROWS, Request, Table, choose_columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import printable

if TYPE_CHECKING:
    import pandas as pd

FRAME = "the DataFrame"
PARQUET_MARK, PARQUET_SUFFIXES = b"PAR1", {".parquet", ".pq"}


def read_parquet(source: Source, request: Request, partition: Mapping[str, str] = {}) -> Table:
    """`partition` has further columns, each with one value throughout."""
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(source.data), page_checksum_verification=True)
        own, rows = file.schema_arrow.names, file.metadata.num_rows
        limit_expansion(source.name, 8 * rows, len(source.data))
        header = own + [name for name in partition if name not in own]
        glimpses = chain(_glimpse(file), ((i, [partition[header[i]]]) for i in range(len(own), len(header))))
        columns = {
            column: _plain(_stored(source, file, position), column, source.name)
            if position < len(own)
            else pa.chunked_array([pa.repeat(partition[header[position]], rows)])
            for column, position in choose_columns(header, glimpses, request, source.name).items()
        }
    except (pa.ArrowException, OSError):
        raise InputError(Problem(source.name, "this is not a whole Parquet file.", "Export it again.")) from None
    return Table(source.name, columns, source.sha256, "a Parquet file")


def _stored(source: Source, file: Any, position: int) -> pa.ChunkedArray:
    field = file.schema_arrow.field(position)
    if _is_encoded(field.type) or b"ARROW:extension:name" in (field.metadata or {}):
        import pandas as pd

        return _as_printed(pd.read_parquet(io.BytesIO(source.data), columns=[field.name]).reset_index()[field.name])
    return file.read([field.name])[field.name]


def _glimpse(file: Any) -> Iterator[tuple[int, list[str]]]:
    """The first values of each column. Those of floats say nothing that is needed, and one list speaks for all."""
    for position, field in enumerate(file.schema_arrow):
        if pa.types.is_floating(field.type):
            yield position, []
            continue
        for batch in islice(file.iter_batches(GLIMPSE_ROWS, columns=[field.name]), 1):
            with suppress(pa.ArrowException):
                is_nested = pa.types.is_nested(field.type)
                texts = (
                    [str(batch[0][0].as_py())] if is_nested else batch[0].cast(pa.string()).fill_null("").to_pylist()
                )
                yield position, texts


def _as_frame(data: Any) -> "pd.DataFrame":
    import pandas as pd

    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "__arrow_c_stream__"):
        return pa.table(data).to_pandas(types_mapper=pd.ArrowDtype)  # type: ignore[no-any-return]
    if not isinstance(data, Mapping):
        fix = "Pass a path, a DataFrame, an Arrow table or a mapping of arrays."
        raise InputError(Problem("the predictions", f"a {type(data).__name__} cannot be read.", fix))
    columns = {name: list(each) if getattr(each, "ndim", 1) > 1 else each for name, each in data.items()}
    if len({len(each) for each in columns.values()}) > 1:
        raise InputError(Problem("the predictions", "the arrays differ in length.", "Give each one value a row."))
    return pd.DataFrame({name: pd.Series(each).reset_index(drop=True) for name, each in columns.items()})


def read_frame(data: Any, request: Request) -> Table:
    frame = _as_frame(data)
    header = [str(name) for name in frame.columns]
    header += ["" if name is None or str(name) in header else str(name) for name in frame.index.names]
    top = frame.head(GLIMPSE_ROWS)
    glimpses = ((i, [str(value) for value in _series(top, i).dropna()]) for i in range(len(header)))
    positions = choose_columns(header, glimpses, request, FRAME)
    columns = {name: _plain(_to_arrow(_series(frame, position)), name, FRAME) for name, position in positions.items()}
    return Table(FRAME, columns, _hash(columns), "a table, whose hash covers the columns used")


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
    """Integers, doubles or text, or lists or mappings of those. Numbers stay out of the reach of any decimal mark."""
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    try:
        if kind == pa.float64() or pa.types.is_integer(kind):
            return values.cast(kind)
        if pa.types.is_map(kind):
            return _plain(pa.chunked_array([[row and dict(row) for row in values.to_pylist()]]), column, source)
        if pa.types.is_struct(kind):
            parts = [_plain(part, column, source).combine_chunks() for part in values.flatten()]
            return pa.chunked_array([pa.StructArray.from_arrays(parts, [field.name for field in kind])])
        if pa.types.is_nested(kind):
            return values.cast(pa.large_list(pa.float64()))
        text = values.cast(pa.string())
        # By way of text, a float32 0.7 stays 0.7.
        return text.cast(pa.float64()) if pa.types.is_floating(kind) or pa.types.is_decimal(kind) else text
    except pa.ArrowException:
        cause = f"its values, of type {quote(values.type)}, are neither text nor numbers."
        fix = "Save one number or one piece of text in each cell."
        raise InputError(Problem(f"{source}, column {quote(column)}", cause, fix)) from None
