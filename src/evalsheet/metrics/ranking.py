"""Metrics of how well scores put positives above negatives."""

from dataclasses import dataclass

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, subtract
from evalsheet.metrics.metric import Catalogue
from evalsheet.metrics.tally import Additive, count_cells


@dataclass(frozen=True)
class Ranked(Additive):
    """The weight of each outcome in cells of rising score, along the last axis. Rows in one cell are tied."""

    negatives: Floats
    positives: Floats

    def tied(self) -> "Ranked":
        """The same rows, all with one score."""
        return Ranked(self.negatives.sum(-1, keepdims=True), self.positives.sum(-1, keepdims=True))


@dataclass(frozen=True)
class ByScore:
    """The weight of each outcome at each distinct score. Every tally of a two-class score follows from it."""

    scores: Floats
    """In rising order."""
    weights: Floats
    """Negatives, then positives, by score."""
    squares: Floats
    """The same for the squared weights."""
    counts: tuple[int, int]
    """How many rows are negative, and positive."""

    @classmethod
    def of(cls, truth: Bools, scores: Floats, weights: Floats | None = None) -> "ByScore":
        if weights is not None and not weights.all():
            truth, scores, weights = truth[weights > 0], scores[weights > 0], weights[weights > 0]
        return cls.of_places(truth, *distinct_scores(scores), weights)

    @classmethod
    def of_places(cls, truth: Bools, scores: Floats, places: Ints, weights: Floats | None) -> "ByScore":
        """From what `distinct_scores` gives, for rows that all have some weight."""
        size, positives = len(scores), int(np.count_nonzero(truth))
        cells = places.astype(int)
        cells[truth] += size
        sums = count_cells(cells, 2 * size, weights).reshape(2, size)
        squares = sums if weights is None else count_cells(cells, 2 * size, weights**2).reshape(2, size)
        return cls(scores, sums, squares, (len(truth) - positives, positives))

    def without(self, part: "ByScore") -> "ByScore":
        """For unweighted rows, whose counts subtract exactly."""
        weights, places = self.weights.copy(), np.searchsorted(self.scores, part.scores)
        for mine, theirs in zip(weights, part.weights, strict=True):
            mine[places] -= theirs
        left = np.flatnonzero(weights[0] + weights[1] > 0)
        weights, counts = weights.take(left, 1), (self.counts[0] - part.counts[0], self.counts[1] - part.counts[1])
        return ByScore(self.scores.take(left), weights, weights, counts)

    @property
    def ranked(self) -> Ranked:
        return Ranked(*self.weights)


def distinct_scores(scores: Floats) -> tuple[Floats, Ints]:
    """In rising order, with each row's place among them. Unlike `np.unique`, it does not sort what is sorted."""
    order = np.argsort(scores) if (scores[1:] < scores[:-1]).any() else slice(None)
    scores, is_new = scores[order], np.ones(len(scores), bool)
    is_new[1:] = scores[1:] != scores[:-1]
    places = np.empty(len(scores), np.int32)
    places[order] = is_new.cumsum(dtype=np.int32) - 1
    return scores.compress(is_new), places


def weight_below(cells: Floats) -> Floats:
    """For each cell, the weight in lower cells plus half of its own."""
    return np.asarray(cells.cumsum(-1) - cells / 2)


def weight_from(cells: Floats) -> Floats:
    """For each cell, its own weight plus that in higher cells."""
    return cells[..., ::-1].cumsum(-1)[..., ::-1]


def _roc_auc(tally: Ranked) -> Floats:
    """The Mann-Whitney statistic, with a tie counted as half."""
    pairs_in_order = (tally.positives * weight_below(tally.negatives)).sum(-1)
    return ratio(pairs_in_order, tally.positives.sum(-1) * tally.negatives.sum(-1))


def _average_precision(tally: Ranked) -> Floats:
    """The step sum. A trapezoid would credit precision between thresholds that no threshold delivers."""
    caught = weight_from(tally.positives)
    flagged = np.maximum(caught + weight_from(tally.negatives), np.finfo(float).tiny)
    return ratio((tally.positives * (caught / flagged)).sum(-1), caught[..., 0])


def _ks(tally: Ranked) -> Floats:
    """One-sided, so that a score that points the wrong way gets no credit."""
    negatives, positives = (ratio(side.cumsum(-1), side.sum(-1, keepdims=True)) for side in tally)
    return np.asarray(subtract(negatives, positives).max(-1))


_ranking = Catalogue(tally=Ranked, family="Ranking", better="higher", unit="index")

ROC_AUC = _ranking(
    "roc_auc", _roc_auc, "ROC AUC", "Positives ranked above negatives",
    "The chance that a positive case scores higher than a negative one: 1 is perfect and 0.5 is a coin toss.",
    undefined="only one outcome occurs",
    counterparts=("average_precision", "brier"),
)  # fmt: skip
AVERAGE_PRECISION = _ranking(
    "average_precision", _average_precision, "Average precision", "Positives gathered at the top",
    "Precision averaged over the thresholds at which each positive case is caught: 1 is perfect and guessing scores "
    "the base rate.",
    undefined="there are no positive cases",
    counterparts=("roc_auc", "brier"),
)  # fmt: skip
GINI = _ranking(
    "gini", lambda tally: 2 * _roc_auc(tally) - 1, "Gini", "Skill at telling the two outcomes apart",
    "Twice the ROC AUC, less 1: 1 is perfect and 0 is a coin toss. Also called the accuracy ratio, or Somers’ D.",
    bounds=(-1, 1), undefined=ROC_AUC.undefined, counterparts=ROC_AUC.counterparts,
    applies=lambda model: "gini" in model.on_request,
)  # fmt: skip
KS = _ranking(
    "ks", _ks, "KS", "Widest gap between the two outcomes",
    "The Kolmogorov-Smirnov statistic: the most by which recall exceeds the false alarm rate at any threshold.",
    undefined=ROC_AUC.undefined, counterparts=("roc_auc",), applies=lambda model: "ks" in model.on_request,
)  # fmt: skip

METRICS = _ranking.metrics
