"""What happened to each case, and what is known of it at a horizon."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import PerRow
from evalsheet.tasks.survival.life_table import LifeTable
from evalsheet.tasks.survival.status import CENSORED, COMPETING, EVENT

CLOSED_AT_THE_HORIZON = 10
"""With this many censored at the horizon itself for each one that is followed further, the study ended there."""


@dataclass(frozen=True)
class Outcomes(PerRow):
    durations: Floats
    endings: Ints
    steps: Ints
    """Each duration's place among the distinct ones."""
    strata: Ints | None
    """Censoring is estimated within each."""


@dataclass(frozen=True, eq=False)
class FollowUp:
    """Of some rows, as far as one horizon."""

    outcomes: Outcomes
    rows: Rows
    horizon: float

    @cached_property
    def is_followed(self) -> Bools:
        """Whether each row is seen to reach the horizon with no event of any kind."""
        durations = self.rows.of(self.outcomes.durations)
        beyond = durations > self.horizon
        on_it = (durations == self.horizon) & (self.rows.of(self.outcomes.endings) == CENSORED)
        has_closed = np.count_nonzero(on_it) > CLOSED_AT_THE_HORIZON * np.count_nonzero(beyond)
        return beyond | on_it if has_closed else beyond

    @cached_property
    def endings(self) -> Ints:
        return np.maximum(self.rows.of(self.outcomes.endings), self.is_followed * np.int8(COMPETING))

    @cached_property
    def had_event(self) -> Bools:
        return np.asarray(self.endings == EVENT)

    @cached_property
    def known_share(self) -> float:
        return float(np.mean(self.endings != CENSORED))

    @cached_property
    def table(self) -> LifeTable:
        """A stratum that falls short of the horizon in these rows joins the one with the most who reach it."""
        if self.outcomes.strata is None:
            return self._pooled
        strata = self.rows.of(self.outcomes.strata)
        if (table := self._tabulate(strata)).reaches.all():
            return table
        return self._tabulate(np.where(table.reaches[strata], strata, np.bincount(strata, self.is_followed).argmax()))

    def split(self, flags: Bools) -> LifeTable:
        """With the flagged rows apart from the others."""
        return _finest(table.split(flags) for table in self._tables)

    def splits(self, risks: Floats, thresholds: Floats) -> Iterator[LifeTable]:
        """The same at each of these rising thresholds, for totals alone, so that one pass over the rows serves all."""
        merged = [table.merged(np.searchsorted(thresholds, risks, "right")) for table in self._tables]
        for place in range(len(thresholds)):
            yield _finest(table.split(bands > place) for table, bands in merged)

    @property
    def _tables(self) -> list[LifeTable]:
        return [self.table] if self.outcomes.strata is None else [self.table, self._pooled]

    @cached_property
    def _pooled(self) -> LifeTable:
        return self._tabulate(None)

    def _tabulate(self, strata: Ints | None) -> LifeTable:
        steps = self.rows.of(self.outcomes.steps)
        past_the_horizon = (steps * ~self.is_followed).max() + 1
        # Those who were censored at the horizon itself, and count as followed, move on by a step.
        steps = np.minimum(steps + self.is_followed, past_the_horizon)
        return LifeTable.of(steps, self.endings, self.rows.given_weights, strata)


def _finest(tables: Iterable[LifeTable]) -> LifeTable:
    """Strata that a split leaves too thin to reach the horizon are pooled."""
    for table in tables:
        if table.reaches.all():
            break
    return table
