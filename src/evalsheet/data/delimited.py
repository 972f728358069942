"""CSV and its relatives, as people save them."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from evalsheet.data.layout import HEADER_SEARCH_ROWS, ROWS_UNDER_A_HEADER, header_score, totals_error, totals_label
from evalsheet.data.source import Source
from evalsheet.data.table import GLIMPSE_ROWS, Request, Table, Wanted, choose_columns
from evalsheet.errors import InputError, Problem
from evalsheet.text import decode

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}
MOST_CELL_LENGTH = 10_000_000


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    last_line: int

    @property
    def width(self) -> int:
        """Without any trailing separators."""
        return max((position for position, column in enumerate(self.names) if column.strip()), default=0) + 1


class Body(NamedTuple):
    columns: dict[str, pa.ChunkedArray]
    lines: Sequence[int]
    empty_rows: int = 0


def read_delimited(source: Source, request: Request) -> Table:
    name, (content, encoding) = source.name, _as_utf8(source)
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CELL_LENGTH))
    header = _find_header(content, request.wanted)
    glimpses = enumerate(_glimpse(content, header))
    positions = choose_columns(header.names, glimpses, request, f"{name}, line {header.last_line}")
    _refuse_totals(content, header, name)
    body = _read_regular(content, header, positions) or _read_irregular(content, header, positions, name)
    form = f"{encoding} text separated by {DELIMITERS[header.delimiter]}, with its header on line {header.last_line}"
    if body.empty_rows:
        form += f", passing over {body.empty_rows:,} empty row{'s' * (body.empty_rows > 1)}"
    return Table(name, body.columns, source.sha256, form, body.lines, header.delimiter)


def _as_utf8(source: Source) -> tuple[bytes, str]:
    """With one kind of line ending, and none at the end."""
    text, encoding = decode(source.data, source.name)
    if not text or text.isspace():
        fix = "Save a header line and one line for each prediction."
        raise InputError(Problem(source.name, "the file is empty.", fix))
    content = text.encode()
    del text
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content.rstrip(b"\n"), encoding


def _find_header(content: bytes, wanted: Wanted) -> Header:
    """The first line that holds the most of the card's columns, under any delimiter."""
    lines = [line.decode() for line in islice(io.BytesIO(content), HEADER_SEARCH_ROWS)]
    best, best_score = Header([], ",", 1), (-1, False, False)
    for start in range(len(lines)):
        for delimiter in DELIMITERS:
            reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                header = Header(next(reader), delimiter, start + reader.line_num)
                below: list[list[str]] = []
                with suppress(csv.Error):
                    below.extend(islice(reader, ROWS_UNDER_A_HEADER))
                if (score := header_score(header.names, below, wanted)) > best_score:
                    best, best_score = header, score
        if best_score[0] == len(wanted) and (len(wanted) > 1 or best_score[1]):
            break
    return best


def _refuse_totals(content: bytes, header: Header, name: str) -> None:
    tail = content[-10_000:]
    start = content.rfind(b"\n", 0, len(content) - len(tail) + len(tail.rstrip(b'\n\t ,;|"')))
    last = content[start + 1 : start + 200].decode(errors="ignore").split("\n")[0]
    if label := totals_label(last.replace('"', "").split(header.delimiter)):
        above = content[:start].split(b"\n", header.last_line)
        if len(above) > header.last_line and label.encode() not in above[-1]:
            line = content.count(b"\n", 0, start) + 2
            raise totals_error(f"{name}, line {line}", label)


def _glimpse(content: bytes, header: Header) -> list[list[str]]:
    """The first values of each column. A fault in these rows is left for the full reading to report."""
    lines = islice(io.BytesIO(content), header.last_line, header.last_line + GLIMPSE_ROWS)
    reader, width = (
        csv.reader(map(bytes.decode, lines), delimiter=header.delimiter, skipinitialspace=True),
        header.width,
    )
    with suppress(csv.Error):
        return [list(values) for values in zip(*(row[:width] for row in reader if len(row) >= width), strict=True)]
    return []


def _read_regular(content: bytes, header: Header, positions: dict[str, int]) -> Body | None:
    """Read at full speed a file in which every line is one whole row. None if it is not such a file."""
    start = sum(map(len, islice(io.BytesIO(content), header.last_line)))
    has_quotes = content.find(b'"', start) >= 0
    if start == len(content) or (has_quotes and (content.find(b' "', start) >= 0 or content.count(b'"', start) % 2)):
        return None
    used = sorted({str(position) for position in positions.values()})
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(content)[start:],
            arrow_csv.ReadOptions(column_names=[str(position) for position in range(len(header.names))]),
            arrow_csv.ParseOptions(delimiter=header.delimiter, newlines_in_values=has_quotes, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(include_columns=used, column_types=dict.fromkeys(used, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    # A row that is blank in every column read may be an empty line, or a real row with holes.
    always_filled = any(pc.min(pc.binary_length(pc.utf8_trim_whitespace(column))).as_py() for column in table.columns)
    if (has_quotes and len(table) != content.count(b"\n", start) + 1) or not always_filled:
        return None
    first_line = header.last_line + 1
    columns = {column: table[str(position)] for column, position in positions.items()}
    return Body(columns, range(first_line, first_line + len(table)))


def _read_irregular(content: bytes, header: Header, positions: dict[str, int], name: str) -> Body:
    """Read row by row, to pass over empty rows and trailing separators and to put a line number on any fault."""
    text = (line.decode() for line in islice(io.BytesIO(content), header.last_line, None))
    reader = csv.reader(text, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width = header.width
    cells: dict[str, list[str]] = {column: [] for column in positions}
    lines: list[int] = []
    problems: list[Problem] = []
    line, empty_rows = header.last_line + 1, 0
    try:
        for row in reader:
            if not "".join(row).strip():
                empty_rows += 1
            elif len(row) < width or "".join(row[len(header.names) :]).strip():
                cause = f"this row has {len(row)} fields, but the header has {len(header.names)}."
                fix = "Add the missing field, or put quotes around any value that holds the separator."
                problems.append(Problem(f"{name}, line {line}", cause, fix))
            else:
                lines.append(line)
                for column, position in positions.items():
                    cells[column].append(row[position])
            line = header.last_line + reader.line_num + 1
            if len(problems) == 5:
                break
    except csv.Error as error:
        cause = "a quote opens in this row and is not closed where its value ends."
        if "field limit" in str(error):
            cause = f"a cell runs past the limit of {MOST_CELL_LENGTH:,} characters, as when a quote is not closed."
        problems.append(Problem(f"{name}, line {line}", cause, 'Close it. Inside quotes, write a quote as "".'))
    if problems:
        raise InputError(*problems)
    return Body(
        {column: pa.chunked_array([values], pa.string()) for column, values in cells.items()}, lines, empty_rows
    )
