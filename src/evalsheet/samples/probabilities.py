"""The losses of probabilities, from the tally of scores."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.metrics.probabilities import Losses
from evalsheet.samples.sample import Sample
from evalsheet.samples.scores import Scores
from evalsheet.samples.units import Units

ToProbability = Callable[[Floats], Floats]
_OUTCOMES = np.array([[0.0], [1.0]])


class Probabilities(Sample[Losses]):
    def __init__(self, scores: Scores, to_probability: ToProbability) -> None:
        super().__init__(scores.rows)
        self._scores, self._to_probability = scores, to_probability

    @cached_property
    def _per_row(self) -> Losses:
        """What one row adds, by outcome and distinct score."""
        return Losses.of_one(_OUTCOMES, self._to_probability(self._scores.scores))

    @cached_property
    def _by_coarse_cell(self) -> list[Floats]:
        return [self._scores.coarsen(self._scores.weights * loss) for loss in self._per_row]

    @cached_property
    def tally(self) -> Losses:
        return Losses(*(sums.sum() for sums in self._by_coarse_cell))

    @cached_property
    def draws(self) -> Losses:
        weights = self._by_coarse_cell[0]
        means = [
            np.hstack([loss[:, [0, 0]], np.nan_to_num(ratio(sums, weights)), loss[:, [-1, -1]]])
            for loss, sums in zip(self._per_row, self._by_coarse_cell, strict=True)
        ]
        return Losses(*(np.einsum("doc,oc->d", self._scores.drawn_weights, mean) for mean in means))

    def _leave_out(self, units: Units) -> Losses:
        cell = self._scores.truth.astype(int), self._scores.cells
        return Losses(*(units.leave_out(self.rows.weigh(loss[cell])) for loss in self._per_row))
