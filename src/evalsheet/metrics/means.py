"""Any metric that is a mean over rows. Of yes-or-no values it is a rate, and gets a rate's exact methods."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from evalsheet.arrays import Floats, ratio
from evalsheet.metrics.decisions import FN, TP, Rate


class Totals(NamedTuple):
    top: Floats
    bottom: Floats

    @property
    def mean(self) -> Floats:
        return ratio(self.top, self.bottom)


@dataclass(frozen=True)
class _Mean(Rate):
    def __call__(self, tally: Any) -> Any:
        return tally.mean


MEAN = _Mean((TP,), (TP, FN))
