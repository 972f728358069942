"""Flagging the top share of the scores. Other rows would put the cut elsewhere, and the intervals allow for that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil
from typing import Any, NamedTuple, Self

import numpy as np

from evalsheet.arrays import Floats, Ints, subtract
from evalsheet.estimators.decisions import Decisions
from evalsheet.estimators.estimator import BY_CONSTRUCTION, Estimator
from evalsheet.estimators.rows import NOT_KEPT, Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import CLEAR_RATE, FLAG_RATE, FN, FP, TN, TP, Confusion, Rate, Stakes
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.tally import Units
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.stats.bootstrap import draw_cells, draw_prior
from evalsheet.stats.interval import Interval
from evalsheet.stats.rates import STEADY_TRIALS


class TopCut(NamedTuple):
    """Where a top share ends. Both edges are scores, and they are the same one unless tied cases share the cut."""

    some: float
    """The least score that is flagged at all."""
    every: float
    """The least score that is flagged in full."""
    shared: float
    """How much of a flag each case between those gets."""
    threshold: float
    """A round number that stands for `some`."""
    margin: float
    """The share of positives near the cut, which is what moving it a little would take in or leave out."""
    near: tuple[float, float]
    """The lowest and the highest score that are near it."""

    def flags(self, scores: Floats) -> Floats:
        return np.where(scores >= self.every, 1, np.where(scores >= self.some, self.shared, 0))


def cut_tops(model: TwoClassPredictions, estimator: Scores, shares: list[float], fewest_tied: int = 1) -> list[TopCut]:
    """Whole cases are flagged: as many as lie above NumPy's quantile. Ties of under `fewest_tied` rows are left out."""
    scores, case = estimator.scores, estimator.rows.size.lightest
    negatives, positives = np.pad(estimator.weights, ((0, 0), (1, 0))).cumsum(1)
    under, cuts = negatives + positives, []
    typical = under[-1] / estimator.rows.effective_n
    for share in shares:
        flagged = case * ceil((under[-1] / case - 1) * share * (1 - 1e-12))
        cleared = under[-1] - flagged
        place = int(np.searchsorted(under, cleared * (1 + 1e-12), "right")) - 1
        shared = 0.0
        if subtract(cleared, under[place]) > 0:
            if np.count_nonzero(estimator.cells == place) >= fewest_tied:
                shared = float((under[place + 1] - cleared) / (under[place + 1] - under[place]))
            else:
                place += 1
        some, every = (float(scores[at]) if at < len(scores) else np.inf for at in (place, place + bool(shared)))
        threshold = model.threshold_in(float(scores[place - 1]), some) if 0 < place < len(scores) else float(scores[0])
        # The window narrows more slowly than the cut settles, as it does for the density at a quantile.
        reach = typical * max(1, min(flagged, cleared) / typical) ** (2 / 3)
        below, above = np.interp([cleared - reach, cleared + reach], under, positives)
        lowest, highest = scores[np.searchsorted(under[1:-1], [cleared - reach, cleared + reach])].tolist()
        cuts.append(TopCut(some, every, shared, threshold, float(above - below) / (2 * reach), (lowest, highest)))
    return cuts


@dataclass(frozen=True, eq=False)
class Levels:
    """Some rows by outcome, in a few levels of which each is flagged alike. Several cuts can share one."""

    rows: Rows
    cells: Ints
    """For each of the rows: twice its level, plus its outcome."""
    count: int

    @cached_property
    def weights(self) -> Floats:
        return self.rows.sum_by(self.cells, 2 * self.count).reshape(-1, 2)

    @cached_property
    def sizes(self) -> Floats:
        """In rows."""
        return self.rows.count_by(self.cells, 2 * self.count).reshape(-1, 2) if self.rows.weighted else self.weights

    @cached_property
    def squares(self) -> Floats | None:
        squares = self.rows.squares_by(self.cells, 2 * self.count)
        return None if squares is None else squares.reshape(-1, 2)

    @cached_property
    def draws(self) -> Floats:
        return draw_cells(self.weights, self.weights if self.squares is None else self.squares, self.rows.options.seed)

    def without(self, units: Units) -> Floats:
        if units not in self._without:
            by_unit = units.sum_by(self.cells, 2 * self.count, self.rows.given_weights).reshape(units.count, -1, 2)
            self._without[units] = by_unit.sum(0) - by_unit
        return self._without[units]

    @cached_property
    def _without(self) -> dict[Units, Floats]:
        return {}


class SharedFlags(Decisions):
    """Decisions in which a case can get part of a flag, under a cut that is taken as given."""

    def __init__(self, levels: Levels, flags: Floats, stakes: Stakes) -> None:
        """`flags` is how much of a flag each level gets."""
        super().__init__(levels.rows, NOT_KEPT, stakes)
        self._levels, self._flags = levels, flags

    @cached_property
    def tally(self) -> Confusion:
        weights, squares = self._levels.weights, self._levels.squares
        squares = None if squares is None else self._confusion(squares)
        return Confusion(self._confusion(weights), self._stakes, squares=squares)

    @cached_property
    def draws(self) -> Confusion:
        prior = draw_prior(self.tally.cells, self.tally.squared_weights, self.rows.options.seed)
        return self._redrawn(prior + self._confusion(self._levels.draws), self._levels.draws)

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> Self:
        return self

    def is_paired(self, rate: Rate) -> bool:
        """McNemar's test needs whole flags, which do not move with the other rows."""
        return False

    @property
    def _rarer_outcome(self) -> int:
        """Of the four sides: positive or negative, and flagged or cleared."""
        cells = self._confusion(self._levels.sizes).reshape(2, 2)
        return ceil(float(min(*cells.sum(0), *cells.sum(1))))

    def _leave_out(self, units: Units) -> Confusion:
        by_level = self._levels.without(units)
        return self._redrawn(self._confusion(by_level), by_level)

    def _confusion(self, by_level: Floats) -> Floats:
        cells = np.stack([(1 - self._flags) @ by_level, self._flags @ by_level], -1)
        return cells.reshape(*cells.shape[:-2], 4)

    def _redrawn(self, cells: Floats, by_level: Floats) -> Confusion:
        return self._rescaled(cells)

    def _interval(self, metric: Metric[Confusion]) -> Interval:
        is_plain = not metric.needs_threshold or self._has_whole_flags
        return super()._interval(metric) if is_plain else Estimator._interval(self, metric)

    @property
    def _has_whole_flags(self) -> bool:
        """Then a rate is a count of independent rows."""
        return not self._levels.weights[self._flags % 1 > 0].any()


class TopShare(SharedFlags):
    """For the rows that set the cut. Redrawn, they flag too many or too few, so the cut moves through its margin.

    That is Bahadur's linear form of a quantile. A jackknife of the exact cut would not settle on any variance.
    """

    _has_whole_flags = False

    def __init__(self, levels: Levels, flags: Floats, stakes: Stakes, margin: float) -> None:
        """`margin` is the share of positives near the cut."""
        super().__init__(levels, flags, stakes)
        self._margin = margin

    def _redrawn(self, cells: Floats, by_level: Floats) -> Confusion:
        drawn = self._rescaled(cells)
        total, flagged, positives = self.tally.total(), self.tally.total(FP, TP), drawn.total(FN, TP)
        caught = drawn.total(TP) - self._margin * (drawn.total(FP, TP) - flagged)
        caught = np.clip(caught, np.maximum(0, flagged + positives - total), np.minimum(flagged, positives))
        moved = [total - positives - flagged + caught, flagged - caught, positives - caught, caught]
        return Confusion(np.maximum(np.stack(moved, -1), 0), self._stakes)

    def _resampled_difference(self, metric: Metric[Confusion], other: Estimator[Confusion]) -> Interval:
        """Among few flags, two models swap too few cases for the jackknife to size their gap well."""
        cleared, flagged = self._confusion(self._levels.sizes).reshape(2, 2).sum(0)
        return super()._resampled_difference(metric, other).marked(min(cleared, flagged) < STEADY_TRIALS)

    def _interval(self, metric: Metric[Confusion]) -> Interval:
        if metric in (FLAG_RATE, CLEAR_RATE):
            return Interval(self.value(metric), self.value(metric), BY_CONSTRUCTION)
        return super()._interval(metric)


class PartOfTopShare(SharedFlags):
    """A group's decisions, while all the rows that set the cut are redrawn. It has the later half of the levels."""

    _has_whole_flags = False

    def __init__(self, levels: Levels, flags: Floats, stakes: Stakes, margins: Floats) -> None:
        """`flags` is for either half. `margins` is the share of the cases near the cut that it has, by outcome."""
        super().__init__(levels, flags, stakes)
        self._margins = margins

    def _confusion(self, by_level: Floats) -> Floats:
        return super()._confusion(by_level[..., len(self._flags) :, :])

    def _redrawn(self, cells: Floats, by_level: Floats) -> Confusion:
        flags = np.tile(self._flags, 2)
        excess = by_level.sum(-1) @ (flags - np.average(flags, weights=self._levels.weights.sum(-1)))
        negatives, positives = np.clip(excess[:, None] * self._margins, -cells[:, [TN, FN]], cells[:, [FP, TP]]).T
        return self._rescaled(cells + np.column_stack([negatives, -negatives, positives, -positives]))


class GroupAtCapacity(SharedFlags):
    """Against another group, the cut moves both alike and is taken as given. Alone, or against a rival, it is not."""

    def __init__(self, levels: Levels, flags: Floats, stakes: Stakes, moving: Callable[[], PartOfTopShare]) -> None:
        super().__init__(levels, flags, stakes)
        self._moving = cache(moving)

    def interval(self, metric: Metric[Confusion]) -> Interval:
        given = super().interval(metric)
        return self._moving().interval(metric) if metric.needs_threshold and _is_firm(given) else given

    def difference(self, metric: Metric[Confusion], other: Estimator[Confusion]) -> Interval:
        given = super().difference(metric, other)
        if isinstance(other, GroupAtCapacity) and _is_firm(given):
            return self._moving().difference(metric, other._moving())
        return given


def _is_firm(interval: Interval) -> bool:
    """With few rows or clusters of its own, a group's doubts are not those of the whole."""
    return bool(interval) and not interval.approximate
