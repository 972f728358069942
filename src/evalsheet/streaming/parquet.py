"""A Parquet file, a piece at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from evalsheet.reading.source import limit_expansion, refusing_damage
from evalsheet.reading.table import GLIMPSE_ROWS, Request, Table
from evalsheet.reading.typed import plain
from evalsheet.streaming.pieces import Piece, glance

BUFFER_BYTES = 2**16
"""For each column. Without a buffer, Arrow reads a row group whole, and one can hold a hundred million rows."""


class ParquetPart:
    def __init__(self, path: Path, request: Request) -> None:
        self.path, self.source = path, glance(path)
        with refusing_damage(self.source, "Parquet"), self._open() as file:
            limit_expansion(self.source, 8 * file.metadata.num_rows)
            schema, self.encoded = file.schema_arrow, _encoded_text(file)
            self.top = next(file.iter_batches(GLIMPSE_ROWS), pa.RecordBatch.from_pylist([], schema))
            # An index of consecutive numbers is only in pandas' metadata.
            indexes = (schema.pandas_metadata or {}).get("index_columns", [])
            self.ranges = {str(each["name"] or ""): each for each in indexes if type(each) is dict}
            self.ranges = {name: each for name, each in self.ranges.items() if name not in schema.names}
            stored = [*schema.names, *self.ranges]
            header = ["" if name in indexes and name.startswith("__index_level_") else name for name in stored]
            chosen = request.choose(header, lambda i: self._column(self.top, stored[i], 0).to_pylist(), str(path))
        self.stored = {name: stored[position] for name, position in chosen.items()}
        self.used = [name for name in dict.fromkeys(self.stored.values()) if name not in self.ranges]
        self.top = self.top.select(self.used)

    def head(self) -> Table:
        table = self._table(self.top, 0)
        return replace(table, columns={name: plain(values) for name, values in table.columns.items()})

    def form(self) -> str:
        return "Parquet data"

    def pieces(self, rows: int) -> Iterator[Piece]:
        start = 0
        with refusing_damage(self.source, "Parquet"), self._open(self.encoded) as file:
            for batch in file.iter_batches(rows, columns=self.used):
                yield Piece(len(batch) / rows, partial(self._table, batch, start))
                start += len(batch)

    def _open(self, encoded: list[str] | None = None) -> pq.ParquetFile:
        return pq.ParquetFile(
            self.path,
            read_dictionary=encoded,
            buffer_size=BUFFER_BYTES,
            pre_buffer=False,
            page_checksum_verification=True,
        )

    def _table(self, batch: pa.RecordBatch, start: int) -> Table:
        with refusing_damage(self.source, "Parquet"):
            columns = {name: self._column(batch, stored, start) for name, stored in self.stored.items()}
        return Table(str(self.path), columns, locate=lambda row: f"row {start + row + 1}")

    def _column(self, batch: pa.RecordBatch, name: str, start: int) -> pa.ChunkedArray:
        if index := self.ranges.get(name):
            return pa.chunked_array([index["start"] + index["step"] * np.arange(start, start + len(batch))])
        values = batch[name]
        if pa.types.is_boolean(values.type) or pa.types.is_date(values.type):  # Spelling out each row is slow.
            values = values.dictionary_encode()
        if pa.types.is_dictionary(values.type) and len(values.dictionary) < len(values):
            names = plain(pa.chunked_array([values.dictionary])).combine_chunks()
            if names.type == pa.string():
                return pa.chunked_array([pa.DictionaryArray.from_arrays(values.indices, names, safe=False)])
        return plain(pa.chunked_array([values]))


def _encoded_text(file: pq.ParquetFile) -> list[str]:
    """The columns of text that take so few bytes a row that they must have few different values."""
    if not file.num_row_groups:
        return []
    chunks = map(file.metadata.row_group(0).column, range(file.metadata.num_columns))
    names = {field.name for field in file.schema_arrow if field.type in (pa.string(), pa.large_string())}
    small = (chunk.path_in_schema for chunk in chunks if chunk.total_uncompressed_size < 4 * chunk.num_values)
    return [name for name in small if name in names]
