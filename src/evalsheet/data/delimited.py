"""CSV and its relatives, as people save them."""

import csv
import re
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from evalsheet.arrays import Ints
from evalsheet.data.source import Source, arrow_copy
from evalsheet.data.table import GLIMPSE_ROWS, HEADER_SEARCH_ROWS, Request, Table, Wanted, header_score, numbered
from evalsheet.errors import InputError, Problem
from evalsheet.text import decode

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
MOST_ROW_BYTES = 10_000_000


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    last_line: int


def read_delimited(source: Source, request: Request) -> Table:
    name, (text, encoding) = source.name, decode(source.data, source.name, request.encoding)
    if not text or text.isspace():
        raise InputError(Problem(name, "the file is empty.", "Save a header line and one line for each prediction."))
    *top, rest = text.rstrip("\n").split("\n", HEADER_SEARCH_ROWS)
    header = _find_header([*top, rest.partition("\n")[0]], request.wanted)
    place = f"{name}, line {header.last_line}"
    request.find(header.names, place)
    body = "\n".join([*top, rest, ""][header.last_line :]).encode() or b"\n"
    del text, rest
    cells, lines = _read_rows(_with_sound_quotes(body, header, name), header, name)
    form = f"{encoding} text separated by {DELIMITERS[header.delimiter]}, with its header on line {header.last_line}"
    if len(empty := _empty_rows(cells)) and body.strip():
        form += f", passing over {len(empty):,} empty {'row' if len(empty) == 1 else 'rows'}"
    if len(empty):
        cells, lines = cells.take(np.delete(np.arange(len(cells)), empty)), np.delete(lines, empty)
    positions = request.choose(header.names, lambda position: cells[position][:GLIMPSE_ROWS].to_pylist(), place)
    columns = {column: cells[position] for column, position in positions.items()}
    return Table(name, columns, form, numbered("line", lines), cells[0], header.delimiter)


def _find_header(lines: list[str], wanted: Wanted) -> Header:
    """The first line that holds the most of the card's columns, under any delimiter."""
    # Titles and names have spaces too, so they separate only where nothing else does.
    unquoted = re.sub('"[^"]*"', "", lines[-1]).strip()
    is_spaced = set(unquoted) & DELIMITERS.keys() == {" "}
    best, best_score = Header([], ",", 1), (-1, False, False)
    for start in range(len(lines)):
        for delimiter in (each for each in DELIMITERS if each != " " or is_spaced):
            reader = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                names, last_line = next(reader), start + reader.line_num
                below: list[list[str]] = []
                with suppress(csv.Error):
                    below.extend(islice(filter(None, reader), 10))
                if below and _have_row_names(below, len(names), is_quoted=lines[last_line].startswith('"')):
                    names = ["", *names]
                if (score := header_score(names, below, wanted)) > best_score:
                    best, best_score = Header(names, delimiter, last_line), score
        if best_score[0] == len(wanted) and (len(wanted) > 1 or best_score[1]):
            break
    return best


def _have_row_names(rows: list[list[str]], width: int, is_quoted: bool) -> bool:
    """R starts each row with a name that has no header: in quotes, or else the row's number."""
    if width < 2 or any(len(row) != width + 1 for row in rows) or not any(row[-1].strip() for row in rows):
        return False
    names = [row[0] for row in rows]
    return len(set(names)) == len(names) if is_quoted else names == [str(n + 1) for n in range(len(names))]


def _with_sound_quotes(body: bytes, header: Header, name: str) -> bytes:
    """Arrow would take the rest of a file into an unclosed quote, and would overlook a quote after a space."""
    if b'"' not in body:
        return body
    end, quoted = f"{header.delimiter}\n", '"(?:[^"]|"")*"'
    field = f'{quoted} *|"(?:[^"\n]|"")*"[^"{end}][^{end}]*| *(?:[^" {end}][^{end}]*)?'
    sound_start = f"\\A(?:(?:{field})[{end}])*"
    rest = _without(body, sound_start)
    if rest.startswith(b" "):
        body = _without(body, f" *({quoted})|([^{end}]+)", keeping=r"\1\2")
        rest = _without(body, sound_start)
    if rest:
        line = header.last_line + body.count(b"\n") - rest.count(b"\n") + 1
        cause = "a quote opens in this row and is not closed where its value ends."
        raise InputError(Problem(f"{name}, line {line}", cause, 'Close it. Inside quotes, write a quote as "".'))
    return body


def _without(text: bytes, pattern: str, keeping: str = "") -> bytes:
    return bytes(pc.replace_substring_regex(pa.scalar(text, pa.large_binary()), pattern, keeping).as_py())


def _read_rows(body: bytes, header: Header, name: str) -> tuple[pa.Table, Ints]:
    """Every cell as text, and each row's line. Rows may differ from the header only by separators at their ends."""
    cells, ragged = _parse(body, header, name)
    width = max((position for position, column in enumerate(header.names) if column.strip()), default=0) + 1
    evened, faulty = [], []
    for row in ragged:
        text = row.text.rstrip(f"{header.delimiter} \t")
        fields = row.actual_columns - row.text.count(header.delimiter, len(text))
        if text and (row.actual_columns < width or fields > row.expected_columns):
            faulty.append(row)
            text, fields = '"' + text.replace('"', '""') + '"', 1  # As one cell, it still takes up its lines.
        evened.append(text + header.delimiter * (row.expected_columns - fields) + "\n")
    if ragged:
        places = [row.number - 1 for row in ragged]
        order = np.argsort(np.concatenate([np.delete(np.arange(len(cells) + len(places)), places), places]))
        cells = pa.concat_tables([cells, _parse("".join(evened).encode(), header, name)[0]]).take(order)
    lines = header.last_line + 1 + np.arange(len(cells))
    if b'"' in body and body.count(b"\n") > len(cells):
        lines[1:] += np.cumsum(sum(np.asarray(pc.count_substring(column, "\n")) for column in cells.columns))[:-1]
    if faulty:
        cause = f"this row has {{}} fields, but the header has {len(header.names)}."
        fix = "Give every column a name and every row its fields, with quotes around a value that holds the separator."
        found = ((f"{name}, line {lines[row.number - 1]}", cause.format(row.actual_columns)) for row in faulty[:5])
        raise InputError(*(Problem(place, cause, fix) for place, cause in found))
    return cells, lines


def _parse(body: bytes, header: Header, name: str) -> tuple[pa.Table, list[Any]]:
    """The rows that are as wide as the header, and the others, which Arrow numbers only when it has one thread."""
    names, ragged = [str(position) for position in range(len(header.names))], []

    def set_aside(row: Any) -> str:
        ragged.append(row)
        return "skip"

    reading = arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=MOST_ROW_BYTES)
    parsing = arrow_csv.ParseOptions(
        delimiter=header.delimiter,
        newlines_in_values=b'"' in body,
        ignore_empty_lines=False,
        invalid_row_handler=set_aside,
    )
    as_text = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    try:
        return arrow_csv.read_csv(arrow_copy(body), reading, parsing, as_text), ragged
    except pa.ArrowInvalid:
        cause = f"a row runs past the limit of {MOST_ROW_BYTES:,} bytes."
        raise InputError(Problem(name, cause, "Leave the column of long texts out of the file.")) from None


def _empty_rows(cells: pa.Table) -> Ints:
    empty = np.arange(len(cells))
    for column in cells.columns:
        left = column if len(empty) == len(cells) else column.take(empty)
        empty = empty[np.asarray(pc.equal(pc.ascii_trim_whitespace(left), ""), bool)]
    return empty
