"""One sheet of an xlsx workbook."""

import io
import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from evalsheet.data.cells import as_column, cell_text
from evalsheet.data.source import DAMAGED_PACKING, Source, limit_expansion
from evalsheet.data.table import GLIMPSE_ROWS, HEADER_SEARCH_ROWS, Request, Table, Wanted, header_score, numbered
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.text import fold, tidy

MOST_CELLS = 30_000_000
_WIDE_CELL, _ROW = re.compile(rb'c r="([A-Z]{2,3})\d+"[^>/]*>'), re.compile(rb'row r="(\d+)"[^>/]*>')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')


class Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]
    header: int
    score: tuple[int, bool, bool]


def read_workbook(source: Source, request: Request) -> Table:
    try:
        archive = ZipFile(io.BytesIO(source.data))
        _limit_size(archive, source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        sheet = _choose(workbook, source.name, request)
        uncalculated = _uncalculated(archive, workbook.sheet_names.index(sheet.name) + 1)
    except InputError:
        raise
    except (*DAMAGED_PACKING, CalamineError, KeyError, ValueError):
        fix = "Save it again as xlsx, with no password."
        raise InputError(Problem(source.name, "this is not a whole xlsx workbook.", fix)) from None
    place = f"{source.name}, sheet {quote(sheet.name)}"
    # A header may be merged over several rows.
    below = dropwhile(lambda i: sheet.rows[i] == sheet.rows[sheet.header], range(sheet.header + 1, len(sheet.rows)))
    kept = [i for i in below if any(cell != "" and str(cell).strip() for cell in sheet.rows[i])]
    rows, header = [sheet.rows[i] for i in kept], [cell_text(cell) for cell in sheet.rows[sheet.header]]
    positions = request.choose(
        header, lambda i: [cell_text(row[i]) for row in rows[:GLIMPSE_ROWS]], f"{place}, row {sheet.header + 1}"
    )
    for name, position in positions.items():
        if (row := uncalculated.get(position + 1, 0)) > sheet.header + 1 and (
            request.names(name) or not request.wanted
        ):
            cause = "its formulas have never been calculated, so the file does not hold their values."
            fix = "Open the workbook in a spreadsheet program, calculate it and save it. Or write values."
            raise InputError(Problem(f"{place}, row {row}, column {quote(name)}", cause, fix))
    columns = {name: as_column([None if row[i] == "" else row[i] for row in rows]) for name, i in positions.items()}
    first = next((i for i, cell in enumerate(rows[-1]) if cell != ""), 0) if rows else 0
    form = f"the sheet “{tidy(sheet.name)}” of a workbook, with its header in row {sheet.header + 1}"
    captions = as_column([row[first] for row in rows])
    return Table(source.name, columns, form, numbered("row", [i + 1 for i in kept]), captions)


def _uncalculated(archive: ZipFile, sheet: int) -> dict[int, int]:
    """By column, a row with a formula that a script wrote: with no result, or with 0 and a call to recalculate."""
    part, is_stale = f"xl/worksheets/sheet{sheet}.xml", b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
    xml = archive.read(part) if is_stale and part in archive.namelist() else b""
    formulas = [(_column_number(letters), int(row), result) for letters, row, result in _FORMULA.findall(xml)]
    calculated = {column for column, _, result in formulas if result not in (b"", b"0")}
    return {column: row for column, row, _ in formulas if column not in calculated}


def _limit_size(archive: ZipFile, source: Source) -> None:
    """A sheet is read as one block, so a stray value in a far corner would take all the memory there is."""
    limit_expansion(source, sum(part.file_size for part in archive.infolist()))
    for xml in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        widest = max(map(_column_number, set(_WIDE_CELL.findall(xml))), default=0)
        if widest and widest * max(map(int, _ROW.findall(xml)), default=0) > MOST_CELLS:
            cause = f"a sheet spans over {MOST_CELLS:,} cells, which is the limit."
            raise InputError(Problem(source.name, cause, "Delete any stray value far from the table, or use CSV."))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose(workbook: CalamineWorkbook, file: str, request: Request) -> Sheet:
    """The sheet that was asked for, or else the only one that has the card's columns."""
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if request.sheet and not (asked := [name for name in names if fold(name) == fold(request.sheet)]):
        raise InputError(Problem(file, f"there is no sheet {quote(request.sheet)}.", suggest(request.sheet, names)))
    if not (sheets := list(_sheets(workbook, asked if request.sheet else names, request.wanted))):
        raise InputError(Problem(file, "the sheet is empty.", "Give it a header row and a row for each prediction."))
    best = max(sheets, key=lambda sheet: sheet.score)
    alike = [sheet.name for sheet in sheets if sheet.score[0] == len(request.wanted) and sheet.score >= best.score]
    if len(alike) > 1:
        fix = f"Choose one, with {f'`sheet: {alike[0]}`' if request.wanted else f'--sheet {quote(alike[0])}'}."
        raise InputError(Problem(file, f"each of the sheets {quote_all(alike)} could hold the predictions.", fix))
    return best


def _sheets(workbook: CalamineWorkbook, names: list[str], wanted: Wanted) -> Iterator[Sheet]:
    for name in names:
        if rows := _rows(workbook.get_sheet_by_name(name, load_merged_cells=True)):
            top = [[cell_text(cell) for cell in row] for row in rows[:HEADER_SEARCH_ROWS]]
            scores = [header_score(row, top[i + 1 :], wanted) for i, row in enumerate(top)]
            yield Sheet(name, rows, scores.index(max(scores)), max(scores))


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """Cells that are merged down a column, as a group's name often is, each have its value."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows
