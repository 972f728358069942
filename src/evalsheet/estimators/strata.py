"""A mean in which each stratum, such as a benchmark of a suite, counts the same whatever its size."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import Any

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, renumber, sum_by
from evalsheet.estimators.dependence import Clustering
from evalsheet.estimators.estimator import Estimator, Fixed
from evalsheet.estimators.means import STEADY_ROWS, equal_shares
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.means import StratifiedTotals
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.tally import Units
from evalsheet.stats.interval import Interval, normal_quantile
from evalsheet.stats.jackknife import leave_each_out
from evalsheet.stats.rates import STEADY_TRIALS
from evalsheet.stats.strata import Padding, Sample, stratified
from evalsheet.stats.tails import is_led_by_few


@dataclass(frozen=True)
class Strata:
    codes: Ints
    """Each row's stratum, for the whole dataset."""
    counted: Bools
    """The strata that the mean is over."""
    yes_or_no: Bools
    """Those whose values are all 0 or 1."""

    def within(self, rows: Rows) -> Rows:
        """Those of the rows that count."""
        counts = self.counted[rows.of(self.codes)]
        return rows if counts.all() else rows.other(rows.index[counts])

    def present(self, rows: Rows) -> Bools:
        """The strata that count and have some of these rows."""
        return np.asarray(self.counted & (np.bincount(rows.of(self.codes), minlength=len(self.counted)) > 0))


class Stratified(Estimator[StratifiedTotals]):
    """Over the strata that the rows have. Two such means are comparable only if those are the same."""

    def __init__(self, rows: Rows, values: Callable[[Rows], Floats], strata: Strata, items: Ints | None = None) -> None:
        """Rows that share a code in `items` count once, at their mean."""
        super().__init__(strata.within(rows))
        self._values_on, self._strata, self._items = values, strata, items

    @cached_property
    def present(self) -> Bools:
        return self._strata.present(self.rows)

    @cached_property
    def tally(self) -> StratifiedTotals:
        return self._summed(self._codes, int(self.present.sum()))

    def minus(self, metric: Metric[Any], other: Estimator[Any]) -> float:
        is_unlike = isinstance(other, Stratified) and (self.present != other.present).any()
        return nan if is_unlike else super().minus(metric, other)

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> Estimator[Any]:
        """The rest of the part's own strata, so that a harder stratum is never taken for a weaker group."""
        assert isinstance(part, Stratified)
        return self._among(part.present) if self.present[part.present].all() else Fixed(self.rows, nan)

    def gap(self, metric: Metric[Any], rest: Estimator[Any], whole: Estimator[Any], design_effect: float) -> Interval:
        assert isinstance(whole, Stratified)
        return super().gap(metric, rest, whole._among(self.present), design_effect)

    def is_approximate(self, metric: Metric[Any]) -> bool:
        steady = STEADY_TRIALS if self._yes_or_no.all() else STEADY_ROWS
        return self._effective_n < steady or super().is_approximate(metric)

    def is_led_by_few(self, metric: Metric[Any]) -> bool:
        sizes = np.abs(self._sample.values)
        return not np.isfinite(metric.bounds).all() and is_led_by_few(sizes - sizes.min())

    @cached_property
    def _effective_n(self) -> float:
        _, weights, strata = self._sample
        return float(self.present.sum() ** 2 / np.square(weights / sum_by(strata, weights, 0)[strata]).sum())

    @cached_property
    def _codes(self) -> Ints:
        return renumber(self.rows.of(self._strata.codes))

    @property
    def _yes_or_no(self) -> Bools:
        return self._strata.yes_or_no[self.present]

    @cached_property
    def _sample(self) -> Sample:
        """The items, which are the independent units."""
        items = np.arange(len(self._codes)) if self._items is None else renumber(self.rows.of(self._items))
        totals, strata = self._summed(items, 0), np.zeros(items.max() + 1, int)
        strata[items] = self._codes
        return Sample(totals.top / totals.bottom, totals.bottom, strata)

    def _summed(self, codes: Ints, size: int) -> StratifiedTotals:
        shares = np.ones(len(codes)) if self._items is None else equal_shares(self.rows.of(self._items))
        weights = self.rows.weigh(shares)
        return StratifiedTotals(sum_by(codes, weights * self._values_on(self.rows), size), sum_by(codes, weights, size))

    def _among(self, strata: Bools) -> "Stratified":
        if (strata == self.present).all():
            return self
        return Stratified(self.rows, self._values_on, replace(self._strata, counted=strata), self._items)

    def _leave_out(self, units: Units) -> StratifiedTotals:
        size = int(self.present.sum())
        by_unit = self._summed(units.codes * size + self._codes, units.count * size)
        return by_unit.map(lambda sums: leave_each_out(sums.reshape(-1, size)))

    def _widen(self, metric: Metric[Any], own: Interval, clustering: Clustering, null: float | None = None) -> Interval:
        return own if self._are_items(clustering) else super()._widen(metric, own, clustering, null)

    def _widen_difference(
        self, metric: Metric[Any], other: Estimator[Any], own: Interval, clustering: Clustering
    ) -> Interval:
        return own if self._are_items(clustering) else super()._widen_difference(metric, other, own, clustering)

    def _are_items(self, clustering: Clustering) -> bool:
        """Whether the clusters are only the tries of each item, which is already the interval's unit."""
        clusters = np.count_nonzero(np.bincount(self.rows.of(clustering.dependence.codes)))
        return clustering.dependence.record.source == "ids" and clusters == len(self._sample.values)

    def _interval(self, metric: Metric[Any]) -> Interval:
        padding = Padding(self._yes_or_no * normal_quantile(self.level) ** 2 / 2, ends=(0, 1))
        return stratified(self._sample, padding, self.level).within(metric.bounds)

    def _difference(self, metric: Metric[Any], other: Estimator[Any]) -> Interval:
        if not isinstance(other, Stratified):
            return super()._difference(metric, other)
        pairs = self._sample._replace(values=self._sample.values - other._sample.values)
        # Bonett and Price (2012) add a try that each model alone gets right. An item of many would swamp the rest.
        one_try = ratio(np.bincount(pairs.strata), np.bincount(self._codes))
        return stratified(pairs, Padding(self._yes_or_no * one_try, ends=(-1, 1)), self.level, null=0)
