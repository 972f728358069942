"""Follow-up to one horizon, and the inverse probability of censoring weights (IPCW) that stand in for who left early.

The weighted share with the event is exactly the Kaplan-Meier risk or, with competing events, the Aalen-Johansen one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, renumber, sum_by
from evalsheet.metrics.ranking import weight_from
from evalsheet.metrics.tally import count_cells
from evalsheet.tasks.survival.status import CENSORED, EVENT

ENDINGS = 3
"""Censored, the event, and known to be without it: after a competing event, or at the last step, past the horizon."""


@dataclass(frozen=True)
class LifeTable:
    """Every table here is by stratum, ending and step in time."""

    cells: Ints
    """Each row's place in such a table, flattened."""
    shape: tuple[int, int, int]
    weights: Floats | None

    @classmethod
    def of(cls, steps: Ints, endings: Ints, weights: Floats | None, strata: Ints | None = None) -> "LifeTable":
        if steps.max() > len(steps) // 10:
            steps = renumber(steps)
        count, size, lines = 1, int(steps.max()) + 1, endings.astype(np.intp)
        if strata is not None:
            count = int(strata.max()) + 1
            lines += strata * ENDINGS
            if count * size > len(steps) // 10:
                # Each stratum numbers its own times, which keeps the table small.
                places = strata * size + steps
                numbers = (np.bincount(places, minlength=count * size) > 0).reshape(count, size).cumsum(1) - 1
                steps, size = numbers.ravel().take(places), int(numbers.max()) + 1
        lines *= size
        lines += steps
        return cls(lines, (count, ENDINGS, size), weights)

    def split(self, flags: Bools) -> "LifeTable":
        """With each stratum's flagged rows as a stratum of their own. Those come after all the others."""
        strata, endings, steps = self.shape
        return LifeTable(self.cells + flags * (strata * endings * steps), (2 * strata, endings, steps), self.weights)

    def merged(self, bands: Ints) -> tuple["LifeTable", Ints]:
        """With the rows that share a cell and a band as one, where that makes fewer. Also gives each row's band."""
        size = int(np.prod(self.shape))
        if size * (int(bands.max()) + 1) > len(bands):
            return self, bands
        sums = count_cells(bands * size + self.cells, 0, self.weights)
        held = np.flatnonzero(sums)
        return LifeTable(held % size, self.shape, sums[held]), held // size

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.cells, self.weights, int(np.prod(self.shape))).astype(float).reshape(self.shape)

    @cached_property
    def _later(self) -> Floats:
        """The weight that is still followed after each step."""
        return _after(self.counts.sum(1))

    @cached_property
    def _hazard(self) -> Floats:
        """Of being censored. At a tie the events come first, so they are not at risk of it."""
        censored = self.counts[:, CENSORED]
        return np.nan_to_num(ratio(censored, censored + self._later))

    @cached_property
    def reaches(self) -> Bools:
        """For each stratum: whether someone is left to stand for everyone who was censored."""
        return np.asarray(~((self.counts[:, CENSORED] > 0) & (self._later == 0)).any(1))

    def censoring_weights(self, *, after_ties: bool = False) -> Floats:
        """One over the chance of being followed until just before a step, or to its end. NaN if it cannot be known."""
        followed = (1 - self._hazard).cumprod(1)
        if not after_ties:
            followed = np.hstack([np.ones((len(followed), 1)), followed[:, :-1]])
        inverse = np.nan_to_num(ratio(1, followed)) if self.reaches.all() else np.full(followed.shape, np.nan)
        return np.asarray(inverse[:, None] * (np.arange(ENDINGS) != CENSORED)[:, None])

    @cached_property
    def _event_weights(self) -> Floats:
        return np.asarray(self.censoring_weights() * (np.arange(ENDINGS) == EVENT)[:, None])

    @property
    def events(self) -> Floats:
        """For each stratum, the weight that would be seen to have the event if nobody were censored."""
        return np.asarray((self.counts * self._event_weights).sum((1, 2)))

    @property
    def risk(self) -> float:
        return float(self.events.sum() / self.counts.sum())

    @cached_property
    def pseudo_observations(self) -> Floats:
        """For each row, a stand-in for its outcome. Their mean is the risk, and they vary as much as it does."""
        table = self._event_weights + self._correction(self.counts * self._event_weights, after_ties=False)
        return self.of_rows(table)

    def pseudo_values(self, losses: Floats) -> Floats:
        """The same for the censoring-weighted mean of any loss, with ties weighted as scikit-survival does."""
        weighted = losses * self.of_rows(self.censoring_weights(after_ties=True))
        sums = sum_by(self.cells, weighted if self.weights is None else weighted * self.weights, self.counts.size)
        return weighted + self.of_rows(self._correction(sums.reshape(self.shape), after_ties=True))

    def of_rows(self, table: Floats) -> Floats:
        return table.ravel().take(self.cells)

    def _correction(self, sums: Floats, *, after_ties: bool) -> Floats:
        """Each row's influence on these weighted sums through the censoring weights, which it helps to estimate."""
        by_step = sums.sum(1)
        at_stake = np.nan_to_num(ratio(weight_from(by_step) if after_ties else _after(by_step), self._later))
        expected = at_stake * self._hazard
        table = np.repeat((expected - expected.cumsum(1))[:, None], ENDINGS, 1)
        table[:, CENSORED] += at_stake - expected
        return table


def _after(by_step: Floats) -> Floats:
    return np.hstack([weight_from(by_step)[:, 1:], np.zeros((len(by_step), 1))])
