"""Yes-or-no decisions."""

from functools import cached_property
from typing import Any

from evalsheet.arrays import Ints
from evalsheet.estimators.counts import Rates
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.decisions import CAUGHT, FN, WRONGLY_FLAGGED, Confusion, Rate, Stakes
from evalsheet.metrics.metric import Metric
from evalsheet.stats.interval import Interval
from evalsheet.stats.paired import STEADY_PAIRED_ROWS
from evalsheet.stats.unpaired import fisher


class Decisions(Rates[Confusion]):
    def __init__(
        self,
        rows: Rows,
        cells: Ints,
        stakes: Stakes,
        held_out: Ints | None = None,
        *,
        caveats: Caveats = NO_CAVEATS,
        tally: Confusion | None = None,
    ) -> None:
        """The cells cover the whole dataset, as `confusion_cells` gives them.

        Give the `tally` where it is known without reading the rows.
        """
        super().__init__(rows, caveats, None if held_out is None else Decisions(rows, held_out, stakes))
        self._all_cells, self._held_out_cells, self._stakes, self._given = cells, held_out, stakes, tally

    @cached_property
    def tally(self) -> Confusion:
        rows = self.rows
        return self._given or Confusion(
            rows.sum_by(self._cells, 4), self._stakes, squares=rows.squares_by(self._cells, 4)
        )

    def rate(self, metric: Metric[Any]) -> Rate | None:
        return metric.formula if isinstance(metric.formula, Rate) else None

    def is_paired(self, rate: Rate) -> bool:
        return rate.same_rows_for_any_model

    def p_value_against_chance(self) -> float:
        """Fisher's exact test that positives and negatives are flagged equally often."""
        if not all(self.tally.total(*rate.among) for rate in (CAUGHT, WRONGLY_FLAGGED)):
            return 1
        return fisher(*self._effective_counts(CAUGHT), *self._effective_counts(WRONGLY_FLAGGED))

    @cached_property
    def _cells(self) -> Ints:
        return self.rows.of(self._all_cells)

    def _with_tally(self, tally: Confusion) -> "Decisions":
        return Decisions(
            self.rows, self._all_cells, self._stakes, self._held_out_cells, caveats=self.caveats, tally=tally
        )

    @property
    def _rarer_outcome(self) -> int:
        """How many rows have it."""
        return min(self.rows.count(self._cells >= FN), self.rows.count(self._cells < FN))

    def _resampled_difference(self, metric: Metric[Confusion], other: Estimator[Confusion]) -> Interval:
        interval = super()._resampled_difference(metric, other)
        if not isinstance(other, Decisions):
            return interval
        return interval.marked(0 < self._rarer_outcome < STEADY_PAIRED_ROWS)
