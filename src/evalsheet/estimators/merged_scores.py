"""Ranking metrics where scores were merged into cells."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, ratio, sum_by
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import AVERAGE_PRECISION, GINI, ROC_AUC, ByScore, Ranked, weight_from


class Ties(NamedTuple):
    scores: Floats
    """Merged ones, rising."""
    chances: Floats
    """For each, that two of the rows that it stands for had the same score."""


class MergedScores(Scores):
    """A score may stand for a stretch of them, whose order is inferred from each outcome's mean score there.

    As ties, they would cost average precision half a cell's fall in precision at every step.
    """

    def __init__(
        self, rows: Rows, truth: Bools, scores: Floats, points: Floats, ties: Ties, tally: ByScore | None = None
    ) -> None:
        super().__init__(rows, truth, scores, tally=tally)
        self._points, self._ties = points, ties

    def value(self, metric: Metric[Ranked]) -> float:
        if metric is AVERAGE_PRECISION:
            return self._average_precision
        if metric not in (ROC_AUC, GINI):
            return super().value(metric)
        inside_cells = ratio(self.weights.prod(0) @ self._lead, self.weights.sum(1).prod())
        return super().value(metric) + float(inside_cells) * (2 if metric is GINI else 1)

    @cached_property
    def _average_precision(self) -> float:
        """Each positive has itself, and about half of the others of its cell, at or above it."""
        negatives, positives = self.weights
        others, behind = positives - np.nan_to_num(ratio(self.squares[1], positives)), (1 - self._tied) / 2
        caught = weight_from(positives) - behind * others
        alarms = weight_from(negatives) - np.clip(behind + self._lead, 0, 1) * negatives
        return float(ratio(positives @ np.nan_to_num(ratio(caught, caught + alarms)), positives.sum()))

    @cached_property
    def _tied(self) -> Floats:
        return self._ties.chances[np.searchsorted(self._ties.scores, self.scores)]

    @cached_property
    def _lead(self) -> Floats:
        """In each cell, how much more often than half a positive lies above a negative, if its scores are even.

        A rest that is known by subtraction does without it, so as to read no row.
        """
        if self._given:
            return np.zeros(len(self.scores))
        size, offsets = len(self.scores), self.rows.of(self._points) - self.of_rows
        codes, total = self.cells + size * self.truth, self.weights.sum(0)
        sums, squares = (
            sum_by(codes, self.rows.weigh(each.mean(0)), 2 * size).reshape(2, size) for each in (offsets, offsets**2)
        )
        negatives, positives = ratio(sums, self.weights)
        width = np.sqrt(12 * np.maximum(squares.sum(0) / total - (sums.sum(0) / total) ** 2, 0))
        return np.where(self._tied == 1, 0, np.nan_to_num(ratio(positives - negatives, width)).clip(-0.5, 0.5))

    def _with_tally(self, tally: ByScore) -> Scores:
        return MergedScores(self.rows, self._all_truth, self._all_scores, self._points, self._ties, tally)
