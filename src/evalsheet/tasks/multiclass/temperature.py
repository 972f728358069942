"""Temperature scaling for several classes (Guo et al., 2017)."""

from math import nan

import numpy as np

from evalsheet.arrays import Floats, Ints, softmax_in_place, sum_by
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.calibration import NearLine
from evalsheet.metrics.probabilities import CLIP

MOST_STEPS = 60
MOST_VALUES = 250_000
"""Rows are taken a batch at a time, so that a thousand classes stay in the processor's cache."""


class Temperature(Sums[NearLine]):
    def __init__(self, rows: Rows, truth: Ints, probabilities: Floats) -> None:
        self._truth, self._logs = truth, np.maximum(probabilities, CLIP)
        np.log(self._logs, out=self._logs)
        super().__init__(rows, self._near_fit)
        # A few rows come close, and leave only a step or two to take on them all.
        few = slice(None, None, max(1, len(rows.index) * len(probabilities) // MOST_VALUES))
        start = self._fit(rows.index[few], rows.weights[few], 1) if few.step > 1 else 1
        self.inverse = self._fit(rows.index, rows.weights, start if start > 0 else 1)

    def without(self, folds: Ints) -> Floats:
        """For each row, the inverse temperature of the other folds, by one Newton step from that of all the rows."""
        sums = (sum_by(folds, self.rows.weigh(part), 0) for part in self._slopes)
        gradient, information = (by_fold.sum() - by_fold for by_fold in sums)
        return np.asarray(
            self.inverse * np.exp(np.clip(gradient / (information + 1e-300) / self.inverse, -1, 1))[folds]
        )

    def scaled(self, inverses: Floats) -> Floats:
        return softmax_in_place(self._logs * inverses)

    def _fit(self, index: Ints, weights: Floats, inverse: float) -> float:
        """The likelihood has one peak, so Newton's steps are kept between the values known to be either side of it."""
        low, high = 0.0, np.inf
        for _ in range(MOST_STEPS):
            self._slopes = self._derivatives(index, inverse)
            gradient, information = (float(weights @ part) for part in self._slopes)
            if not 1e-3 < inverse < 1e3 or information < 1e-9 * weights.sum():
                break
            if abs(gradient) < 1e-7 * information * inverse:
                return inverse
            low, high = (inverse, high) if gradient > 0 else (low, inverse)
            step = inverse + gradient / information
            inverse = step if low < step < high else (low + high) / 2
        return nan

    def _derivatives(self, index: Ints, inverse: float) -> Floats:
        """Each row's slope of the log likelihood, and its curvature."""
        found = []
        for batch in np.array_split(index, 1 + len(index) * len(self._logs) // MOST_VALUES):
            logs = self._logs.take(batch, 1)
            chances = softmax_in_place(logs * inverse)
            logs -= np.einsum("cr,cr->r", chances, logs)
            found.append(
                [logs[self._truth[batch], np.arange(len(batch))], np.einsum("cr,cr,cr->r", chances, logs, logs)]
            )
        return np.concatenate(found, axis=1)

    def _near_fit(self) -> NearLine:
        gradient, information = self._slopes
        one, none = np.ones_like(gradient), np.zeros_like(gradient)
        return NearLine(one, one * self.inverse, none, gradient, none, none, information)
