"""The one reader: for predictions, rivals, histories and test suites, in any format."""

import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.card.fields import LabelsPattern, Pattern
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.delimited import read_delimited
from evalsheet.reading.json_records import read_json
from evalsheet.reading.lists import spread
from evalsheet.reading.parts import read_files
from evalsheet.reading.source import ZIP_MARK, open_source
from evalsheet.reading.table import Request, Table
from evalsheet.reading.typed import TYPED_FORMATS, read_memory, read_typed

PredictionsSource = object
"""A path or several, a mapping of arrays, or any library's table. It is told by what it can do."""
READERS = dict.fromkeys(TYPED_FORMATS, read_typed) | dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json)
MARKS = {b"PAR1\x15": ".parquet", b"ARROW1\0": ".feather", ZIP_MARK: ".xlsx"}
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".tar", ".tgz", ".xz", ".pkl", ".npy", ".npz", ".rds", ".orc", ".avro"}
_log = logging.getLogger(__name__)


def read_table(source: PredictionsSource, request: Request) -> Table:
    listed = source if isinstance(source, list | tuple) else [source]
    paths = [Path(each) for each in listed if isinstance(each, str | PathLike)]
    table = read_files(paths, request, _read_file) if 0 < len(paths) == len(listed) else read_memory(source, request)
    release_memory()
    return settled(table, request)


def settled(table: Table, request: Request) -> Table:
    if table.columns and not len(table):
        raise InputError(Problem(table.name, "there is a header but no rows.", "Add one row for each prediction."))
    _refuse_repeated_header(table, [name for name in table.columns if request.names(name)] or list(table.columns))
    label_lists = {column.list_column for column in request.wanted if isinstance(column, LabelsPattern)}
    for column in request.wanted:
        if isinstance(column, Pattern) and column.list_column in table.columns.keys() - label_lists:
            table = spread(table, str(column.list_column))
    nested = [name for name in table.columns.keys() - label_lists if pa.types.is_nested(table.columns[name].type)]
    if named := sorted(filter(request.names, nested)):
        fix = "Save one number or one piece of text in each cell. A list for each class goes under `scores`."
        raise InputError(Problem(f"{table.name}, column {quote(named[0])}", "it holds lists or mappings.", fix))
    return replace(table, columns={name: values for name, values in table.columns.items() if name not in nested})


def release_memory() -> None:
    """Arrow would keep what it has freed, which NumPy cannot use."""
    pa.default_memory_pool().release_unused()


def _read_file(path: Path, request: Request) -> Table:
    _log.info("Reading %s", path.name)
    source = open_source(path)
    if source.suffix in OTHER_FORMATS:
        fix = "Save it as CSV, xlsx, Parquet or JSON."
        raise InputError(Problem(source.name, f"{source.suffix} files cannot be read.", fix))
    suffix = next((suffix for mark, suffix in MARKS.items() if source.data.startswith(mark)), source.suffix)
    read = READERS.get(suffix, read_delimited)
    if suffix in (".xlsx", ".xlsm"):  # Its libraries are slow to load.
        from evalsheet.reading.workbook import read_workbook as read
    return replace(read(source._replace(suffix=suffix), request), sha256=source.sha256)


def _refuse_repeated_header(table: Table, names: list[str]) -> None:
    """Where every column holds words, a second header would pass for a row."""
    if len(names) < 2 or any(table.columns[name].type != pa.string() for name in names):
        return
    is_header = pa.scalar(True)
    for name in names:
        is_header = pc.and_(is_header, pc.equal(pc.ascii_lower(table.columns[name]), pc.ascii_lower(name)))
        if (row := pc.index(is_header, True).as_py()) < 0:
            return
    cause = "this row repeats the header, as where two files were joined."
    raise InputError(Problem(f"{table.name}, {table.locate(row)}", cause, "Keep only the first header."))
