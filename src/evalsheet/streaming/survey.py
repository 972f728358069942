"""The first pass: which labels there are, and where the numbers lie."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add, or_
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import MOST_LEVELS, TEST, Columns
from evalsheet.dataset.merged import Merging
from evalsheet.dataset.splits import USUAL_NAMES
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import normal_keys
from evalsheet.reading.labels import meaning
from evalsheet.reading.numbers import BLANKS, Decimal
from evalsheet.reading.table import Table
from evalsheet.streaming.axes import Coded, decoded, in_steps, read_all, read_numbers, read_texts
from evalsheet.streaming.sketch import Sketch, scramble
from evalsheet.streaming.steps import Spans, find_spans, placing_columns, read_times, widest

FEW_VALUES = 20
"""A column of numbers with no more than this is kept as it is written, since it may hold labels or grades."""
_KINDS_OF_WEIGHT = [0, 5e-324, 1e-30, 1.0000000000000002e30]
PARTS = 4
Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Found:
    rows: int
    levels: dict[str, set[Any]]
    """Of each column that is kept as it is, or in steps."""
    few_values: dict[str, set[str] | None]
    """Of each column of numbers, unless there are many."""
    sketches: dict[tuple[str, str, int], Sketch]
    """Of each column of numbers, by outcome and by part of the rows."""
    keys: dict[str, Sketch]
    """Of the hashes of the clusters, and of the ids."""
    times: Sketch
    spans: Spans
    has_dates: bool
    decimals: set[Decimal]


@dataclass(frozen=True)
class Survey:
    card: Card
    source: CardSource
    merging: Merging

    def tally(self, batch: Table) -> Found:
        numeric = [number.name for number in self.merging.numbers if not number.error_of]
        decimal = self._decimal(batch, numeric)
        coded = {name: read_levels(batch, name, self.card, decimal) for name in self._kept(batch, numeric)}
        sketches = {
            (name, *part): Sketch.of(values[rows])
            for name, values in read_all(batch, self.merging.numbers, decimal).items()
            for part, rows in self._by_part(values, coded)
        }
        hashes = {key: hash_keys(batch, self.card, key) for key in key_columns(self.card)}
        times: Floats = np.empty(0)
        has_dates = False
        if self.card.time_column:
            times, has_dates = read_times(batch, self.card, self.source, decimal)
        return Found(
            len(batch),
            self._limited({name: each.used() for name, each in coded.items()}),
            {name: _few_values(batch.columns[name]) for name in numeric},
            sketches,
            {key: Sketch.of(each[np.isfinite(each)]) for key, each in hashes.items()},
            Sketch.of(times[np.isfinite(times)]),
            find_spans(times, [coded[name] for name in placing_columns(self.card)]) if len(times) else {},
            has_dates,
            {decimal},
        )

    def add(self, first: Found, second: Found) -> Found:
        def few(ours: set[str] | None, theirs: set[str] | None) -> set[str] | None:
            return ours | theirs if ours and theirs and len(ours | theirs) <= FEW_VALUES else None

        return Found(
            first.rows + second.rows,
            self._limited(_joined(first.levels, second.levels, or_)),
            _joined(first.few_values, second.few_values, few),
            _joined(first.sketches, second.sketches, add),
            _joined(first.keys, second.keys, add),
            first.times + second.times,
            _joined(first.spans, second.spans, widest),
            first.has_dates or second.has_dates,
            first.decimals | second.decimals,
        )

    def _decimal(self, batch: Table, numeric: list[str]) -> Decimal:
        columns = Columns(batch, self.card, self.source)
        columns.settle_decimal(numeric)
        return columns.decimal

    def _kept(self, batch: Table, numeric: list[str]) -> list[str]:
        """A column of keys may divide the rows as well."""
        card = self.card
        keys = (name for names in key_columns(card).values() for name in names)
        others = {*numeric, card.time_column, *keys} - dividing_columns(card)
        return [name for name in batch.columns if name not in others]

    def _by_part(self, values: Floats, coded: dict[str, Coded]) -> Iterator[tuple[tuple[str, int], Bools]]:
        """The scored rows, and those of a rare outcome, may lie apart from the rest and be few beside them."""
        outcomes = coded.get(self.merging.outcome or "")
        if not outcomes or len(outcomes.levels) > MOST_LEVELS or len(outcomes.used()) > FEW_VALUES:
            outcomes = Coded(np.zeros(len(values), np.int8), [""])
        codes = outcomes.codes.astype(np.int32) * PARTS
        codes |= parts_of_rows(self.card, coded)
        codes[~np.isfinite(values)] = len(outcomes.levels) * PARTS
        found: dict[tuple[str, int], list[int]] = {}
        for code in np.flatnonzero(np.bincount(codes)[: len(outcomes.levels) * PARTS]).tolist():
            found.setdefault((outcomes.levels[code // PARTS], code % PARTS), []).append(code)
        return ((part, reduce(or_, (codes == code for code in own))) for part, own in found.items())

    def _limited(self, levels: dict[str, set[Any]]) -> dict[str, set[Any]]:
        for name in (name for name, found in levels.items() if len(found) > MOST_LEVELS):
            cause = f"it has more different values than the limit of {MOST_LEVELS:,}."
            fix = "Check that the card names the right column. Numbers can be grouped with `bins`."
            raise InputError(Problem(f"the predictions, column {quote(name)}", cause, fix))
        return levels


def parts_of_rows(card: Card, coded: dict[str, Coded]) -> Ints | int:
    """Under `PARTS`, and 0 for the rows that page one is about."""
    parts: Ints | int = 0
    for name, bit, is_scored in _signs_of_scored_rows(card):
        parts |= np.array([0 if is_scored(level) else bit for level in coded[name].levels])[coded[name].codes]
    return parts


def _signs_of_scored_rows(card: Card) -> Iterator[tuple[str, int, Callable[[str], bool]]]:
    """A column, the bit that it sets in a row's part, and a test of its value. This only guides the cells' edges."""

    def among(names: Iterable[str]) -> Callable[[str], bool]:
        meanings = set(map(meaning, names))
        return lambda level: meaning(level) in meanings

    yield from ((name, 1, among(values)) for name, values in card.where.items())
    if card.split:
        yield card.split.column, 1, among(card.split.test or USUAL_NAMES[TEST])
    if card.shift:
        yield card.shift.column, 2, among([card.shift.subject or card.shift.reference])


def dividing_columns(card: Card) -> set[str]:
    return {*placing_columns(card), *(part.column for grouping in card.groupings for part in grouping)}


def read_levels(batch: Table, name: str, card: Card, decimal: Decimal) -> Coded:
    """Of a weight, only whether it is zero, usable or faulty. Its sums are kept apart."""
    if edges := _KINDS_OF_WEIGHT if name == card.weight else card.bins.get(name):
        return in_steps(read_numbers(batch.columns[name], decimal), edges)
    return read_texts(batch.columns[name])


def read_weights(batch: Table, card: Card, decimal: Decimal) -> Floats | None:
    """A faulty one counts as 1 until it is refused, or its row is left out."""
    if not card.weight:
        return None
    weights = read_numbers(batch.columns[card.weight], decimal)
    return np.where((weights == 0) | ((weights >= 1e-30) & (weights <= 1e30)), weights, 1)


def key_columns(card: Card) -> dict[str, list[str]]:
    return {key: names for key, names in (("cluster", [card.cluster or ""]), ("id", card.id_columns)) if any(names)}


def hash_keys(batch: Table, card: Card, key: str) -> Floats:
    """A whole number for each row's cluster or id, or NaN where that is blank."""
    hashes, is_blank = np.zeros(len(batch), np.uint64), np.zeros(len(batch), bool)
    # An id is expected again in each part or set, and only a repeat within one ties rows together.
    for name in (*key_columns(card)[key], *(placing_columns(card) if key == "id" else ())):
        own, blank = _hash_column(batch.columns[name], any_case=key == "cluster")
        hashes, is_blank = scramble(hashes ^ own), is_blank | blank
    return np.where(is_blank, np.nan, hashes >> np.uint64(11))


def _hash_column(cells: pa.ChunkedArray, *, any_case: bool) -> tuple[NDArray[np.uint64], Bools]:
    """A whole number stands for itself, written or not, which is many times quicker than hashing its text."""
    if pa.types.is_integer(cells.type):
        return np.asarray(cells.fill_null(0)).astype(np.uint64), np.asarray(cells.is_null())
    encoded = cells.dictionary_encode().combine_chunks()
    texts = normal_keys(pa.chunked_array([encoded.dictionary]), any_case=any_case)
    is_whole = pc.match_substring_regex(texts, r"^(0|-?[1-9]\d{0,17})$")
    hashes = np.asarray(pc.if_else(is_whole, texts, "0").cast(pa.int64())).astype(np.uint64)
    hashes[~np.asarray(is_whole)] = pd.util.hash_array(texts.filter(pc.invert(is_whole)).to_numpy(), categorize=False)
    is_blank = np.asarray(pc.is_in(pc.utf8_lower(texts), pa.array([""] if any_case else BLANKS)))
    codes = np.asarray(encoded.indices.cast(pa.int32()).fill_null(len(texts)))
    return np.append(hashes, np.uint64(0))[codes], np.append(is_blank, True)[codes]


def _few_values(cells: pa.ChunkedArray) -> set[str] | None:
    if len(decoded(cells[:1000]).unique()) > FEW_VALUES + 2:
        return None
    return found if len(found := read_texts(cells).used()) <= FEW_VALUES else None


def _joined(first: dict[Key, Value], second: dict[Key, Value], join: Callable[..., Value]) -> dict[Key, Value]:
    return first | {key: join(first[key], value) if key in first else value for key, value in second.items()}
