"""Scores, tallied exactly by distinct value for the estimate and in coarse cells for the draws."""

from dataclasses import replace
from functools import cached_property
from math import exp
from typing import Any

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, positions, ratio, subtract
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import (
    AVERAGE_PRECISION,
    GINI,
    KS,
    ROC_AUC,
    ByScore,
    Ranked,
    distinct_scores,
    weight_below,
    weight_from,
)
from evalsheet.metrics.tally import Units
from evalsheet.stats.bootstrap import draw_cells, draw_prior
from evalsheet.stats.interval import Interval
from evalsheet.stats.paired import STEADY_PAIRED_ROWS, delong

MOST_EXACT_CELLS = 150
FEW_MISTAKES = 20
STEADY_FOR_KS = 100
# Even steps through each class, and halving steps into both tails, where single rows can decide a metric.
_TAIL = 0.5 ** np.arange(6, 21)
_CUTS = np.concatenate([np.arange(1, 48) / 48, _TAIL, 1 - _TAIL])
# Two pseudo-cells at each end, in rising order: a positive, then a negative.
_PRIOR_OUTCOMES = np.array([[0, 1, 0, 1], [1, 0, 1, 0]])


class Scores(Estimator[Ranked]):
    def __init__(self, rows: Rows, truth: Bools, scores: Floats, *, tally: ByScore | None = None) -> None:
        """The arrays cover the whole dataset. Give the `tally` where it is known without reading the rows."""
        super().__init__(rows)
        self._all_truth, self._all_scores, self._given = truth, scores, tally

    @cached_property
    def truth(self) -> Bools:
        return self.rows.of(self._all_truth)

    @property
    def of_rows(self) -> Floats:
        return self.rows.of(self._all_scores)

    @cached_property
    def _distinct(self) -> tuple[Floats, Ints]:
        return distinct_scores(self.of_rows)

    @property
    def cells(self) -> Ints:
        """Each row's place among the distinct scores."""
        return self._distinct[1]

    @cached_property
    def by_score(self) -> ByScore:
        if self._given:
            return self._given
        rows, tally = self.rows, ByScore.of_places(self.truth, *self._distinct, self.rows.given_weights)
        if not rows.merged:
            return tally
        squares = rows.squares_by(self.cells + len(tally.scores) * self.truth, tally.weights.size)
        counts = rows.count(~self.truth), rows.count(self.truth)
        return replace(tally, squares=tally.weights if squares is None else squares.reshape(2, -1), counts=counts)

    @property
    def scores(self) -> Floats:
        return self.by_score.scores

    @property
    def weights(self) -> Floats:
        """Negatives, then positives, by distinct score."""
        return self.by_score.weights

    @property
    def squares(self) -> Floats:
        return self.by_score.squares

    @property
    def counts(self) -> tuple[int, int]:
        """The rows that are negative, and positive."""
        return self.by_score.counts

    @cached_property
    def tally(self) -> Ranked:
        return self.by_score.ranked

    @cached_property
    def coarse(self) -> Ranked:
        return Ranked(*self.coarsen(self.weights))

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> "Scores":
        if self.rows.weighted or not isinstance(whole, Scores) or not isinstance(part, Scores):
            return self
        return self._with_tally(whole.by_score.without(part.by_score))

    def _with_tally(self, tally: ByScore) -> "Scores":
        return Scores(self.rows, self._all_truth, self._all_scores, tally=tally)

    def draw_weights(self, prior_strength: float) -> Floats:
        """Draws by outcome and coarse cell, with the two pseudo-cells at each end."""
        weights, seed = np.stack([*self.coarse]), self.rows.options.seed
        squares = self.coarsen(self.squares) if self.rows.weighted else weights
        prior = draw_prior(weights, squares, seed, prior_strength)[:, None] * _PRIOR_OUTCOMES
        cells = draw_cells(weights, squares, seed)
        return np.concatenate([prior[..., :2], cells, prior[..., 2:]], -1)

    @cached_property
    def drawn_weights(self) -> Floats:
        """The pseudo-cells stand for the worst mistakes, as yet unseen. They fade once many mistakes have been seen."""
        negatives, positives = self.coarse
        fewest = (weight_from(negatives) + positives.cumsum() - positives).min(initial=positives.sum())
        mistakes = fewest * self.rows.effective_n / (negatives.sum() + positives.sum())
        return self.draw_weights((FEW_MISTAKES / max(FEW_MISTAKES, mistakes)) ** 2)

    @cached_property
    def draws(self) -> Ranked:
        return Ranked(self.drawn_weights[:, 0], self.drawn_weights[:, 1])

    def coarsen(self, by_score: Floats) -> Floats:
        return np.add.reduceat(by_score, self._starts, -1)

    def coarsen_some(self, values: Floats, places: Ints) -> Floats:
        """For values at only these rising places among the distinct scores."""
        return np.array([each.sum() for each in np.split(values, np.searchsorted(places, self._starts[1:]))])

    def is_approximate(self, metric: Metric[Ranked]) -> bool:
        if metric is AVERAGE_PRECISION and self.counts[1] < min(100, sum(self.counts) / 20):
            return True
        return (metric is KS and min(self.counts) < STEADY_FOR_KS) or super().is_approximate(metric)

    def p_value_of_ks(self) -> float:
        """Smirnov's test against scores that say nothing, doubled as the other tests are two-sided."""
        sizes = ratio(self.weights.sum(-1) ** 2, self.squares.sum(-1))
        worth = float(sizes.prod() / sizes.sum()) / self.rows.design_effect
        return min(1, 2 * exp(-2 * worth * self.value(KS) ** 2))

    def _interval(self, metric: Metric[Ranked]) -> Interval:
        interval = super()._interval(metric)
        return replace(interval, low=0) if metric is KS and self.p_value_of_ks() > 1 - self.level else interval

    def _leave_out(self, units: Units) -> Ranked:
        size = len(self._starts)
        coarse_cells = np.repeat(np.arange(size), np.diff(self._starts, append=len(self.scores)))
        codes = self.truth * size + coarse_cells[self.cells]
        by_unit = units.sum_by(codes, 2 * size, self.rows.given_weights).reshape(-1, 2, size)
        # Under very uneven weights, a bucket of merged rows can hold more of a cell than there is.
        return Ranked(*np.maximum(by_unit.sum(0) - by_unit, 0).swapaxes(0, 1))

    @cached_property
    def _starts(self) -> Ints:
        size = len(self.scores)
        if size <= MOST_EXACT_CELLS:
            return np.arange(size)
        starts = np.concatenate([[0], *(positions(weights, _CUTS) for weights in self.weights)])
        return np.asarray(np.unique(starts))

    def _over(self, metric: Metric[Ranked], tallies: Ranked) -> Floats:
        values = super()._over(metric, tallies)
        if metric is KS and tallies is self.draws:
            # The widest gap is partly luck, and each draw adds as much again. The low end allows for both.
            luck = max(0, float(values.mean()) - self.value(KS))
            return np.maximum(values - np.where(values < np.median(values), 2 * luck, luck), 0)
        if metric is not AVERAGE_PRECISION or tallies is not self.draws:
            return values
        # Only the lower half moves. Lowering the high end too would make it miss the truth for good models.
        return np.where(values < np.median(values), np.maximum(values - self._self_credit, 0), values)

    @cached_property
    def _self_credit(self) -> float:
        """How much average precision gains from each positive counting itself as a catch.

        It is why a useless model scores above the base rate, and resampling the same rows cannot reveal it.
        """
        cells = np.flatnonzero(self.weights[1] > 0)
        positives = self.weights[1, cells]
        false_alarms, caught = weight_from(np.add.reduceat(self.weights[0], cells)), weight_from(positives)
        own = self.squares[1, cells] / positives
        flagged, base_rate = caught + false_alarms, positives.sum() / self.weights.sum()
        without_own = np.nan_to_num(ratio(subtract(caught, own), subtract(flagged, own)), nan=base_rate)
        return float(np.average(caught / flagged - without_own, weights=positives))

    def _difference(self, metric: Metric[Ranked], other: Estimator[Ranked]) -> Interval:
        if not isinstance(other, Scores):
            return super()._difference(metric, other)
        few = min(self.counts) < STEADY_PAIRED_ROWS
        if self.rows.weighted or metric not in (ROC_AUC, GINI):
            # Each model's KS is at a threshold of its own, and the jackknife counts that accident as noise.
            return super()._difference(metric, other).marked(bool(few) or metric is KS)
        change = (self._placements() - other._placements()) * (2 if metric is GINI else 1)
        counts = None if (each := self.rows.counts) is None else (each[self.truth], each[~self.truth])
        return delong(change[self.truth], change[~self.truth], self.level, counts).marked(bool(few))

    def _placements(self) -> Floats:
        """Placement values: for each row, the share of the other class that it is rightly ordered against."""
        below_negatives, below_positives = weight_below(self.weights) / self.weights.sum(-1, keepdims=True)
        return np.asarray(np.where(self.truth, below_negatives[self.cells], 1 - below_positives[self.cells]))
