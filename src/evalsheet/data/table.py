"""The columns that a card names, still untyped, and how to find them by name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.fields import Pattern
from evalsheet.errors import MOST_PROBLEMS, InputError, Problem, quote, suggest
from evalsheet.text import fold, tidy

Wanted = Mapping[str, str]
"""Column names as the card spells them, each with the card key that names it."""
Worthwhile = Callable[[str, list[str]], bool]
"""From a column's name and first values, whether to read it though the card does not name it."""
GLIMPSE_ROWS = 50


@dataclass(frozen=True)
class Request:
    wanted: Wanted
    also: Worthwhile = lambda *_: False
    sheet: str | None = None


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, pa.ChunkedArray]
    sha256: str
    form: str
    lines: Sequence[int] | None = None
    delimiter: str | None = None
    line_word: str = "line"
    lists: tuple[str, ...] = ()
    """The patterns whose columns were places in a list."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def take(self, rows: Ints) -> "Table":
        """These rows, which still know their lines. A row of -1 is blank."""
        columns = {name: values.take(pa.array(rows, mask=rows < 0)) for name, values in self.columns.items()}
        lines = np.asarray(range(1, len(self) + 1) if self.lines is None else self.lines)[rows].tolist()
        return replace(self, columns=columns, lines=lines, line_word="row" if self.lines is None else self.line_word)

    def locate(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"{self.line_word} {self.lines[row]}"


def matching(pattern: Pattern, names: Iterable[str], wanted: Wanted) -> dict[str, str]:
    """Each class that the pattern finds, with its column. What the card names more exactly is left out."""
    exact = {fold(column) for column in wanted if not isinstance(column, Pattern)}
    longer = [other for other in wanted if isinstance(other, Pattern) and len(other) > len(pattern)]
    free = (name for name in names if fold(name) not in exact and not any(other.part_of(name) for other in longer))
    return {part: name for name in free if (part := pattern.part_of(name))}


def choose_columns(
    header: Sequence[str], glimpses: Iterable[tuple[int, list[str]]], request: Request, place: str
) -> dict[str, int]:
    """The positions of the wanted columns, and of any other that its first values show to be worth reading."""
    positions = _find_columns(header, request.wanted, place)
    used = set(positions.values())
    for position, values in glimpses:
        name = tidy(header[position]) or f"column {position + 1}"
        if position not in used and name not in positions and request.also(name, values):
            positions[name] = position
    return positions


def _find_columns(header: Sequence[str], wanted: Wanted, place: str) -> dict[str, int]:
    """Each wanted column's position. An exact spelling wins; otherwise case and spacing are ignored."""
    spelt, alike = defaultdict(list), defaultdict(list)
    for position, name in enumerate(header):
        spelt[name].append(position)
        alike[fold(name)].append(position)
    positions, problems = {}, []
    for asked, key in wanted.items():
        found = [asked]
        if isinstance(asked, Pattern):
            whole = asked.list_column
            by_class = () if whole and alike[fold(whole)] else matching(asked, header, wanted).values()
            found = [*by_class] or [whole or asked]
        for column in found:
            if len(matches := spelt.get(column) or alike[fold(column)]) == 1:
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
