"""Temperature scaling for several classes (Guo et al., 2017)."""

from functools import lru_cache, partial
from math import nan

import numpy as np

from evalsheet.arrays import Floats, Ints, softmax_in_place, sum_by
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.calibration import NewtonSums
from evalsheet.metrics.probabilities import CLIP
from evalsheet.stats.likelihood import Likelihood, maximise

MOST_VALUES = 250_000
"""Rows are taken a batch at a time, so that a thousand classes stay in the processor's cache."""


class Temperature(Sums[NewtonSums]):
    def __init__(self, rows: Rows, truth: Ints, probabilities: Floats) -> None:
        self._truth, self._logs = truth, np.maximum(probabilities, CLIP)
        np.log(self._logs, out=self._logs)
        super().__init__(rows, self._near_fit)
        # A few rows come close, and leave only a step or two to take on them all.
        few = slice(None, None, max(1, len(rows.index) * len(probabilities) // MOST_VALUES))
        start = self._fit(rows.index[few], rows.weights[few], 1)[0] if few.step > 1 else 1
        self.inverse, self._slopes = self._fit(rows.index, rows.weights, start if start > 0 else 1)

    def without(self, folds: Ints) -> Floats:
        """For each row, the inverse temperature of the other folds, by one Newton step from that of all the rows."""
        sums = (sum_by(folds, self.rows.weigh(part), 0) for part in self._slopes)
        gradient, information = (by_fold.sum() - by_fold for by_fold in sums)
        return np.asarray(
            self.inverse * np.exp(np.clip(gradient / (information + 1e-300) / self.inverse, -1, 1))[folds]
        )

    def scaled(self, inverses: Floats) -> Floats:
        return softmax_in_place(self._logs * inverses)

    def _fit(self, index: Ints, weights: Floats, start: float) -> tuple[float, Floats]:
        """The likeliest inverse temperature, or NaN, and each row's slope and curvature there."""
        shares = weights / weights.sum()
        of_rows = lru_cache(1)(partial(self._derivatives, index))

        def likelihood(inverse: Floats) -> Likelihood:
            log, score, information = of_rows(inverse.item()) @ shares
            return Likelihood(log, np.array([score]), np.array([[information]]))

        peak = maximise(likelihood, np.array([start]))
        # Where no row is wrong, the likelihood only flattens out, and has no peak.
        if not peak or not 1e-3 < peak.near.item() < 1e3 or likelihood(peak.near).information.item() < 1e-9:
            return nan, np.full((2, len(index)), nan)
        _, slopes, curvatures = of_rows(peak.near.item())
        return peak.parameters.item(), np.stack([slopes - curvatures * peak.step, curvatures])

    def _derivatives(self, index: Ints, inverse: float) -> Floats:
        """Each row's log likelihood, its slope and its curvature."""
        found = []
        for batch in np.array_split(index, 1 + len(index) * len(self._logs) // MOST_VALUES):
            logs, truth = self._logs.take(batch, 1), (self._truth[batch], np.arange(len(batch)))
            chances = softmax_in_place(logs * inverse)
            logs -= np.einsum("cr,cr->r", chances, logs)
            likelihoods = np.log(np.maximum(chances[truth], np.finfo(float).tiny))
            found.append([likelihoods, logs[truth], np.einsum("cr,cr,cr->r", chances, logs, logs)])
        return np.concatenate(found, axis=1)

    def _near_fit(self) -> NewtonSums:
        gradient, information = self._slopes
        one, none = np.ones_like(gradient), np.zeros_like(gradient)
        return NewtonSums(one, one * self.inverse, none, gradient, none, none, information)
