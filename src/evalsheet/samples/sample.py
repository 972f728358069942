"""The shared mechanism: an estimate, a draw and a jackknife replicate are one formula on different tallies."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from math import hypot, sqrt
from typing import Any, Generic

import numpy as np

from evalsheet.arrays import Floats, subtract
from evalsheet.metrics.metric import Metric, Tally
from evalsheet.samples.rows import Rows
from evalsheet.stats.bootstrap import bootstrap, bootstrap_difference
from evalsheet.stats.interval import Interval, normal_quantile
from evalsheet.stats.jackknife import jackknife
from evalsheet.stats.unpaired import t_test

# Weighted intervals lean on a few rows' weights standing for all; with fewer effective rows that is unsafe.
STEADY_WEIGHTED_ROWS = 100
BY_CONSTRUCTION = "by_construction"


class Sample(ABC, Generic[Tally]):
    exact_p_value = 0.0
    """For a baseline that has an exact test against the model, whatever the metric."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.level = rows.options.level
        self._intervals: dict[Metric[Tally], Interval] = {}

    @cached_property
    @abstractmethod
    def tally(self) -> Tally: ...

    @cached_property
    def left_out(self) -> Tally:
        """The tally without each of the rows' units in turn."""
        raise NotImplementedError

    @cached_property
    def draws(self) -> Tally | None:
        """Bayesian bootstrap draws of the tally. Samples that have none use the jackknife."""
        return None

    @cached_property
    def coarse(self) -> Tally:
        """The tally in the cells that `draws` and `left_out` use, where those are fewer."""
        return self.tally

    @property
    def origin(self) -> "Sample[Tally]":
        """Samples with one origin have matching draws."""
        return self

    def value(self, metric: Metric[Tally]) -> float:
        return float(np.clip(metric.formula(self.tally), *metric.bounds))

    def minus(self, metric: Metric[Tally], other: "Sample[Tally]") -> float:
        return float(subtract(self.value(metric), other.value(metric)))

    def interval(self, metric: Metric[Tally]) -> Interval:
        if metric not in self._intervals:
            self._intervals[metric] = self._interval(metric).marked(self.is_approximate(metric))
        return self._intervals[metric]

    def difference(self, metric: Metric[Tally], other: "Sample[Tally]") -> Interval:
        """The interval and test for this sample's value less another's on the same rows."""
        return self._difference(metric, other).marked(self.is_approximate(metric))

    def gap_test(
        self, metric: Metric[Tally], rest: "Sample[Tally]", whole: "Sample[Tally]"
    ) -> tuple[str, float] | None:
        """The name and p-value of a test that this group and the rest of the whole do not differ.

        A small group can look steady by luck, so neither side's error may be less than the whole implies for its size.
        """
        if not all(sample.interval(metric) for sample in (self, rest, whole)):
            return None
        gap = self.minus(metric, rest)
        per_row = whole._error(metric, 0) * sqrt(whole.rows.effective_n)
        errors = [
            max(side._error(metric, towards), per_row / sqrt(side.rows.effective_n))
            for side, towards in ((self, -gap), (rest, gap))
        ]
        return "t", t_test(gap, hypot(*errors), min(self.rows.effective_n, rest.rows.effective_n) - 1)

    def is_approximate(self, metric: Metric[Tally]) -> bool:
        return self.rows.weighted and self.rows.effective_n < STEADY_WEIGHTED_ROWS

    def _interval(self, metric: Metric[Tally]) -> Interval:
        value = self.value(metric)
        if self.draws is None:
            return jackknife(value, self._over(metric, self.left_out), self.level, metric.bounds)
        return bootstrap(value, self._over(metric, self.draws), self.level)

    def _difference(self, metric: Metric[Tally], other: "Sample[Tally]") -> Interval:
        value = self.minus(metric, other)
        if self.origin is other.origin and self.draws is not None and other.draws is not None:
            draws = subtract(self._over(metric, self.draws), other._over(metric, other.draws))
            return bootstrap_difference(value, draws, self.level, other.exact_p_value)
        if other.interval(metric).method == BY_CONSTRUCTION:
            # Against a fixed number, the difference must agree with the estimate's own interval.
            fixed = other.value(metric)
            own = jackknife(self.value(metric), self._over(metric, self.left_out), self.level, metric.bounds, fixed)
            return replace(own, low=own.low - fixed, high=own.high - fixed)
        left_out = subtract(self._over(metric, self.left_out), other._over(metric, other.left_out))
        return jackknife(value, left_out, self.level, null=0)

    def _over(self, metric: Metric[Tally], tallies: Tally) -> Floats:
        """The metric on many tallies, moved by whatever coarse cells take from the exact value."""
        shift = 0 if self.coarse is self.tally else self.value(metric) - metric.formula(self.coarse)
        return np.clip(metric.formula(tallies) + shift, *metric.bounds)

    def _error(self, metric: Metric[Tally], towards: float) -> float:
        """A standard error read off the interval: its half-width, or its reach in this direction if that is more."""
        interval, value = self.interval(metric), self.value(metric)
        reach = interval.high - value if towards > 0 else value - interval.low if towards < 0 else 0
        return max(reach, (interval.high - interval.low) / 2) / normal_quantile(self.level)


class Derived(Sample[Tally]):
    """The same rows, with a change made to each tally: a constant baseline, or another base rate."""

    def __init__(self, parent: Sample[Tally], change: Callable[[Tally], Tally], exact_p_value: float = 0) -> None:
        super().__init__(parent.rows)
        self._parent, self._change = parent, change
        self.exact_p_value = exact_p_value or parent.exact_p_value

    @cached_property
    def tally(self) -> Tally:
        return self._change(self._parent.tally)

    @cached_property
    def left_out(self) -> Tally:
        return self._change(self._parent.left_out)

    @cached_property
    def draws(self) -> Tally | None:
        return None if self._parent.draws is None else self._change(self._parent.draws)

    @property
    def origin(self) -> Sample[Tally]:
        return self._parent.origin

    def is_approximate(self, metric: Metric[Tally]) -> bool:
        return self._parent.is_approximate(metric) and not self._is_fixed(metric)

    def _is_fixed(self, metric: Metric[Tally]) -> bool:
        """As a constant's AUC is: the same on any rows."""
        values = metric.formula(self.left_out if self.draws is None else self.draws)
        return len(values) > 2 and not subtract(self.value(metric), values).any()

    def _interval(self, metric: Metric[Tally]) -> Interval:
        value = self.value(metric)
        return Interval(value, value, BY_CONSTRUCTION) if self._is_fixed(metric) else super()._interval(metric)


Scorecard = dict[Metric[Any], Sample[Any]]
"""Each metric that one model supports on some rows, with the sample that measures it."""
