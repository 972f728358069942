"""Metrics over several classes or labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, ratio, subtract
from evalsheet.metrics import calibration, decisions, probabilities, ranking
from evalsheet.metrics.decisions import FP, TP, Rate
from evalsheet.metrics.means import MEAN
from evalsheet.metrics.metric import Metric, restated


class ByClass(NamedTuple):
    """Weights for each class, along the last axis."""

    hits: Floats
    actual: Floats
    predicted: Floats
    weight: Floats
    """Of the rows on which the class was measured. Where that is all of them, one value serves every class."""

    def at_random(self) -> "ByClass":
        """The same rows, given each class just as often without being looked at."""
        return self._replace(hits=np.nan_to_num(ratio(self.actual * self.predicted, self.weight), copy=False))

    def guessing(self, rates: Floats | Bools) -> "ByClass":
        """What is expected of giving each class to this share of the rows, without looking at them."""
        return self._replace(hits=self.actual * rates, predicted=self.weight * rates)

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.hits, self.actual + self.predicted)

    def macro(self, values: Floats) -> Floats:
        """Over the classes that are true or predicted. One that is only one of the two scores 0, as in scikit-learn."""
        return ratio(np.nansum(values, -1), np.count_nonzero(self.actual + self.predicted, axis=-1))

    def overlap(self, first: Floats, second: Floats) -> Floats:
        return ratio((first * second).sum(-1), self.actual.sum(-1) ** 2)

    @property
    def beyond_chance(self) -> Floats:
        return subtract(ratio(self.hits.sum(-1), self.actual.sum(-1)), self.overlap(self.actual, self.predicted))


def _mcc(tally: ByClass) -> Floats:
    actual, predicted = (subtract(1, tally.overlap(side, side)) for side in (tally.actual, tally.predicted))
    return ratio(tally.beyond_chance, np.sqrt(actual * predicted))


def _kappa(tally: ByClass) -> Floats:
    return ratio(tally.beyond_chance, subtract(1, tally.overlap(tally.actual, tally.predicted)))


def _balanced_accuracy(tally: ByClass) -> Floats:
    return ratio(np.nansum(ratio(tally.hits, tally.actual), -1), np.count_nonzero(tally.actual, axis=-1))


_class: Callable[..., Metric[Any]] = partial(
    Metric,
    family="Classes",
    better="higher",
    unit="index",
    undefined="no class is true or predicted",
    needs_threshold=True,
)

ACCURACY = _class(
    "accuracy", MEAN, "Accuracy", "Cases put in the right class",
    "The share of cases that are put in the right class. It flatters a model when one class is common.", unit="share",
    counterparts=("balanced_accuracy",),
)  # fmt: skip
EXACT_MATCH = _class(
    "accuracy", MEAN, "Exact match", "Cases with every label right",
    "The share of cases on which every label is right. Also called subset accuracy.", unit="share",
)  # fmt: skip
TOP_K = _class(
    "top_k_accuracy", MEAN, "Top-k accuracy", "Right class among the first few",
    "The share of cases whose true class is among the k with the highest scores.", unit="share",
    needs_threshold=False,
)  # fmt: skip
BALANCED_ACCURACY = _class(
    "balanced_accuracy", _balanced_accuracy, "Balanced accuracy", "Right, with every class counted equally",
    "The mean recall of the classes that occur, so that a rare class counts as much as a common one.", unit="share",
    counterparts=("accuracy",),
)  # fmt: skip
MACRO_PRECISION = _class(
    "macro_precision", lambda tally: tally.macro(ratio(tally.hits, tally.predicted)), "Macro precision",
    "Right when chosen, averaged over classes", "The mean of each class’s precision.", unit="share",
)  # fmt: skip
MACRO_RECALL = _class(
    "macro_recall", lambda tally: tally.macro(ratio(tally.hits, tally.actual)), "Macro recall",
    "Found, averaged over classes", "The mean of each class’s recall.", unit="share",
)  # fmt: skip
MACRO_F1 = _class(
    "macro_f1", lambda tally: tally.macro(tally.f1), "Macro F1", "Score with every class counted equally",
    "The mean of each class’s F1, from 0 to 1, so that a rare class counts as much as a common one.",
    counterparts=("micro_f1",),
)  # fmt: skip
WEIGHTED_PRECISION = _class(
    "weighted_precision",
    lambda tally: ratio(np.nansum(tally.actual * ratio(tally.hits, tally.predicted), -1), tally.actual.sum(-1)),
    "Weighted precision", "Right when chosen, common classes counting more",
    "The mean of each class’s precision, weighted by how often the class occurs.", unit="share",
)  # fmt: skip
WEIGHTED_F1 = _class(
    "weighted_f1", lambda tally: ratio(np.nansum(tally.actual * tally.f1, -1), tally.actual.sum(-1)), "Weighted F1",
    "Score with common classes counting more", "The mean of each class’s F1, weighted by how often the class occurs.",
)  # fmt: skip
MICRO_PRECISION = _class(
    "micro_precision", lambda tally: ratio(tally.hits.sum(-1), tally.predicted.sum(-1)), "Micro precision",
    "Labels given that are right", "Of all the labels that the model gives, the share that are right.",
    unit="share", undefined="no label is given",
)  # fmt: skip
MICRO_RECALL = _class(
    "micro_recall", lambda tally: ratio(tally.hits.sum(-1), tally.actual.sum(-1)), "Micro recall", "True labels found",
    "Of all the labels that truly apply, the share that the model gives.", unit="share", undefined="no label applies",
)  # fmt: skip
MICRO_F1 = _class(
    "micro_f1", lambda tally: ratio(2 * tally.hits.sum(-1), (tally.actual + tally.predicted).sum(-1)), "Micro F1",
    "Balance of labels found and labels right",
    "One score for how many true classes are found and how many given ones are right: 1 is perfect.",
    counterparts=("macro_f1",), too_good=0.99,
)  # fmt: skip
HAMMING_LOSS = _class(
    "hamming_loss", MEAN, "Hamming loss", "Label decisions that are wrong",
    "The share of all the yes-or-no decisions, one for each case and label, that are wrong.",
    better="lower", unit="share",
)  # fmt: skip
MCC = restated(decisions.MCC, _mcc, family="Classes")
KAPPA = restated(decisions.KAPPA, _kappa, family="Classes")
ROC_AUC = restated(
    ranking.ROC_AUC, MEAN, plain="Each class ranked above the rest", undefined="only one class occurs",
    meaning="For each class against the rest, the chance that one of its cases scores higher than another case, "
    "averaged over classes: 1 is perfect and 0.5 is a coin toss.",
)  # fmt: skip
AVERAGE_PRECISION = restated(
    ranking.AVERAGE_PRECISION, MEAN, plain="Each class gathered at the top", undefined="only one class occurs",
    meaning="Each class’s average precision against the rest, averaged over classes: 1 is perfect.",
)  # fmt: skip
BRIER = restated(
    probabilities.BRIER, MEAN, bounds=(0, 2),
    meaning="The squared gap between each class’s probability and what happened, summed over classes: 0 is perfect.",
)  # fmt: skip
LOG_LOSS = restated(probabilities.LOG_LOSS, MEAN)
ECE = replace(
    calibration.ECE, plain="Gap between confidence and accuracy",
    meaning="Expected calibration error (ECE): the mean gap between the confidence in the chosen class and how often "
    "that is right, over bins of similar confidence.",
)  # fmt: skip
ANSWERED = _class(
    "answered_rate", Rate((FP, TP)), "Share answered", "Cases answered",
    "The share of cases whose confidence reaches the cut-off. The rest would be left to a person.",
    better=None, unit="share",
)  # fmt: skip
ACCURACY_IF_ANSWERED = replace(ACCURACY, formula=Rate((TP,), (TP, FP)), undefined="no case is answered")

_AVERAGES = (MACRO_F1, MACRO_PRECISION, MACRO_RECALL, WEIGHTED_F1, WEIGHTED_PRECISION)
PRECISIONS_AND_RECALLS = (MICRO_PRECISION, MICRO_RECALL, MACRO_PRECISION, MACRO_RECALL, WEIGHTED_PRECISION)
OF_CLASSES = (BALANCED_ACCURACY, *_AVERAGES, MICRO_F1, MCC, KAPPA)
OF_LABELS = (MICRO_F1, MICRO_PRECISION, MICRO_RECALL, *_AVERAGES)
