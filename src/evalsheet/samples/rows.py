"""A slice of the scored rows."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, effective_size, sum_by
from evalsheet.card.schema import Intervals

MOST_UNITS = 1000
Scalar = TypeVar("Scalar", bound=np.generic)


class Rows:
    def __init__(self, index: Ints, all_weights: Floats | None, options: Intervals) -> None:
        self.n = len(index)
        self.options = options
        self.weighted = all_weights is not None
        self._all_weights = all_weights
        # A row of no weight is counted in `n`, and has no other effect.
        self.index = index if all_weights is None else index[all_weights[index] > 0]

    def of(self, column: NDArray[Scalar]) -> NDArray[Scalar]:
        return column[self.index]

    def other(self, index: Ints) -> "Rows":
        """Other rows of the same dataset."""
        return Rows(index, self._all_weights, self.options)

    def random(self) -> np.random.Generator:
        """Every use starts afresh from the seed, so that adding a group or a threshold moves no other interval."""
        return np.random.default_rng(self.options.seed)

    @cached_property
    def weights(self) -> Floats:
        return np.ones(self.n) if self._all_weights is None else self.of(self._all_weights)

    @cached_property
    def effective_n(self) -> float:
        return effective_size(self.weights) if self.weighted else self.n

    @property
    def unit_count(self) -> int:
        return min(len(self.index), MOST_UNITS)

    @cached_property
    def units(self) -> Ints:
        """What the jackknife leaves out in turn: single rows or, when there are many, random buckets of them."""
        size = len(self.index)
        return np.arange(size) if size <= MOST_UNITS else self.random().integers(MOST_UNITS, size=size)

    def sum_by(self, codes: Ints, size: int, power: int = 1) -> Floats:
        """The total for each code of the weights, or of a power of them."""
        return np.bincount(codes, self.weights**power if self.weighted else None, size).astype(float)

    def total(self, per_row: Floats) -> Floats:
        return np.asarray((per_row * self.weights if self.weighted else per_row).sum())

    def leave_out(self, per_row: Floats) -> Floats:
        """The weighted total without each unit in turn."""
        by_unit = sum_by(self.units, per_row * self.weights if self.weighted else per_row, self.unit_count)
        # Adding what lies on either side stays exact where one unit dwarfs the rest; subtracting would not.
        before, after = by_unit.cumsum()[:-1], by_unit[::-1].cumsum()[-2::-1]
        return np.asarray(np.append(0, before) + np.append(after, 0))
