"""A slice of the rows."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, even_blocks, renumber
from evalsheet.card.schema import Intervals
from evalsheet.estimators.dependence import Clustering, Dependence
from evalsheet.metrics.tally import SampleSize, Units, count_cells

FOLDS = 10
NOT_KEPT: NDArray[Any] = np.empty(0)
"""In place of a column, for rows of which there is only a tally."""
Scalar = TypeVar("Scalar", bound=np.generic)


class Rows:
    def __init__(
        self, index: Ints, all_weights: Floats | None, options: Intervals, dependence: tuple[Dependence, ...] = ()
    ) -> None:
        self.options, self.dependence = options, dependence
        self._listed, self._all_weights = index, all_weights

    @property
    def n(self) -> int:
        return len(self._listed)

    @property
    def weighted(self) -> bool:
        return self._all_weights is not None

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
        return Rows(index, self._all_weights, self.options, self.dependence)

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
        return self.weights if self.weighted else None

    @cached_property
    def size(self) -> SampleSize:
        return SampleSize.of(self.n, self.given_weights)

    @property
    def effective_n(self) -> float:
        return self.size.effective_n

    @cached_property
    def units(self) -> Units:
        """The rows, as if they were independent."""
        return Units.of_rows(len(self.index), self.random())

    @cached_property
    def clusterings(self) -> list[Clustering]:
        return [Clustering(dependence, self.index, self.weights, self.random()) for dependence in self.dependence]

    @property
    def design_effect(self) -> float:
        return max((clustering.design_effect for clustering in self.clusterings), default=1)

    def folds(self, fewest: int = 2, *, along_time: bool = True) -> Ints:
        """Each row's fold for cross-fitting. Dependent rows stay together, if they form at least `fewest` sets."""
        rng = self.random()
        for dependence in self.dependence:
            codes = renumber(self.of(dependence.codes))
            if dependence.record.kind == "time" and codes.any() and along_time:
                return even_blocks(codes, FOLDS)
            if dependence.record.kind == "cluster" and codes.max() + 1 >= fewest:
                return np.asarray(rng.permutation(codes.max() + 1)[codes] % FOLDS)
        return self._dealt

    @cached_property
    def _dealt(self) -> Ints:
        """The rows are sorted by score, so dealing each run of ten at random gives every fold the same spread."""
        hands = np.tile(np.arange(FOLDS, dtype=np.int8), (-(-len(self.index) // FOLDS), 1))
        dealt = self.random().permuted(hands, axis=1).ravel()[: len(self.index)]
        return dealt if len(dealt) >= FOLDS else renumber(dealt)

    def sum_by(self, codes: Ints, size: int) -> Floats:
        """The total of the weights for each code."""
        return count_cells(codes, size, self.given_weights)

    def weigh(self, per_row: Floats) -> Floats:
        return per_row * self.weights if self.weighted else per_row


class Rest(Rows):
    """The rows of `whole` that are not in `part`. Few estimators need them listed, so that is put off."""

    def __init__(self, whole: Rows, part: Rows) -> None:
        super().__init__(whole.index, whole._all_weights, whole.options, whole.dependence)
        self._whole, self._part = whole, part

    @property
    def n(self) -> int:
        return self._whole.n - self._part.n

    @cached_property
    def index(self) -> Ints:
        is_outside = np.ones(self._whole.index.max() + 1, bool)
        is_outside[self._part.index] = False
        return np.asarray(self._whole.index[self._whole.of(is_outside)])


class RowsNotKeptError(LookupError):
    """A method needs the rows themselves, and there is only their tally."""


class TalliedRows(Rows):
    """Independent rows that were tallied and not kept. An estimator's `from_tally` takes these."""

    def __init__(self, size: SampleSize, options: Intervals) -> None:
        super().__init__(NOT_KEPT, None, options)
        self._size = size

    @property
    def n(self) -> int:
        return self._size.n

    @property
    def weighted(self) -> bool:
        return self._size.weighted

    @cached_property
    def size(self) -> SampleSize:
        return self._size

    @cached_property
    def index(self) -> Ints:
        raise RowsNotKeptError

    @cached_property
    def weights(self) -> Floats:
        raise RowsNotKeptError

    @cached_property
    def units(self) -> Units:
        """They stand for whichever buckets the tally was kept by."""
        return Units(NOT_KEPT, 0)
