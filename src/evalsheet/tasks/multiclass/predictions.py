"""A model that puts each case in one of several classes, and the guesses that it has to beat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, subtract, sum_by
from evalsheet.card.decisions import Calibration
from evalsheet.dataset.merged import Within
from evalsheet.estimators.classes import Classes, OneClass, rankings
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import Source, measure
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.calibration import Bins
from evalsheet.metrics.classes import MCC, OF_CLASSES, TOP_K, ByClass, Chances, Marks, ScoresByClass, marks_of_classes
from evalsheet.metrics.decisions import Stakes
from evalsheet.metrics.means import Proportion, Totals
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Grades, Outcomes, grade_labels
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.tasks.multiclass import ordered
from evalsheet.tasks.multiclass.ordered import Agreement, Nearness, Steps


@dataclass(frozen=True)
class MulticlassPredictions(PerRow):
    names: list[str]
    truth: Ints
    predicted: Ints
    confidence: Floats | None
    """The probability given to the predicted class."""
    scores: Floats | None
    """By class, and then by row."""
    has_probabilities: bool
    calibration: Calibration
    top_k: tuple[int, Metric[Any]] | None = None
    is_ordered: bool = False
    within: Within | None = None
    """Where the confidences were merged into cells."""

    @property
    def skill(self) -> Skill:
        return Skill(ordered.QUADRATIC_KAPPA if self.is_ordered else MCC, 0)

    @cached_property
    def right(self) -> Bools:
        return np.asarray(self.truth == self.predicted)

    def on(self, rows: Rows) -> Scorecard:
        sources: dict[type, Source] = {
            Proportion: lambda metric: proportion(rows, metric.of_rows(self)),
            ByClass: Classes(rows, len(self.names), partial(self._marks, rows)),
        }
        if self.scores is not None:
            sources[ScoresByClass] = rankings(rows, partial(self._against_the_rest, rows))
        # The card's k is in the label of its own top-k accuracy.
        metrics = [self.top_k[1] if metric is TOP_K and self.top_k else metric for metric in OF_CLASSES]
        return self._by_order(rows) | measure(metrics, self, sources) | self.probabilities(rows)

    def _by_order(self, rows: Rows) -> Scorecard:
        if not self.is_ordered:
            return {}
        truth, predicted = rows.of(self.truth), rows.of(self.predicted)
        sources: dict[type, Source] = {
            Steps: Agreement(rows, truth, predicted),
            Totals: Means(rows, lambda: rows.of(self._ranked_probability_scores)),
            Proportion: Nearness(rows, lambda: np.abs(truth - predicted) <= 1),
        }
        return measure(ordered.METRICS, self, sources)

    @cached_property
    def _ranked_probability_scores(self) -> Floats:
        assert self.scores is not None
        return ordered.ranked_probability_scores(self.truth, self.scores)

    def probabilities(self, rows: Rows) -> Scorecard:
        sources: dict[type, Source] = {}
        if self.has_probabilities:
            chances = Chances(lambda: rows.of(self._of_truth), lambda: rows.of(self._squares))
            sources[Totals] = partial(Means.of_metric, rows, chances)
        if self.confidence is not None:
            scores, points = Scores(rows, self.right, self.confidence), self.within.points if self.within else None
            sources[Bins] = Reliability(scores, np.asarray, self.calibration, points)
        return measure(OF_CLASSES, self, sources)

    @cached_property
    def among_top_k(self) -> Bools:
        assert self.top_k
        return self._rank_of_truth < self.top_k[0]

    def among_top(self, rows: Rows, k: int) -> Estimator[Any]:
        return proportion(rows, self._rank_of_truth < k)

    def one_class(self, code: int, *, ranked: bool = True) -> TwoClassPredictions:
        scores = self.scores[code] if self.scores is not None and ranked else None
        return TwoClassPredictions(
            self.truth == code, scores, "ranking", None, self.predicted == code, Stakes(), self.calibration
        )

    def shares(self, rows: Rows) -> Floats:
        return ratio(rows.sum_by(rows.of(self.truth), len(self.names)), rows.weights.sum())

    def measured_rows(self, code: int, rows: Rows) -> Rows:
        return rows

    def losses(self, rows: Rows) -> Outcomes | Grades:
        if self.confidence is None:
            return grade_labels(rows.of(self.truth), rows.of(self.predicted), rows.weights)
        return Outcomes(rows.of(self.right).astype(float), rows.of(self.confidence), of_being_right=True)

    def errors(self, rows: Rows) -> list[Floats]:
        right = rows.of(self.right).astype(float)
        return [right] if self.confidence is None else [right, right - rows.of(self.confidence)]

    def distributions(self) -> list[Distribution]:
        mixes = [("The mix of true classes", self.truth), ("The mix of predicted classes", self.predicted)]
        sure = [] if self.confidence is None else [Distribution("The confidence", self.confidence, is_score=True)]
        return [*(Distribution(name, codes, self.names) for name, codes in mixes), *sure]

    @property
    def own_score(self) -> Floats | None:
        return self.confidence

    def group_only(self, rows: Rows, codes: Ints, folds: Ints) -> tuple["MulticlassPredictions", Floats]:
        size, truth = len(self.names), rows.of(self.truth)
        cells, cell_of_row = np.unique(codes.astype(np.int64) * size + truth, return_inverse=True)
        totals, predicted = sum_by(cell_of_row, rows.weights, 0), self.truth.copy()
        for fold in range(folds.max() + 1):
            inside = folds == fold
            out, weights = rows.held_out(np.flatnonzero(inside), folds.max() + 1)
            others = subtract(totals, sum_by(cell_of_row[out], weights, len(cells)))
            commonest = np.full(codes.max() + 1, np.argmax(self.shares(rows)))
            rising = np.argsort(others, kind="stable")[np.count_nonzero(others == 0) :]
            commonest[cells[rising] // size] = cells[rising] % size
            predicted[rows.index[inside]] = commonest[codes[inside]]
        sizes, squares = (sum_by(cells // size, totals**power, 0) for power in (1, 2))
        bare = replace(self, predicted=predicted, confidence=None, scores=None, has_probabilities=False)
        return bare, subtract(sizes, squares / sizes)

    def _marks(self, rows: Rows) -> list[Marks]:
        return marks_of_classes(rows.of(self.truth), rows.of(self.predicted))

    def _against_the_rest(self, rows: Rows) -> Iterator[OneClass]:
        assert self.scores is not None
        truth = rows.of(self.truth)
        return (OneClass(truth == code, rows.of(self.scores[code])) for code in np.unique(truth))

    @cached_property
    def _of_truth(self) -> Floats:
        assert self.scores is not None
        return self.scores[self.truth, np.arange(len(self.truth))]

    @cached_property
    def _squares(self) -> Floats:
        assert self.scores is not None
        return np.asarray(np.einsum("cr,cr->r", self.scores, self.scores))

    @cached_property
    def _rank_of_truth(self) -> Ints:
        """How many classes come before the true one. Of tied classes the first comes first, as for the prediction."""
        assert self.scores is not None
        ranks = np.zeros(len(self.truth), int)
        for code, scores in enumerate(self.scores):
            ranks += (scores > self._of_truth) | ((scores == self._of_truth) & (code < self.truth))
        return ranks


def losses(rows: Rows, of_truth: Callable[[], Floats], squares: Callable[[], Floats]) -> Scorecard:
    """For probabilities that are no model's, such as a baseline's."""
    return measure(OF_CLASSES, None, {Totals: partial(Means.of_metric, rows, Chances(of_truth, squares))})
