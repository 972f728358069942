"""The tallies of a mean over rows, and of a proportion of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.metrics.tally import Additive, Counts

NO, YES = range(2)


@dataclass(frozen=True)
class Totals(Additive):
    """The numerator and the denominator of a weighted mean."""

    top: Floats
    bottom: Floats

    @classmethod
    def of_rows(cls, values: Floats, shares: Floats | float = 1) -> Self:
        """What each row adds at weight 1. A row with no share is left out, whatever its value."""
        counted = np.broadcast_to(np.asarray(shares, float), len(values))
        return cls(np.where(counted > 0, values, 0) * counted, counted)

    @property
    def mean(self) -> Floats:
        return ratio(self.top, self.bottom)


@dataclass(frozen=True)
class StratifiedTotals(Totals):
    """Those of each stratum, along the last axis. Every stratum that has rows counts the same."""

    @property
    def mean(self) -> Floats:
        has_rows = self.bottom > 0
        return ratio(np.sum(ratio(self.top, self.bottom), -1, where=has_rows), has_rows.sum(-1))


@dataclass(frozen=True)
class Proportion(Counts):
    """Rows that are each a no or a yes. Unlike other means, theirs has exact intervals and tests."""

    @property
    def mean(self) -> Floats:
        return ratio(self.total(YES), self.total())


def mean(tally: Totals | Proportion) -> Floats:
    return tally.mean
