"""CSV and its relatives, a piece at a time. Each piece is whole rows, and is parsed as a small file's rows are."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from evalsheet.errors import InputError, Problem
from evalsheet.reading.delimited import MOST_ROW_BYTES, QUOTE_AMONG_WORDS, Header, find_header, read_rows
from evalsheet.reading.source import limit_expansion
from evalsheet.reading.table import GLIMPSE_ROWS, HEADER_SEARCH_ROWS, Request, Table
from evalsheet.streaming.pieces import Piece, glance, unpacked
from evalsheet.text import decode

BLOCK = 2**24
"""In bytes or characters."""
_SMALL_BLOCK = 2**16


class DelimitedPart:
    def __init__(self, path: Path, request: Request) -> None:
        self.path, self.encoding = path, _encoding(path, request.encoding)
        with closing(self._blocks(_SMALL_BLOCK)) as blocks:
            start = ""
            for block in blocks:
                if (start := start + block).count("\n") >= HEADER_SEARCH_ROWS or len(start) > 2 * MOST_ROW_BYTES:
                    break
        self.header = header = find_header(start, str(path), request.wanted)
        self.used = request.choose_under(header.names, header.below, f"{path}, line {header.last_line}")
        self.empty: dict[int, int] = {}
        """How many empty rows each piece passed over, by the lines above it."""
        if self.header.delimiter == "\t" and '"' not in start.split("\n")[self.header.last_line - 1]:
            bodies = (body for body, _ in self._bodies(BLOCK, self.header._replace(quote=False)))
            if any('"' in body and QUOTE_AMONG_WORDS.search(body) for body in bodies):
                self.header = self.header._replace(quote=False)

    def head(self) -> Table:
        with closing(self._bodies(_SMALL_BLOCK, self.header)) as bodies:
            table = next(filter(len, (self._table(*each) for each in bodies)), None)
        table = self._table("\n", self.header.last_line) if table is None else table
        return table.take(np.arange(min(len(table), GLIMPSE_ROWS)))

    def form(self) -> str:
        return self.header.form(self.encoding, sum(self.empty.values()))

    def pieces(self, rows: int) -> Iterator[Piece]:
        self.empty.clear()
        for body, above in self._bodies(BLOCK, self.header):
            yield Piece(len(body) / BLOCK, partial(self._table, body, above))

    def _table(self, body: str, above: int) -> Table:
        name, header = str(self.path), self.header._replace(last_line=above)
        cells, lines, self.empty[above] = read_rows(body, header, name, {0, *self.used.values()})
        columns = {column: cells[str(position)] for column, position in self.used.items()}
        return Table(name, columns, "", lambda row: f"line {lines[row]}", cells["0"], header.delimiter)

    def _blocks(self, size: int) -> Generator[str]:
        """The text, with one kind of line ending."""
        with unpacked(self.path) as (contents, _, _):
            text = io.TextIOWrapper(contents, self.encoding)
            try:
                yield text.read(size).removeprefix("\ufeff")
                yield from iter(partial(text.read, size), "")
            except UnicodeError:
                fix = "Save it as UTF-8, or set `encoding`."
                raise InputError(Problem(str(self.path), f"is not text in {self.encoding}.", fix)) from None

    def _bodies(self, size: int, header: Header) -> Generator[tuple[str, int]]:
        """Runs of whole rows below the header, each with the number of lines above it."""
        rest, above = "", 0
        for block in self._blocks(size):
            *skipped, text = (rest + block).split("\n", max(header.last_line - above, 0))
            above += len(skipped)
            end = _end_of_rows(text, header)
            if len(text) - end > 2 * MOST_ROW_BYTES:  # The parser says why this row has no end.
                end = len(text)
            if end:
                yield text[:end], above
            rest, above = text[end:], above + text.count("\n", 0, end)
        if rest and above >= header.last_line:
            yield rest.removesuffix("\n") + "\n", above


def _end_of_rows(text: str, header: Header) -> int:
    """After the last line break that is outside quotes. As for the parser, only a field's first quote opens one."""
    if not header.quote or '"' not in text:
        return text.rfind("\n") + 1
    mark, spaces = re.escape(header.delimiter), "" if header.delimiter == " " else " *"
    field = f'{spaces}(?:"(?:[^"]|"")*"(?:[^"{mark}\n][^{mark}\n]*)?|[^ "{mark}\n][^{mark}\n]*)?'
    rest = pc.replace_substring_regex(text, f"^(?:{field}(?:{mark}{field})*\n)*", "", max_replacements=1)
    return len(text) - len(rest.as_py())


def _encoding(path: Path, declared: str | None) -> str:
    """Any byte of the file may be the first to show it."""
    source, as_utf8, size, encoding = glance(path), getincrementaldecoder("utf-8")(), 0, declared or "UTF-8"
    with unpacked(path) as (contents, _, _):
        for block in iter(partial(contents.read, BLOCK), b""):
            if not size and block.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                return "UTF-16"
            limit_expansion(source, size := size + len(block))
            try:
                if not block.isascii() or as_utf8.getstate()[0]:
                    as_utf8.decode(block)
                    encoding = "UTF-8"
            except UnicodeDecodeError as error:
                return declared or decode(error.object, str(path))[1]
    return encoding
