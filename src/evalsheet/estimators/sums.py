"""Any tally whose fields are weighted sums over rows. Its intervals come from the jackknife."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.tally import Additive, Units
from evalsheet.stats.jackknife import leave_each_out

Fields = TypeVar("Fields", bound=Additive)


class Sums(Estimator[Fields]):
    def __init__(self, rows: Rows, per_row: Callable[[], Fields], caveats: Caveats = NO_CAVEATS) -> None:
        """`per_row` gives what each row adds at weight 1. It is called again, and not kept, to save memory."""
        super().__init__(rows, caveats)
        self._per_row = per_row

    @cached_property
    def tally(self) -> Fields:
        return self._sums[0]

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
