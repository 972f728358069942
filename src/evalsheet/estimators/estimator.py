"""The shared mechanism: an estimate, a draw and a jackknife replicate are one formula on different tallies."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, hypot, inf, isfinite, log, sqrt
from typing import Any, Generic

import numpy as np

from evalsheet.arrays import Floats, subtract
from evalsheet.estimators.dependence import Clustering
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.widening import shows_its_own_spread, widen, widen_gap
from evalsheet.metrics.metric import UNBOUNDED, Metric, Tally
from evalsheet.metrics.tally import Units
from evalsheet.stats.bootstrap import bootstrap, bootstrap_difference
from evalsheet.stats.interval import Interval, hull, mover_ratio, normal_quantile, square_and_add
from evalsheet.stats.jackknife import NO_VARIATION, jackknife
from evalsheet.stats.rates import wilson
from evalsheet.stats.scales import Bounds
from evalsheet.stats.unpaired import t_test

# Weighted intervals lean on a few rows' weights standing for all; with fewer effective rows that is unsafe.
STEADY_WEIGHTED_ROWS = 100
BY_CONSTRUCTION = "by_construction"


@dataclass(frozen=True)
class Caveats:
    """What a tally cannot show about how far its figures can be trusted."""

    rough: bool = False
    """The rows cannot show all that moves the metric, so every interval is approximate."""
    close_call: bool = False
    """For a baseline that was picked on these rows, and by so little that the picking flatters it."""
    no_verdict: bool = False
    """For a baseline that the model could beat, or lose to, for a reason other than its merit."""
    exact_p_value: float = 0
    """For a baseline that has an exact test against the model. No difference is more significant than that."""


NO_CAVEATS = Caveats()


class Estimator(ABC, Generic[Tally]):
    """A subclass gives intervals and tests for independent rows. This class widens them for dependent ones."""

    def __init__(self, rows: Rows, caveats: Caveats = NO_CAVEATS, held_out: "Estimator[Tally] | None" = None) -> None:
        """Where a setting was chosen on these rows, `held_out` has each of them under a choice made without it."""
        self.rows, self.caveats, self.held_out = rows, caveats, held_out
        self.level = rows.options.level
        self._independent: dict[Metric[Tally], Interval] = {}
        self._values: dict[Metric[Tally], float] = {}
        self._left_out: dict[Units, Tally] = {}

    @cached_property
    @abstractmethod
    def tally(self) -> Tally: ...

    def left_out(self, units: Units) -> Tally:
        """The tally without each unit in turn."""
        if units not in self._left_out:
            self._left_out[units] = self._leave_out(units)
        return self._left_out[units]

    @cached_property
    def draws(self) -> Tally | None:
        """Bayesian bootstrap draws of the tally. Estimators that have none use the jackknife."""
        return None

    @cached_property
    def coarse(self) -> Tally:
        """The tally in the cells that `draws` and `left_out` use, where those are fewer."""
        return self.tally

    @property
    def origin(self) -> "Estimator[Tally]":
        """Estimators with one origin have matching draws."""
        return self

    def value(self, metric: Metric[Tally]) -> float:
        if metric not in self._values:
            self._values[metric] = float(np.clip(self._formula(metric)(self.tally), *metric.bounds))
        return self._values[metric]

    def by_subtraction(self, whole: "Estimator[Any]", part: "Estimator[Any]") -> "Estimator[Tally]":
        """The same estimator, given that its rows are those of `whole` but for `part`.

        Where the tallies subtract exactly, it need read no row.
        """
        return self

    def minus(self, metric: Metric[Tally], other: "Estimator[Tally]") -> float:
        return float(subtract(self.value(metric), other.value(metric)))

    def interval(self, metric: Metric[Tally]) -> Interval:
        interval = self._as_if_independent(metric)
        if interval.method == BY_CONSTRUCTION:
            return interval
        if self.rows.clusterings:
            interval = hull(*(self._widen(metric, interval, clustering) for clustering in self.rows.clusterings))
        if self.held_out and isfinite(self.held_out.value(metric)) and (other := self.held_out.interval(metric)):
            interval = hull(other, interval)
        return interval.marked(self.is_approximate(metric))

    def difference(self, metric: Metric[Tally], other: "Estimator[Tally]") -> Interval:
        """The interval and test for this estimator's value less another's on the same rows."""
        interval = self._difference(metric, other)
        if self.rows.clusterings:
            interval = hull(
                *(self._widen_difference(metric, other, interval, clustering) for clustering in self.rows.clusterings)
            )
        mine, theirs = self.held_out or self, other.held_out or other
        if (self.held_out or other.held_out) and isfinite(mine.minus(metric, theirs)):
            interval = hull(mine.difference(metric, theirs) or interval, interval)
        return interval.marked(self.is_approximate(metric) or other.caveats.close_call)

    def gap(
        self, metric: Metric[Tally], rest: "Estimator[Tally]", whole: "Estimator[Tally]", design_effect: float
    ) -> Interval:
        """The interval and test for this group's value less that of the rest of the whole."""
        sides = (
            self.value(metric),
            self._as_if_independent(metric),
            rest.value(metric),
            rest._as_if_independent(metric),
        )
        interval = square_and_add(*sides)
        if design_effect > 1 and all(side._shows_its_own_spread(metric) for side in (self, rest)):
            design_effect = 1
        if interval and (test := self._gap_test(metric, rest, whole, design_effect)):
            interval = replace(interval, test=test[0], p_value=test[1])
        for mine, theirs in zip(self.rows.clusterings, rest.rows.clusterings, strict=True):
            interval = self._widen_gap(metric, rest, interval, mine, theirs)
        return interval.marked(self.is_approximate(metric) or rest.is_approximate(metric))

    def ratio(self, metric: Metric[Tally], other: "Estimator[Tally]") -> Interval:
        """The interval for this group's value over another group's."""
        ours, theirs = self.value(metric), other.value(metric)
        interval = mover_ratio(ours, self._as_if_independent(metric), theirs, other._as_if_independent(metric))
        for clusterings in zip(self.rows.clusterings, other.rows.clusterings, strict=True):
            interval = self._widen_ratio(metric, other, interval, *clusterings)
        return interval.marked(self.is_approximate(metric) or other.is_approximate(metric))

    def widening(self, metric: Metric[Tally]) -> float:
        """How many times wider the interval is for the rows being dependent."""
        full, own = self.interval(metric), self._as_if_independent(metric)
        return (full.high - full.low) / (own.high - own.low)

    def is_approximate(self, metric: Metric[Tally]) -> bool:
        few = self.rows.weighted and self.rows.effective_n < STEADY_WEIGHTED_ROWS
        few_clusters = any(clustering.is_approximate for clustering in self.rows.clusterings)
        return few or few_clusters or self.caveats.rough or self.caveats.close_call

    def is_led_by_few(self, metric: Metric[Tally]) -> bool:
        """Whether a few large misses make up the metric. Others like them may then be missing from the rows."""
        return False

    def _formula(self, metric: Metric[Tally]) -> Callable[[Tally], Floats]:
        return metric.formula

    def _leave_out(self, units: Units) -> Tally:
        raise NotImplementedError

    def _as_if_independent(self, metric: Metric[Tally]) -> Interval:
        if metric not in self._independent:
            self._independent[metric] = self._interval(metric)
        return self._independent[metric]

    def _interval(self, metric: Metric[Tally]) -> Interval:
        value = self.value(metric)
        if self.draws is not None:
            return bootstrap(value, self._over(metric, self.draws), self.level)
        interval = jackknife(value, self._without(metric, self._units), self.level, metric.bounds)
        if interval.reason == NO_VARIATION and metric.bounds[1] == 1 and metric.bounds[0] >= -1 and value >= 0:
            # Nothing between 0 and 1 varies more than a yes or no, so a rate's interval is a safe one.
            return wilson(value * self._effective_n, self._effective_n, self.level).marked(True)
        if interval.reason == NO_VARIATION:
            # Without the one row that has a miss, the metric is at its bound, where a log scale has no value.
            return jackknife(value, self._without(metric, self._units), self.level).within(metric.bounds).marked(True)
        return interval

    @cached_property
    def _units(self) -> Units:
        """What the jackknife leaves out, if the rows are independent."""
        return self.rows.units

    @property
    def _effective_n(self) -> float:
        """How many equal rows the metric rests on."""
        return self.rows.effective_n

    def _difference(self, metric: Metric[Tally], other: "Estimator[Tally]") -> Interval:
        value, units = self.minus(metric, other), self._units
        if self.origin is other.origin and self.draws is not None and other.draws is not None:
            draws = subtract(self._over(metric, self.draws), other._over(metric, other.draws))
            return bootstrap_difference(value, draws, self.level, other.caveats.exact_p_value)
        if other._as_if_independent(metric).method == BY_CONSTRUCTION:
            return self._against(metric, other.value(metric))
        left_out = subtract(self._without(metric, units), other._without(metric, units))
        return jackknife(value, left_out, self.level, self._scale_of_difference(metric, other), null=0)

    def _scale_of_difference(self, metric: Metric[Tally], other: "Estimator[Tally]") -> Bounds:
        """Where one value can dwarf the other, the difference varies as the larger does: on a log scale."""
        if not metric.exponential:
            return UNBOUNDED
        ours, theirs = self.value(metric), other.value(metric)
        return (-inf, ours) if ours < theirs else (-theirs, inf)

    def _against(self, metric: Metric[Tally], fixed: float) -> Interval:
        """Against a fixed number, the difference must agree with the estimate's own interval."""
        own = self._as_if_independent(metric)
        if own.method == "jackknife":
            test = jackknife(self.value(metric), self._without(metric, self._units), self.level, metric.bounds, fixed)
            own = hull(own, test) if (test.low, test.high) == (own.low, own.high) else own
        return own.shifted(-fixed)

    def _gap_test(
        self, metric: Metric[Tally], rest: "Estimator[Tally]", whole: "Estimator[Tally]", design_effect: float
    ) -> tuple[str, float] | None:
        """The name and p-value of a test that this group and the rest do not differ.

        A small group can look steady by luck, so neither side's error may be less than the whole implies for its size.
        """
        if not all(estimator._as_if_independent(metric) for estimator in (self, rest, whole)):
            return None
        gap = self.minus(metric, rest)
        per_row = whole._error(metric, 0) * sqrt(whole.rows.effective_n)
        errors = [
            max(side._error(metric, towards), per_row / sqrt(side.rows.effective_n))
            for side, towards in ((self, -gap), (rest, gap))
        ]
        rows = min(self.rows.effective_n, rest.rows.effective_n) / design_effect
        return "t", t_test(gap, hypot(*errors) * sqrt(design_effect), rows - 1)

    def _widen(
        self, metric: Metric[Tally], own: Interval, clustering: Clustering, null: float | None = None
    ) -> Interval:
        return widen(
            own,
            self.value(metric),
            self._without(metric, clustering.units),
            clustering,
            self.level,
            metric.bounds,
            null,
        )

    def _widen_difference(
        self, metric: Metric[Tally], other: "Estimator[Tally]", own: Interval, clustering: Clustering
    ) -> Interval:
        if other._as_if_independent(metric).method == BY_CONSTRUCTION:
            fixed = other.value(metric)
            return self._widen(metric, own.shifted(fixed), clustering, null=fixed).shifted(-fixed)
        left_out = subtract(self._without(metric, clustering.units), other._without(metric, clustering.units))
        scale = self._scale_of_difference(metric, other)
        return widen(own, self.minus(metric, other), left_out, clustering, self.level, scale, null=0)

    def _widen_gap(
        self, metric: Metric[Tally], rest: "Estimator[Tally]", own: Interval, mine: Clustering, theirs: Clustering
    ) -> Interval:
        left_out = subtract(self._without(metric, mine.shared), rest._without(metric, theirs.shared))
        return widen_gap(own, self.minus(metric, rest), left_out, mine, theirs, self.level)

    def _widen_ratio(
        self, metric: Metric[Tally], other: "Estimator[Tally]", own: Interval, mine: Clustering, theirs: Clustering
    ) -> Interval:
        """On a log scale, a ratio is a gap. Where a side is at or near a bound, its clusters cannot show its spread."""
        sides = self._without(metric, mine.shared), other._without(metric, theirs.shared)
        if not (own.low > 0 and np.isfinite(sides).all()) or np.isin(sides, metric.bounds).any():
            return self._ratio_of_widened(metric, other, own)
        logs = replace(own, low=log(own.low), high=log(own.high))
        gap = log(self.value(metric) / other.value(metric))
        wide = widen_gap(logs, gap, np.log(sides[0] / sides[1]), mine, theirs, self.level)
        return replace(wide, low=exp(wide.low), high=exp(wide.high))

    def _ratio_of_widened(self, metric: Metric[Tally], other: "Estimator[Tally]", own: Interval) -> Interval:
        sides = self.value(metric), self.interval(metric), other.value(metric), other.interval(metric)
        return hull(own, mover_ratio(*sides))

    def _shows_its_own_spread(self, metric: Metric[Tally]) -> bool:
        return all(
            shows_its_own_spread(self._without(metric, clustering.shared), clustering, metric.bounds)
            for clustering in self.rows.clusterings
        )

    def _without(self, metric: Metric[Tally], units: Units) -> Floats:
        return self._over(metric, self.left_out(units))

    def _over(self, metric: Metric[Tally], tallies: Tally) -> Floats:
        """The metric on many tallies, moved by whatever coarse cells take from the exact value."""
        formula = self._formula(metric)
        shift = 0 if self.coarse is self.tally else self.value(metric) - formula(self.coarse)
        return np.clip(formula(tallies) + shift, *metric.bounds)

    def _error(self, metric: Metric[Tally], towards: float) -> float:
        """A standard error read off the interval: its half-width, or its reach in this direction if that is more."""
        interval, value = self._as_if_independent(metric), self.value(metric)
        reach = interval.high - value if towards > 0 else value - interval.low if towards < 0 else 0
        return max(reach, (interval.high - interval.low) / 2) / normal_quantile(self.level)


class Unresampled(Estimator[Tally]):
    """For metrics that the jackknife gets wrong. Two such values are compared through their own intervals."""

    def _widen_difference(
        self, metric: Metric[Tally], other: Estimator[Tally], own: Interval, clustering: Clustering
    ) -> Interval:
        return own

    def _shows_its_own_spread(self, metric: Metric[Tally]) -> bool:
        return False

    def _widen_gap(
        self, metric: Metric[Tally], rest: Estimator[Tally], own: Interval, mine: Clustering, theirs: Clustering
    ) -> Interval:
        sides = square_and_add(self.value(metric), self.interval(metric), rest.value(metric), rest.interval(metric))
        return hull(own, sides)

    def _widen_ratio(
        self, metric: Metric[Tally], other: Estimator[Tally], own: Interval, mine: Clustering, theirs: Clustering
    ) -> Interval:
        return self._ratio_of_widened(metric, other, own)


class Fixed(Estimator[float]):
    """A number that no rows decide, such as the chance level."""

    def __init__(self, rows: Rows, value: float, caveats: Caveats = NO_CAVEATS) -> None:
        super().__init__(rows, caveats)
        self._value = value

    @cached_property
    def tally(self) -> float:
        return self._value

    def value(self, metric: Metric[Any]) -> float:
        return self._value

    def _interval(self, metric: Metric[Any]) -> Interval:
        return Interval(self._value, self._value, BY_CONSTRUCTION)


class Derived(Estimator[Tally]):
    """The same rows, with a change made to each tally: a constant baseline, or another base rate."""

    def __init__(
        self, parent: Estimator[Tally], change: Callable[[Tally], Tally], caveats: Caveats = NO_CAVEATS
    ) -> None:
        exact_p_value = caveats.exact_p_value or parent.caveats.exact_p_value
        held_out = parent.held_out and Derived(parent.held_out, change, caveats)
        super().__init__(parent.rows, replace(caveats, exact_p_value=exact_p_value), held_out)
        self._parent, self._change = parent, change

    @cached_property
    def tally(self) -> Tally:
        return self._change(self._parent.tally)

    @cached_property
    def draws(self) -> Tally | None:
        return None if self._parent.draws is None else self._change(self._parent.draws)

    @property
    def origin(self) -> Estimator[Tally]:
        return self._parent.origin

    def is_approximate(self, metric: Metric[Tally]) -> bool:
        return self._parent.is_approximate(metric)

    def _leave_out(self, units: Units) -> Tally:
        return self._change(self._parent.left_out(units))

    def _interval(self, metric: Metric[Tally]) -> Interval:
        """A constant's AUC, for one, is the same on any rows."""
        value = self.value(metric)
        others = metric.formula(self.left_out(self._units) if self.draws is None else self.draws)
        is_fixed = len(others) > 2 and not subtract(value, others).any()
        return Interval(value, value, BY_CONSTRUCTION) if is_fixed else super()._interval(metric)


Scorecard = dict[Metric[Any], Estimator[Any]]
"""Each metric that one model supports on some rows, with the estimator that measures it."""
