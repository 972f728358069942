"""The second pass: every row counted in a cell, by its labels and by where its numbers lie."""

from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.merged import Number
from evalsheet.errors import InputError, Problem
from evalsheet.metrics.numbers import Errors
from evalsheet.reading.numbers import Decimal
from evalsheet.reading.table import Table
from evalsheet.streaming.axes import Cells, read_all
from evalsheet.streaming.steps import Steps, read_times
from evalsheet.streaming.sums import Sums
from evalsheet.streaming.survey import hash_keys, read_levels, read_weights

BYTES_A_CELL = 640
"""What the analyses take for each cell of the tallies, at their peak."""
TOO_MANY = Problem(
    "the predictions",
    "they are too large to hold, and their groups, periods and models make more cells to count than fit in memory.",
    "Name fewer `groups` or rivals at a time, or give the groups fewer values.",
)


class Axis(NamedTuple):
    number: Number
    fine: Cells
    coarse: Cells
    """Enough to show how it goes with another column, or with the clusters."""
    coarse_of_fine: Ints
    sharp: Floats
    """The fine edges at which every row was cut. Others cut only some groups' rows."""
    tied_pairs: tuple[Floats, Floats]


def moments(above: Floats, weights: Floats | None) -> dict[str, Floats]:
    """Of values that are measured from their cells' own edges, so that a large offset costs no precision."""
    first = above if weights is None else above * weights
    return _of_weights(weights) | {"above": first, "above_squared": first * above}


def _of_weights(weights: Floats | None) -> dict[str, Floats]:
    return {} if weights is None else {"weight": weights, "squared": weights**2}


def relative_errors(truth: Floats, errors: Floats, weights: Floats | float) -> dict[str, Floats]:
    with np.errstate(invalid="ignore"):
        sums = Errors.of_rows(truth, truth + errors, None)
        return {"relative": sums.relative * weights, "symmetric": sums.symmetric * weights}


def pieces_a_row(card: Card, columns: int) -> int:
    """With weights, each further column of numbers can cut a row of the file twice more when it is matched."""
    return max(2 * columns - 1, 1) if card.weight else 1


class Buckets(NamedTuple):
    """Of clusters. Few have one each, and many are dealt out by their hashes."""

    size: int
    clusters: int
    known: Floats | None

    def of(self, hashes: Floats) -> Ints:
        hashes = np.nan_to_num(hashes)
        return hashes.astype(np.int64) % self.size if self.known is None else np.searchsorted(self.known, hashes)


Tally = dict[tuple[str, str], Sums]
"""Under ("fine", column), ("beside", column), ("errors", column), ("weights", "") and ("clusters", key)."""


@dataclass(frozen=True)
class Counting:
    """Crossing every column's fine cells would make too many. Each is crossed with the design alone.

    A row's design is its level in each column that is kept as it is. Only coarse cells are crossed any further.
    """

    card: Card
    source: CardSource
    decimal: Decimal
    levels: dict[str, list[Any]]
    axes: dict[str, Axis]
    """The model's own first."""
    gappy: list[str]
    """Columns of numbers or clusters that may be blank. Which are is a part of the design, as it may drop the row."""
    steps: Steps | None
    buckets: dict[str, Buckets]
    most_cells: int
    """In all the tallies together."""

    @property
    def shape(self) -> list[int]:
        """Of the design."""
        return [*map(len, self.levels.values()), *[2] * len(self.gappy), self.steps.size if self.steps else 1]

    def tally(self, batch: Table) -> Tally:
        read = self.read(batch)
        design = self.design(batch, read)
        weights = read_weights(batch, self.card, self.decimal)
        weight = {} if weights is None else {"weight": weights}
        tally: Tally = {}
        found = [axis.fine.of(read[name]) for name, axis in self.axes.items()]
        for (name, axis), cells in zip(self.axes.items(), found, strict=True):
            with np.errstate(invalid="ignore"):
                fields = moments(read[name] - axis.fine.floors[cells], weights)
            tally["fine", name] = Sums.by(design * axis.fine.size + cells, fields)
            if cells is not found[0]:
                crossed = self.kinds(design, found[:1]) * axis.coarse.size + axis.coarse_of_fine[cells]
                tally["beside", name] = Sums.by(crossed, weight)
            if of := axis.number.error_of:
                relative = relative_errors(read[of[1]], read[name], 1 if weights is None else weights)
                tally["errors", name] = Sums.by(design, relative | {"largest": np.abs(read[name])})
        if not self.axes:
            tally["fine", ""] = Sums.by(design, _of_weights(weights))
        if weights is not None:
            tally["weights", ""] = Sums.by(design, {"smallest": weights})
        for key, buckets in self.buckets.items():
            kinds = self.kinds(design // self.shape[-1], found)
            tally["clusters", key] = Sums.by(kinds * buckets.size + buckets.of(read[f" {key}"]), weight)
        return tally

    def kinds(self, design: Ints, cells: list[Ints]) -> Ints:
        """The design crossed with the coarse cells of the first columns, from their fine ones."""
        for axis, fine in zip(self.axes.values(), cells, strict=False):
            if not axis.number.is_incidental:
                design = design * axis.coarse.size + axis.coarse_of_fine[fine]
        return design

    def add(self, first: Tally, second: Tally) -> Tally:
        total = {name: sums.plus(second[name]) for name, sums in first.items()}
        if sum(len(sums.keys) for sums in total.values()) > self.most_cells:
            raise InputError(TOO_MANY)
        return total

    def read(self, batch: Table) -> dict[str, Floats]:
        """The columns of numbers, and the hashes of the keys under their names with a space before."""
        keys = {*self.buckets, *(["cluster"] if self.card.cluster else [])}
        numbers = read_all(batch, [axis.number for axis in self.axes.values()], self.decimal)
        return numbers | {f" {key}": hash_keys(batch, self.card, key) for key in keys}

    def design(self, batch: Table, read: dict[str, Floats]) -> Ints:
        design = np.zeros(len(batch), np.int64)
        strides = (prod(self.shape[place + 1 :]) for place in range(len(self.shape)))
        for (name, levels), stride in zip(self.levels.items(), strides, strict=False):
            coded, known = read_levels(batch, name, self.card, self.decimal), {v: i for i, v in enumerate(levels)}
            if not known.keys() >= set(coded.levels) and not known.keys() >= coded.used():
                fix = "Evaluate rows that stay the same, such as a saved copy."
                raise InputError(Problem(batch.name, "the rows changed while they were being read.", fix))
            design += np.array([stride * known.get(level, 0) for level in coded.levels]).take(coded.codes)
        for name, stride in zip(self.gappy, strides, strict=False):
            design += stride * ~np.isfinite(read[name])
        if self.steps:
            design += self.steps.codes(read_times(batch, self.card, self.source, self.decimal)[0])
        return design
