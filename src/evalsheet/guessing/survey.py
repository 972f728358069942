"""What each column of an unknown file looks like."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.card.fields import Pattern
from evalsheet.dataset.timeline import could_be_time
from evalsheet.errors import InputError
from evalsheet.reading.labels import as_text, is_blank, meaning, spell
from evalsheet.reading.numbers import infer_decimal, parse_numbers
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import GLIMPSE_ROWS, Request, Table

SAMPLED_ROWS = 5000
FEW_LEVELS = 100
NOT_LABELLED = ("-100", "-999", "255", "-1")
UNNAMED = re.compile(r"column \d+|Unnamed: \d+|__index_level_\d+__")
_MAPPING_OF_NUMBERS = re.compile(r"""\{['"][^'"]+['"]: ?-?[\d.]+(e-?\d+)?,""")
_LIST = re.compile(r"\[|\w+\(\[|[({]\s*(-?[\d.][^,\s]*[,\s]+-?[\d.]|['\"][^:]*$)")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: pa.ChunkedArray
    numbers: Floats
    """NaN throughout, unless nearly every value is a number."""
    ignored: str | None = None
    """A value such as -100 that seems to mark rows with no label. Those rows count as blank here."""

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower()))

    def is_named(self, words: str) -> bool:
        """Whether one of these is a word of its name, or the whole name run together."""
        return not {*self.words, re.sub(r"[\W_]", "", self.name.lower())}.isdisjoint(words.split())

    def is_named_only(self, words: str) -> bool:
        return bool(self.words) and self.words <= set(words.split())

    @cached_property
    def filled(self) -> Bools:
        blank = is_blank(self.values)
        if not self.is_numeric:  # Among words, None is a class like any other.
            blank = blank & (self.labels != "none")
        return np.asarray(~blank & (self.labels != self.ignored))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each label's meaning, with a spelling of it."""
        texts = as_text(self.values).filter(pa.array(self.filled)).unique().to_pylist()
        found = {meaning(text): spell(text) for text in texts}
        return {key: found[key] for key in ("0", "1")} if set(found) == {"0", "1", "none"} else found

    @cached_property
    def levels(self) -> set[str]:
        return set(self.spellings)

    @cached_property
    def labels(self) -> NDArray[Any]:
        encoded = as_text(self.values).combine_chunks().dictionary_encode()
        meanings = np.array([meaning(text) for text in encoded.dictionary.to_pylist()], object)
        return np.asarray(meanings[np.asarray(encoded.indices)])

    @cached_property
    def codes(self) -> Ints:
        return np.asarray(pa.array(self.labels).dictionary_encode().indices, np.int64)

    @cached_property
    def is_numeric(self) -> bool:
        return bool(np.isfinite(self.numbers).any())

    @cached_property
    def has_fractions(self) -> bool:
        return bool((np.nan_to_num(self.numbers) % 1).any())

    @cached_property
    def is_probability(self) -> bool:
        return self.has_fractions and not (np.abs(self.numbers - 0.5) > 0.500001).any()

    @property
    def is_yes_or_no(self) -> bool:
        return not self.has_fractions and bool(self.levels) and self.levels <= {"0", "1"}

    @cached_property
    def is_date(self) -> bool:
        return could_be_time(self.name, as_text(self.values[:GLIMPSE_ROWS]).to_pylist())

    @property
    def is_distinct(self) -> bool:
        return len(self.levels) > 0.95 * len(self.values)


@dataclass(frozen=True)
class Survey:
    columns: list[Column]
    lists: dict[str, list[Column]]
    """The columns that hold a list in each row. Where the lists are of one length, each has a column for each place."""
    list_cells: list[Column]
    """Those columns again, as the text of their first cells."""

    def named(self, words: str) -> Column | None:
        return next((column for column in self.columns if column.is_named(words)), None)

    def exactly(self, *names: str) -> Column | None:
        return next((column for column in self.columns if column.name.lower() in names), None)

    def without(self, columns: Iterable[Column | None]) -> "Survey":
        names = {column.name for column in columns if column}
        return replace(self, columns=[column for column in self.columns if column.name not in names])


def survey(source: PredictionsSource, sheet: str | None, encoding: str | None) -> Survey:
    listed: dict[str, list[str]] = {}

    def is_plain(name: str, values: list[str]) -> bool:
        first = next(filter(None, values), "")
        if _LIST.match(first) or _MAPPING_OF_NUMBERS.match(first):
            listed[name] = values
        return not (name in listed or first.startswith("{") or UNNAMED.fullmatch(name))

    table = read_table(source, Request({}, is_plain, sheet, encoding))
    rows = _sample(table)
    columns = _described(table, rows)
    lists: dict[str, list[Column]] = {name: [] for name in listed}
    for name in lists:
        with suppress(InputError):  # Lists of labels differ in length.
            spread = read_table(source, Request({Pattern(f"{name}.*"): "scores"}, sheet=sheet, encoding=encoding))
            lists[name] = _described(spread, rows) if columns else []
    # JSON's lists come with a column for each place already.
    for first in (column for column in columns if re.fullmatch(r"[^.]+\.0", column.name)):
        name = first.name.removesuffix(".0")
        lists[name] = [column for column in columns if re.fullmatch(rf"{re.escape(name)}\.\d+", column.name)]
        listed[name] = as_text(first.values[:GLIMPSE_ROWS]).to_pylist()
    cells = [Column(name, pa.chunked_array([texts]), np.full(len(texts), np.nan)) for name, texts in listed.items()]
    return Survey([replace(column, ignored=_not_labelled(column, columns)) for column in columns], lists, cells)


def _sample(table: Table) -> Ints:
    """Random rows, and one for each rare label, so that a sample has all the classes that the file has."""
    if len(table) <= SAMPLED_ROWS:
        return np.arange(len(table))
    rows = [np.random.default_rng(0).choice(len(table), SAMPLED_ROWS, replace=False)]
    for values in table.columns.values():
        if len(values.take(rows[0]).unique()) <= FEW_LEVELS:
            rows.append(np.asarray(pc.index_in(values.unique()[: 2 * FEW_LEVELS], values)))
    return np.unique(np.concatenate(rows))


def _described(table: Table, rows: Ints) -> list[Column]:
    columns = []
    for name, whole in table.columns.items():
        values = whole.take(rows)
        numbers, unreadable = parse_numbers(values, infer_decimal([values], table.delimiter) or "point")
        is_numeric = np.isfinite(numbers).sum() > 10 * unreadable.sum()
        columns.append(Column(name, values, np.where(is_numeric & (np.abs(numbers) < 1e100), numbers, np.nan)))
    return columns


def _not_labelled(column: Column, columns: list[Column]) -> str | None:
    """A code that stands apart from classes numbered from 0, and that no model here predicts."""
    if column.has_fractions or not {"0", "1"} <= column.levels or len(column.levels) > FEW_LEVELS:
        return None
    odd = [level for level in column.levels if not (level.isdigit() and int(level) < len(column.levels))]
    if len(odd) != 1 or odd[0] not in NOT_LABELLED:
        return None
    is_predicted = any(other is not column and other.levels == column.levels for other in columns)
    return None if is_predicted and odd == ["-1"] else odd[0]


def families(columns: Iterable[Column]) -> dict[str, dict[str, Column]]:
    """Patterns such as `prob_*` that fit several of these columns, each with its columns by class."""
    found: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in columns:
        name = column.name
        for cut in re.finditer(r"[_.:\- ]|(?<=[a-zA-Z])(?=\d)", name):
            found[f"{name[: cut.end()]}*"][meaning(name[cut.end() :])] = column
            found[f"*{name[cut.start() :]}"][meaning(name[: cut.start()])] = column
    return {pattern: members for pattern, members in found.items() if len(members) > 1 and pattern.count("*") == 1}


def are_unique(*columns: Column) -> bool:
    """Whether no two rows agree in all of these."""
    return len(set(zip(*(column.codes for column in columns), strict=True))) == len(columns[0].values)


def varies_within(column: Column, *case: Column) -> bool:
    """Whether it differs among rows that agree in all the columns of `case`."""
    cases = list(zip(*(each.codes for each in case), strict=True))
    return len(set(zip(cases, column.codes, strict=True))) > len(set(cases))


def of_single_lines(file: Survey, *case: Column) -> list[Column]:
    """Where several lines make a case: the columns that cannot describe one, and do not say whose lines they are."""
    return [c for c in file.columns if varies_within(c, *case) and not c.is_named_only("model system name seed run")]
