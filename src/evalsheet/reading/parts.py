"""One table in many files: a folder of parts, as Spark, Dask or DuckDB writes one, a glob, or a list."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.labels import as_text
from evalsheet.reading.source import suffix_of
from evalsheet.reading.table import Request, Table
from evalsheet.text import fold, printable, read_bytes

_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")
_VERSIONED = {"a Delta": "_delta_log", "an Iceberg": "metadata/*.metadata.json*", "a Hudi": ".hoodie"}
_HIDDEN = re.compile(r"(^|/)(?!\.*__[^/]+/(results|samples)_[^/]*$)[._][^/=]*(/|$)")
"""But for the folders that lm-evaluation-harness names after a model's path, with `__` for each slash."""
_NOTES = {".md", ".yaml", ".yml", ".log", ".html", ".pdf", ".png", ".py", ".ipynb"}
Reader = Callable[[Path, Request], Table]


def find_parts(sources: list[Path]) -> dict[str, Path]:
    """Each file, by its path from the folder that holds them all. That of a lone file is `.`."""
    found = [_expand(Path(os.path.normpath(source.absolute())) if len(sources) > 1 else source) for source in sources]
    folder = os.path.commonpath([root for root, _ in found])
    return {path.relative_to(folder).as_posix(): path for _, paths in found for path in paths}


def _expand(source: Path) -> tuple[Path, list[Path]]:
    if source.is_dir():
        root, matches = source, [source]
    elif not source.exists() and set("*?[") & set(str(source)):
        root = next(parent for parent in source.parents if parent.is_dir())
        matches = sorted(root.glob(source.relative_to(root).as_posix()))
    else:
        return source, [source]
    matches = [match for match in matches if match == root or not _HIDDEN.search(match.relative_to(root).as_posix())]
    paths = [path for match in matches for path in (_tables_under(match) if match.is_dir() else [match])]
    for folder in {root, *(parent for path in paths for parent in path.absolute().parents)}:
        if kind := next((kind for kind, mark in _VERSIONED.items() if any(folder.glob(mark))), None):
            cause = f"this is {kind} table, whose folder also keeps rows that were deleted or replaced."
            raise InputError(Problem(str(folder), cause, "Export its current rows to another folder."))
    if not paths:
        raise InputError(Problem(str(source), "no file of predictions is found there.", "Name the file itself."))
    return root, paths


def _tables_under(folder: Path) -> list[Path]:
    """Beside Parquet parts, any other file is a note. `pyarrow.dataset` would silently skip a folder named `_g=1`."""
    walked = (each for each in os.walk(folder, followlinks=True) if not {"manifest.json", "results.json"} <= {*each[2]})
    names = sorted(Path(root, name).relative_to(folder).as_posix() for root, _, names in walked for name in names)
    paths = [folder / name for name in names if not _HIDDEN.search(name)]
    parquet = [path for path in paths if suffix_of(path.name) in (".parquet", ".pq") or read_bytes(path, 4) == b"PAR1"]
    return parquet or [path for path in paths if suffix_of(path.name) not in _NOTES and path.stat().st_size]


def read_files(sources: list[Path], request: Request, read: Reader) -> Table:
    parts = find_parts(sources)
    if "." in parts:
        return read(parts["."], request)
    whole = f"{sources[0]} and {len(sources) - 1:,} more" if len(sources) > 1 else str(sources[0])
    tables = [read_part(path, printable(name), request, read) for name, path in parts.items()]
    form = f"parts, {len(parts):,} in all, of which the first is {tables[0].form}"
    return replace(stack(tables, whole, request), form=form, sha256=combined(parts, [each.sha256 for each in tables]))


def stack(tables: list[Table], whole: str, request: Request) -> Table:
    filled = [table for table in tables if len(table)] or tables
    shared = [name for name in filled[0].columns if all(name in table.columns for table in filled)]
    if odd := [name for table in filled for name in table.columns if name not in shared and request.names(name)]:
        raise InputError(Problem(whole, f"only some parts have the column {quote(odd[0])}.", "Export them alike."))
    columns = {name: join([table.columns[name] for table in filled], whole, name) for name in shared}
    starts, locators = np.cumsum([0, *map(len, tables)]), [table.locate for table in tables]

    def locate(row: int) -> str:
        part = int(np.searchsorted(starts, row, "right")) - 1
        return locators[part](row - starts[part])

    captions = [table.captions or pa.chunked_array([pa.nulls(len(table))]) for table in filled]
    delimiter = max((table.delimiter for table in filled), key=lambda each: each not in (",", None))
    return Table(whole, columns, "", locate, join(captions, whole, ""), delimiter)


def read_part(path: Path, name: str, request: Request, read: Reader) -> Table:
    """A part under `region=North/` has that value in every row, unless it has the column itself."""
    pairs = [map(unquote, folder.split("=", 1)) for folder in name.split("/")[:-1] if "=" in folder]
    values = {key: "" if value in _NO_VALUE else value for key, value in pairs}
    spelling = {fold(column): column for column in request.wanted if fold(column) in map(fold, values)}
    wanted = {column: key for column, key in request.wanted.items() if fold(column) not in spelling}
    rest = replace(request, wanted=wanted, also=lambda each, top: fold(each) in spelling or request.also(each, top))
    table, supplied = read(path, rest), [key for key in values if rest.also(key, [values[key]])]
    columns = {key: pa.chunked_array([pa.repeat(values[key], len(table))]) for key in supplied} | table.columns
    columns, locate = {spelling.get(fold(key), key): column for key, column in columns.items()}, table.locate
    return replace(table, columns=columns, locate=lambda row: f"{locate(row)} of {name}")


def combined(names: Iterable[str], hashes: list[str]) -> str:
    return hashlib.sha256("".join(map("{}  {}\n".format, hashes, map(printable, names))).encode()).hexdigest()


def join(parts: list[pa.ChunkedArray], whole: str, name: str) -> pa.ChunkedArray:
    """A part with blanks often has floats where the others have integers, or no type at all."""
    try:
        if len(kinds := {part.type for part in parts if part.null_count < len(part)}) > 1 and pa.string() in kinds:
            parts = [as_text(part) for part in parts]
        tables = [pa.table({name: part if part.null_count < len(part) else pa.nulls(len(part))}) for part in parts]
        joined = pa.concat_tables(tables, promote_options="permissive")[name]
    except pa.ArrowException:
        place = f"{whole}, column {quote(name)}"
        raise InputError(Problem(place, "its type differs from part to part.", "Export the parts alike.")) from None
    return joined if kinds else joined.cast(pa.string())
