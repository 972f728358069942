"""Metrics of how well scores put positives above negatives."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.metrics.metric import Metric


class Ranked(NamedTuple):
    """The weight of each outcome in cells of rising score, along the last axis. Rows in one cell are tied."""

    negatives: Floats
    positives: Floats

    def tied(self) -> "Ranked":
        """The same rows, all with one score."""
        return Ranked(self.negatives.sum(-1, keepdims=True), self.positives.sum(-1, keepdims=True))


def weight_below(cells: Floats) -> Floats:
    """For each cell, the weight in lower cells plus half of its own."""
    return np.asarray(cells.cumsum(-1) - cells / 2)


def weight_from(cells: Floats) -> Floats:
    """For each cell, its own weight plus that in higher cells."""
    return cells[..., ::-1].cumsum(-1)[..., ::-1]


def _roc_auc(tally: Ranked) -> Floats:
    pairs_in_order = (tally.positives * weight_below(tally.negatives)).sum(-1)
    return ratio(pairs_in_order, tally.positives.sum(-1) * tally.negatives.sum(-1))


def _average_precision(tally: Ranked) -> Floats:
    """The step sum. A trapezoid would credit precision between thresholds that no threshold delivers."""
    caught = weight_from(tally.positives)
    flagged = np.maximum(caught + weight_from(tally.negatives), np.finfo(float).tiny)
    return ratio((tally.positives * (caught / flagged)).sum(-1), caught[..., 0])


ROC_AUC = Metric(
    "roc_auc", _roc_auc, "ROC AUC", "Positives ranked above negatives",
    "The chance that a positive case scores higher than a negative one: 1 is perfect and 0.5 is a coin toss.",
    "Ranking", "higher", "index", undefined="only one outcome occurs",
    counterparts=("average_precision", "brier"),
)  # fmt: skip
AVERAGE_PRECISION = Metric(
    "average_precision", _average_precision, "Average precision", "Positives gathered at the top",
    "Precision averaged over the thresholds at which each positive case is caught: 1 is perfect and guessing scores "
    "the base rate.",
    "Ranking", "higher", "index", undefined="there are no positive cases",
    counterparts=("roc_auc", "brier"),
)  # fmt: skip

METRICS = (ROC_AUC, AVERAGE_PRECISION)
