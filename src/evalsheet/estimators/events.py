"""The events that happened, against those that the probabilities foretold."""

from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.estimators.estimator import BY_CONSTRUCTION
from evalsheet.estimators.scores import Scores
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.calibration import MEAN_PREDICTION, Events
from evalsheet.metrics.metric import Metric
from evalsheet.stats.interval import Interval
from evalsheet.stats.rates import clopper_pearson

STEADY_EVENTS = 50
"""With fewer of either outcome, the jackknife's interval is too short, and with none it has no interval at all."""


class ExpectedEvents(Sums[Events]):
    def __init__(self, scores: Scores, probabilities: Floats) -> None:
        """`probabilities` has one for each of the distinct scores."""
        self._scores, self._probabilities = scores, probabilities
        super().__init__(scores.rows, self._of_rows)

    @property
    def observed_rate(self) -> float:
        return float(np.clip(self.tally.observed / self.tally.weight, 0, 1))

    @property
    def expected_rate(self) -> float:
        return self.value(MEAN_PREDICTION)

    @cached_property
    def trials(self) -> float:
        """How many equal rows would give the observed rate as precisely as these do (Korn and Graubard, 1998)."""
        rate = self.observed_rate
        if not self.rows.weighted or not all(self._scores.counts):
            return self.rows.effective_n
        variance = self._scores.squares.sum(1) @ np.square([rate, 1 - rate]) / self.rows.size.weight**2
        return float(rate * (1 - rate) / variance) if rate < 1 else self.rows.effective_n

    def _interval(self, metric: Metric[Events]) -> Interval:
        if metric is MEAN_PREDICTION:
            is_constant = len(self._probabilities) == 1
            rate = self.expected_rate
            return Interval(rate, rate, BY_CONSTRUCTION) if is_constant else super()._interval(metric)
        events = self.observed_rate * self.trials
        if min(events, self.trials - events) >= STEADY_EVENTS:
            return super()._interval(metric)
        rates = clopper_pearson(events, self.trials, self.level)
        return Interval(rates.low / self.expected_rate, rates.high / self.expected_rate, rates.method)

    def _of_rows(self) -> Events:
        truth = self._scores.truth.astype(float)
        return Events(np.broadcast_to(1.0, len(truth)), truth, self._probabilities[self._scores.cells])
