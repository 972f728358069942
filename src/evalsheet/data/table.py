"""The columns that a card names, still untyped, and how to find them by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from evalsheet.errors import InputError, Problem, quote, suggest
from evalsheet.text import fold, tidy

Wanted = Mapping[str, str]
"""Column names as the card spells them, each with the card key that names it."""
Worthwhile = Callable[[str, list[str]], bool]
"""From a column's name and first values, whether to read it though the card does not name it."""
GLIMPSE_ROWS = 50


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, pa.ChunkedArray]
    sha256: str
    form: str
    lines: Sequence[int] | None = None
    delimiter: str | None = None
    line_word: str = "line"

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def locate(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"{self.line_word} {self.lines[row]}"


def find_columns(header: Sequence[str], wanted: Wanted, place: str) -> dict[str, int]:
    """Each wanted column's position. An exact spelling wins; otherwise case and spacing are ignored."""
    positions, problems = {}, []
    for column, key in wanted.items():
        matches = [i for i, name in enumerate(header) if name == column]
        matches = matches or [i for i, name in enumerate(header) if fold(name) == fold(column)]
        if len(matches) == 1:
            positions[column] = matches[0]
        elif matches:
            cause = f"columns {' and '.join(str(i + 1) for i in matches)} are each named {quote(column)}."
            problems.append(Problem(place, cause, "Rename or remove all but one."))
        else:
            cause = f"there is no column {quote(column)}, which the card names under `{key}`."
            problems.append(Problem(place, cause, suggest(column, filter(None, header))))
    if problems:
        raise InputError(*problems)
    return positions


def find_extras(
    header: Sequence[str], glimpses: Iterable[tuple[int, list[str]]], taken: Mapping[str, int], also: Worthwhile
) -> dict[str, int]:
    """The other columns that are worth reading, from each position's first values."""
    named = ((tidy(header[i]) or f"column {i + 1}", i, values) for i, values in glimpses if i not in taken.values())
    return {name: position for name, position, values in named if name not in taken and also(name, values)}
