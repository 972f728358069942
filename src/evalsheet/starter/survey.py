"""What each column of an unknown file looks like."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evalsheet.arrays import Floats
from evalsheet.data.labels import as_text, is_blank, meaning, spell
from evalsheet.data.numbers import infer_decimal, parse_numbers
from evalsheet.data.read import read_table
from evalsheet.data.table import GLIMPSE_ROWS, Request
from evalsheet.data.timeline import could_be_time

SAMPLED_ROWS = 5000
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+|__index_level_\d+__")
_LIST_OF_NUMBERS = re.compile(r"(\w+\()?[\[({]\s*-?[\d.][^,\s]*[,\s]+-?[\d.]")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: pa.ChunkedArray
    numbers: Floats | None
    """None unless nearly every value is a number."""

    @cached_property
    def words(self) -> set[str]:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower()
        return {*re.findall(r"[^\W\d_]+", spaced), re.sub(r"[\W_]", "", spaced)}

    def is_named(self, words: str) -> bool:
        return not self.words.isdisjoint(words.split())

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each label's meaning, with a spelling of it."""
        texts = as_text(self.values).filter(pa.array(~is_blank(self.values))).unique().to_pylist()
        return {meaning(text): spell(text) for text in texts}

    @property
    def levels(self) -> set[str]:
        return set(self.spellings)

    @cached_property
    def labels(self) -> NDArray[Any]:
        encoded = as_text(self.values).combine_chunks().dictionary_encode()
        meanings = np.array([meaning(text) for text in encoded.dictionary.to_pylist()], object)
        return np.asarray(meanings[np.asarray(encoded.indices)])

    @cached_property
    def has_fractions(self) -> bool:
        return self.numbers is not None and bool((np.nan_to_num(self.numbers) % 1).any())

    @cached_property
    def is_probability(self) -> bool:
        return self.has_fractions and self.numbers is not None and not (np.abs(self.numbers - 0.5) > 0.500001).any()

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
    lists: list[str]
    """The columns that hold a list of numbers in each row."""

    def named(self, words: str) -> Column | None:
        return next((column for column in self.columns if column.is_named(words)), None)

    def exactly(self, *names: str) -> Column | None:
        return next((column for column in self.columns if column.name.lower() in names), None)


def survey(path: Path, sheet: str | None) -> Survey:
    lists: dict[str, None] = {}

    def is_plain(name: str, values: list[str]) -> bool:
        first = next(filter(None, values), "")
        if _LIST_OF_NUMBERS.match(first):
            lists[name] = None
        return not (name in lists or first.startswith(("[", "{")) or _UNNAMED.fullmatch(name))

    table = read_table(path, Request({}, is_plain, sheet))
    if len(table) > SAMPLED_ROWS:
        table = table.take(np.sort(np.random.default_rng(0).choice(len(table), SAMPLED_ROWS, replace=False)))
    columns = []
    for name, values in table.columns.items():
        numbers, unreadable = parse_numbers(values, infer_decimal([values], table.delimiter) or "point")
        is_numeric = np.isfinite(numbers).sum() > 10 * unreadable.sum()
        columns.append(Column(name, values, np.where(np.abs(numbers) < 1e100, numbers, np.nan) if is_numeric else None))
    return Survey(columns, list(lists))


def families(columns: Iterable[Column]) -> dict[str, dict[str, Column]]:
    """Patterns such as `prob_*` that fit several of these columns, each with its columns by class."""
    found: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in columns:
        name = column.name
        for cut in re.finditer(r"[_.:\- ]|(?<=[a-zA-Z])(?=\d)", name):
            found[f"{name[: cut.end()]}*"][meaning(name[cut.end() :])] = column
            found[f"*{name[cut.start() :]}"][meaning(name[: cut.start()])] = column
    return {pattern: members for pattern, members in found.items() if len(members) > 1 and pattern.count("*") == 1}
