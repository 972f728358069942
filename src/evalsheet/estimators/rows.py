"""A slice of the rows."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, effective_size, even_blocks, renumber
from evalsheet.card.schema import Intervals
from evalsheet.estimators.units import Dependence, Ties, Units

FOLDS = 10
Scalar = TypeVar("Scalar", bound=np.generic)


class Rows:
    def __init__(
        self, index: Ints, all_weights: Floats | None, options: Intervals, dependence: tuple[Dependence, ...] = ()
    ) -> None:
        self.n = len(index)
        self.options, self.dependence = options, dependence
        self.weighted = all_weights is not None
        self._all_weights = all_weights
        # A row of no weight is counted in `n`, and has no other effect.
        self.index = index if all_weights is None else index[all_weights[index] > 0]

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

    @cached_property
    def effective_n(self) -> float:
        return effective_size(self.weights) if self.weighted else self.n

    @cached_property
    def units(self) -> Units:
        """The rows, as if they were independent."""
        return Units.of_rows(len(self.index), self.random())

    @cached_property
    def ties(self) -> list[Ties]:
        return [Ties(dependence, self.index, self.weights, self.random()) for dependence in self.dependence]

    @property
    def design_effect(self) -> float:
        return max((ties.design_effect for ties in self.ties), default=1)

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

    def sum_by(self, codes: Ints, size: int, power: int = 1) -> Floats:
        """The total for each code of the weights, or of a power of them."""
        if 0 < size <= 4 and not self.weighted:
            return np.array([np.count_nonzero(codes == code) for code in range(size)], float)
        return np.bincount(codes, self.weights**power if self.weighted else None, size).astype(float)

    def weigh(self, per_row: Floats) -> Floats:
        return per_row * self.weights if self.weighted else per_row


class Rest(Rows):
    """The rows of `whole` that are not in `part`. Few samples need them listed, so that is put off."""

    def __init__(self, whole: Rows, part: Rows) -> None:
        super().__init__(part.index[:0], whole._all_weights, whole.options, whole.dependence)
        self.n, self._whole, self._part = whole.n - part.n, whole, part
        del self.index

    @cached_property
    def index(self) -> Ints:  # type: ignore[override]
        is_outside = np.ones(self._whole.index.max() + 1, bool)
        is_outside[self._part.index] = False
        return np.asarray(self._whole.index[self._whole.of(is_outside)])
