"""Several classes or labels: their decisions tallied by class, and their scores ranked one against the rest."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, ratio, subtract, sum_by
from evalsheet.estimators.dependence import Clustering
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.classes import AVERAGE_PRECISION, MICRO_F1, MICRO_PRECISION, MICRO_RECALL, ByClass, Marks
from evalsheet.metrics.means import Totals, mean
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import weight_below, weight_from
from evalsheet.metrics.tally import Units
from evalsheet.stats.influence import Linearised
from evalsheet.stats.interval import Interval
from evalsheet.stats.jackknife import leave_each_out

STEADY_CLASS_ROWS = 10
STEADY_POSITIVES = 100
MOST_VALUES = 50_000


class Classes(Estimator[ByClass]):
    def __init__(self, rows: Rows, size: int, marks: Callable[[], Iterable[Marks]]) -> None:
        """`marks` are as `ByClass.of_marks` takes them."""
        super().__init__(rows)
        self._size, self._marks = size, marks

    @cached_property
    def tally(self) -> ByClass:
        return ByClass.of_marks(self._marks(), self._size, self.rows.weights)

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
            tally.actual[in_play] / self.rows.size.weight * self.rows.effective_n / self.rows.design_effect
        )

    @property
    def _effective_n(self) -> float:
        sizes = self._sizes[self._sizes > 0]
        return min(self.rows.effective_n, len(sizes) ** 2 / float((1 / sizes).sum())) if len(sizes) else 1

    def _over(self, metric: Metric[ByClass], tallies: ByClass) -> Floats:
        """A few tallies at a time, so that thousands of classes stay in the processor's cache."""
        pieces = min(len(tallies.hits), 1 + tallies.hits.size // MOST_VALUES)
        over, parts = super()._over, zip(*(np.array_split(field, pieces) for field in tallies), strict=True)
        return np.concatenate([over(metric, ByClass(*part)) for part in parts])

    def _leave_out(self, units: Units) -> ByClass:
        by_unit = ByClass.of_marks(self._marks(), self._size, self.rows.weights, units)
        minus = subtract if self.rows.weighted else np.subtract
        *counts, weight = by_unit
        hits, actual, predicted = (minus(sums.sum(0), sums) for sums in counts)
        return ByClass(hits, actual, predicted, leave_each_out(weight))


class MacroRanking(NamedTuple):
    """The means over classes of the ranking metrics, with each row's influence on them."""

    roc_auc: Linearised
    average_precision: Linearised
    self_credit: float
    """How much average precision gains from each positive counting itself as a catch."""
    base_rate: float
    fewest_positives: int


class OneClass(NamedTuple):
    truth: Bools
    scores: Floats
    measured: Bools | slice = slice(None)


def rank_each_class(classes: Iterable[OneClass], all_weights: Floats) -> MacroRanking:
    """A row's influence on an AUC is its placement value less the AUC (DeLong and others, 1988).

    Each class is tallied in cells that its own positives mark out.
    """
    influence, facts = np.zeros((2, len(all_weights))), []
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
        influence[0, measured] += ((places - auc) / [[alarms[0]], [caught[0]]]).ravel()[cells]
        as_positive = precision - average + (per_flag * (1 - precision)).cumsum()
        influence[1, measured] += (np.concatenate([-(per_flag * precision).cumsum(), as_positive]) / caught[0])[cells]
        own = float(np.average(weights[truth], weights=weights[truth]))
        credit = own * float(per_flag @ (1 - precision)) / caught[0]
        facts.append((auc, average, credit, caught[0] / weights.sum(), np.count_nonzero(truth)))
    if not facts:
        undefined = Linearised(np.nan, influence[0])
        return MacroRanking(undefined, undefined, 0, np.nan, 0)
    auc, average, credit, base_rate, _ = np.mean(facts, axis=0)
    influence *= all_weights.sum() / len(facts)
    fewest = int(min(fact[-1] for fact in facts))
    return MacroRanking(Linearised(auc, influence[0]), Linearised(average, influence[1]), credit, base_rate, fewest)


class Ranking(Means):
    """A macro ranking metric, as the mean of its pseudo-values."""

    def __init__(self, rows: Rows, macro: Callable[[], MacroRanking], metric: Metric[Any]) -> None:
        super().__init__(rows, lambda: metric.of_rows(macro()))
        self.macro, self._is_precision = macro, metric is AVERAGE_PRECISION

    def _formula(self, metric: Metric[Totals]) -> Callable[[Totals], Floats]:
        return mean

    def is_approximate(self, metric: Metric[Totals]) -> bool:
        steady = STEADY_POSITIVES if self._is_precision else STEADY_POSITIVES / 2
        return self.macro().fewest_positives < steady or super().is_approximate(metric)

    def _interval(self, metric: Metric[Totals]) -> Interval:
        return self._debiased(super()._interval(metric), 1)

    def _widen(
        self, metric: Metric[Totals], own: Interval, clustering: Clustering, null: float | None = None
    ) -> Interval:
        return self._debiased(
            super()._widen(metric, own, clustering, None if self._is_precision else null), clustering.design_effect - 1
        )

    def _debiased(self, interval: Interval, times: float) -> Interval:
        """Each positive counts itself as a catch, which flatters average precision."""
        credit = self.macro().self_credit * times if self._is_precision else 0
        return replace(interval, low=max(interval.low - credit, 0)) if interval else interval


def rankings(rows: Rows, classes: Callable[[], Iterable[OneClass]]) -> Callable[[Metric[Any]], Ranking]:
    """The source of each macro ranking metric. They share one pass over the classes."""
    return partial(Ranking, rows, cache(lambda: rank_each_class(classes(), rows.weights)))
