"""Where a column's values lie, from a few of them. Which few depends on the values alone, and not on their order."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints, positions, sum_by
from evalsheet.stats.rounding import roundest

KEPT = 16_384
COMMON = 1 / 1024
"""A value with this share of the rows gets a cell of its own, so that its ties stay ties."""


@dataclass(frozen=True)
class Sketch:
    """The lowest and the highest distinct values, the commonest, and those with the least hashes (a KMV sketch).

    It only places the cells' edges. Every row is then counted in a cell.
    """

    values: Floats
    counts: Ints
    rows: int

    @classmethod
    def of(cls, values: Floats) -> "Sketch":
        return cls(*np.unique(values, return_counts=True), len(values))._pruned()

    def __add__(self, other: "Sketch") -> "Sketch":
        values, places = np.unique(np.append(self.values, other.values), return_inverse=True)
        counts = sum_by(places, np.append(self.counts, other.counts).astype(float), len(values)).astype(np.int64)
        return Sketch(values, counts, self.rows + other.rows)._pruned()

    @property
    def is_whole(self) -> bool:
        return len(self.values) <= 2 * KEPT

    @property
    def distinct(self) -> int:
        """Exact for a whole sketch, and otherwise to about 1%."""
        return len(self.values) if self.is_whole else round(KEPT / self._sampled()[1])

    @property
    def repeats(self) -> bool:
        """By the counts that are exact, however the rows were batched."""
        is_exact = self.is_whole or self._sampled()[0] | (self.counts >= COMMON * self.rows)
        return bool((is_exact & (self.counts > 1)).any())

    @property
    def tied_pairs(self) -> tuple[Floats, Floats]:
        """Some values, and how many ordered pairs of equal rows each stands for (a Horvitz-Thompson estimate)."""
        pairs = self.counts * (self.counts - 1.0) * self._stands_for()
        return self.values[pairs > 0], pairs[pairs > 0]

    def spread(self, steps: int) -> Floats:
        """About twice so many of the values: even in rows, and ever closer towards the ends, where few rows count."""
        tail = np.linspace(0, 1, steps // 2 + 1) ** 4 / 2
        return self.quantiles(np.concatenate([np.arange(1, steps) / steps, tail, 1 - tail]))

    def edges(self, steps: int) -> Floats:
        if len(self.values) <= 4 * steps:
            return self.values
        # Round edges make round thresholds.
        inner = [roundest(low, high) for low, high in pairwise(self.spread(steps).tolist())]
        return np.concatenate([inner, self.values[[0, -1]], self.values[self.counts >= max(2, COMMON * self.rows)]])

    def quantiles(self, shares: Floats) -> Floats:
        """The distinct ones, among the values that are not common."""
        weights = np.where(self.counts >= max(2, COMMON * self.rows), 1, self.counts * self._stands_for())
        return np.unique(self.values[positions(weights, shares)])

    def _stands_for(self) -> Floats:
        """How many distinct values each does."""
        times = np.ones(len(self.values))
        if not self.is_whole:
            is_sampled, share = self._sampled()
            times[KEPT:-KEPT] = is_sampled[KEPT:-KEPT] / share
        return times

    def _sampled(self) -> tuple[Bools, float]:
        """Those with the least hashes, and their share of all the distinct values."""
        hashes = scramble((self.values + 0.0).view(np.uint64))
        limit = np.partition(hashes, KEPT)[KEPT]
        return hashes <= limit, float(limit) / 2**64

    def _pruned(self) -> "Sketch":
        if self.is_whole:
            return self
        is_kept = self._sampled()[0]
        is_kept[:KEPT] = is_kept[-KEPT:] = True
        repeated = np.flatnonzero(self.counts > 1)
        is_kept[repeated[np.argsort(-self.counts[repeated], kind="stable")[:KEPT]]] = True
        return Sketch(self.values[is_kept], self.counts[is_kept], self.rows)


def scramble(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash that leaves no trace of the values' order."""
    mixed = bits * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    return mixed
