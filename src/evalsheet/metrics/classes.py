"""Metrics over several classes or labels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, subtract, sum_by
from evalsheet.metrics import calibration, decisions, probabilities, ranking
from evalsheet.metrics.decisions import FP, TP, Confusion, Rate
from evalsheet.metrics.means import Proportion, Totals, mean
from evalsheet.metrics.metric import Catalogue, Metric
from evalsheet.metrics.probabilities import CLIP
from evalsheet.metrics.ranking import ByScore, Ranked
from evalsheet.metrics.tally import Additive, Units

Marks = tuple[Ints, Ints]
"""The true entries of a table of classes by rows: the class and the row of each."""


def marks_of_classes(truth: Ints, predicted: Ints) -> list[Marks]:
    """The hits, the true classes and the predicted ones. A negative code is no class."""
    sides = (np.where(truth == predicted, truth, -1), truth, predicted)
    return [(codes[codes >= 0], np.flatnonzero(codes >= 0)) for codes in sides]


def marks_of_labels(marked: Bools) -> Marks:
    """By label, and then by row. This is `np.nonzero`, which is several times slower on two axes."""
    rows = [np.flatnonzero(label) for label in marked]
    return np.repeat(np.arange(len(rows)), [len(each) for each in rows]), np.concatenate(rows)


@dataclass(frozen=True)
class ByClass(Additive):
    """Weights for each class, along the last axis."""

    hits: Floats
    actual: Floats
    predicted: Floats
    weight: Floats
    """Of the rows on which the class was measured. Where that is all of them, one value serves every class."""

    @classmethod
    def of_marks(cls, marks: Iterable[Marks], size: int, weights: Floats, units: Units | None = None) -> "ByClass":
        """`marks` are the hits, the true classes and the predicted ones; and then, if any, those not measured."""

        def by_class(classes: Ints, rows: Ints) -> Floats:
            if not units:
                return sum_by(classes, weights[rows], size)
            return units.sum_by(classes, size, weights[rows], rows)

        hits, actual, predicted, *unmeasured = (by_class(*each) for each in marks)
        total = units.sum(weights) if units else np.asarray(weights.sum())
        return cls(hits, actual, predicted, subtract(total[..., None], sum(unmeasured)))

    def at_random(self) -> "ByClass":
        """The same rows, given each class just as often without being looked at."""
        return replace(self, hits=np.nan_to_num(ratio(self.actual * self.predicted, self.weight), copy=False))

    def guessing(self, rates: Floats | Bools) -> "ByClass":
        """What is expected of giving each class to this share of the rows, without looking at them."""
        return replace(self, hits=self.actual * rates, predicted=self.weight * rates)

    @property
    def f1(self) -> Floats:
        return 2 * self.hits_among(self.actual + self.predicted)

    def hits_among(self, cases: Floats) -> Floats:
        """For each class. One with no such cases scores 0, as in scikit-learn."""
        return np.asarray(self.hits / np.where(cases != 0, cases, np.inf))

    def macro(self, values: Floats) -> Floats:
        """Over the classes that are true or predicted."""
        return ratio(values.sum(-1), np.count_nonzero(self.actual + self.predicted, axis=-1))

    def weighted_mean(self, values: Floats) -> Floats:
        return ratio((self.actual * values).sum(-1), self.actual.sum(-1))

    def overlap(self, first: Floats, second: Floats) -> Floats:
        return ratio((first * second).sum(-1), self.actual.sum(-1) ** 2)

    @property
    def beyond_chance(self) -> Floats:
        return subtract(ratio(self.hits.sum(-1), self.actual.sum(-1)), self.overlap(self.actual, self.predicted))


@dataclass(frozen=True)
class ScoresByClass:
    """Each class's scores, against the rest."""

    classes: tuple[ByScore, ...]

    @classmethod
    def of(cls, truth: Ints, scores: Floats, weights: Floats | None = None) -> "ScoresByClass":
        """`scores` are by class, and then by row."""
        return cls(tuple(ByScore.of(truth == code, each, weights) for code, each in enumerate(scores)))

    def macro(self, formula: Callable[[Ranked], Floats]) -> Floats:
        """Over the classes that some rows have and others lack."""
        values = [formula(each.ranked) for each in self.classes if all(each.counts)]
        return ratio(sum(values), len(values))


class Chances(NamedTuple):
    """What the losses of several classes need of each row's probabilities."""

    of_truth: Callable[[], Floats]
    sum_of_squares: Callable[[], Floats]


class Mistakes(NamedTuple):
    """Of each row's labels."""

    wrong: Floats
    """The share that are wrong."""
    labels_measured: Floats | float


def _mcc(tally: ByClass) -> Floats:
    actual, predicted = (subtract(1, tally.overlap(side, side)) for side in (tally.actual, tally.predicted))
    return ratio(tally.beyond_chance, np.sqrt(actual * predicted))


def _kappa(tally: ByClass) -> Floats:
    return ratio(tally.beyond_chance, subtract(1, tally.overlap(tally.actual, tally.predicted)))


def _balanced_accuracy(tally: ByClass) -> Floats:
    return ratio(tally.hits_among(tally.actual).sum(-1), np.count_nonzero(tally.actual, axis=-1))


_DEFAULTS: dict[str, Any] = {
    "tally": ByClass, "family": "Classes", "better": "higher", "unit": "index", "needs_threshold": True,
    "undefined": "no class is true or predicted",
}  # fmt: skip
_classes, _labels = Catalogue(**_DEFAULTS), Catalogue(**_DEFAULTS)


def _both(*fields: Any, **named: Any) -> Metric[Any]:
    return _labels.add(_classes(*fields, **named))


def _restated_for_both(metric: Metric[Any], **changes: Any) -> Metric[Any]:
    return _labels.add(_classes.add(metric, **changes))


ACCURACY = _classes(
    "accuracy", mean, "Accuracy", "Cases put in the right class",
    "The share of cases that are put in the right class. It flatters a model when one class is common.", unit="share",
    counterparts=("balanced_accuracy",),
    tally=Proportion, per_row=lambda model: model.right,
)  # fmt: skip
TOP_K = _classes(
    "top_k_accuracy", mean, "Top-k accuracy", "Right class among the first few",
    "The share of cases whose true class is among the k with the highest scores.", unit="share",
    needs_threshold=False,
    tally=Proportion, per_row=lambda model: model.among_top_k,
    applies=lambda model: bool(model.top_k) and model.scores is not None,
)  # fmt: skip
BALANCED_ACCURACY = _classes(
    "balanced_accuracy", _balanced_accuracy, "Balanced accuracy", "Right, with every class counted equally",
    "The mean recall of the classes that occur, so that a rare class counts as much as a common one.", unit="share",
    counterparts=("accuracy",),
)  # fmt: skip
MICRO_F1 = _labels(
    "micro_f1", lambda tally: ratio(2 * tally.hits.sum(-1), (tally.actual + tally.predicted).sum(-1)), "Micro F1",
    "Balance of labels found and labels right",
    "One score for how many true classes are found and how many given ones are right: 1 is perfect.",
    counterparts=("macro_f1",), too_good=0.99,
)  # fmt: skip
MICRO_PRECISION = _labels(
    "micro_precision", lambda tally: ratio(tally.hits.sum(-1), tally.predicted.sum(-1)), "Micro precision",
    "Labels given that are right", "Of all the labels that the model gives, the share that are right.",
    unit="share", undefined="no label is given",
)  # fmt: skip
MICRO_RECALL = _labels(
    "micro_recall", lambda tally: ratio(tally.hits.sum(-1), tally.actual.sum(-1)), "Micro recall", "True labels found",
    "Of all the labels that truly apply, the share that the model gives.", unit="share", undefined="no label applies",
)  # fmt: skip
MACRO_F1 = _both(
    "macro_f1", lambda tally: tally.macro(tally.f1), "Macro F1", "Score with every class counted equally",
    "The mean of each class’s F1, from 0 to 1, so that a rare class counts as much as a common one.",
    counterparts=("micro_f1",),
)  # fmt: skip
MACRO_PRECISION = _both(
    "macro_precision", lambda tally: tally.macro(tally.hits_among(tally.predicted)), "Macro precision",
    "Right when chosen, averaged over classes", "The mean of each class’s precision.", unit="share",
)  # fmt: skip
MACRO_RECALL = _both(
    "macro_recall", lambda tally: tally.macro(tally.hits_among(tally.actual)), "Macro recall",
    "Found, averaged over classes", "The mean of each class’s recall.", unit="share",
)  # fmt: skip
WEIGHTED_F1 = _both(
    "weighted_f1", lambda tally: tally.weighted_mean(tally.f1), "Weighted F1",
    "Score with common classes counting more", "The mean of each class’s F1, weighted by how often the class occurs.",
)  # fmt: skip
WEIGHTED_PRECISION = _both(
    "weighted_precision", lambda tally: tally.weighted_mean(tally.hits_among(tally.predicted)),
    "Weighted precision", "Right when chosen, common classes counting more",
    "The mean of each class’s precision, weighted by how often the class occurs.", unit="share",
)  # fmt: skip
_classes.add(MICRO_F1)
MCC = _classes.add(decisions.MCC, formula=_mcc, tally=ByClass, family="Classes")
KAPPA = _classes.add(decisions.KAPPA, formula=_kappa, tally=ByClass, family="Classes")
HAMMING_LOSS = _labels(
    "hamming_loss", mean, "Hamming loss", "Label decisions that are wrong",
    "The share of all the yes-or-no decisions, one for each case and label, that are wrong.",
    better="lower", unit="share",
    tally=Totals, per_row=lambda mistakes: mistakes.wrong, share=lambda mistakes: mistakes.labels_measured,
)  # fmt: skip
EXACT_MATCH = _labels(
    "accuracy", mean, "Exact match", "Cases with every label right",
    "The share of cases on which every label is right. Also called subset accuracy.", unit="share",
    tally=Proportion, per_row=lambda mistakes: mistakes.wrong == 0,
)  # fmt: skip
ROC_AUC = _restated_for_both(
    ranking.ROC_AUC, plain="Each class ranked above the rest", undefined="only one class occurs",
    meaning="For each class against the rest, the chance that one of its cases scores higher than another case, "
    "averaged over classes: 1 is perfect and 0.5 is a coin toss.",
    tally=ScoresByClass, formula=lambda tally: tally.macro(ranking.ROC_AUC.formula),
    per_row=lambda macro: macro.roc_auc.pseudo_values,
)  # fmt: skip
AVERAGE_PRECISION = _restated_for_both(
    ranking.AVERAGE_PRECISION, plain="Each class gathered at the top", undefined="only one class occurs",
    meaning="Each class’s average precision against the rest, averaged over classes: 1 is perfect.",
    tally=ScoresByClass, formula=lambda tally: tally.macro(ranking.AVERAGE_PRECISION.formula),
    per_row=lambda macro: macro.average_precision.pseudo_values,
)  # fmt: skip
BRIER = _classes.add(
    probabilities.BRIER, formula=mean, tally=Totals, bounds=(0, 2),
    meaning="The squared gap between each class’s probability and what happened, summed over classes: 0 is perfect.",
    per_row=lambda chances: 1 - 2 * chances.of_truth() + chances.sum_of_squares(),
)  # fmt: skip
LOG_LOSS = _classes.add(
    probabilities.LOG_LOSS, formula=mean, tally=Totals,
    per_row=lambda chances: -np.log(np.maximum(chances.of_truth(), CLIP)),
)  # fmt: skip
ECE = _classes.add(
    calibration.ECE, plain="Gap between confidence and accuracy",
    meaning="Expected calibration error (ECE): the mean gap between the confidence in the chosen class and how often "
    "that is right, over bins of similar confidence.",
)  # fmt: skip
ANSWERED = Metric(
    "answered_rate", Rate((FP, TP)), "Share answered", "Cases answered",
    "The share of cases whose confidence reaches the cut-off. The rest would be left to a person.",
    tally=Confusion, family="Classes", better=None, needs_threshold=True, undefined=_DEFAULTS["undefined"],
)  # fmt: skip
ACCURACY_IF_ANSWERED = replace(
    ACCURACY, formula=Rate((TP,), (TP, FP)), tally=Confusion, per_row=None, undefined="no case is answered"
)

PRECISIONS_AND_RECALLS = (MICRO_PRECISION, MICRO_RECALL, MACRO_PRECISION, MACRO_RECALL, WEIGHTED_PRECISION)
OF_CLASSES, OF_LABELS = _classes.metrics, _labels.metrics
"""The metrics of a model that gives each case one class, and of one that gives it any number of labels."""
