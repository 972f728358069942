"""A column whose cells each list a row's labels."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools, Ints
from evalsheet.card.fields import MOST_NAME_LENGTH, Pattern
from evalsheet.dataset.class_list import NEVER_A_NAME, places_in
from evalsheet.dataset.columns import TRAINING, VALIDATION, Columns
from evalsheet.dataset.ignored import IGNORE_FIX, is_ignored
from evalsheet.errors import quote, quote_all
from evalsheet.reading.labels import YES_OR_NO, as_text, spell
from evalsheet.reading.lists import spread
from evalsheet.reading.numbers import BLANKS
from evalsheet.text import tidy

SEPARATORS = "|;, "
"""Each may occur inside the labels that an earlier one separates."""
GLIMPSE_ROWS = 2_000
_QUOTED = re.compile(r"""(?<![^|;, ])(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?![^|;, ])""")
_ESCAPE = re.compile(r"\\(?:(x[0-9a-f]{2}|u[0-9a-f]{4}(?:\\ud[c-f][0-9a-f]{2})?|U[0-9a-f]{8})|[nrt]|(.))", re.I)
_CALL = re.compile(r"(?:array|tensor|list|frozenset)\(([\[{].*[\]}])(?:, ?\w+=.*)?\)|(?:c|set|frozenset)(\(.*\))")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(('[^']*'|[^)]*)\)")
_CLOSING = {"[": "]", "(": ")", "{": "}"}


def split_cell(cell: str, separator: str) -> list[str]:
    """The labels in a bare list, or in one as Python, JSON, NumPy, R or a database prints it."""
    inside = _unwrapped(cell)
    items = re.findall(rf"({_QUOTED.pattern})|([^{separator} ][^{separator}]*)", cell if inside is None else inside)
    return [label for quoted, bare in items if (label := tidy(_unescaped(quoted[1:-1]) if quoted else bare))]


def _unwrapped(cell: str) -> str | None:
    """What lies between a list's brackets, or None if it has none."""
    if cell == "character(0)":
        return ""
    if call := _CALL.fullmatch(cell):
        cell = call[1] or call[2]
    if len(cell) < 2 or _CLOSING.get(cell[0]) != cell[-1]:
        return None
    inside = _NUMPY_SCALAR.sub(r"\1", cell[1:-1]).strip()
    # In "(a)|(b)" the brackets are the labels' own.
    closes_early = cell[-1] in _QUOTED.sub("", inside).partition(cell[0])[0]
    return None if closes_early else inside


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if not escape[1]:
            return escape[2] or " "
        # JSON writes a character past U+FFFF as two halves.
        halves = "".join(chr(min(int(digits[1:], 16), 0x10FFFF)) for digits in escape[1].split("\\"))
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    return _ESCAPE.sub(character, text)


def _distinct_cells(values: pa.ChunkedArray) -> tuple[list[str], Ints]:
    if pa.types.is_nested(values.type):
        values = pa.chunked_array([[None if row is None else repr(row) for row in values.to_pylist()]], pa.string())
    encoded = as_text(values).combine_chunks().dictionary_encode()
    return [tidy(cell) for cell in encoded.dictionary.to_pylist()], np.asarray(encoded.indices)


def _separator(cells: list[str]) -> str:
    used = {character for cell in cells for character in _QUOTED.sub("", _unwrapped(cell) or cell)}
    return next((separator for separator in SEPARATORS if separator in used), SEPARATORS[-1])


def _is_vectors(values: pa.ChunkedArray, ignore: list[str], *, if_in_doubt: bool) -> bool:
    """Whether the lists hold a yes or a no for every label, as [0, 1, 0] does, and not the labels themselves."""
    cells = _distinct_cells(values[:GLIMPSE_ROWS].drop_null() or values.drop_null()[:GLIMPSE_ROWS])[0]
    separator = _separator(cells)
    lists = [items for cell in cells if cell.casefold() not in BLANKS and (items := split_cell(cell, separator))]
    answers = {spell(item).casefold().rstrip(".") for items in lists for item in items}
    others = (answer for answer in answers if answer not in (*YES_OR_NO, *BLANKS))
    if not answers & set(YES_OR_NO) or not all(each.startswith("-") or is_ignored(each, ignore) for each in others):
        return False
    lengths = set(map(len, lists))
    repeats = any(items.count(item) > 1 for items in lists for item in items if not is_ignored(item, ignore))
    # [0, 1] on every row could be either.
    return repeats or (if_in_doubt and len(lengths) == 1 and lengths != {1})


@dataclass
class LabelLists:
    columns: Columns
    name: str
    cells: list[str]
    """The distinct ones."""
    codes: Ints
    ignore: list[str]
    known: Collection[str] = ()
    """Labels from elsewhere. A cell that is one of them is not split, whatever is in it."""

    @cached_property
    def separator(self) -> str:
        return _separator(self.cells)

    @cached_property
    def _items(self) -> list[list[str]]:
        is_one = [(_unwrapped(cell) or cell) in self.known for cell in self.cells]
        separator = _separator([cell for cell, one in zip(self.cells, is_one, strict=True) if not one])
        return [
            [_unwrapped(cell) or cell] if one else split_cell(cell, separator)
            for cell, one in zip(self.cells, is_one, strict=True)
        ]

    @cached_property
    def _distinct_items(self) -> set[str]:
        return {item for items in self._items for item in items}

    @cached_property
    def labels(self) -> set[str]:
        items = (item for item in self._distinct_items if not is_ignored(item, self.ignore))
        return {item for item in items if item in self.known or item.casefold() not in NEVER_A_NAME}

    def unlabelled(self) -> Bools:
        """The rows that list only values to ignore. Where those also follow real labels, they are mere padding."""
        marks = {item for item in self._distinct_items if is_ignored(item, self.ignore)}
        marked = self._listing(marks)
        is_padding = marked.any() and (marked & self._listing(self.labels)).any()
        return np.zeros_like(marked) if is_padding else marked

    def read(self, names: list[str], *, are_listed: bool) -> Bools:
        """By label, and then by row. `are_listed` if the names come from the card or from other columns' headers."""
        places = dict(zip(self.labels, places_in(names, list(self.labels)), strict=True))
        cut_short = {label for label in places if len(label) > MOST_NAME_LENGTH or label == "..."}
        unclear = {label for label in places if label.casefold() in BLANKS and not (are_listed and places[label] >= 0)}
        unknown = {label for label in places if places[label] < 0} - cut_short - unclear
        self._reject(cut_short, "is not a whole label", "Save the lists as JSON.")
        fix = "If it is a label, list the labels under `classes`. For no labels, leave the cell empty."
        self._reject(unclear, "may be a label or stand for none", f"{fix} {IGNORE_FIX}")
        fix = "Every label needs its place in `classes` and under each pattern. Lists of scores go under `scores`."
        self._reject(unknown, f"is not one of {quote_all(names, 8)}", f"{fix} {IGNORE_FIX}")
        self.columns.require(self.name, self._blank())
        given = np.zeros((len(names), len(self.cells)), bool)
        for cell, items in enumerate(self._items):
            given[[places[item] for item in items if item in places], cell] = True
        return given.take(self.codes, 1)

    def _blank(self) -> Bools:
        """An empty cell has no labels, unless the others are in brackets or its whole part is empty."""
        blanks = {item for item in self._distinct_items - self.labels if not is_ignored(item, self.ignore)}
        blank = self._listing(blanks)
        empty = np.array([not cell for cell in self.cells])[self.codes]
        if any(_unwrapped(cell) == "" for cell in self.cells) or all(_unwrapped(c) for c in self.cells if c):
            return np.asarray(blank | empty)
        for role in (TRAINING, VALIDATION):
            part = self.columns.roles == role
            blank |= part & empty[part].all()
        return np.asarray(blank)

    def _listing(self, labels: set[str]) -> Bools:
        """The rows that list any of these."""
        if not labels:
            return np.zeros(len(self.codes), bool)
        return np.array([not labels.isdisjoint(items) for items in self._items])[self.codes]

    def _reject(self, labels: set[str], fault: str, fix: str) -> None:
        if (rows := self._listing(labels) & ~self.columns.ignored).any():
            first = next(item for item in self._items[self.codes[rows.argmax()]] if item in labels)
            self.columns.reject(self.name, rows, f"{quote(first)} {fault}", fix)


def find_lists(
    columns: Columns, named: Mapping[str, str] | None, ignore: list[str], *, truth_is_lists: bool = False
) -> LabelLists | None:
    """The lists of labels that the card names here, if it does. Lists of yes or no become a column for each label."""
    name = Pattern(named["*"]).list_column if named and "*" in named else None
    if not name or name not in columns.table.columns:
        return None
    values = columns.table.columns[name]
    if pa.types.is_struct(values.type) or _is_vectors(values, ignore, if_in_doubt=not truth_is_lists):
        columns.table = spread(columns.table, name)
        return None
    return LabelLists(columns, name, *_distinct_cells(values), ignore)


def share_labels(lists: list[LabelLists], names: list[str]) -> None:
    """Let the columns with the plainest separators tell the others that "science fiction" is one label."""
    known = set(names)
    for each in sorted(lists, key=lambda each: SEPARATORS.index(each.separator)):
        each.known = frozenset(known)
        known |= each.labels
