"""Typed access to a table that gathers every fault, so that one run reports them all."""

from collections.abc import Iterable
from copy import copy

import numpy as np
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Floats
from evalsheet.card.load import CardSource
from evalsheet.card.schema import Card
from evalsheet.data.labels import Labels, as_text, parse_labels
from evalsheet.data.numbers import Decimal, infer_decimal, is_interpreted, parse_numbers, reads_both_ways
from evalsheet.data.table import Table, Wanted
from evalsheet.errors import InputError, Problem, quote, quote_all

LARGEST_NUMBER = 1e100
MOST_LEVELS = 5_000
TEST, TRAINING, VALIDATION = range(3)
_ONLY_FOR_THE_TEST = ("baseline", "compare", "prediction_intervals")


class Columns:
    def __init__(self, table: Table, card: Card, source: CardSource) -> None:
        self.table, self.card, self.source = table, card, source
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.dropped = np.zeros(len(table), bool)
        self.decimal: Decimal = "point"
        self.roles = np.full(len(table), TEST, np.int8)
        self.part_names: dict[int, str] = {}
        self.unfilled: set[tuple[int, str]] = set()
        """The parts, and the card's keys, for which the file has no values."""
        self.rival_tables: dict[str, Table] = {}
        self._keys: Wanted = card.columns()

    @property
    def scored(self) -> Bools:
        return np.asarray(self.roles == TEST)

    def beside(self, table: Table, keys: Wanted) -> "Columns":
        """Another file's columns for the same rows. Its faults, notes and dropped rows join these."""
        other = copy(self)
        other.table, other._keys = table, keys
        return other

    def settle_decimal(self, numeric: Iterable[str | None]) -> None:
        """Choose one decimal mark for the file, from all the columns that hold numbers."""
        named = (*numeric, self.card.weight, *self.card.bins)
        names = [name for name in named if name and name in self.table.columns]
        decimal = self.card.decimal or infer_decimal([self.table.columns[name] for name in names], self.table.delimiter)
        if decimal is None:
            fix = "Add `decimal: point` or `decimal: comma` to the card, to say which mark starts the decimals."
            for name in names:
                self.reject(name, reads_both_ways(self.table.columns[name]), "{} could be thousands or decimals", fix)
            self.raise_problems()
        self.decimal = decimal or "point"
        if self.decimal == "comma" and (note := "Numbers were read with a decimal comma.") not in self.notes:
            self.notes.append(note)

    def numbers(self, name: str, *, required: bool = True, hint: str = "") -> Floats:
        values, unreadable = parse_numbers(self.table.columns[name], self.decimal)
        self.reject(name, unreadable, "{} is not a number", f"Correct it, or remove the row if it is not data. {hint}")
        self.reject(name, np.abs(values) > LARGEST_NUMBER, "{} is infinite or too large", "Give a finite number.")
        if required:
            self.require(name, np.isnan(values) & ~unreadable)
        return values

    def require_same_scale(self, numbers: dict[str, Floats]) -> None:
        """For columns of one quantity. 12% beside 12.5, or 1.200 beside 1200.5, were written in different styles."""
        if self.problems or not any(is_interpreted(self.table.columns[name], self.table.delimiter) for name in numbers):
            return
        sizes = [np.median(size) for values in numbers.values() if len(size := np.abs(values[np.abs(values) > 0]))]
        if sizes and max(sizes) > 30 * min(sizes):
            cause = "as read, these differ in size over thirty times, so they seem to be written in different styles."
            fix = "Write them alike: with the same decimal mark, and with percent signs in both or in neither."
            self.problems.append(Problem(f"{self.table.name}, columns {quote_all(numbers)}", cause, fix))

    def require_same_truth(self, differs: Bools) -> None:
        """For a rival's file that repeats the truth. If that differs, the ids do not name the same cases."""
        cause = "the truth here, {}, is not the truth that the predictions give for this id"
        fix = "Check that both files are of the same cases, with the same ids."
        self.reject(self.card.truth, differs & self.scored & ~self.dropped, cause, fix)

    def distinct(self, name: str) -> int:
        return int(pc.count_distinct(self.table.columns[name]).as_py())

    def labels(self, name: str, fix: str) -> Labels:
        """The column as names. `fix` says what to do when it holds far too many to be names."""
        encoded = as_text(self.table.columns[name]).combine_chunks().dictionary_encode()
        if len(encoded.dictionary) > MOST_LEVELS:
            cause = f"it has {len(encoded.dictionary):,} different values; the limit is {MOST_LEVELS:,}."
            raise InputError(*self.problems, Problem(f"{self.table.name}, column {quote(name)}", cause, fix))
        return parse_labels(encoded)

    def require(self, name: str, blank: Bools) -> None:
        """A column may be blank throughout the training or validation rows, which then do without it."""
        key = self._keys.get(name, "compare")
        for role in (TRAINING, VALIDATION) if blank.any() else ():
            part = self.roles == role
            if blank[part].all() or (key in _ONLY_FOR_THE_TEST and blank[part].any()):
                self.unfilled.add((role, key))
                blank = blank & ~part
        if self.card.missing == "drop":
            self.dropped |= blank
        else:
            fix = "Fill it in, or add `missing: drop` to the card to leave such rows out and have them counted."
            self.reject(name, blank, "the value is blank", fix)

    def reject(self, name: str, faulty: Bools, cause: str, fix: str) -> None:
        """Record a fault on these rows, if there are any. In `cause`, {} stands for the first such value."""
        rows = np.flatnonzero(faulty)
        if not len(rows):
            return
        first = int(rows[0])
        cause = cause.replace("{}", quote(self.table.columns[name][first].as_py()), 1) + "."
        if len(rows) > 1:
            others = ", ".join(self.table.locate(int(row)) for row in rows[1:4])
            cause += f" The same goes for {others}" + (f" and {len(rows) - 4:,} more." if len(rows) > 4 else ".")
        place = f"{self.table.name}, {self.table.locate(first)}, column {quote(name)}"
        self.problems.append(Problem(place, cause, fix.strip()))

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError(*self.problems)
