"""Rows counted in a few cells. A rate among them has exact intervals and tests, and the rest have the bootstrap."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.decisions import Rate
from evalsheet.metrics.means import NO, YES, Proportion
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.tally import Counts, Units
from evalsheet.stats.bootstrap import draw_cells, draw_prior
from evalsheet.stats.interval import Interval
from evalsheet.stats.paired import mcnemar
from evalsheet.stats.rates import STEADY_TRIALS, clopper_pearson, wilson
from evalsheet.stats.unpaired import fisher

Cells = TypeVar("Cells", bound=Counts)


class Rates(Estimator[Cells]):
    @property
    @abstractmethod
    def _cells(self) -> Ints:
        """Each row's cell."""

    @abstractmethod
    def rate(self, metric: Metric[Any]) -> Rate | None:
        """The metric as a share of some cells among others, if it is one."""

    @abstractmethod
    def _with_tally(self, tally: Cells) -> "Rates[Cells]": ...

    @cached_property
    def draws(self) -> Cells:
        cells, squares, seed = self.tally.cells, self.tally.squared_weights, self.rows.options.seed
        prior = draw_prior(cells, squares, seed)[:, -len(cells) :]
        return self._rescaled(prior + draw_cells(cells, squares, seed))

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> Estimator[Cells]:
        if self.rows.weighted or not isinstance(whole, Rates) or not isinstance(part, Rates):
            return self
        return self._with_tally(replace(whole.tally, cells=whole.tally.cells - part.tally.cells))

    def agreement(self, other: "Rates[Any]", rate: Rate) -> Ints:
        """McNemar's table: how many rows are a hit under neither, only the other, only this one, and both."""
        is_hit = np.isin(np.arange(len(self.tally.cells)), rate.hits).astype(np.int8)
        return self.rows.count_by(2 * is_hit[self._cells] + is_hit[other._cells], 4).astype(int)

    def is_approximate(self, metric: Metric[Cells]) -> bool:
        if (self.rows.weighted or self.rows.clusterings) and (rate := self.rate(metric)):
            return self._effective_counts(rate)[1] < STEADY_TRIALS or super().is_approximate(metric)
        return super().is_approximate(metric)

    def is_paired(self, rate: Rate) -> bool:
        """Whether the rate is a hit or a miss on each row, and among the same rows for any model."""
        return True

    def _leave_out(self, units: Units) -> Cells:
        by_unit = units.sum_by(self._cells, len(self.tally.cells), self.rows.given_weights)
        return self._rescaled(by_unit.sum(0) - by_unit)

    def _rescaled(self, cells: Floats) -> Cells:
        """To the same total, so that a count's interval is for as many cases as these."""
        return replace(self.tally, cells=cells * ratio(self.tally.total(), cells.sum(-1, keepdims=True)), squares=None)

    def _effective_counts(self, rate: Rate, design_effect: float = 1) -> tuple[int, int]:
        """Hits and trials, scaled to as many equal and independent rows as these are worth."""
        weight, squares = float(self.tally.total(*rate.among)), self.tally.squared_weights[list(rate.among)].sum()
        trials = max(1, round(weight**2 / squares / design_effect))
        return round(float(rate(self.tally)) * trials), trials

    def _gap_test(
        self, metric: Metric[Cells], rest: Estimator[Cells], whole: Estimator[Cells], design_effect: float
    ) -> tuple[str, float] | None:
        rate, general = self.rate(metric), partial(super()._gap_test, metric, rest, whole, design_effect)
        if not rate or not isinstance(rest, Rates):
            return general()
        p_value = fisher(*self._effective_counts(rate, design_effect), *rest._effective_counts(rate, design_effect))
        # Effective counts are too hopeful when the heavy rows are also the unusual ones.
        if self.rows.weighted and (test := general()):
            return "fisher_and_t", max(p_value, test[1])
        return "fisher", p_value

    def _interval(self, metric: Metric[Cells]) -> Interval:
        if self.rows.weighted or not (rate := self.rate(metric)):
            return super()._interval(metric)
        method = clopper_pearson if self.rows.options.rates == "exact" else wilson
        return method(*self._effective_counts(rate), self.level)

    def _difference(self, metric: Metric[Cells], other: Estimator[Cells]) -> Interval:
        rate = self.rate(metric)
        if self.rows.weighted or not rate or not self.is_paired(rate) or not isinstance(other, Rates):
            return self._resampled_difference(metric, other)
        _, only_theirs, only_mine, _ = self.agreement(other, rate)
        return mcnemar(int(only_mine), int(only_theirs), int(self.tally.total(*rate.among)), self.level)

    def _resampled_difference(self, metric: Metric[Cells], other: Estimator[Cells]) -> Interval:
        return super()._difference(metric, other)


class Proportions(Rates[Proportion]):
    def __init__(
        self, rows: Rows, is_yes: Callable[[], Bools], caveats: Caveats = NO_CAVEATS, *, tally: Proportion | None = None
    ) -> None:
        """`is_yes` is for these rows alone. Give the `tally` where it is known without reading them."""
        super().__init__(rows, caveats)
        self._is_yes, self._given = is_yes, tally

    @classmethod
    def of_metric(cls, rows: Rows, view: object, metric: Metric[Any]) -> "Proportions":
        """`view` is what the metric's `per_row` takes, for these rows."""
        return cls(rows, partial(metric.of_rows, view))

    @cached_property
    def tally(self) -> Proportion:
        return self._given or Proportion(self.rows.sum_by(self._cells, 2), squares=self.rows.squares_by(self._cells, 2))

    def rate(self, metric: Metric[Any]) -> Rate:
        return Rate((YES,), (NO, YES))

    @cached_property
    def _cells(self) -> Ints:
        return self._is_yes().astype(np.int8)

    def _with_tally(self, tally: Proportion) -> "Proportions":
        return Proportions(self.rows, self._is_yes, self.caveats, tally=tally)


def proportion(rows: Rows, is_yes: Bools, caveats: Caveats = NO_CAVEATS) -> Proportions:
    """`is_yes` covers the whole dataset."""
    return Proportions(rows, partial(rows.of, is_yes), caveats)
