"""For files in which several lines make one case: a table with a row for each case, from which the dataset is built."""

from collections.abc import Collection
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.fields import as_list
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.items import identify
from evalsheet.dataset.opening import assign_roles, select_rows
from evalsheet.dataset.undeclared import refuse_undeclared_split
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import NONE, read_keys
from evalsheet.reading.parts import Reader, read_files
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import Request, Table

Found = TypeVar("Found")
_NUMBERED = " "
"""A table needs one column to have a length. No file's column has this name."""


class Gathered(Columns, Generic[Found]):
    """A row for each case, beside what the task `found` in the cases' lines."""

    def __init__(self, lines: Columns, cases: Table, found: Found) -> None:
        super().__init__(cases, lines.card, lines.source)
        self.inputs, self.notes, self.problems, self.found = lines.inputs, lines.notes, lines.problems, found
        assign_roles(self)

    def add_rival(self, name: str, cases: Table) -> None:
        """One that has lines of its own, which the task has matched to these cases. It may have measures too."""
        self.rival_files[name] = self.beside(cases, {})
        self.confirmed.add(cases.name)


def open_lines(predictions: PredictionsSource, request: Request, card: Card, source: CardSource) -> Columns:
    """A table's chosen lines. What would vanish once they are gathered, such as a second model, is refused now."""
    lines = select_rows(read_table(predictions, request), card, source)
    refuse_undeclared_split(lines)
    identify(lines.table, card, [])
    return lines


def read_headerless(predictions: PredictionsSource, encoding: str | None, read: Reader, as_a_table: str) -> Table:
    """Files in a task's own form. `as_a_table` says what a card needs for a table instead."""
    paths = as_list(predictions)
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError(Problem("the predictions", "the card does not name this table's columns.", as_a_table))
    return read_files([Path(path) for path in paths], Request({}, encoding=encoding), read)


def describing(table: Table, card: Card) -> list[str]:
    """The columns that may describe a whole case, which are all but those that choose or score its lines."""
    rivals = (name for rival in card.compare.values() for name in card.rival_columns(rival))
    choosing = (name for name, key in card.columns().items() if key in ("where", "systems"))
    of_lines = {*card.task_columns(), card.baseline.column, *rivals, *choosing}
    grouped = (part.column for grouping in card.groupings for part in grouping)
    of_lines -= {*card.id_columns, card.cluster, *grouped, *card.measure_columns.values()}
    return [name for name in table.columns if name not in of_lines]


def gather(lines: Table, names: Collection[str], cases: Ints, size: int, card: Card, noun: str) -> Table:
    """These columns, with one value for each case. `cases` gives each line's, and any from `size` up is left out.

    The value may be on only some of a case's lines. A column that differs within a case is dropped or, if the card
    names it, refused.
    """
    columns = {_NUMBERED: pa.chunked_array([np.arange(size)])}
    named = {name: "explore" for name in names if card.explores(name) and not card.explores_all} | card.columns()
    for name in names:
        codes = read_keys(lines.columns[name], any_case=True, blanks=("",))[0]
        filled = np.flatnonzero((codes != NONE) & (cases < size))
        first = first_lines(cases, size, filled)
        if not len(differing := filled[codes[filled] != codes[first[cases[filled]]]]):
            columns[name] = lines.columns[name].take(pa.array(first, mask=first == NONE))
        elif name in named:
            line, earlier = int(differing[0]), int(first[cases[differing[0]]])
            here, there = (quote(lines.columns[name][each].as_py()) for each in (line, earlier))
            cause = f"this is {here}, but it is {there} on {lines.locate(earlier)}, which is of the same {noun}."
            fix = f"The {noun} is the unit, so `{named[name]}` needs one value for each."
            raise InputError(Problem(f"{lines.name}, {lines.locate(line)}, column {quote(name)}", cause, fix))

    def locate(case: int) -> str:
        own = np.flatnonzero(cases == case)
        return lines.locate(int(own[0])) if len(own) else f"a {noun} that has no row here"

    return replace(lines, columns=columns, locate=locate, captions=None)


def first_lines(cases: Ints, size: int, among: Ints) -> Ints:
    """For each case, the first of these lines that is its own, or NONE."""
    first = np.full(size, len(cases))
    np.minimum.at(first, cases[among], among)
    return np.where(first < len(cases), first, NONE)
