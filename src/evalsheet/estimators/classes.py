"""Several classes or labels: their decisions tallied by class, and their scores ranked one against the rest."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evalsheet.arrays import Bools, Floats, Ints, ratio, subtract, sum_by
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.units import Ties, Units
from evalsheet.metrics.classes import MICRO_F1, MICRO_PRECISION, MICRO_RECALL, ByClass
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import weight_below, weight_from
from evalsheet.stats.interval import Interval

STEADY_CLASS_ROWS = 10
STEADY_POSITIVES = 100
Marks = tuple[Ints, Ints]
"""The class and the row of each, with rows counted within the slice."""


def marks_of(codes: Ints) -> Marks:
    """One class to a row, or none where the code is negative."""
    rows = np.flatnonzero(codes >= 0)
    return codes[rows], rows


def marks_of_labels(marked: Bools) -> Marks:
    """By label, and then by row. This is `np.nonzero`, which is several times slower on two axes."""
    rows = [np.flatnonzero(label) for label in marked]
    return np.repeat(np.arange(len(rows)), [len(each) for each in rows]), np.concatenate(rows)


class Classes(Estimator[ByClass]):
    def __init__(self, rows: Rows, size: int, marks: Callable[[], Iterable[Marks]]) -> None:
        """`marks` gives the hits, the true classes and the predicted ones; and then, if any, those not measured."""
        super().__init__(rows)
        self._size, self._marks = size, marks

    @cached_property
    def tally(self) -> ByClass:
        weights = self.rows.weights
        sums = (sum_by(classes, weights[rows], self._size) for classes, rows in self._marks())
        return _by_class(np.asarray(weights.sum()), *sums)

    def is_approximate(self, metric: Metric[ByClass]) -> bool:
        """Each small class's bias stays as more classes are averaged, while the interval shrinks."""
        sizes = self._sizes
        is_pooled = metric in (MICRO_F1, MICRO_PRECISION, MICRO_RECALL)
        few = (
            sizes.sum() < STEADY_POSITIVES if is_pooled else sizes.min(initial=1e9) < max(STEADY_CLASS_ROWS, len(sizes))
        )
        return bool(few) or super().is_approximate(metric)

    @property
    def _sizes(self) -> Floats:
        """How many independent rows each class in play is worth."""
        tally = self.tally
        in_play = tally.actual + tally.predicted > 0
        return np.asarray(
            tally.actual[in_play] / self.rows.weights.sum() * self.rows.effective_n / self.rows.design_effect
        )

    @property
    def _worth(self) -> float:
        sizes = self._sizes[self._sizes > 0]
        return min(self.rows.effective_n, len(sizes) ** 2 / float((1 / sizes).sum())) if len(sizes) else 1

    def _leave_out(self, units: Units) -> ByClass:
        weights, shape = self.rows.weights, (units.count, self._size)
        by_unit = (
            sum_by(units.codes[rows] * self._size + classes, weights[rows], shape[0] * shape[1]).reshape(shape)
            for classes, rows in self._marks()
        )
        left = ((subtract if self.rows.weighted else np.subtract)(sums.sum(0), sums) for sums in by_unit)
        return _by_class(units.leave_out(weights), *left)


def _by_class(total: Floats, hits: Floats, actual: Floats, predicted: Floats, unmeasured: ArrayLike = 0) -> ByClass:
    return ByClass(hits, actual, predicted, subtract(total[..., None], unmeasured))


class Rankings(NamedTuple):
    """For each row, a value whose weighted mean is the macro mean, and which varies as that row sways it."""

    roc_auc: Floats
    average_precision: Floats
    self_credit: float
    base_rate: float
    fewest_positives: int


class OneClass(NamedTuple):
    truth: Bools
    scores: Floats
    measured: Bools | slice = slice(None)


def rank_each_class(classes: Iterable[OneClass], all_weights: Floats) -> Rankings:
    """Each class is tallied in cells that its own positives mark out."""
    sways, facts = np.zeros((2, len(all_weights))), []
    for all_truth, all_scores, measured in classes:
        truth, scores, weights = all_truth[measured], all_scores[measured], all_weights[measured]
        if not truth.any() or truth.all():
            continue
        marks = np.unique(scores[truth])
        # Odd cells hold the rows that tie with a positive, and even cells those between.
        order, cells, size = np.argsort(scores), np.empty(len(scores), int), 2 * len(marks) + 1
        edges = np.searchsorted(scores[order], np.column_stack([marks, np.nextafter(marks, np.inf)]).ravel())
        cells[order] = np.repeat(np.arange(size), np.diff(edges, prepend=0, append=len(scores)))
        cells[truth] += size
        negatives, positives = sum_by(cells, weights, 2 * size).reshape(2, size)
        caught, alarms = weight_from(positives), weight_from(negatives)
        places = np.stack([1 - weight_below(positives) / caught[0], weight_below(negatives) / alarms[0]])
        precision, per_flag = (np.nan_to_num(ratio(top, caught + alarms)) for top in (caught, positives))
        auc, average = (float(positives @ values) / caught[0] for values in (places[1], precision))
        sways[0, measured] += ((places - auc) / [[alarms[0]], [caught[0]]]).ravel()[cells]
        as_positive = precision - average + (per_flag * (1 - precision)).cumsum()
        sways[1, measured] += (np.concatenate([-(per_flag * precision).cumsum(), as_positive]) / caught[0])[cells]
        own = float(np.average(weights[truth], weights=weights[truth]))
        credit = own * float(per_flag @ (1 - precision)) / caught[0]
        facts.append((auc, average, credit, caught[0] / weights.sum(), np.count_nonzero(truth)))
    if not facts:
        return Rankings(sways[0] + np.nan, sways[1] + np.nan, 0, np.nan, 0)
    auc, average, credit, base_rate, _ = np.mean(facts, axis=0)
    sways *= all_weights.sum() / len(facts)
    return Rankings(auc + sways[0], average + sways[1], credit, base_rate, int(min(fact[-1] for fact in facts)))


class Ranking(Means):
    def __init__(self, rows: Rows, rankings: Callable[[], Rankings], key: str) -> None:
        super().__init__(rows, lambda: getattr(rankings(), key))
        self.rankings, self._is_precision = rankings, key == "average_precision"

    def is_approximate(self, metric: Metric[Totals]) -> bool:
        steady = STEADY_POSITIVES if self._is_precision else STEADY_POSITIVES / 2
        return self.rankings().fewest_positives < steady or super().is_approximate(metric)

    def _interval(self, metric: Metric[Totals]) -> Interval:
        return self._debiased(super()._interval(metric), 1)

    def _widen(self, metric: Metric[Totals], own: Interval, ties: Ties, null: float | None = None) -> Interval:
        return self._debiased(
            super()._widen(metric, own, ties, None if self._is_precision else null), ties.design_effect - 1
        )

    def _debiased(self, interval: Interval, times: float) -> Interval:
        """Each positive counts itself as a catch, which flatters average precision."""
        credit = self.rankings().self_credit * times * self._is_precision
        return replace(interval, low=max(interval.low - credit, 0)) if interval else interval
