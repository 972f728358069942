"""Any tally whose fields are weighted sums over rows. Its intervals come from the jackknife."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.tally import MOST_UNITS, Additive, Units
from evalsheet.stats.jackknife import leave_each_out

Fields = TypeVar("Fields", bound=Additive)
_MOST_CANCELLED = 1000
"""Where a group holds nearly all of a sum, subtraction would leave little but rounding."""


class Sums(Estimator[Fields]):
    rows_add_alone = False
    """Whether what a row adds is the same in any slice. A small group's rest is then the whole less the group."""

    def __init__(self, rows: Rows, per_row: Callable[[], Fields], caveats: Caveats = NO_CAVEATS) -> None:
        """`per_row` gives what each row adds at weight 1. It is called again, and not kept, to save memory."""
        super().__init__(rows, caveats)
        self._per_row = per_row

    @cached_property
    def tally(self) -> Fields:
        return self._sums[0]

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> Estimator[Fields]:
        if not (self.rows_add_alone and isinstance(whole, Sums) and isinstance(part, Sums)) or self.rows.dependence:
            return self
        # The rest must fill every one of the whole's buckets, and it is only with many groups that passes add up.
        if len(whole.rows.index) < max(20 * MOST_UNITS, 10 * len(part.rows.index)):
            return self
        total, units = whole.tally.without(part.tally), whole.rows.units
        if any(abs(own) > _MOST_CANCELLED * abs(left) for own, left in zip(whole.tally, total, strict=True)):
            return self
        own = part._weighted().summed(units.take(np.searchsorted(whole.rows.index, part.rows.index)))
        self._sums, self._units = (total, {units: whole._sums[1][units].without(own)}), units
        return self

    @cached_property
    def _sums(self) -> tuple[Fields, dict[Units, Fields]]:
        """The total, and the sums by each kind of unit that an interval will need, from one pass over the rows."""
        weighted = self._weighted()
        wanted = self.rows.units, *(clustering.units for clustering in self.rows.clusterings)
        return weighted.summed(), {units: weighted.summed(units) for units in wanted}

    def _weighted(self) -> Fields:
        return self._per_row().weighted(self.rows.given_weights)

    def _leave_out(self, units: Units) -> Fields:
        by_unit = self._sums[1].get(units) or self._weighted().summed(units)
        return by_unit.map(leave_each_out)
