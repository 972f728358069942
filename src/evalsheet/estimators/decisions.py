"""Yes-or-no decisions."""

from functools import cached_property, partial
from typing import Self

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.units import Units
from evalsheet.metrics.decisions import CAUGHT, FN, WRONGLY_FLAGGED, Confusion, Rate, Stakes
from evalsheet.metrics.metric import Metric
from evalsheet.stats.bootstrap import draw_cells, draw_prior
from evalsheet.stats.interval import Interval
from evalsheet.stats.paired import STEADY_PAIRED_ROWS, mcnemar
from evalsheet.stats.rates import STEADY_TRIALS, clopper_pearson, wilson
from evalsheet.stats.unpaired import fisher


def confusion_cells(truth: Bools, flagged: Bools | bool) -> Ints:
    return 2 * truth.astype(np.int8) + flagged


class Decisions(Estimator[Confusion]):
    def __init__(self, rows: Rows, cells: Ints, stakes: Stakes, held_out: Ints | None = None) -> None:
        """The cells cover the whole dataset, as `confusion_cells` gives them."""
        super().__init__(rows)
        self._all_cells, self._stakes = cells, stakes
        self.held_out = None if held_out is None else Decisions(rows, held_out, stakes)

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
    def draws(self) -> Confusion:
        cells = self.tally.cells, self._squares, self.rows.options.seed
        return self._as_many_again(draw_prior(*cells) + draw_cells(*cells))

    def deduce(self, whole: Self, part: Self) -> None:
        if not self.rows.weighted:
            self.tally = Confusion(whole.tally.cells - part.tally.cells, self._stakes)

    def agreement(self, other: "Decisions", rate: Rate) -> Ints:
        """How many rows are a hit under neither, only the other, only this one, and both."""
        is_hit = np.isin(np.arange(4), rate.hits).astype(np.int8)
        return np.bincount(2 * is_hit[self._cells] + is_hit[other._cells], minlength=4)

    def p_value_against_chance(self) -> float:
        """Fisher's exact test that positives and negatives are flagged equally often."""
        if not all(self.tally.total(*rate.among) for rate in (CAUGHT, WRONGLY_FLAGGED)):
            return 1
        return fisher(*self._effective_counts(CAUGHT), *self._effective_counts(WRONGLY_FLAGGED))

    def is_approximate(self, metric: Metric[Confusion]) -> bool:
        if (self.rows.weighted or self.rows.ties) and isinstance(rate := metric.formula, Rate):
            return self._effective_counts(rate)[1] < STEADY_TRIALS or super().is_approximate(metric)
        return super().is_approximate(metric)

    def _leave_out(self, units: Units) -> Confusion:
        by_unit = self.rows.sum_by(units.codes * 4 + self._cells, units.count * 4).reshape(-1, 4)
        return self._as_many_again(by_unit.sum(0) - by_unit)

    def _as_many_again(self, cells: Floats) -> Confusion:
        """Scaled back to the same total, so that a count's interval is for as many cases as these."""
        return Confusion(cells * ratio(self.tally.total(), cells.sum(-1, keepdims=True)), self._stakes)

    def _effective_counts(self, rate: Rate, design_effect: float = 1) -> tuple[int, int]:
        """Hits and trials, scaled to as many equal and independent rows as these are worth."""
        weight = float(self.tally.total(*rate.among))
        trials = max(1, round(weight**2 / self._squares[list(rate.among)].sum() / design_effect))
        return round(float(rate(self.tally)) * trials), trials

    def _gap_test(
        self, metric: Metric[Confusion], rest: Estimator[Confusion], whole: Estimator[Confusion], design_effect: float
    ) -> tuple[str, float] | None:
        rate, general = metric.formula, partial(super()._gap_test, metric, rest, whole, design_effect)
        if not isinstance(rate, Rate) or not isinstance(rest, Decisions):
            return general()
        p_value = fisher(*self._effective_counts(rate, design_effect), *rest._effective_counts(rate, design_effect))
        # Effective counts are too hopeful when the heavy rows are also the unusual ones.
        if self.rows.weighted and (test := general()):
            return "fisher_and_t", max(p_value, test[1])
        return "fisher", p_value

    def _interval(self, metric: Metric[Confusion]) -> Interval:
        if self.rows.weighted or not isinstance(rate := metric.formula, Rate):
            return super()._interval(metric)
        method = clopper_pearson if self.rows.options.rates == "exact" else wilson
        return method(*self._effective_counts(rate), self.level)

    def _difference(self, metric: Metric[Confusion], other: Estimator[Confusion]) -> Interval:
        rate = metric.formula
        paired_rate = isinstance(rate, Rate) and rate.same_rows_for_any_model
        if self.rows.weighted or not (paired_rate and isinstance(rate, Rate) and isinstance(other, Decisions)):
            rarer = min(np.count_nonzero(self._cells >= FN), np.count_nonzero(self._cells < FN))
            is_few = isinstance(other, Decisions) and 0 < rarer < STEADY_PAIRED_ROWS
            return super()._difference(metric, other).marked(bool(is_few))
        _, only_theirs, only_mine, _ = self.agreement(other, rate)
        return mcnemar(int(only_mine), int(only_theirs), int(self.tally.total(*rate.among)), self.level)
