"""Metrics of yes-or-no decisions."""

from dataclasses import dataclass
from functools import partial
from math import inf, isnan, nan

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, subtract
from evalsheet.metrics.metric import NON_NEGATIVE, Catalogue, Metric
from evalsheet.metrics.tally import Counts
from evalsheet.results import Better

TN, FP, FN, TP = range(4)
EVERY_CELL = (TN, FP, FN, TP)
COST_CASES = 1000


@dataclass(frozen=True)
class Stakes:
    """How the two kinds of mistake are weighed against each other."""

    beta: float = nan
    miss: float = nan
    false_alarm: float = nan
    risk: float | Floats = nan
    """The probability at which a case is worth flagging."""


NO_STAKES = Stakes()


def confusion_cells(truth: Bools, flagged: Bools | bool) -> Ints:
    return 2 * truth.astype(np.int8) + flagged


@dataclass(frozen=True)
class Confusion(Counts):
    """The confusion matrix, as the cells TN, FP, FN and TP."""

    stakes: Stakes

    def share(self, *cells: int) -> Floats:
        return ratio(self.total(*cells), self.total())

    def flagging(self, share: Floats | float) -> "Confusion":
        """The same rows, under a rule that flags this share of them without looking."""
        negatives, positives = self.total(TN, FP), self.total(FN, TP)
        cells = [negatives * (1 - share), negatives * share, positives * (1 - share), positives * share]
        return Confusion(np.stack(cells, -1), self.stakes)

    def at_prevalence(self, prevalence: Floats | float) -> "Confusion":
        """The same recall and specificity, where this share of cases is positive: Bayes' theorem."""
        negatives, positives = ratio(1 - prevalence, self.total(TN, FP)), ratio(prevalence, self.total(FN, TP))
        return Confusion(self.cells * np.stack([negatives, negatives, positives, positives], -1), self.stakes)


@dataclass(frozen=True)
class Rate:
    """The share that some cells are of some others. Being a plain proportion, it has exact intervals and tests."""

    hits: tuple[int, ...]
    among: tuple[int, ...] = EVERY_CELL

    def __call__(self, tally: Counts) -> Floats:
        return ratio(tally.total(*self.hits), tally.total(*self.among))

    @property
    def same_rows_for_any_model(self) -> bool:
        return (TN in self.among) == (FP in self.among) and (FN in self.among) == (TP in self.among)


RIGHT, CAUGHT, WRONGLY_FLAGGED = Rate((TN, TP)), Rate((TP,), (TP, FN)), Rate((FP,), (TN, FP))


def _balanced_accuracy(tally: Confusion) -> Floats:
    return (RECALL.formula(tally) + SPECIFICITY.formula(tally)) / 2


def _f_score(tally: Confusion, beta: float) -> Floats:
    caught = (1 + beta**2) * tally.total(TP)
    return ratio(caught, caught + beta**2 * tally.total(FN) + tally.total(FP))


def _agreement(tally: Confusion) -> Floats:
    return subtract(tally.share(TP) * tally.share(TN), tally.share(FP) * tally.share(FN))


def _mcc(tally: Confusion) -> Floats:
    margins = tally.share(TP, FP) * tally.share(TP, FN) * tally.share(TN, FP) * tally.share(TN, FN)
    return ratio(_agreement(tally), np.sqrt(margins))


def _kappa(tally: Confusion) -> Floats:
    chance_errors = tally.share(TP, FP) * tally.share(TN, FP) + tally.share(TP, FN) * tally.share(TN, FN)
    return ratio(2 * _agreement(tally), chance_errors)


def _cost(tally: Confusion) -> Floats:
    return COST_CASES * (tally.stakes.miss * tally.share(FN) + tally.stakes.false_alarm * tally.share(FP))


def _net_benefit(tally: Confusion) -> Floats:
    """Vickers and Elkin (2006): a false alarm counts for the odds of the threshold."""
    return subtract(tally.share(TP), tally.share(FP) * ratio(tally.stakes.risk, 1 - tally.stakes.risk))


_decision = Catalogue(tally=Confusion, family="Decisions", better="higher", needs_threshold=True)


def _count(key: str, cell: int, label: str, meaning: str, better: Better) -> Metric[Confusion]:
    count = partial(_decision, family="Counts", better=better, unit="count", bounds=NON_NEGATIVE)
    return count(key, lambda tally: tally.total(cell), label, label, meaning)


_NO_POSITIVES = "there are no positive cases"
_NO_NEGATIVES = "there are no negative cases"
_NOTHING_POSITIVE = "no case is positive or flagged"

RECALL = _decision(
    "recall", CAUGHT, "Recall", "Positive cases caught",
    "The share of positive cases that are flagged. Also called sensitivity.",
    undefined=_NO_POSITIVES,
)  # fmt: skip
PRECISION = _decision(
    "precision", Rate((TP,), (TP, FP)), "Precision", "Flags that are right",
    "The share of flagged cases that really are positive. It falls as positives get rarer.",
    undefined="no case is flagged",
)  # fmt: skip
LIFT = _decision(
    "lift", lambda tally: ratio(PRECISION.formula(tally), tally.share(FN, TP)),
    "Lift", "Catches against picking at random",
    "How many times more positive cases are caught than by flagging as many at random.",
    unit="number", bounds=NON_NEGATIVE, undefined="no case is positive, or none is flagged",
    applies=lambda model: "lift" in model.on_request,
)  # fmt: skip
SPECIFICITY = _decision(
    "specificity", Rate((TN,), (TN, FP)), "Specificity", "Negative cases cleared",
    "The share of negative cases that are not flagged.",
    undefined=_NO_NEGATIVES,
)  # fmt: skip
NPV = _decision(
    "npv", Rate((TN,), (TN, FN)), "Negative predictive value", "All-clears that are right",
    "The share of unflagged cases that really are negative.",
    undefined="every case is flagged",
)  # fmt: skip
FPR = _decision(
    "fpr", WRONGLY_FLAGGED, "False alarm rate", "Negative cases wrongly flagged",
    "The share of negative cases that are flagged. Also called the false positive rate.",
    better="lower", undefined=_NO_NEGATIVES,
)  # fmt: skip
FNR = _decision(
    "fnr", Rate((FN,), (TP, FN)), "Miss rate", "Positive cases missed",
    "The share of positive cases that are not flagged. Also called the false negative rate.",
    better="lower", undefined=_NO_POSITIVES,
)  # fmt: skip
ACCURACY = _decision(
    "accuracy", RIGHT, "Accuracy", "Decisions that are right",
    "The share of all decisions that are right. It flatters a model when one outcome is rare.",
    counterparts=("balanced_accuracy",),
)  # fmt: skip
BALANCED_ACCURACY = _decision(
    "balanced_accuracy", _balanced_accuracy, "Balanced accuracy", "Decisions right, both outcomes counted equally",
    "The mean of recall and specificity, so that both outcomes count equally.",
    undefined="only one outcome occurs", counterparts=("accuracy",),
)  # fmt: skip
F1 = _decision(
    "f1", lambda tally: _f_score(tally, 1), "F1", "Balance of catches and right flags",
    "The harmonic mean of precision and recall, from 0 to 1. It gives no credit for cases rightly cleared.",
    unit="index", undefined=_NOTHING_POSITIVE, counterparts=("mcc",),
)  # fmt: skip
F_BETA = _decision(
    "f_beta", lambda tally: _f_score(tally, tally.stakes.beta), "F-beta", "Weighted balance of catches and right flags",
    "Like F1, but a miss counts beta squared times as much as a false alarm.",
    unit="index", undefined=_NOTHING_POSITIVE, applies=lambda model: not isnan(model.stakes.beta),
)  # fmt: skip
MCC = _decision(
    "mcc", _mcc, "MCC", "Agreement with the truth",
    "The Matthews correlation between decisions and outcomes: 1 is perfect and 0 is no better than chance.",
    unit="index", bounds=(-1, 1), undefined="the outcomes or the decisions are all the same",
    counterparts=("accuracy",),
)  # fmt: skip
KAPPA = _decision(
    "kappa", _kappa, "Cohen’s kappa", "Agreement beyond chance",
    "The share of the errors expected by chance that are avoided: 1 is perfect and 0 is chance.",
    unit="index", bounds=(-1, 1), undefined="the outcomes and the decisions are all the same",
)  # fmt: skip
COST = _decision(
    "cost", _cost, "Cost per 1,000", "Cost of mistakes per 1,000 cases",
    "What the misses and false alarms in 1,000 cases cost, at the card’s prices.",
    better="lower", unit="cost", bounds=NON_NEGATIVE, applies=lambda model: not isnan(model.stakes.miss),
)  # fmt: skip
NET_BENEFIT = _decision(
    "net_benefit", _net_benefit, "Net benefit", "Catches per case, net of false alarms",
    "Catches per case, less false alarms charged at the odds of the threshold. Flagging nothing scores 0.",
    unit="index", bounds=(-inf, 1), undefined="the threshold is a probability of 1",
    applies=lambda model: not isnan(model.stakes.risk),
)  # fmt: skip
FLAG_RATE = _decision(
    "flag_rate", Rate((FP, TP)), "Flag rate", "Cases flagged",
    "The share of all cases that are flagged, which is to say predicted positive.",
    better=None,
)  # fmt: skip
CLEAR_RATE = _decision(
    "clear_rate", Rate((TN, FN)), "Clear rate", "Cases cleared",
    "The share of all cases that are not flagged.",
    better=None, applies=lambda model: "clear_rate" in model.on_request,
)  # fmt: skip
BASE_RATE = _decision(
    "base_rate", Rate((FN, TP)), "Base rate", "Cases that are positive",
    "The share of all cases that really are positive. Also called prevalence.",
    better=None, needs_threshold=False,
)  # fmt: skip
COUNTS = (
    _count("tp", TP, "Caught", "Positive cases that are flagged: true positives.", "higher"),
    _count("fn", FN, "Missed", "Positive cases that are not flagged: false negatives.", "lower"),
    _count("fp", FP, "False alarms", "Negative cases that are flagged: false positives.", "lower"),
    _count("tn", TN, "Rightly cleared", "Negative cases that are not flagged: true negatives.", "higher"),
)

METRICS = _decision.metrics
