"""One sheet of an xlsx workbook."""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from evalsheet.data.cells import as_column, cell_text
from evalsheet.data.layout import HEADER_SEARCH_ROWS, ROWS_UNDER_A_HEADER, header_score, totals_error, totals_label
from evalsheet.data.source import Source, limit_expansion
from evalsheet.data.table import GLIMPSE_ROWS, Request, Table, Wanted, choose_columns
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.text import fold, tidy

MOST_CELLS = 30_000_000
_WIDE_CELL, _ROW = re.compile(rb'c r="([A-Z]{2,3})\d+"[^>/]*>'), re.compile(rb'row r="(\d+)"[^>/]*>')


class Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]
    header: int
    score: tuple[int, bool, bool]


def read_workbook(source: Source, request: Request) -> Table:
    try:
        _limit_size(source)
        sheet = _choose(CalamineWorkbook.from_filelike(io.BytesIO(source.data)), source.name, request)
    except InputError:
        raise
    except (BadZipFile, CalamineError, zlib.error, EOFError, RuntimeError, ValueError):
        fix = "Save it again as xlsx, with no password. If it is a zip file of something else, unpack it."
        raise InputError(Problem(source.name, "this is not a whole xlsx workbook.", fix)) from None
    place = f"{source.name}, sheet {quote(sheet.name)}"
    # A header may be merged over several rows.
    below = dropwhile(lambda i: sheet.rows[i] == sheet.rows[sheet.header], range(sheet.header + 1, len(sheet.rows)))
    kept = [i for i in below if any(cell != "" and str(cell).strip() for cell in sheet.rows[i])]
    rows = [sheet.rows[i] for i in kept]
    header, glimpses = _texts(sheet.rows[sheet.header]), map(_texts, zip(*rows[:GLIMPSE_ROWS], strict=True))
    positions = choose_columns(header, enumerate(glimpses), request, f"{place}, row {sheet.header + 1}")
    if rows and (label := totals_label(_texts(rows[-1]))) and not any(label in row for row in rows[:-1]):
        raise totals_error(f"{place}, row {kept[-1] + 1}", label)
    columns = {
        name: as_column([None if (cell := row[i]) == "" else cell for row in rows]) for name, i in positions.items()
    }
    for name, key in request.wanted.items():
        if rows and key != "groups" and name in columns and columns[name].null_count == len(rows):
            fix = "If it holds formulas, open the workbook and save it, so that their values are stored."
            raise InputError(Problem(f"{place}, column {quote(name)}", "it has no values.", fix))
    form = f"the sheet “{tidy(sheet.name)}” of a workbook, with its header in row {sheet.header + 1}"
    return Table(source.name, columns, source.sha256, form, [i + 1 for i in kept], line_word="row")


def _limit_size(source: Source) -> None:
    """A sheet is read as one block, so a stray value in a far corner would take all the memory there is."""
    with ZipFile(io.BytesIO(source.data)) as archive:
        limit_expansion(source.name, sum(part.file_size for part in archive.infolist()), len(source.data))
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
        fix = (
            f"Choose one, with `sheet: {alike[0]}`."
            if request.wanted
            else f"Choose one, with --sheet {quote(alike[0])}."
        )
        raise InputError(Problem(file, f"each of the sheets {quote_all(alike)} could hold the predictions.", fix))
    return best


def _sheets(workbook: CalamineWorkbook, names: list[str], wanted: Wanted) -> Iterator[Sheet]:
    for name in names:
        if rows := _rows(workbook.get_sheet_by_name(name, load_merged_cells=True)):
            top = [_texts(row) for row in rows[:HEADER_SEARCH_ROWS]]
            scores = [header_score(row, top[i + 1 :][:ROWS_UNDER_A_HEADER], wanted) for i, row in enumerate(top)]
            yield Sheet(name, rows, scores.index(max(scores)), max(scores))


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """Cells that are merged down a column, as a group's name often is, each have its value."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _texts(cells: Sequence[Any]) -> list[str]:
    return [cell_text(cell) or "" for cell in cells]
