"""Parquet and CSV files and folders, read a batch at a time on this machine."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

import pyarrow as pa

from evalsheet.dataset.hashes import sha256_of_file
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.parts import find_parts, join, read_files, read_part, stack
from evalsheet.reading.read import release_memory, settled
from evalsheet.reading.table import Request, Table
from evalsheet.streaming.batches import Batches, Job, Tally, Unread
from evalsheet.streaming.delimited import DelimitedPart
from evalsheet.streaming.parquet import ParquetPart
from evalsheet.streaming.pieces import PARQUET, Part, Piece, batch_rows, gathered, glance
from evalsheet.streaming.threads import on_threads
from evalsheet.text import printable

_log = logging.getLogger(__name__)


class Files(Batches):
    def __init__(self, sources: list[Path]) -> None:
        self.sources, self.paths = sources, find_parts(sources)
        self.parts: dict[Path, Part] = {}
        self.request: Request | None = None
        self.rows, self.passes, self.stamps = 0, 0, self._stamps()

    def run(self, job: Job[Tally], request: Request) -> Tally:
        if request != self.request:
            self._open(request)
        self.passes += 1

        def tally(pieces: list[Piece]) -> tuple[int, list[Tally]]:
            batch = self._batch(pieces, request)
            return len(batch), [job.tally(batch)] if len(batch) else []

        def tallies() -> Iterator[Tally]:
            rows, known = 0, f" of {self.rows:,}" if self.rows else ""
            for more, tallied in on_threads(tally, gathered(self._pieces(request), lambda piece: piece.share)):
                _log.info("Pass %d over the rows: %s%s", self.passes, f"{(rows := rows + more):,}", known)
                yield from tallied
            self.rows = rows

        total = reduce(job.add, tallies())
        if self._stamps() != self.stamps:
            raise InputError(Problem(self.head.name, "it changed while it was read.", "Wait until it is written."))
        release_memory()
        return total

    def describe(self) -> Unread:
        _log.info("Hashing the files")
        hashes = dict(zip(self.parts, on_threads(sha256_of_file, self.parts), strict=True))

        def without_rows(path: Path, _: Request) -> Table:
            return Table(str(path), {}, self.parts[path].form(), sha256=hashes[path])

        whole = read_files(self.sources, Request({}), without_rows)
        return Unread(whole.name, {}, whole.form, sha256=whole.sha256, rows=self.rows)

    def _open(self, request: Request) -> None:
        """The parts' first rows are read as a small table is, which settles the columns and refuses what it would."""

        def head_of(path: Path, own: Request) -> Table:
            _log.info("Opening %s", path.name)
            self.parts[path] = (ParquetPart if glance(path).suffix in PARQUET else DelimitedPart)(path, own)
            return self.parts[path].head()

        self.request, self.head = request, read_files(self.sources, request, head_of)
        self.names = list(settled(self.head, request).columns)

    def _pieces(self, request: Request) -> Iterator[Piece]:
        def in_its_folder(piece: Piece, path: Path, name: str) -> Table:
            return read_part(path, printable(name), request, lambda *_: piece.read())

        for name, path in self.paths.items():
            for piece in self.parts[path].pieces(batch_rows(len(self.names))):
                yield piece if name == "." else piece._replace(read=partial(in_its_folder, piece, path, name))

    def _batch(self, pieces: list[Piece], request: Request) -> Table:
        tables = [self._like_the_head(table) for table in (piece.read() for piece in pieces) if len(table)]
        if not tables:
            return Table(self.head.name, {})
        batch = tables[0] if len(tables) == 1 else stack(tables, self.head.name, request)
        batch = settled(replace(batch, name=self.head.name, delimiter=self.head.delimiter), request)
        if odd := sorted(batch.columns.keys() ^ self.names):
            cause = f"the lists here are not as long as those in the first rows, so {quote(odd[0])} is only in some."
            raise InputError(Problem(f"{batch.name}, {batch.locate(0)}", cause, "Give a score for every class."))
        return batch

    def _like_the_head(self, table: Table) -> Table:
        """Only the columns that every part has, each of the type that the parts have together."""

        def widened(name: str, first: pa.ChunkedArray) -> pa.ChunkedArray:
            values = table.columns[name]
            if (kind := _kind(values)) == first.type:
                return values
            example = first.drop_null()[:1]
            return join([example, values.cast(kind)], self.head.name, name)[len(example) :]

        return replace(table, columns={name: widened(name, first) for name, first in self.head.columns.items()})

    def _stamps(self) -> list[tuple[int, int] | None]:
        states = (path.stat() if path.exists() else None for path in self.paths.values())
        return [state and (state.st_size, state.st_mtime_ns) for state in states]


def _kind(values: pa.ChunkedArray) -> pa.DataType:
    return values.type.value_type if pa.types.is_dictionary(values.type) else values.type
