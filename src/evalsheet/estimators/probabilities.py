"""The losses of probabilities, from the tally of scores."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import LOG_LOSS, Losses
from evalsheet.metrics.tally import Units
from evalsheet.stats.jackknife import leave_each_out
from evalsheet.stats.rates import STEADY_TRIALS

ToProbability = Callable[[Floats], Floats]
_OUTCOMES = np.array([[0.0], [1.0]])


class Probabilities(Estimator[Losses]):
    def __init__(self, scores: Scores, to_probability: ToProbability, points: Floats | None = None) -> None:
        """Merged scores have `points`, which give the losses that they had before."""
        super().__init__(scores.rows)
        self._scores, self._to_probability, self._points = scores, to_probability, points

    @cached_property
    def _by_coarse_cell(self) -> list[Floats]:
        """Each field's sum, by outcome and coarse cell."""
        scores, weights = self._scores, np.stack([*self._scores.coarse])
        probabilities = self._to_probability(scores.scores)
        losses = []
        for outcome, by_score in enumerate(scores.weights):
            held = np.flatnonzero(by_score > 0)
            _, _, *each = Losses.of_one(outcome, probabilities[held])
            losses.append([scores.coarsen_some(loss * by_score[held], held) for loss in each])
        return [weights, weights * _OUTCOMES, *np.swapaxes(losses, 0, 1)]

    @cached_property
    def tally(self) -> Losses:
        if self._points is None:
            return self.coarse
        chances, weights = self._to_probability(self.rows.of(self._points)), self.rows.weights / 2
        return Losses.of(self._scores.truth, chances[0], weights) + Losses.of(self._scores.truth, chances[1], weights)

    @cached_property
    def coarse(self) -> Losses:
        return Losses(*(sums.sum() for sums in self._by_coarse_cell))

    @cached_property
    def draws(self) -> Losses:
        weights = self._by_coarse_cell[0]
        at_the_ends = Losses.of_one(_OUTCOMES, self._to_probability(self._scores.scores[[0, -1]]))
        means = [
            np.hstack([loss[:, [0, 0]], np.nan_to_num(ratio(sums, weights)), loss[:, [-1, -1]]])
            for loss, sums in zip(at_the_ends, self._by_coarse_cell, strict=True)
        ]
        return Losses(*(np.einsum("doc,oc->d", self._scores.drawn_weights, mean) for mean in means))

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> "Probabilities":
        assert isinstance(whole, Probabilities)
        assert isinstance(part, Probabilities)
        scores = self._scores.by_subtraction(whole._scores, part._scores)
        return Probabilities(scores, self._to_probability, self._points)

    def is_approximate(self, metric: Metric[Losses]) -> bool:
        """With few of one outcome, the pseudo-cells' large log losses make the interval up to a fifth too wide."""
        return (metric is LOG_LOSS and min(self._scores.counts) < STEADY_TRIALS) or super().is_approximate(metric)

    def _leave_out(self, units: Units) -> Losses:
        losses = Losses.of_one(self._scores.truth, self._to_probability(self._scores.of_rows))
        return losses.weighted(self.rows.given_weights).summed(units).map(leave_each_out)
