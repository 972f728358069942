"""A further pass, which counts a few of the tallies' entries again in far narrower parts."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.reading.table import Table
from evalsheet.streaming.axes import Cells
from evalsheet.streaming.cells import Counting, moments
from evalsheet.streaming.sums import Sums
from evalsheet.streaming.survey import read_weights

USUAL_PARTS = 1_000_000
"""Of all the entries together. A design with more entries than a quarter of this has four to each."""
FEWEST_STEPS, MOST_STEPS = 4, 2**32

Parts = dict[str, list[Sums]]
"""By column, and yet to be added up. A key is an entry's place among those wanted, and then a step in its cell."""


@dataclass(frozen=True, eq=False)
class Wanted:
    """Entries of one column's fine tally."""

    cells: Cells
    keys: Ints

    @cached_property
    def _has_cell(self) -> Bools:
        return np.bincount(self.keys % self.cells.size, minlength=self.cells.size) > 0

    def find(self, design: Ints, values: Floats) -> tuple[Ints, Ints]:
        """The rows that lie in them, and each one's place among them."""
        cells = self.cells.of(values)
        rows = np.flatnonzero(self._has_cell[cells])
        keys = design[rows] * self.cells.size + cells[rows]
        places = np.searchsorted(self.keys[:-1], keys)
        is_found = self.keys[places] == keys
        return rows[is_found], places[is_found]


@dataclass(frozen=True)
class CloserLook:
    counting: Counting
    wanted: dict[str, Wanted]
    steps: int
    """Even ones, through each cell."""

    def tally(self, batch: Table) -> Parts:
        counting, parts = self.counting, Parts()
        read = counting.read(batch)
        design, weights = counting.design(batch, read), read_weights(batch, counting.card, counting.decimal)
        for name, wanted in self.wanted.items():
            rows, places = wanted.find(design, read[name])
            values, cells = read[name][rows], wanted.keys[places] % wanted.cells.size
            above = values - wanted.cells.floors[cells]
            along = above / (wanted.cells.ceilings[cells] - wanted.cells.floors[cells])
            keys = places * self.steps + np.minimum(along * self.steps, self.steps - 1).astype(np.int64)
            fields = moments(above, None if weights is None else weights[rows])
            parts[name] = [Sums.by(keys, fields | {"smallest": values, "largest": values})] if len(rows) else []
        return parts

    def add(self, first: Parts, second: Parts) -> Parts:
        """Adding sorts every key, so it waits until the batches since the last time hold as many as their sum does."""

        def gathered(sums: list[Sums]) -> list[Sums]:
            sizes = [len(each.keys) for each in sums]
            return [Sums.plus(*sums)] if sums and sum(sizes) > max(2 * sizes[0], USUAL_PARTS) else sums

        return {name: gathered(sums + second[name]) for name, sums in first.items()}


def steps_for(counts: Floats) -> int:
    """As many as fit, for entries with so many rows. Where the rows are few, each value has a step to itself."""
    tried = range(FEWEST_STEPS, MOST_STEPS)
    return tried.start + bisect_left(tried, True, key=lambda steps: np.minimum(counts, steps + 1).sum() > USUAL_PARTS)
