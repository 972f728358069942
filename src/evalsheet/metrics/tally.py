"""What tallies share: sums that add field by field, counts in cells, and the size of the sample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import ClassVar, Self

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by

MOST_UNITS = 1000
Among = Ints | Bools | slice


@dataclass(frozen=True, eq=False)
class Units:
    """What a jackknife leaves out in turn: rows, clusters, blocks of time, or random buckets of any of these."""

    codes: Ints
    """Each row's unit."""
    count: int

    @classmethod
    def of(cls, codes: Ints, rng: np.random.Generator) -> "Units":
        """These units or, when there are many, random buckets of them. No code may be unused."""
        count = int(codes.max()) + 1
        return cls(codes, count) if count <= MOST_UNITS else cls(cls.of_rows(count, rng).codes[codes], MOST_UNITS)

    @classmethod
    def of_rows(cls, count: int, rng: np.random.Generator) -> "Units":
        if count <= MOST_UNITS:
            return cls(np.arange(count), count)
        return cls(rng.integers(MOST_UNITS, size=count), MOST_UNITS)

    def take(self, places: Ints) -> Self:
        """The same units, for only some of the rows."""
        return replace(self, codes=self.codes[places])

    def sum(self, per_row: Floats) -> Floats:
        is_constant = len(per_row) > 1 and not per_row.strides[0]
        return self._sizes * per_row[0] if is_constant else sum_by(self.codes, per_row, self.count)

    def sum_by(self, cells: Ints, size: int, values: Floats | None, among: Among = slice(None)) -> Floats:
        """By unit and then by cell. `cells` and `values` are for the rows `among` these, and no values means 1 each."""
        return count_cells(self.codes[among] * size + cells, self.count * size, values).reshape(self.count, size)

    @property
    def present(self) -> int:
        """How many hold a row."""
        return int(np.count_nonzero(self._sizes))

    @cached_property
    def _sizes(self) -> Floats:
        return np.bincount(self.codes, minlength=self.count).astype(float)


@dataclass(frozen=True)
class Additive:
    """A tally whose positional fields are weighted sums over rows."""

    __match_args__: ClassVar[tuple[str, ...]]

    def __iter__(self) -> Iterator[Floats]:
        return (getattr(self, name) for name in self.__match_args__)

    def __add__(self, other: Self) -> Self:
        sums = zip(self.__match_args__, self, other, strict=True)
        return replace(self, **{name: mine + theirs for name, mine, theirs in sums})

    def without(self, part: Self) -> Self:
        return self + part.map(np.negative)

    def map(self, change: Callable[[Floats], Floats]) -> Self:
        return replace(self, **{name: change(getattr(self, name)) for name in self.__match_args__})

    def weighted(self, weights: Floats | None) -> Self:
        """For a tally that holds what each row adds at weight 1."""
        return self if weights is None else self.map(lambda per_row: per_row * weights)

    def summed(self, units: Units | None = None) -> Self:
        """Over the first axis, which holds rows or units. Given the rows' `units`, there is a sum for each."""
        return self.map(units.sum if units else lambda values: np.asarray(values.sum(0)))


@dataclass(frozen=True)
class Counts:
    """A tally of rows that each fall in one of a few cells."""

    cells: Floats
    """The weight in each cell, along the last axis."""
    squares: Floats | None = field(default=None, kw_only=True)
    """The sums of the squared weights, which intervals need. None where every weight is 1."""

    @property
    def squared_weights(self) -> Floats:
        return self.cells if self.squares is None else self.squares

    def total(self, *cells: int) -> Floats:
        """Of these cells, or else of all."""
        # NumPy is slow to sum along a short axis.
        return np.asarray(sum(self.cells[..., cell] for cell in cells or range(self.cells.shape[-1])))


@dataclass(frozen=True)
class SampleSize:
    """How many rows were tallied, and how even their weights are."""

    n: int
    weight: float
    squared_weight: float
    lightest: float
    """The least weight above zero."""
    weighted: bool

    @classmethod
    def of(cls, n: int, weights: Floats | None = None) -> "SampleSize":
        if weights is None:
            return cls(n, n, n, 1, weighted=False)
        lightest = float(weights.min(where=weights > 0, initial=inf))
        return cls(n, float(weights.sum()), float(np.square(weights).sum()), lightest, weighted=True)

    @property
    def effective_n(self) -> float:
        """Kish's (1965) effective sample size."""
        return float(ratio(self.weight**2, self.squared_weight)) if self.weighted else self.n


def count_cells(cells: Ints | Bools, size: int, weights: Floats | None) -> Floats:
    """The weight of the rows in each cell."""
    if weights is None and 0 < size <= 4:
        return np.array([np.count_nonzero(cells == cell) for cell in range(size)], float)
    return np.bincount(cells, weights, size).astype(float)
