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

from evalsheet.arrays import Bools
from evalsheet.errors import InputError, Problem
from evalsheet.reading.source import Source, for_arrow
from evalsheet.reading.table import GLIMPSE_ROWS, HEADER_SEARCH_ROWS, Request, Table, Wanted, header_score
from evalsheet.text import decode

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
MOST_ROW_BYTES = 10_000_000
_LINE = re.compile(r".+\n?|\n")
QUOTE_AMONG_WORDS = re.compile(r'[^"\t\n ] *" *[^"\t\n ]')
"""No writer of quoted values leaves one, so between tabs it shows that quotes are only text."""
_FIX = 'Give every row a field for each column. Quote a value that holds the separator, writing its own quotes as "".'


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    last_line: int
    below: list[list[str]]
    quote: str | bool = '"'

    def form(self, encoding: str, empty: int) -> str:
        form = f"{encoding} text separated by {DELIMITERS[self.delimiter]}, with its header on line {self.last_line}"
        return form + (f", passing over {empty:,} empty {'row' if empty == 1 else 'rows'}" if empty else "")


def read_delimited(source: Source, request: Request) -> Table:
    name, (text, encoding) = source.name, decode(source.data, source.name, request.encoding)
    header = find_header(text, name, request.wanted)
    used = request.choose_under(header.names, header.below, f"{name}, line {header.last_line}")
    *above, body = (text if text.endswith("\n") else f"{text}\n").split("\n", header.last_line)
    del text
    if header.delimiter == "\t" and '"' not in above[-1] and '"' in body and QUOTE_AMONG_WORDS.search(body):
        header = header._replace(quote=False)
    cells, lines, empty = read_rows(body or "\n", header, name, {0, *used.values()})
    columns, form = {column: cells[str(position)] for column, position in used.items()}, header.form(encoding, empty)
    return Table(name, columns, form, lambda row: f"line {lines[row]}", cells["0"], header.delimiter)


def find_header(text: str, name: str, wanted: Wanted) -> Header:
    """The first line that holds the most of the card's columns, under any delimiter."""
    if not text or text.isspace():
        raise InputError(Problem(name, "the file is empty.", "Save a header line and one line for each prediction."))
    lines = [line[0] for line in islice(_LINE.finditer(text), HEADER_SEARCH_ROWS)]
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


def read_rows(body: str, header: Header, name: str, used: set[int]) -> tuple[pa.Table, Any, int]:
    """The cells, each row's line, and how many empty rows were passed over."""
    if header.quote and header.delimiter != " " and '"' in body and ' "' in body:  # Arrow overlooks such a quote.
        body = pc.replace_substring_regex(body, f' *("(?:[^"]|"")*")|([^{header.delimiter}\n]+)', r"\1\2").as_py()
    cells, ragged = _parse(body, header, name, used)
    lines = range(header.last_line + 1, header.last_line + 1 + body.count("\n"))
    if len(cells) == len(lines) and body.count('"') % 2 == 0 and not all(blank.any() for blank in _blanks(cells)):
        return cells, lines, 0
    places, evened = [row.number - 1 for row in ragged], _evened(ragged, body, header, name)
    parts = [_parse(text, header, name)[0] for text in (body, evened) if text]
    cells = pa.concat_tables(parts).take(np.argsort([*np.delete(np.arange(sum(map(len, parts))), places), *places]))
    heights = 1 + sum(np.asarray(pc.count_substring(column, "\n")) for column in cells.columns)
    starts, empty, place = lines.start + np.cumsum(heights) - heights, reduce(np.logical_and, _blanks(cells)), 0
    # Arrow runs on from an open quote, so a cell of several lines must stand whole between quotes in the file.
    for line, row in zip(starts[heights > 1], cells.filter(heights > 1).to_pylist(), strict=True):
        for quoted in (cell.replace('"', '""') for cell in row.values() if "\n" in cell):
            if (place := body.find(f'"{quoted}"', place)) < 0:
                raise InputError(Problem(f"{name}, line {line}", "a quote opens here and is not closed.", _FIX))
    return cells.filter(~empty), starts[~empty], int(empty.sum())


def _evened(ragged: list[Any], body: str, header: Header, name: str) -> str:
    """The rows again, as wide as the header. They may differ from it only by separators at their end."""
    texts, faults = [], list[Problem]()
    for row in ragged:
        text = row.text.rstrip(f"{header.delimiter} \t")
        spare = row.expected_columns - row.actual_columns + row.text.count(header.delimiter, len(text))
        texts.append(text + header.delimiter * spare + "\n")
        if text and (spare < 0 or any(map(str.strip, header.names[row.actual_columns :]))) and len(faults) < 5:
            line = header.last_line + 1 + body.count("\n", 0, f"\n{body}\n".find(f"\n{row.text}\n"))
            cause = f"this row has {row.actual_columns} fields, but the header has {len(header.names)}."
            faults.append(Problem(f"{name}, line {line}", cause, _FIX))
    if faults:
        raise InputError(*dict.fromkeys(faults))
    return "".join(texts)


def _parse(text: str, header: Header, name: str, only: Iterable[int] = ()) -> tuple[pa.Table, list[Any]]:
    """The rows that are as wide as the header, and the others, which Arrow numbers only when it has one thread."""
    names, ragged = [str(position) for position in range(len(header.names))], list[Any]()
    reading = arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=MOST_ROW_BYTES)
    parsing = arrow_csv.ParseOptions(delimiter=header.delimiter, quote_char=header.quote, newlines_in_values=True)
    parsing.ignore_empty_lines = False
    parsing.invalid_row_handler = lambda row: ragged.append(row) or "skip"  # type: ignore[func-returns-value]
    as_text = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    as_text.include_columns = [names[position] for position in only]
    try:
        return arrow_csv.read_csv(for_arrow(text), reading, parsing, as_text), ragged
    except pa.ArrowInvalid:
        raise InputError(Problem(name, f"a row runs past the limit of {MOST_ROW_BYTES:,} bytes.", _FIX)) from None


def _blanks(cells: pa.Table) -> Iterator[Bools]:
    return (np.asarray(pc.equal(pc.ascii_trim_whitespace(column), ""), bool) for column in cells.columns)
