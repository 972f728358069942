"""Estimates from censored rows. Each is a sum of pseudo-values, so the jackknife allows for the censoring weights."""

from collections.abc import Callable
from functools import cached_property
from math import nan
from typing import Any

import numpy as np
from scipy.special import expit, logit

from evalsheet.arrays import Bools, Floats, Ints, ratio, renumber, subtract, sum_by
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.fits import STEADY_OUTCOMES, merge_cells
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.calibration import NewtonSums
from evalsheet.metrics.decisions import Confusion, Rate, Stakes
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import distinct_scores, weight_below
from evalsheet.metrics.tally import Units
from evalsheet.stats.interval import Interval, hull
from evalsheet.stats.jackknife import leave_each_out
from evalsheet.stats.logistic import Line
from evalsheet.stats.rates import wilson
from evalsheet.tasks.survival.concordance import concordance
from evalsheet.tasks.survival.life_table import LifeTable
from evalsheet.tasks.survival.metrics import NET_BENEFIT, OBSERVED_EXPECTED, OBSERVED_RISK
from evalsheet.tasks.survival.outcomes import FollowUp, Outcomes
from evalsheet.tasks.survival.status import EVENT

STEADY_CASES = 50
"""Of events, and of cases that reach the horizon. With fewer, an interval is marked approximate."""
FEW_HITS = 10
"""Of hits or of misses. With fewer, the jackknife of a rate is too narrow, so Wilson's interval is spanned too."""
NEAREST_TO_CERTAIN = 1e-6
MOST_STEPS, STEEPEST = 30, 1000
NO_LINE = Line(nan, nan)


class Concordance(Sums[Totals]):
    def __init__(self, rows: Rows, outcomes: Outcomes, ranks: Ints) -> None:
        self._outcomes, self._ranks = outcomes, ranks
        super().__init__(rows, lambda: _as_totals(self._pseudo_values))

    @cached_property
    def _pseudo_values(self) -> Floats:
        columns = self._ranks, self._outcomes.steps, self._outcomes.endings
        ranks, steps, endings = (self.rows.of(column) for column in columns)
        return concordance(ranks, steps, endings, self.rows.weights).pseudo_values

    @cached_property
    def _effective_n(self) -> float:
        return float(np.mean(self.rows.of(self._outcomes.endings) == EVENT)) * self.rows.effective_n

    def is_approximate(self, metric: Metric[Totals]) -> bool:
        return self._effective_n < STEADY_CASES or super().is_approximate(metric)

    def _interval(self, metric: Metric[Totals]) -> Interval:
        interval, events = super()._interval(metric), self._effective_n
        return _with_wilson(interval, self.value(metric), events, self.level) if events < FEW_HITS else interval


class AtHorizon(Sums[Totals]):
    """The mean of these pseudo-values or, given what is `expected` of each row, their ratio to that."""

    def __init__(self, follow_up: FollowUp, values: Callable[[], Floats], expected: Floats | None = None) -> None:
        self.follow_up, self._expected = follow_up, expected
        super().__init__(follow_up.rows, lambda: _as_totals(values(), expected))

    @property
    def _effective_n(self) -> float:
        return _rarer_outcome(self.follow_up)

    def is_approximate(self, metric: Metric[Totals]) -> bool:
        return self._effective_n < STEADY_CASES or super().is_approximate(metric)

    def _interval(self, metric: Metric[Totals]) -> Interval:
        follow_up, scale = self.follow_up, 1.0
        if self._effective_n >= FEW_HITS or metric not in (OBSERVED_RISK, OBSERVED_EXPECTED):
            return super()._interval(metric)
        if self._expected is not None:
            scale = 1 / float(np.average(self._expected, weights=self.rows.weights))
        trials = follow_up.known_share * self.rows.effective_n
        return _with_wilson(super()._interval(metric), follow_up.table.risk, trials, self.level, scale)


def observed(follow_up: FollowUp, expected: Floats | None = None) -> AtHorizon:
    return AtHorizon(follow_up, lambda: follow_up.table.pseudo_observations, expected)


def brier(follow_up: FollowUp, risks: Floats | float) -> AtHorizon:
    """Graf's, weighted for censoring."""
    return AtHorizon(follow_up, lambda: follow_up.table.pseudo_values(np.square(follow_up.had_event - risks)))


def roc_auc(follow_up: FollowUp, ranks: Ints) -> AtHorizon:
    """Uno's cumulative and dynamic AUC. `ranks` covers the whole dataset."""

    def pseudo_values() -> Floats:
        rows, table = follow_up.rows, follow_up.table
        cells = 2 * renumber(rows.of(ranks)) + follow_up.had_event
        weights = rows.weigh(table.of_rows(table.censoring_weights(after_ties=True)))
        by_score = sum_by(cells, weights, int(cells.max()) // 2 * 2 + 2).reshape(-1, 2).T
        totals = by_score.sum(1, keepdims=True)
        others_below, events_below = ratio(weight_below(by_score), totals)
        area = ratio((by_score[1] * others_below).sum(), totals[1, 0])
        # Each row's share of the other outcome that it is rightly ordered against, beyond the area itself.
        excess = (np.stack([1 - events_below, others_below]) - area) * ratio(rows.size.weight, totals)
        return area + table.pseudo_values(excess.T.ravel().take(cells))

    return AtHorizon(follow_up, pseudo_values)


class Slope(Sums[NewtonSums]):
    """Of a logistic regression of the pseudo-observations on the log odds of the risks."""

    def __init__(self, follow_up: FollowUp, risks: Floats) -> None:
        self._follow_up, self._risks = follow_up, risks
        super().__init__(follow_up.rows, self._of_rows)

    def is_approximate(self, metric: Metric[NewtonSums]) -> bool:
        return _rarer_outcome(self._follow_up) < STEADY_OUTCOMES or super().is_approximate(metric)

    def _of_rows(self) -> NewtonSums:
        outcomes = self._follow_up.table.pseudo_observations
        distinct, places = distinct_scores(self._risks)
        x = logit(np.clip(distinct, NEAREST_TO_CERTAIN, 1 - NEAREST_TO_CERTAIN))
        events = sum_by(places, self.rows.weigh(outcomes), len(x))
        cells = np.stack([self.rows.sum_by(places, len(x)) - events, events])
        line = _solve_for_line(*merge_cells(x, cells)[0]) if np.isfinite(events).all() else NO_LINE
        x, chance = x[places], line.chance(x)[places]
        error, variance = outcomes - chance, chance * (1 - chance)
        one, start = (np.broadcast_to(constant, len(x)) for constant in (1.0, line.slope))
        return NewtonSums(one, start, error, error * x, variance, variance * x, variance * x * x)


def _solve_for_line(x: Floats, weights: Floats) -> Line:
    """The estimating equations, by Fisher scoring. Pseudo-observations lie outside 0 to 1, so have no likelihood."""
    inputs, both, parameters = np.stack([np.ones_like(x), x]), weights.sum(0), np.zeros(2)
    for _ in range(MOST_STEPS):
        chance = expit(parameters @ inputs)
        information = (inputs * (both * chance * (1 - chance))) @ inputs.T
        if np.linalg.matrix_rank(information) < 2 or np.abs(parameters).max() > STEEPEST:
            break
        parameters += (step := np.linalg.solve(information, inputs @ (weights[1] - both * chance)))
        if np.abs(step).max() < 1e-9:
            return Line(*parameters.tolist())
    return NO_LINE


class Flagged(Estimator[Confusion]):
    """The confusion matrix at a horizon, from the risk among the flagged and the risk among the cleared."""

    def __init__(self, follow_up: FollowUp, risks: Floats, threshold: float) -> None:
        super().__init__(follow_up.rows)
        self._follow_up, self._risks, self._stakes = follow_up, risks, Stakes(risk=threshold)

    @cached_property
    def _flags(self) -> Bools:
        return np.asarray(self._risks >= self._stakes.risk)

    @cached_property
    def _table(self) -> LifeTable:
        return self._follow_up.split(self._flags)

    @cached_property
    def tally(self) -> Confusion:
        return _confusion_in(self._table, self._stakes)

    def is_approximate(self, metric: Metric[Confusion]) -> bool:
        return min(self._effective_n, self._trials(metric)) < STEADY_CASES or super().is_approximate(metric)

    @cached_property
    def _effective_n(self) -> float:
        return _rarer_outcome(self._follow_up)

    def _trials(self, metric: Metric[Any]) -> float:
        """How many equal rows with a known outcome a rate is among."""
        share = float(self.tally.share(*metric.formula.among)) if isinstance(metric.formula, Rate) else 1
        return share * self._follow_up.known_share * self.rows.effective_n

    def _interval(self, metric: Metric[Confusion]) -> Interval:
        interval, value, trials = super()._interval(metric), self.value(metric), self._trials(metric)
        has_few = isinstance(metric.formula, Rate) and min(value, 1 - value) * trials < FEW_HITS
        return _with_wilson(interval, value, trials, self.level) if has_few else interval

    def _leave_out(self, units: Units) -> Confusion:
        cells, size = 2 * units.codes + self._flags, 2 * units.count
        sums = self.rows.sum_by(cells, size), sum_by(cells, self.rows.weigh(self._table.pseudo_observations), size)
        cases, events = (leave_each_out(each.reshape(-1, 2)) for each in sums)
        return _confusion(cases, events, self._stakes)


def net_benefits(follow_up: FollowUp, risks: Floats, thresholds: Floats) -> Floats:
    tables = zip(follow_up.splits(risks, thresholds), thresholds.tolist(), strict=True)
    return np.array([NET_BENEFIT.formula(_confusion_in(table, Stakes(risk=risk))) for table, risk in tables])


def _confusion_in(split: LifeTable, stakes: Stakes) -> Confusion:
    return _confusion(split.counts.reshape(2, -1).sum(1), split.events.reshape(2, -1).sum(1), stakes)


def _confusion(cases: Floats, events: Floats, stakes: Stakes) -> Confusion:
    """Both are of the cleared and then of the flagged, along the last axis."""
    return Confusion(np.concatenate([subtract(cases, events), events], -1), stakes)


def _as_totals(values: Floats, over: Floats | None = None) -> Totals:
    return Totals(values, np.broadcast_to(1.0, len(values)) if over is None else over)


def _rarer_outcome(follow_up: FollowUp) -> float:
    """As equal rows: those with the event, or those that reach the horizon without it. At least 1."""
    rarer = min(np.count_nonzero(follow_up.had_event), np.count_nonzero(follow_up.is_followed))
    return max(1, int(rarer) / len(follow_up.had_event) * follow_up.rows.effective_n)


def _with_wilson(own: Interval, rate: float, trials: float, level: float, scale: float = 1) -> Interval:
    rough = wilson(min(rate, 1) * trials, trials, level)
    rough = Interval(scale * rough.low, scale * rough.high, rough.method, approximate=True)
    return hull(rough, own) if own and own.method != rough.method else rough
