"""The events that happened, against those that the probabilities foretold."""

from functools import cached_property

import numpy as np

from evalsheet.arrays import Bools, Floats
from evalsheet.estimators.estimator import BY_CONSTRUCTION
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.calibration import MEAN_PREDICTION, Events
from evalsheet.metrics.metric import Metric
from evalsheet.stats.interval import Interval
from evalsheet.stats.rates import clopper_pearson

STEADY_EVENTS = 50
"""With fewer of either outcome, the jackknife's interval is too short, and with none it has no interval at all."""


class ExpectedEvents(Sums[Events]):
    def __init__(self, rows: Rows, truth: Bools, probabilities: Floats) -> None:
        """The arrays are for these rows alone."""
        self._truth, self._probabilities = truth, probabilities
        super().__init__(rows, self._of_rows)

    @property
    def count(self) -> int:
        """How many rows are positive, whatever their weights."""
        return self.rows.count(self._truth)

    @property
    def observed_rate(self) -> float:
        return float(np.clip(self.tally.observed / self.tally.weight, 0, 1))

    @property
    def expected_rate(self) -> float:
        return self.value(MEAN_PREDICTION)

    @cached_property
    def trials(self) -> float:
        """How many equal rows would give the observed rate as precisely as these do."""
        rate = self.observed_rate
        if not self.rows.weighted or not 0 < rate < 1 or self._truth.all():
            return self.rows.effective_n
        variance = self.rows.squares @ np.square((self._truth - rate) / self.tally.weight)
        return float(rate * (1 - rate) / variance)

    def _interval(self, metric: Metric[Events]) -> Interval:
        if metric is MEAN_PREDICTION:
            rate, is_constant = self.expected_rate, not np.ptp(self._probabilities)
            return Interval(rate, rate, BY_CONSTRUCTION) if is_constant else super()._interval(metric)
        events = self.observed_rate * self.trials
        if min(events, self.trials - events) >= STEADY_EVENTS:
            return super()._interval(metric)
        rates = clopper_pearson(events, self.trials, self.level)
        return Interval(rates.low / self.expected_rate, rates.high / self.expected_rate, rates.method)

    def _of_rows(self) -> Events:
        return Events(np.broadcast_to(1.0, len(self._truth)), self._truth.astype(float), self._probabilities)
