"""A model that puts each case in one of several classes, and the guesses that it has to beat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, subtract, sum_by
from evalsheet.card.decisions import Calibration
from evalsheet.estimators.classes import Classes, Marks, OneClass, Ranking, marks_of, rank_each_class
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.means import Means, hits
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics import classes
from evalsheet.metrics.classes import ACCURACY, AVERAGE_PRECISION, BRIER, ECE, LOG_LOSS, MCC, ROC_AUC
from evalsheet.metrics.decisions import Stakes
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import CLIP
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.predictions.two_class import TwoClassPredictions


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

    @property
    def skill(self) -> Skill:
        return Skill(MCC, 0)

    @cached_property
    def right(self) -> Bools:
        return np.asarray(self.truth == self.predicted)

    def on(self, rows: Rows) -> Scorecard:
        scorecard: Scorecard = {ACCURACY: hits(rows, self.right)}
        if self.top_k and self.scores is not None:
            scorecard[self.top_k[1]] = self.among_top(rows, self.top_k[0])
        scorecard |= dict.fromkeys(classes.OF_CLASSES, Classes(rows, len(self.names), partial(self._marks, rows)))
        if self.scores is not None:
            rankings = cache(lambda: rank_each_class(self._against_the_rest(rows), rows.weights))
            scorecard |= {metric: Ranking(rows, rankings, metric.key) for metric in (ROC_AUC, AVERAGE_PRECISION)}
        return scorecard | self.probabilities(rows)

    def probabilities(self, rows: Rows) -> Scorecard:
        scorecard: Scorecard = {}
        if self.has_probabilities:
            scorecard = losses(rows, lambda: rows.of(self._of_truth), lambda: rows.of(self._squares))
        if self.confidence is not None:
            scorecard[ECE] = Reliability(Scores(rows, self.right, self.confidence), np.asarray, self.calibration)
        return scorecard

    def among_top(self, rows: Rows, k: int) -> Estimator[Any]:
        return hits(rows, self._rank_of_truth < k)

    def one_class(self, code: int, *, ranked: bool = True) -> TwoClassPredictions:
        scores = self.scores[code] if self.scores is not None and ranked else None
        return TwoClassPredictions(
            self.truth == code, scores, "ranking", None, self.predicted == code, Stakes(), self.calibration
        )

    def shares(self, rows: Rows) -> Floats:
        return ratio(rows.sum_by(rows.of(self.truth), len(self.names)), rows.weights.sum())

    def measured_rows(self, code: int, rows: Rows) -> Rows:
        return rows

    def errors(self, rows: Rows) -> list[Floats]:
        right = rows.of(self.right).astype(float)
        return [right] if self.confidence is None else [right, right - rows.of(self.confidence)]

    def distributions(self) -> list[Distribution]:
        mixes = [("The mix of true classes", self.truth), ("The mix of predicted classes", self.predicted)]
        sure = [] if self.confidence is None else [Distribution("The confidence", self.confidence)]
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
            others = subtract(totals, sum_by(cell_of_row[inside], rows.weights[inside], len(cells)))
            commonest = np.full(codes.max() + 1, np.argmax(self.shares(rows)))
            rising = np.argsort(others, kind="stable")[np.count_nonzero(others == 0) :]
            commonest[cells[rising] // size] = cells[rising] % size
            predicted[rows.index[inside]] = commonest[codes[inside]]
        sizes, squares = (sum_by(cells // size, totals**power, 0) for power in (1, 2))
        bare = replace(self, predicted=predicted, confidence=None, scores=None, has_probabilities=False)
        return bare, subtract(sizes, squares / sizes)

    def _marks(self, rows: Rows) -> list[Marks]:
        truth, predicted = rows.of(self.truth), rows.of(self.predicted)
        return [marks_of(codes) for codes in (np.where(truth == predicted, truth, -1), truth, predicted)]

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
    """From each row's probability for its true class, and the sum of its squared probabilities."""
    return {
        BRIER: Means(rows, lambda: 1 - 2 * of_truth() + squares()),
        LOG_LOSS: Means(rows, lambda: -np.log(np.maximum(of_truth(), CLIP))),
    }
