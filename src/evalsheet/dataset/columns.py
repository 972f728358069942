"""Typed access to a table that gathers every fault, so that one run reports them all."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Floats
from evalsheet.card.fields import MOST_NAME_LENGTH, Pattern
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.items import Items, identify
from evalsheet.dataset.merged import Merged, Within
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.reading.labels import YES_OR_NO, Labels, as_text, parse_labels
from evalsheet.reading.numbers import BLANKS, Decimal, infer_decimal, is_interpreted, parse_numbers, reads_both_ways
from evalsheet.reading.table import Table, Wanted, matching
from evalsheet.results import Record

LARGEST_NUMBER = 1e100
MOST_LEVELS = 5_000
_YES_OR_NO = "Write 1 and 0, true and false, yes and no, or pass and fail."
TEST, TRAINING, VALIDATION, SHIFTED = range(4)


class Columns:
    def __init__(self, table: Table, card: Card, source: CardSource) -> None:
        self.table, self.card, self.source = table, card, source
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.records: list[Record] = []
        """What opening the files has shown already, such as checks on a log."""
        self.dropped = np.zeros(len(table), bool)
        self.ignored = np.zeros(len(table), bool)
        """Rows whose truth the card says to ignore. They are dropped too, and nothing else in them is checked."""
        self.decimal: Decimal = "point"
        self.has_decimal = False
        self.roles = np.full(len(table), TEST, np.int8)
        self.part_names: dict[int, str] = {}
        self.unfilled: set[tuple[int, str]] = set()
        """The parts, and the card's keys, for which the file has no values."""
        self.inputs: dict[str, Table] = {}
        """Every file that was read, by its role."""
        self.systems: dict[str, Table] = {}
        """Under `systems`, each rival's own rows."""
        self.rival_files: dict[str, Columns] = {}
        """For each rival that has rows of its own, those rows beside the model's."""
        self.confirmed: set[str] = set()
        """The other files in which each row's truth or question was compared with that in the predictions."""
        self.merged: Merged | None = None
        """Where each row stands for many."""
        self._keys: Wanted = card.columns()
        self._parsed: dict[tuple[str, Decimal], tuple[Floats, Bools]] = {}

    @cached_property
    def items(self) -> Items:
        items = identify(self.table, self.card, self.card.id_columns)
        self.notes += items.notes
        return items

    @property
    def scored(self) -> Bools:
        return np.asarray((self.roles == TEST) | (self.roles == SHIFTED))

    def within(self, name: str | None) -> Within | None:
        """None unless that column's values were merged."""
        return self.merged.within.get(name) if self.merged and name else None

    def count(self, rows: Bools) -> int:
        """How many rows of the file these are."""
        return int(self.merged.counts[rows].sum() if self.merged else np.count_nonzero(rows))

    def by_class(self, named: Mapping[str, str]) -> dict[str, str]:
        """Each class's column, from a mapping that may be a pattern."""
        return matching(Pattern(named["*"]), self.table.columns, self._keys) if "*" in named else dict(named)

    def beside(self, table: Table, keys: Wanted) -> "Columns":
        """Another file's columns for the same rows. Its faults, notes and dropped rows join these."""
        other = copy(self)
        other.table, other._keys, other._parsed = table, keys, {}
        return other

    def apart(self, table: Table, keys: Wanted) -> "Columns":
        """Another file with rows of its own. Its faults and notes join these."""
        other = self.beside(table, keys)
        other.dropped, other.roles = np.zeros(len(table), bool), np.full(len(table), TEST, np.int8)
        other.ignored = np.zeros(len(table), bool)
        return other

    def ignoring(self, rows: Bools) -> "Columns":
        """The same columns, for values that these rows need not have."""
        other = copy(self)
        other.ignored = self.ignored | rows
        return other

    def settle_decimal(self, numeric: Iterable[str | None]) -> None:
        """Choose one decimal mark for the file, from all the columns that hold numbers."""
        named = (*numeric, self.card.weight, self.card.count, *self.card.bins, *self.card.measure_columns.values())
        names = [name for name in named if name and name in self.table.columns]
        decimal = self.card.decimal or infer_decimal([self.table.columns[name] for name in names], self.table.delimiter)
        if decimal is None:
            fix = "Add `decimal: point` or `decimal: comma` to the card, to say which mark starts the decimals."
            for name in names:
                self.reject(name, reads_both_ways(self.table.columns[name]), "{} could be thousands or decimals", fix)
            self.raise_problems()
        self._use_decimal(decimal or "point")

    def _use_decimal(self, decimal: Decimal) -> None:
        self.decimal, self.has_decimal = decimal, True
        if self.decimal == "comma" and (note := "Numbers were read with a decimal comma.") not in self.notes:
            self.notes.append(note)

    def parsed(self, name: str, decimal: Decimal) -> tuple[Floats, Bools]:
        """The column's numbers, unchecked. They are kept until `numbers` asks for them."""
        self._parsed[name, decimal] = parse_numbers(self.table.columns[name], decimal)
        return self._parsed[name, decimal]

    def numbers(self, name: str, *, required: bool = True, hint: str = "") -> Floats:
        kept = self._parsed.pop((name, self.decimal), None)
        values, unreadable = kept or parse_numbers(self.table.columns[name], self.decimal)
        self.reject(name, unreadable, "{} is not a number", f"Correct it, or remove the row if it is not data. {hint}")
        self.reject(name, np.abs(values) > LARGEST_NUMBER, "{} is infinite or too large", "Give a finite number.")
        if required:
            self.require(name, np.isnan(values) & ~unreadable)
        return values

    def flags(self, name: str) -> Bools:
        """A column of yes or no."""
        labels = self.labels(name, _YES_OR_NO)
        meanings = [YES_OR_NO.get(label.casefold()) for label in labels.names]
        blank = labels.where([label.casefold() in BLANKS for label in labels.names])
        self.reject(name, labels.where([m is None for m in meanings]) & ~blank, "{} is not a yes or a no", _YES_OR_NO)
        self.require(name, blank)
        return labels.where([bool(meaning) for meaning in meanings])

    def probabilities(self, name: str, fix: str, hint: str = "") -> Floats:
        values = self.numbers(name, hint=hint)
        self.reject(name, np.isfinite(values) & (np.abs(values - 0.5) > 0.5 + 1e-6), "{} is outside 0 to 1", fix)
        return np.clip(values, 0, 1)

    def scores(self, name: str, score_type: str) -> Floats:
        hint, fix = (
            "This column is read as scores, not labels.",
            "If these are not probabilities, set `score_type` to logit or ranking.",
        )
        return self.probabilities(name, fix, hint) if score_type == "probability" else self.numbers(name, hint=hint)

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
        self.confirmed.add(self.table.name)
        cause = "the truth here, {}, is not the truth that the predictions give for this id"
        fix = "Check that both files are of the same cases, with the same ids."
        self.reject(self.card.truth_column or "", differs & self.scored & ~self.dropped, cause, fix)

    def distinct(self, name: str) -> int:
        return int(pc.count_distinct(self.table.columns[name]).as_py())

    def labels(self, name: str, fix: str) -> Labels:
        """The column as names. `fix` says what to do when it holds far too many to be names."""
        return parse_labels(self.encoded(name, fix, MOST_LEVELS))

    def encoded(self, name: str, fix: str, most: int) -> pa.DictionaryArray:
        text = as_text(self.table.columns[name])
        encoded = (
            (pc.if_else(self.ignored, "", text) if self.ignored.any() else text).combine_chunks().dictionary_encode()
        )
        if len(encoded.dictionary) > most:
            cause = f"it has {len(encoded.dictionary):,} different values; the limit is {most:,}."
            raise InputError(*self.problems, Problem(f"{self.table.name}, column {quote(name)}", cause, fix))
        if (too_long := np.asarray(pc.utf8_length(encoded.dictionary)) > MOST_NAME_LENGTH).any():
            cause = f"{{}} is too long for a name; the limit is {MOST_NAME_LENGTH:,} characters"
            self.reject(name, too_long[np.asarray(encoded.indices)], cause, "Check the column, and its quotes.")
            self.raise_problems()
        return encoded

    def require(self, name: str, blank: Bools) -> None:
        """A column may be blank throughout the training or validation rows, which then do without it."""
        if not blank.any():
            return
        by_pattern = (key for each, key in self._keys.items() if isinstance(each, Pattern) and each.part_of(name))
        key = self._keys.get(name) or next(by_pattern, "compare")
        may_have_gaps = key in (*self.card.needed_only_for_the_test, *self.card.keys_with_gaps)
        for role in (TRAINING, VALIDATION):
            part = self.roles == role
            if blank[part].all() or (may_have_gaps and blank[part].any()):
                self.unfilled.add((role, key))
                blank = blank & ~part
        if self.card.missing == "drop":
            self.dropped |= blank & ~self.ignored
        else:
            fix = "Fill it in, or add `missing: drop` to the card to leave such rows out and have them counted."
            self.reject(name, blank, "the value is blank", fix)

    def reject(self, name: str, faulty: Bools, cause: str, fix: str) -> None:
        """Record a fault on these rows, if there are any. In `cause`, {} stands for the first such value."""
        rows = np.flatnonzero(faulty & ~self.ignored)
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
