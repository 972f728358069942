"""The one reader: for predictions, rivals, histories and test suites, in any format."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.card.fields import Pattern
from evalsheet.data.delimited import read_delimited
from evalsheet.data.json_records import read_json
from evalsheet.data.lists import spread
from evalsheet.data.parts import read_parts
from evalsheet.data.source import open_source
from evalsheet.data.table import Request, Table
from evalsheet.data.typed import PARQUET_MARK, PARQUET_SUFFIXES, read_frame, read_parquet
from evalsheet.errors import InputError, Problem, quote


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Predictions = str | PathLike[str] | ArrowTable | Mapping[str, Any]
JSON_SUFFIXES, WORKBOOK_SUFFIXES = {".json", ".jsonl", ".ndjson"}, {".xlsx", ".xlsm"}
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".zip", ".bz2", ".xz", ".zst", ".pkl", ".feather", ".arrow", ".npy", ".npz"}
_log = logging.getLogger(__name__)


def read_table(source: Predictions, request: Request) -> Table:
    table = _read_path(Path(source), request) if isinstance(source, str | PathLike) else read_frame(source, request)
    if not len(table) and (table.columns or not table.lines):
        raise InputError(Problem(table.name, "there is a header but no rows.", "Add one row for each prediction."))
    _refuse_repeated_header(table)
    release_memory()
    for column in request.wanted:
        if isinstance(column, Pattern) and column.list_column in table.columns:
            table = spread(table, column.list_column)
    for name, values in table.columns.items():
        if pa.types.is_nested(values.type):
            fix = "Save one number or one piece of text in each cell. A list for each class goes under `scores`."
            raise InputError(Problem(f"{table.name}, column {quote(name)}", "it holds lists or mappings.", fix))
    return table


def release_memory() -> None:
    """Arrow would keep what it has freed, which NumPy cannot use."""
    pa.default_memory_pool().release_unused()


def _read_path(path: Path, request: Request) -> Table:
    _log.info("Reading %s", path.name)
    if path.is_dir():
        return read_parts(path, request)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in OTHER_FORMATS:
        fix = "Save it as CSV, xlsx, Parquet or JSON. Of packed files, only gzip is read."
        raise InputError(Problem(str(path), f"{suffix} files cannot be read.", fix))
    source = open_source(path)
    if suffix in PARQUET_SUFFIXES or (source.data.startswith(PARQUET_MARK) and source.data.endswith(PARQUET_MARK)):
        table = read_parquet(source, request)
    elif suffix in WORKBOOK_SUFFIXES or source.data.startswith(b"PK\x03\x04"):
        from evalsheet.data.workbook import read_workbook

        table = read_workbook(source, request)
    else:
        table = (read_json if suffix in JSON_SUFFIXES else read_delimited)(source, request)
    return replace(table, form=f"gzipped {table.form.removeprefix('a ')}") if source.is_gzipped else table


def _refuse_repeated_header(table: Table) -> None:
    """Where every column holds labels, a second header would pass for a row."""
    if any(values.type != pa.string() for values in table.columns.values()):
        return
    rows = None
    for name, values in table.columns.items():
        same = pc.equal(pc.ascii_lower(values), pc.ascii_lower(name))
        rows = same if rows is None else pc.and_(rows, same)
        if not pc.any(rows).as_py():
            return
    if len(table.columns) > 1:
        place, fix = f"{table.name}, {table.locate(pc.index(rows, True).as_py())}", "Keep only the first header."
        raise InputError(Problem(place, "this row repeats the header, as where two files were joined.", fix))
