"""The columns that a card names, still untyped, and how to find them by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.fields import Pattern
from evalsheet.errors import MOST_PROBLEMS, InputError, Problem, quote, suggest
from evalsheet.reading.cells import cell_text
from evalsheet.text import fold, tidy

Wanted = Mapping[str, str]
"""Column names as the card spells them, each with the card key that names it."""
Worthwhile = Callable[[str, list[str]], bool]
"""From a column's name and first values, whether to read it though the card does not name it."""
GLIMPSE_ROWS, HEADER_SEARCH_ROWS = 50, 100


@dataclass(frozen=True)
class Request:
    wanted: Wanted
    also: Worthwhile = lambda *_: False
    sheet: str | None = None
    encoding: str | None = None

    def names(self, column: str) -> bool:
        patterns = [each for each in self.wanted if isinstance(each, Pattern)]
        return column in self.wanted or any(each.part_of(column) or column == each.list_column for each in patterns)

    def choose(self, header: Sequence[str], glimpse: Callable[[int], list[Any]], place: str) -> dict[str, int]:
        """The positions of the wanted columns, and of any other that its first values show to be worth reading."""
        positions = self._find(header, place)
        for position in sorted(set(range(len(header))) - set(positions.values())):
            name = tidy(header[position]) or f"column {position + 1}"
            if name not in positions and self.also(name, [cell_text(cell) for cell in glimpse(position)]):
                positions[name] = position
        return positions

    def choose_under(self, header: list[str], top: list[list[Any]], place: str) -> dict[str, int]:
        """As `choose`, in a text file or a sheet, where the header is only a row and may be missing."""
        if not columns_found(header, self.wanted) and _is_like_the_rows(header, top):
            cause = "there is no header: this row holds values, like those below it."
            raise InputError(Problem(place, cause, "Add a first row that names the columns."))
        return self.choose(header, lambda i: [row[i] for row in top if i < len(row)], place)

    def _find(self, header: Sequence[str], place: str) -> dict[str, int]:
        """Each wanted column's position. An exact spelling wins; otherwise case and spacing are ignored."""
        alike, positions, problems = defaultdict(list), {}, []
        for position, name in enumerate(header):
            alike[fold(name)].append(position)
        for asked, key in self.wanted.items():
            for column in _names_for(asked, header, self.wanted):
                if len(matches := [i for i in alike[fold(column)] if header[i] == column] or alike[fold(column)]) == 1:
                    positions[column] = matches[0]
                elif matches:
                    cause = f"columns {' and '.join(str(i + 1) for i in matches)} are each named {quote(column)}."
                    problems.append(Problem(place, cause, "Rename or remove all but one."))
                elif len(problems) < MOST_PROBLEMS:
                    cause = f"there is no column {quote(column)}, which the card names under `{key}`."
                    problems.append(Problem(place, cause, suggest(column, filter(None, header))))
        if problems:
            raise InputError(*problems)
        return positions


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, pa.ChunkedArray]
    form: str = ""
    locate: Callable[[int], str] = lambda row: f"row {row + 1}"
    """Where a row stands in its file."""
    captions: pa.ChunkedArray | None = None
    """The first column of a text file or a sheet, where a row of totals has its label."""
    delimiter: str | None = None
    sha256: str = ""
    lists: tuple[str, ...] = ()
    """The patterns whose columns were places in a list."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def take(self, rows: Ints) -> "Table":
        """These rows, which still know their lines. A row of -1 is blank."""
        chosen, locate = pa.array(rows, mask=rows < 0), self.locate
        columns = {name: values.take(chosen) for name, values in self.columns.items()}
        captions = self.captions.take(chosen) if self.captions else None
        return replace(self, columns=columns, captions=captions, locate=lambda row: locate(max(int(rows[row]), 0)))


def matching(pattern: Pattern, names: Iterable[str], wanted: Wanted) -> dict[str, str]:
    """Each class that the pattern finds, with its column. What the card names more exactly is left out."""
    exact = {fold(column) for column in wanted if not isinstance(column, Pattern)}
    longer = [other for other in wanted if isinstance(other, Pattern) and len(other) > len(pattern)]
    free = (name for name in names if fold(name) not in exact and not any(other.part_of(name) for other in longer))
    return {part: name for name in free if (part := pattern.part_of(name))}


def _names_for(asked: str, header: Sequence[str], wanted: Wanted) -> list[str]:
    """A pattern stands for a column of lists if the header has that, and otherwise for a column to each class."""
    if not isinstance(asked, Pattern):
        return [asked]
    if asked.list_column and fold(asked.list_column) in map(fold, header):
        return [asked.list_column]
    return list(matching(asked, header, wanted).values()) or [asked.list_column or asked]


def columns_found(row: Sequence[str], wanted: Wanted) -> int:
    """How many of the card's columns this row would name, as a header."""
    names = set(map(fold, row))
    return sum(fold(_names_for(asked, row, wanted)[0]) in names for asked in wanted)


def _is_like_the_rows(header: list[str], top: list[list[Any]]) -> bool:
    """Each name is a number above numbers, a code above codes or a word that recurs. But pandas writes 0, 1, 2."""

    def kind(cell: str) -> str:
        return "0" if re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+|%)?", cell) else re.sub(r"(?s)\A\D*\d.*", "A0", cell)

    below = {(i, kind(cell_text(cell))) for row in top if row != header for i, cell in enumerate(row)}
    return header != [str(i) for i in range(len(header))] and set(enumerate(map(kind, header))) <= below


def header_score(row: Sequence[str], below: Sequence[Sequence[str]], wanted: Wanted) -> tuple[int, bool, bool]:
    """The card's columns decide. Where it names none that are here, a header is as wide and full as the rows below."""
    filled, *others = (sum(bool(cell.strip()) for cell in each) for each in (row, *below[:10]))
    fits = any(len(each) == len(row) for each in below[:10]) and filled > max(others, default=0) * 0.6
    return columns_found(row, wanted), filled > 1 and fits, filled > 1
