"""One sheet of an xlsx workbook."""

import io
import re
from typing import Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.reading.cells import as_column, cell_text
from evalsheet.reading.source import Source, limit_expansion, refusing_damage
from evalsheet.reading.table import GLIMPSE_ROWS, HEADER_SEARCH_ROWS, Request, Table, Wanted, header_score
from evalsheet.text import fold, tidy

MOST_CELLS = 30_000_000
_WIDE_CELL, _ROW = re.compile(r'c r="([A-Z]{2,3})\d+"[^>/]*>'), re.compile(r'row r="(\d+)"[^>/]*>')
_FORMULA = re.compile(r'<c r="([A-Z]+)\d+"[^>]*><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')


class Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]
    header: int
    score: tuple[int, bool, bool]


def read_workbook(source: Source, request: Request) -> Table:
    with refusing_damage(source, "xlsx"):
        archive = ZipFile(io.BytesIO(source.data))
        _limit_size(archive, source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        sheet = _choose(workbook, source.name, request)
        uncalculated = _uncalculated(archive, workbook.sheet_names.index(sheet.name) + 1)
    place = f"{source.name}, sheet {quote(sheet.name)}"
    below = range(sheet.header + 1, len(sheet.rows))
    kept = [i for i in below if any(cell != "" and str(cell).strip() for cell in sheet.rows[i])]
    rows, header = [sheet.rows[i] for i in kept], [cell_text(cell) for cell in sheet.rows[sheet.header]]
    positions = request.choose_under(header, rows[:GLIMPSE_ROWS], f"{place}, row {sheet.header + 1}")
    columns = {name: as_column([None if row[i] == "" else row[i] for row in rows]) for name, i in positions.items()}
    if stale := [name for name, position in positions.items() if position in uncalculated and request.names(name)]:
        cause = "its formulas have never been calculated, so the file does not hold their values."
        fix = "Open the workbook in a spreadsheet program, calculate it and save it. Or write values."
        raise InputError(Problem(f"{place}, column {quote(stale[0])}", cause, fix))
    form = f"the sheet “{tidy(sheet.name)}” of a workbook, with its header in row {sheet.header + 1}"
    captions = as_column([next(cell for cell in row if cell != "") for row in rows])
    return Table(source.name, columns, form, lambda row: f"row {kept[row] + 1}", captions)


def _uncalculated(archive: ZipFile, sheet: int) -> set[int]:
    """The columns of formulas that a script wrote. It stores 0 or nothing for each, and asks for a calculation."""
    part, is_stale = f"xl/worksheets/sheet{sheet}.xml", b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
    found = set(_FORMULA.findall(archive.read(part).decode() if is_stale and part in archive.namelist() else ""))
    calculated = {letters for letters, result in found if result not in ("", "0")}
    return {xl_cell_to_rowcol(f"{letters}1")[1] for letters, _ in found if letters not in calculated}


def _limit_size(archive: ZipFile, source: Source) -> None:
    """A sheet is read as one block, so a stray value in a far corner would take all the memory there is."""
    limit_expansion(source, sum(part.file_size for part in archive.infolist()))
    for xml in (archive.read(name).decode("latin-1") for name in archive.namelist() if "worksheets/" in name):
        widest = max((xl_cell_to_rowcol(f"{letters}1")[1] for letters in set(_WIDE_CELL.findall(xml))), default=0)
        if widest and widest * max(map(int, _ROW.findall(xml)), default=0) > MOST_CELLS:
            cause = f"a sheet spans over {MOST_CELLS:,} cells, which is the limit."
            raise InputError(Problem(source.name, cause, "Delete any stray value far from the table, or use CSV."))


def _choose(workbook: CalamineWorkbook, file: str, request: Request) -> Sheet:
    """The sheet that was asked for, or else the only one that has the card's columns."""
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if request.sheet and not (asked := [name for name in names if fold(name) == fold(request.sheet)]):
        raise InputError(Problem(file, f"there is no sheet {quote(request.sheet)}.", suggest(request.sheet, names)))
    read = (_read_sheet(workbook, name, request.wanted) for name in (asked if request.sheet else names))
    if not (sheets := list(filter(None, read))):
        raise InputError(Problem(file, "the sheet is empty.", "Give it a header row and a row for each prediction."))
    best = max(sheets, key=lambda sheet: sheet.score)
    alike = [sheet.name for sheet in sheets if sheet.score[0] == len(request.wanted) and sheet.score >= best.score]
    if len(alike) > 1:
        fix = f"Choose one, with {f'`sheet: {alike[0]}`' if request.wanted else f'--sheet {quote(alike[0])}'}."
        raise InputError(Problem(file, f"each of the sheets {quote_all(alike)} could hold the predictions.", fix))
    return best


def _read_sheet(workbook: CalamineWorkbook, name: str, wanted: Wanted) -> Sheet | None:
    """Cells that are merged down a column, as a group's name often is, each have its value."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    rows = sheet.to_python(skip_empty_area=False)
    texts = [[cell_text(cell) for cell in row] for row in rows[:HEADER_SEARCH_ROWS]] or [[]]
    scores = [header_score(row, texts[i + 1 :], wanted) for i, row in enumerate(texts)]
    header = scores.index(max(scores))
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1] if top > header else []:
            row[left : left + 1] = rows[top][left : left + 1]
    return Sheet(name, rows, header, max(scores)) if rows else None
