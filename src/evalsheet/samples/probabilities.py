"""Probabilities: their losses and their calibration, both from the tally of scores."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.card.tasks import Calibration
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import Bins, Losses
from evalsheet.samples.sample import Sample
from evalsheet.samples.scores import Scores
from evalsheet.stats.bootstrap import DRAWS
from evalsheet.stats.interval import Interval, normal_quantile

ToProbability = Callable[[Floats], Floats]
_OUTCOMES = np.array([[0.0], [1.0]])


class Probabilities(Sample[Losses]):
    def __init__(self, scores: Scores, to_probability: ToProbability) -> None:
        super().__init__(scores.rows)
        self._scores, self._to_probability = scores, to_probability

    @cached_property
    def _per_row(self) -> Losses:
        """What one row adds, by outcome and distinct score."""
        return Losses.of_one(_OUTCOMES, self._to_probability(self._scores.scores))

    @cached_property
    def _by_coarse_cell(self) -> list[Floats]:
        return [self._scores.coarsen(self._scores.weights * loss) for loss in self._per_row]

    @cached_property
    def tally(self) -> Losses:
        return Losses(*(sums.sum() for sums in self._by_coarse_cell))

    @cached_property
    def draws(self) -> Losses:
        weights = self._by_coarse_cell[0]
        means = [
            np.hstack([loss[:, [0, 0]], np.nan_to_num(ratio(sums, weights)), loss[:, [-1, -1]]])
            for loss, sums in zip(self._per_row, self._by_coarse_cell, strict=True)
        ]
        return Losses(*(np.einsum("doc,oc->d", self._scores.drawn_weights, mean) for mean in means))

    @cached_property
    def left_out(self) -> Losses:
        cell = self._scores.truth.astype(int), self._scores.cells
        return Losses(*(self.rows.leave_out(loss[cell]) for loss in self._per_row))


class Reliability(Sample[Bins]):
    def __init__(self, scores: Scores, to_probability: ToProbability, scheme: Calibration) -> None:
        super().__init__(scores.rows)
        self._scores, self._to_probability, self._scheme = scores, to_probability, scheme

    @cached_property
    def _probabilities(self) -> Floats:
        return self._to_probability(self._scores.scores)

    @cached_property
    def bin_of_score(self) -> Ints:
        """Bins are (low, high]. Empty ones are left out."""
        steps = np.arange(1, self._scheme.bins)
        edges = steps / self._scheme.bins
        if self._scheme.strategy == "quantile":
            # The edges that scikit-learn takes, extended so that a weight of 3 acts as three rows.
            running = self._scores.weights.sum(0).cumsum()
            ranks = (running[-1] - min(1, self.rows.weights.min())) * steps / self._scheme.bins
            edges = self._probabilities[np.searchsorted(running[:-1], ranks * (1 + 1e-12), "right")]
        bins = np.searchsorted(edges, self._probabilities)
        return np.append(0, np.cumsum(bins[1:] != bins[:-1]))

    @cached_property
    def tally(self) -> Bins:
        weights = self._scores.weights.sum(0)
        columns = weights, weights * self._probabilities, self._scores.weights[1]
        return Bins(*(sum_by(self.bin_of_score, column, 0) for column in columns))

    @cached_property
    def effective_rows(self) -> Floats:
        return self.tally.weight**2 / sum_by(self.bin_of_score, self._scores.squares.sum(0), 0)

    def chance_level(self, metric: Metric[Bins]) -> float:
        """What perfectly calibrated probabilities would stay under, on this many rows, at the interval's level."""
        rows = self.effective_rows.round().astype(int)
        rates = np.clip(self.tally.predicted / self.tally.weight, 0, 1)
        observed = self.rows.random().binomial(rows, rates, (DRAWS, len(rows))) / rows * self.tally.weight
        return float(np.quantile(metric.formula(self.tally._replace(observed=observed)), self.level))

    def _interval(self, metric: Metric[Bins]) -> Interval:
        """Noise can only add to a binned gap, so a resampling interval would never reach a true value of zero."""
        value, rows = self.value(metric), self.effective_rows
        rate = (rows * self.tally.observed / self.tally.weight + 0.5) / (rows + 1)
        shares = self.tally.weight / self.tally.weight.sum()
        error = float(np.sqrt((shares**2 * rate * (1 - rate) / (rows + 2)).sum()))
        high = value + normal_quantile(self.level) * error
        return Interval(max(0, value - self.chance_level(metric)), min(1, high), "chance_level")

    def _difference(self, metric: Metric[Bins], other: Sample[Bins]) -> Interval:
        # Each is biased upwards by an unknown amount, and biases do not cancel as noise does: assume the worst.
        mine, theirs = self.interval(metric), other.interval(metric)
        return Interval(mine.low - theirs.high, mine.high - theirs.low, "chance_level")
