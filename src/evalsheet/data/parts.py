"""One table in many files: a folder of parts, as Spark, Dask or DuckDB writes one, a glob, or a list."""

import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from evalsheet.data.labels import as_text
from evalsheet.data.source import suffix_of
from evalsheet.data.table import Request, Table
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import fold, printable, read_bytes

_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")
_VERSIONED = {"a Delta": "_delta_log", "an Iceberg": "metadata/*.metadata.json*", "a Hudi": ".hoodie"}
_PART_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".feather", ".arrow"}


def find_parts(source: Path | list[Path]) -> tuple[Path, list[Path]] | None:
    """The folder that holds them all, and the parts. None for a single file."""
    if isinstance(source, list):
        found = (find_parts(path) or (path.parent, [path]) for path in source)
        paths = list(dict.fromkeys(Path(os.path.normpath(path.absolute())) for _, parts in found for path in parts))
        return Path(os.path.commonpath([path.parent for path in paths])), paths
    if source.is_dir():
        folder, matches = source, [source]
    elif not source.exists() and set("*?[") & set(str(source)):
        folder = next(parent for parent in source.parents if parent.is_dir())
        matches = sorted(folder.glob(source.relative_to(folder).as_posix()))
    else:
        return None
    paths = [path for match in matches for path in (_tables_under(match) if match.is_dir() else [match])]
    paths = list(dict.fromkeys(path for path in paths if not _is_hidden(path.relative_to(folder))))
    for parent in {folder, *(parent for path in paths for parent in path.absolute().parents)}:
        if kind := next((kind for kind, mark in _VERSIONED.items() if any(parent.glob(mark))), None):
            cause = f"this is {kind} table, whose folder also keeps rows that were deleted or replaced."
            raise InputError(Problem(str(parent), cause, "Export its current rows to another folder."))
    if not paths:
        raise InputError(Problem(str(source), "no file of predictions is found there.", "Name the file itself."))
    return folder, paths


def _tables_under(folder: Path) -> list[Path]:
    """Beside Parquet parts, any other file is taken to be a note."""
    walked = (Path(root, name) for root, _, names in os.walk(folder, followlinks=True) for name in names)
    paths = sorted((path for path in walked if not _is_hidden(path.relative_to(folder))), key=Path.as_posix)
    parquet = [path for path in paths if suffix_of(path.name) in (".parquet", ".pq") or read_bytes(path, 4) == b"PAR1"]
    others = (path for path in paths if suffix_of(path.name) in _PART_SUFFIXES or path.name.startswith("part"))
    return parquet or [path for path in others if path.stat().st_size]


def _is_hidden(path: Path) -> bool:
    return any(name.startswith((".", "_")) and "=" not in name for name in path.parts)


def read_parts(folder: Path, paths: list[Path], request: Request, read: Callable[[Path, Request], Table]) -> Table:
    names = [printable(path.relative_to(folder).as_posix()) for path in paths]
    tables = [_read_part(path, name, request, read) for path, name in zip(paths, names, strict=True)]
    filled = [table for table in tables if len(table)] or tables
    shared = [name for name in filled[0].columns if all(name in table.columns for table in filled)]
    for table in filled:
        if odd := [name for name in table.columns if name not in shared and request.names(name)]:
            cause = f"this part has the column {quote(odd[0])}, and another has not."
            raise InputError(Problem(table.name, cause, "Name the parts of one table, and no others."))
    columns = {name: _join([table.columns[name] for table in filled], folder, name) for name in shared}
    starts, locators = np.cumsum([0, *map(len, tables)]), [table.locate for table in tables]

    def locate(row: int) -> str:
        part = int(np.searchsorted(starts, row, "right")) - 1
        return f"{locators[part](row - starts[part])} of {names[part]}"

    captions = [table.captions or pa.chunked_array([pa.nulls(len(table))]) for table in filled]
    delimiter = max((table.delimiter for table in filled), key=lambda each: each not in (",", None))
    form = f"parts, {len(paths):,} in all, of which the first is {tables[0].form}"
    digest = _digest(folder, zip(paths, (table.sha256 for table in tables), strict=True))
    return Table(str(folder), columns, form, locate, _join(captions, folder, ""), delimiter, digest)


def _read_part(path: Path, name: str, request: Request, read: Callable[[Path, Request], Table]) -> Table:
    """A part under `region=North/` has that value in every row, unless it has the column itself."""
    pairs = [map(unquote, folder.split("=", 1)) for folder in name.split("/")[:-1] if "=" in folder]
    values = {key: "" if value in _NO_VALUE else value for key, value in pairs}
    spelling = {fold(column): column for column in request.wanted if fold(column) in map(fold, values)}
    wanted = {column: key for column, key in request.wanted.items() if fold(column) not in spelling}
    table = read(
        path, replace(request, wanted=wanted, also=lambda at, top: fold(at) in spelling or request.also(at, top))
    )
    supplied = {
        spelling.get(fold(key), key): pa.chunked_array([pa.repeat(value, len(table))])
        for key, value in values.items()
        if fold(key) in spelling or request.also(key, [value])
    }
    return replace(table, columns=supplied | {spelling.get(fold(key), key): own for key, own in table.columns.items()})


def sha256_of(source: Path | list[Path]) -> str:
    """As a report records it, for a file or for parts."""
    if parts := find_parts(source):
        return _digest(parts[0], ((path, sha256_of(path)) for path in parts[1]))
    assert isinstance(source, Path)
    return hashlib.sha256(read_bytes(source)).hexdigest()


def _digest(folder: Path, parts: Iterable[tuple[Path, str]]) -> str:
    listing = "".join(f"{digest}  {printable(path.relative_to(folder).as_posix())}\n" for path, digest in parts)
    return hashlib.sha256(listing.encode()).hexdigest()


def _join(parts: list[pa.ChunkedArray], folder: Path, name: str) -> pa.ChunkedArray:
    """A part with blanks often has floats where the others have integers, or no type at all."""
    try:
        if len(kinds := {part.type for part in parts if part.null_count < len(part)}) > 1 and pa.string() in kinds:
            parts = [as_text(part) for part in parts]
        tables = [pa.table({name: part if part.null_count < len(part) else pa.nulls(len(part))}) for part in parts]
        joined = pa.concat_tables(tables, promote_options="permissive")[name]
    except pa.ArrowException:
        place = f"{folder}, column {quote(name)}"
        raise InputError(Problem(place, "its type differs from part to part.", "Export the parts alike.")) from None
    return joined if kinds else joined.cast(pa.string())
