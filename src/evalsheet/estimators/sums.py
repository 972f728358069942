"""Any tally whose fields are weighted sums over rows."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.units import Units

Fields = TypeVar("Fields", bound=tuple[Any, ...])


class Sums(Estimator[Fields]):
    def __init__(self, rows: Rows, per_row: Callable[[], Fields]) -> None:
        """`per_row` gives what each row adds at weight 1. It is called again, and not kept, to save memory."""
        super().__init__(rows)
        self._per_row = per_row

    @cached_property
    def tally(self) -> Fields:
        per_row = self._per_row()
        weighed = [self.rows.weigh(field) for field in per_row]
        for units in (self.rows.units, *(ties.units for ties in self.rows.ties)):
            self._left_out[units] = type(per_row)(*map(units.leave_out, weighed))
        return type(per_row)(*(np.asarray(field.sum()) for field in weighed))

    def _leave_out(self, units: Units) -> Fields:
        per_row = self._per_row()
        return type(per_row)(*(units.leave_out(self.rows.weigh(field)) for field in per_row))
