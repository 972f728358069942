"""From a batch's columns to small whole numbers.

Nothing is refused here. A bad value gets a code like any other, and is found when the merged table is checked.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.dataset.columns import LARGEST_NUMBER
from evalsheet.dataset.merged import Number
from evalsheet.reading.labels import as_text
from evalsheet.reading.numbers import Decimal, parse_numbers
from evalsheet.reading.table import Table

UNREADABLE, TOO_LARGE = -np.inf, np.inf
"""These stand for a word and for an infinite number, as NaN does for a blank."""
NOT_NUMBERS = np.array([np.nan, UNREADABLE, TOO_LARGE])
_SLOT_BITS = 21


class Coded(NamedTuple):
    codes: Ints
    levels: list[Any]
    """Texts, or numbers with None for a blank. Some may be unused."""

    def used(self) -> set[Any]:
        return {self.levels[code] for code in np.flatnonzero(np.bincount(self.codes))}


def decoded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells


def read_texts(cells: pa.ChunkedArray) -> Coded:
    encoded = cells.dictionary_encode().combine_chunks()
    levels = as_text(pa.chunked_array([encoded.dictionary])).to_pylist()
    if encoded.null_count:
        return Coded(np.asarray(encoded.indices.cast(pa.int32()).fill_null(len(levels))), [*levels, ""])
    return Coded(np.asarray(encoded.indices), levels)


def read_numbers(cells: pa.ChunkedArray, decimal: Decimal) -> Floats:
    values, is_word = parse_numbers(decoded(cells), decimal)
    if is_word.any() or not -LARGEST_NUMBER <= values.min() <= values.max() <= LARGEST_NUMBER:
        return np.where(is_word, UNREADABLE, np.where(np.abs(values) > LARGEST_NUMBER, TOO_LARGE, values))
    return values


def read_all(batch: Table, numbers: list[Number], decimal: Decimal) -> dict[str, Floats]:
    columns = {name for number in numbers for name in number.error_of or [number.name]}
    read = {name: read_numbers(batch.columns[name], decimal) for name in columns}
    with np.errstate(invalid="ignore"):
        return read | {each.name: read[of[0]] - read[of[1]] for each in numbers if (of := each.error_of)}


def in_steps(values: Floats, edges: list[float]) -> Coded:
    """Each number as the last edge that it reaches, or as a number under them all."""
    codes = np.searchsorted(edges, values, "right") + len(NOT_NUMBERS)
    return Coded(_set_apart(codes, values), [None, UNREADABLE, TOO_LARGE, edges[0] - abs(edges[0]) - 1, *edges])


def _set_apart(codes: Ints, values: Floats) -> Ints:
    if len(odd := np.flatnonzero(~np.isfinite(values))):
        codes[odd] = (values[odd] == UNREADABLE) + 2 * (values[odd] == TOO_LARGE)
    return codes


@dataclass(frozen=True, eq=False)
class Cells:
    """Those of one column: the `NOT_NUMBERS`, and then in turn each stretch under an edge and the edge itself."""

    edges: Floats

    def __reduce__(self) -> tuple[type["Cells"], tuple[Floats]]:
        """A worker is sent the edges alone, and not the 10 MB of look-up tables."""
        return Cells, (self.edges,)

    @property
    def size(self) -> int:
        return len(self.floors)

    @cached_property
    def floors(self) -> Floats:
        """The edge at or under each cell."""
        return np.concatenate([NOT_NUMBERS, self.edges[:1], np.repeat(self.edges, 2)])

    @cached_property
    def ceilings(self) -> Floats:
        return np.concatenate([NOT_NUMBERS, np.repeat(self.edges, 2), self.edges[-1:]])

    def of(self, values: Floats) -> Ints:
        """Bisecting for every value would take most of a pass, so its leading bits are looked up first."""
        slots, (edges_under, is_crowded) = _slots_of(values), self._by_slot
        padded, places = np.append(self.edges, np.nan), edges_under[slots].astype(np.intp)
        places += values > padded[places]
        crowded = np.flatnonzero(is_crowded[slots])
        places[crowded] = np.searchsorted(self.edges, values[crowded])
        return _set_apart(2 * places + (values == padded[places]) + len(NOT_NUMBERS), values)

    def among(self, fewer: "Cells") -> Ints:
        """Each cell's place among cells that have only some of these edges."""
        return fewer.of(np.where(self.floors == self.ceilings, self.floors, np.nextafter(self.floors, np.inf)))

    @cached_property
    def _by_slot(self) -> tuple[Ints, Bools]:
        inside = np.bincount(_slots_of(self.edges), minlength=1 << _SLOT_BITS)
        return (inside.cumsum() - inside).astype(np.int32), inside > 1


def _slots_of(values: Floats) -> Ints:
    """The leading bits of each value, which rise as it does."""
    with np.errstate(over="ignore"):
        bits = (values.astype(np.float32) + np.float32(0)).view(np.int32)
    bits ^= (bits >> 31) & 0x7FFFFFFF
    return ((bits >> 32 - _SLOT_BITS) + (1 << _SLOT_BITS - 1)).astype(np.intp)
