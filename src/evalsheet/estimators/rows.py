"""A slice of the rows."""

from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints, even_blocks, ratio, renumber
from evalsheet.card.schema import Intervals
from evalsheet.dataset.merged import Merged, count_rows
from evalsheet.estimators.dependence import Clustering, Dependence
from evalsheet.estimators.merged import PartUnits
from evalsheet.metrics.tally import SampleSize, Units, count_cells

FOLDS = 10
MOST_SHUFFLED = 100_000
"""More rows repeat the same folds, which is many times quicker than shuffling them all."""
NOT_KEPT: NDArray[Any] = np.empty(0)
"""In place of a column, for rows of which there is only a tally."""
Scalar = TypeVar("Scalar", bound=np.generic)


class Rows:
    def __init__(
        self,
        index: Ints,
        all_weights: Floats | None,
        options: Intervals,
        dependence: tuple[Dependence, ...] = (),
        merged: Merged | None = None,
    ) -> None:
        """A `merged` row stands for many, and its weight is their total."""
        self.options, self.dependence, self.merged = options, dependence, merged
        self._listed, self._all_weights = index, all_weights

    @cached_property
    def n(self) -> int:
        return count_rows(self.merged, self._listed)

    @property
    def weighted(self) -> bool:
        return self.merged.is_weighted if self.merged else self._all_weights is not None

    @cached_property
    def index(self) -> Ints:
        """A row of no weight is counted in `n`, and has no other effect."""
        return self._listed if self._all_weights is None else self._listed[self._all_weights[self._listed] > 0]

    def of(self, column: NDArray[Scalar]) -> NDArray[Scalar]:
        """Along the last axis."""
        if self._span is None:
            return column[self.index] if column.ndim == 1 else column.take(self.index, -1)
        view = column[..., self._span]
        view.flags.writeable = False
        return view

    def other(self, index: Ints) -> "Rows":
        """Other rows of the same dataset."""
        return Rows(index, self._all_weights, self.options, self.dependence, self.merged)

    def reweighted(self, all_weights: Floats) -> "Rows":
        if merged := self.merged:
            merged = replace(merged, lightest=merged.lightest * ratio(all_weights, merged.weights), is_weighted=True)
        return Rows(self.index, all_weights, self.options, self.dependence, merged)

    @cached_property
    def _span(self) -> slice | None:
        """Where the rows lie side by side, as the scored ones do, their values need no copying."""
        index = self.index
        is_unbroken = len(index) and index[-1] - index[0] == len(index) - 1 and (index[1:] > index[:-1]).all()
        return slice(index[0], index[-1] + 1) if is_unbroken else None

    def random(self) -> np.random.Generator:
        """Every use starts afresh from the seed, so that adding a group or a threshold moves no other interval."""
        return np.random.default_rng(self.options.seed)

    @cached_property
    def weights(self) -> Floats:
        return np.broadcast_to(1.0, self.n) if self._all_weights is None else self.of(self._all_weights)

    @property
    def given_weights(self) -> Floats | None:
        return None if self._all_weights is None else self.weights

    @cached_property
    def counts(self) -> Ints | None:
        """How many rows of the file each stands for, where that is not one."""
        return self.of(self.merged.counts) if self.merged else None

    def count(self, chosen: Bools) -> int:
        return int(np.count_nonzero(chosen) if self.counts is None else self.counts[chosen].sum())

    @property
    def squares(self) -> Floats:
        """The squared weights of the file's rows."""
        return self.weights**2 / self.of(self.merged.worth) if self.merged else self.weights**2

    @cached_property
    def size(self) -> SampleSize:
        size = SampleSize.of(self.n, self.weights if self.weighted else None)
        if self.merged and self.weighted:
            lightest = float(self.of(self.merged.lightest).min(initial=np.inf))
            return replace(size, squared_weight=float(self.squares.sum()), lightest=lightest)
        return size

    @property
    def effective_n(self) -> float:
        return self.size.effective_n

    @cached_property
    def units(self) -> Units:
        """The rows, as if they were independent."""
        units = Units.of_rows(len(self.index), self.random())
        return PartUnits(units.codes, units.count, self.of(self.merged.worth) ** -0.5) if self.merged else units

    @cached_property
    def clusterings(self) -> list[Clustering]:
        return [dependence.clustering(self.index, self.weights, self.random()) for dependence in self.dependence]

    @property
    def design_effect(self) -> float:
        return max((clustering.design_effect for clustering in self.clusterings), default=1)

    def folds(self, fewest: int = 2, *, along_time: bool = True) -> Ints:
        """Each row's fold for cross-fitting. Dependent rows stay together, if they form at least `fewest` sets."""
        rng = self.random()
        for dependence in () if self.merged else self.dependence:
            codes = renumber(self.of(dependence.codes))
            if dependence.record.kind == "time" and codes.any() and along_time:
                return even_blocks(codes, FOLDS)
            if dependence.record.kind == "cluster" and codes.max() + 1 >= fewest:
                return np.asarray(rng.permutation(codes.max() + 1)[codes] % FOLDS)
        # Not dealt along the order of the rows. Ties are sorted by outcome, so each fold would mirror all the others.
        shuffled = rng.permutation(min(len(self.index), MOST_SHUFFLED)) % FOLDS
        return np.resize(shuffled.astype(np.int8), len(self.index))

    def held_out(self, inside: Ints, folds: int) -> tuple[Ints | slice, Floats]:
        """The places and weights that a fit must do without, if it is to judge the fold that lies `inside`.

        A merged row's own rows are alike, so leaving out one of them serves for all. The rest go evenly.
        """
        if not self.merged:
            return inside, self.weights[inside]
        singles = self.weights / np.maximum(self.of(self.merged.worth), 1)
        weights = (self.weights - singles) / folds
        weights[inside] += singles[inside]
        return slice(None), weights

    def sum_by(self, codes: Ints, size: int) -> Floats:
        """The total of the weights for each code."""
        return count_cells(codes, size, self.given_weights)

    def count_by(self, codes: Ints, size: int) -> Floats:
        """How many rows of the file have each code."""
        return count_cells(codes, size, None if self.counts is None else self.counts.astype(float))

    def squares_by(self, codes: Ints, size: int) -> Floats | None:
        """None where every weight is 1."""
        return count_cells(codes, size, self.squares) if self.weighted else None

    def weigh(self, per_row: Floats) -> Floats:
        return per_row if self._all_weights is None else per_row * self.weights


class Rest(Rows):
    """The rows of `whole` that are not in `part`. Few estimators need them listed, so that is put off."""

    def __init__(self, whole: Rows, part: Rows) -> None:
        super().__init__(whole.index, whole._all_weights, whole.options, whole.dependence, whole.merged)
        self._whole, self._part = whole, part

    @cached_property
    def n(self) -> int:
        return self._whole.n - self._part.n

    @cached_property
    def index(self) -> Ints:
        is_outside = np.ones(self._whole.index.max() + 1, bool)
        is_outside[self._part.index] = False
        return np.asarray(self._whole.index[self._whole.of(is_outside)])
