"""A folder of Parquet parts, as Spark, Dask or DuckDB writes one."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from evalsheet.data.source import open_source
from evalsheet.data.table import Request, Table
from evalsheet.data.typed import PARQUET_MARK, PARQUET_SUFFIXES, read_parquet
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import printable, read_bytes

_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def read_parts(folder: Path, request: Request) -> Table:
    paths = _find_parts(folder)
    tables = [read_parquet(open_source(path), request, _partition(path.relative_to(folder))) for path in paths]
    filled = [table for table in tables if len(table)] or tables
    for table in filled:
        if odd := set(table.columns) ^ set(filled[0].columns):
            cause = f"of this part and {filled[0].name}, only one has the column {quote(min(odd))}."
            raise InputError(Problem(table.name, cause, "Keep the parts of one table in the folder, and no others."))
    columns = {name: _join([table.columns[name] for table in filled], folder, name) for name in filled[0].columns}
    digest = _digest(folder, zip(paths, (table.sha256 for table in tables), strict=True))
    return Table(str(folder), columns, digest, f"a folder of Parquet parts, {len(paths):,} in all")


def sha256_of(path: Path) -> str:
    """As a report records it, for a file or a folder."""
    if path.is_dir():
        return _digest(path, ((part, sha256_of(part)) for part in _find_parts(path)))
    return hashlib.sha256(read_bytes(path)).hexdigest()


def _digest(folder: Path, parts: Iterable[tuple[Path, str]]) -> str:
    listing = "".join(f"{digest}  {printable(path.relative_to(folder).as_posix())}\n" for path, digest in parts)
    return hashlib.sha256(listing.encode()).hexdigest()


def _find_parts(folder: Path) -> list[Path]:
    if (folder / "_delta_log").exists():
        cause = "this is a Delta table, whose folder also keeps rows that were deleted or replaced."
        raise InputError(Problem(str(folder), cause, "Export its current rows as Parquet."))
    everything = (Path(root, name) for root, _, names in os.walk(folder, followlinks=True) for name in names)
    paths = [
        path
        for path in sorted(everything, key=Path.as_posix)
        if not any(name.startswith((".", "_")) and "=" not in name for name in path.relative_to(folder).parts)
        and (
            Path(path.name.lower().removesuffix(".gz")).suffix in PARQUET_SUFFIXES
            or read_bytes(path, len(PARQUET_MARK)) == PARQUET_MARK
        )
    ]
    if not paths:
        raise InputError(Problem(str(folder), "this is a folder, with no Parquet file in it.", "Name the file itself."))
    return paths


def _partition(path: Path) -> dict[str, str]:
    """A part under `region=North/` has that value in every row."""
    pairs = (printable(name).split("=", 1) for name in path.parent.parts if "=" in name)
    return {unquote(key): "" if value in _NO_VALUE else unquote(value) for key, value in pairs}


def _join(parts: list[pa.ChunkedArray], folder: Path, name: str) -> pa.ChunkedArray:
    """A part with blanks often has floats where the others have integers, or no type at all."""
    kinds = {part.type for part in parts if part.null_count < len(part)} or {pa.string()}
    kind = kinds.pop() if len(kinds) == 1 else pa.string() if pa.string() in kinds else pa.float64()
    try:
        typed = [
            part.cast(kind).chunks if part.null_count < len(part) else [pa.nulls(len(part), kind)] for part in parts
        ]
    except pa.ArrowException:
        place = f"{folder}, column {quote(name)}"
        raise InputError(Problem(place, "its type differs from part to part.", "Export the parts alike.")) from None
    return pa.chunked_array([chunk for chunks in typed for chunk in chunks], kind)
