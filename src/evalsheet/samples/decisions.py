"""Yes-or-no decisions."""

from functools import cached_property

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.metrics.decisions import CAUGHT, WRONGLY_FLAGGED, Confusion, Rate, Stakes
from evalsheet.metrics.metric import Metric
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Sample
from evalsheet.stats.bootstrap import draw_cells, draw_prior
from evalsheet.stats.interval import Interval
from evalsheet.stats.paired import mcnemar
from evalsheet.stats.rates import STEADY_TRIALS, clopper_pearson, wilson
from evalsheet.stats.unpaired import fisher


def confusion_cells(truth: Bools, flagged: Bools | bool) -> Ints:
    return 2 * truth.astype(np.int8) + flagged


class Decisions(Sample[Confusion]):
    def __init__(self, rows: Rows, cells: Ints, stakes: Stakes) -> None:
        """`cells` covers the whole dataset, as `confusion_cells` gives it."""
        super().__init__(rows)
        self._all_cells, self._stakes = cells, stakes

    @cached_property
    def _cells(self) -> Ints:
        return self.rows.of(self._all_cells)

    @cached_property
    def _squares(self) -> Floats:
        return self.rows.sum_by(self._cells, 4, power=2) if self.rows.weighted else self.tally.cells

    @cached_property
    def tally(self) -> Confusion:
        return Confusion(self.rows.sum_by(self._cells, 4), self._stakes)

    @cached_property
    def left_out(self) -> Confusion:
        by_unit = self.rows.sum_by(self.rows.units * 4 + self._cells, self.rows.unit_count * 4).reshape(-1, 4)
        return Confusion(by_unit.sum(0) - by_unit, self._stakes)

    @cached_property
    def draws(self) -> Confusion:
        weights, rng = self.tally.cells, self.rows.random()
        cells = draw_prior(weights, self._squares, (4,), rng) + draw_cells(weights, self._squares, rng)
        # Scaled back to the same total, so that a count's interval is for as many cases again.
        return Confusion(cells * (weights.sum() / cells.sum(-1, keepdims=True)), self._stakes)

    def gap_test(
        self, metric: Metric[Confusion], rest: Sample[Confusion], whole: Sample[Confusion]
    ) -> tuple[str, float] | None:
        rate, general = metric.formula, super().gap_test
        if not isinstance(rate, Rate) or not isinstance(rest, Decisions):
            return general(metric, rest, whole)
        p_value = fisher(*self._effective_counts(rate), *rest._effective_counts(rate))
        # Effective counts are too hopeful when the heavy rows are also the unusual ones.
        if self.rows.weighted and (test := general(metric, rest, whole)):
            return "fisher_and_t", max(p_value, test[1])
        return "fisher", p_value

    def p_value_against_chance(self) -> float:
        """Fisher's exact test that positives and negatives are flagged equally often."""
        if not all(self.tally.total(*rate.among) for rate in (CAUGHT, WRONGLY_FLAGGED)):
            return 1
        return fisher(*self._effective_counts(CAUGHT), *self._effective_counts(WRONGLY_FLAGGED))

    def is_approximate(self, metric: Metric[Confusion]) -> bool:
        if self.rows.weighted and isinstance(rate := metric.formula, Rate):
            return self._effective_counts(rate)[1] < STEADY_TRIALS or super().is_approximate(metric)
        return super().is_approximate(metric)

    def _effective_counts(self, rate: Rate) -> tuple[int, int]:
        """Hits and trials, scaled to as many equal rows as the weights are worth."""
        weight = float(self.tally.total(*rate.among))
        trials = round(weight**2 / self._squares[list(rate.among)].sum())
        return round(float(rate(self.tally)) * trials), trials

    def _interval(self, metric: Metric[Confusion]) -> Interval:
        if self.rows.weighted or not isinstance(rate := metric.formula, Rate):
            return super()._interval(metric)
        method = clopper_pearson if self.rows.options.rates == "exact" else wilson
        return method(*self._effective_counts(rate), self.level)

    def _difference(self, metric: Metric[Confusion], other: Sample[Confusion]) -> Interval:
        rate = metric.formula
        paired_rate = isinstance(rate, Rate) and rate.same_rows_for_any_model
        if self.rows.weighted or not (paired_rate and isinstance(rate, Rate) and isinstance(other, Decisions)):
            return super()._difference(metric, other)
        is_hit = np.isin(np.arange(4), rate.hits)
        mine, theirs = is_hit[self._cells], is_hit[other._cells]
        only_mine, only_theirs = np.count_nonzero(mine & ~theirs), np.count_nonzero(theirs & ~mine)
        return mcnemar(int(only_mine), int(only_theirs), int(self.tally.total(*rate.among)), self.level)
