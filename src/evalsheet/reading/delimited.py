"""CSV and its relatives, as people save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from evalsheet.arrays import Bools, Ints
from evalsheet.errors import InputError, Problem
from evalsheet.reading.source import Source
from evalsheet.reading.table import GLIMPSE_ROWS, HEADER_SEARCH_ROWS, Request, Table, Wanted, header_score
from evalsheet.text import decode

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
MOST_ROW_BYTES = 10_000_000
_LINE = re.compile(r".+\n?|\n")


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    last_line: int
    below: list[list[str]]


def read_delimited(source: Source, request: Request) -> Table:
    name, (text, encoding) = source.name, decode(source.data, source.name, request.encoding)
    if not text or text.isspace():
        raise InputError(Problem(name, "the file is empty.", "Save a header line and one line for each prediction."))
    header = _find_header([line[0] for line in islice(_LINE.finditer(text), HEADER_SEARCH_ROWS)], request.wanted)
    used = request.choose_under(header.names, header.below, f"{name}, line {header.last_line}")
    lines: Any = range(header.last_line + 1, text.count("\n") + 1 + (not text.endswith("\n")))
    has_odd_quotes = '"' in text and (text.count('"') % 2 or f'{header.delimiter} "' in text or '\n "' in text)
    # Arrow gets its own copy: a thread that lets go of Python's memory while Python exits aborts the process.
    content = pa.scalar(text if text.endswith("\n") else f"{text}\n", pa.large_binary())
    del text
    cells, ragged = _parse(content, header, name, header.last_line, {0, *used.values()})
    form = f"{encoding} text separated by {DELIMITERS[header.delimiter]}, with its header on line {header.last_line}"
    if ragged or has_odd_quotes or len(cells) != len(lines) or all(blank.any() for blank in _blanks(cells)):
        cells, lines = _evened(_with_sound_quotes(content, header, name), header, name)
        if (empty := reduce(np.logical_and, _blanks(cells))).any():
            cells, lines = cells.filter(~empty), lines[~empty]
            form += f", passing over {empty.sum():,} empty {'row' if empty.sum() == 1 else 'rows'}"
    columns = {column: cells[str(position)] for column, position in used.items()}
    return Table(name, columns, form, lambda row: f"line {lines[row]}", cells["0"], header.delimiter)


def _find_header(lines: list[str], wanted: Wanted) -> Header:
    """The first line that holds the most of the card's columns, under any delimiter."""
    # Titles and names have spaces too, so they separate only where nothing else does.
    last = "".join(lines).strip().rpartition("\n")[2]
    is_spaced = set(re.sub('"[^"]*"', "", last)) & DELIMITERS.keys() == {" "}
    csv.field_size_limit(2**31 - 1)  # The limit on a row is Arrow's.
    best, best_score = Header([], ",", 1, []), (-1, False, False)
    for start in range(len(lines)):
        for delimiter in (each for each in DELIMITERS if each != " " or is_spaced):
            reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
            names, last_line = next(reader), start + reader.line_num
            below = list(islice(filter(None, reader), GLIMPSE_ROWS))
            if below and _have_row_names(below, len(names), is_quoted=lines[last_line].startswith('"')):
                names = ["", *names]
            if (score := header_score(names, below, wanted)) > best_score:
                best, best_score = Header(names, delimiter, last_line, below), score
        if best_score[0] == len(wanted) and (len(wanted) > 1 or best_score[1]):
            break
    return best


def _have_row_names(rows: list[list[str]], width: int, is_quoted: bool) -> bool:
    """R starts each row with a name that has no header: in quotes, or else the row's number."""
    if width < 2 or any(len(row) != width + 1 for row in rows) or not any(row[-1].strip() for row in rows):
        return False
    names = [row[0] for row in rows]
    return len(set(names)) == len(names) if is_quoted else names == [str(n + 1) for n in range(len(names))]


def _with_sound_quotes(content: pa.Scalar, header: Header, name: str) -> pa.Scalar:
    """The lines under the header. Arrow overlooks a quote after a space, and runs on to the end from an open one."""
    body = pc.replace_substring_regex(content, f"\\A(?:.*\n){{{header.last_line}}}", "")
    end, quoted = f"{header.delimiter}\n", '"(?:[^"]|"")*"'
    field = f'{quoted} *|"(?:[^"\n]|"")*"[^"{end}][^{end}]*| *(?:[^" {end}][^{end}]*)?'
    sound_start = f"\\A(?:(?:{field})[{end}])*"
    if pc.replace_substring_regex(body, sound_start, "").as_py().startswith(b" "):
        body = pc.replace_substring_regex(body, f" *({quoted})|([^{end}]+)", r"\1\2")
    if rest := pc.replace_substring_regex(body, sound_start, "").as_py():
        line = header.last_line + body.as_py().count(b"\n") - rest.count(b"\n") + 1
        cause = "a quote opens in this row and is not closed where its value ends."
        raise InputError(Problem(f"{name}, line {line}", cause, 'Close it. Inside quotes, write a quote as "".'))
    return body


def _evened(body: pa.Scalar, header: Header, name: str) -> tuple[pa.Table, Ints]:
    """Every cell, and each row's line. A row may differ from the header only by separators at its end."""
    cells, ragged = _parse(body, header, name)
    width = max((position for position, column in enumerate(header.names) if column.strip()), default=0) + 1
    places, evened, faulty = [row.number - 1 for row in ragged], [], []
    for row in ragged:
        text = row.text.rstrip(f"{header.delimiter} \t")
        fields = row.actual_columns - row.text.count(header.delimiter, len(text))
        if text and (row.actual_columns < width or fields > row.expected_columns):
            faulty.append(row)
            text, fields = '"' + text.replace('"', '""') + '"', 1  # As one cell, it still takes up its lines.
        evened.append(text + header.delimiter * (row.expected_columns - fields) + "\n")
    if ragged:
        order = np.argsort(np.concatenate([np.delete(np.arange(len(cells) + len(places)), places), places]))
        cells = pa.concat_tables([cells, _parse(pa.scalar("".join(evened)), header, name)[0]]).take(order)
    heights = 1 + sum(np.asarray(pc.count_substring(column, "\n")) for column in cells.columns)
    lines = header.last_line + 1 + np.cumsum(heights) - heights
    if faulty:
        cause = f"this row has {{}} fields, but the header has {len(header.names)}."
        fix = "Give every column a name and every row its fields, with quotes around a value that holds the separator."
        found = ((f"{name}, line {lines[row.number - 1]}", cause.format(row.actual_columns)) for row in faulty[:5])
        raise InputError(*(Problem(place, cause, fix) for place, cause in found))
    return cells, lines


def _parse(
    text: pa.Scalar, header: Header, name: str, skip: int = 0, only: Iterable[int] = ()
) -> tuple[Any, list[Any]]:
    """The rows that are as wide as the header, and the others, which Arrow numbers only when it has one thread."""
    names, ragged = [str(position) for position in range(len(header.names))], list[Any]()
    reading = arrow_csv.ReadOptions(column_names=names, skip_rows=skip, use_threads=False, block_size=MOST_ROW_BYTES)
    parsing = arrow_csv.ParseOptions(delimiter=header.delimiter, newlines_in_values=True, ignore_empty_lines=False)
    parsing.invalid_row_handler = lambda row: ragged.append(row) or "skip"  # type: ignore[func-returns-value]
    as_text = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    as_text.include_columns = [names[position] for position in only]
    try:
        return arrow_csv.read_csv(text.as_buffer(), reading, parsing, as_text), ragged
    except pa.ArrowInvalid:
        cause = f"a row runs past the limit of {MOST_ROW_BYTES:,} bytes, as when a quote is not closed."
        raise InputError(Problem(name, cause, "Close it, or leave the column of long texts out.")) from None


def _blanks(cells: pa.Table) -> Iterator[Bools]:
    return (np.asarray(pc.equal(pc.ascii_trim_whitespace(column), ""), bool) for column in cells.columns)
