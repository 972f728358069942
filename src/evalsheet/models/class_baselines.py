"""The hardest guesses that a model of several classes or labels has to beat. None of them looks at a case."""

from dataclasses import dataclass
from functools import cached_property, partial
from math import nan

import numpy as np

from evalsheet.arrays import Bools, Floats, ratio
from evalsheet.metrics.classes import (
    ACCURACY,
    AVERAGE_PRECISION,
    BALANCED_ACCURACY,
    ECE,
    EXACT_MATCH,
    HAMMING_LOSS,
    KAPPA,
    MACRO_F1,
    MCC,
    MICRO_F1,
    PRECISIONS_AND_RECALLS,
    ROC_AUC,
    WEIGHTED_F1,
    ByClass,
)
from evalsheet.models.model import Baseline, Baselines, fixed_baselines, is_close
from evalsheet.models.multiclass import Multiclass, losses
from evalsheet.models.multilabel import Multilabel
from evalsheet.samples.classes import Ranking
from evalsheet.samples.means import hits
from evalsheet.samples.reliability import Reliability
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Derived, Scorecard
from evalsheet.samples.scores import Scores

MOST_SETS_TRIED = 20


def class_baselines(model: Multiclass, shares: Floats, whose: str, scorecard: Scorecard) -> Baselines:
    """`shares` is the mix of classes that the guesses are fitted to."""
    rows = scorecard[ACCURACY].rows
    commonest = commonest_classes(model, rows, shares, 1)
    baselines = {
        ACCURACY: commonest,
        MICRO_F1: _guessing(scorecard, commonest.rule, np.arange(len(shares)) == np.argmax(shares)),
        # Spreading the guesses beats any one class, which scores an F1 of 0 on all the others.
        MACRO_F1: _guessing(scorecard, f"guessing at random from {whose} mix of classes", shares),
        WEIGHTED_F1: _guessing(scorecard, "guessing at random, mostly common classes", best_for_weighted_f1(shares)),
    }
    baselines[MICRO_F1].sample.is_a_close_call = commonest.sample.is_a_close_call
    if model.top_k:
        baselines[model.top_k[1]] = commonest_classes(model, rows, shares, model.top_k[0])

    # Every guess among the classes that occur scores the same on these.
    present = np.count_nonzero(scorecard[MCC].tally.actual)
    baselines |= fixed_baselines(scorecard, "always choosing one class", {BALANCED_ACCURACY: 1 / present})
    baselines |= fixed_baselines(scorecard, "random guessing", dict.fromkeys((MCC, KAPPA), 0 if present > 1 else nan))

    constant = losses(rows, lambda: shares[rows.of(model.truth)], lambda: shares @ shares)
    sure = Scores(rows, model.truth == np.argmax(shares), np.broadcast_to(shares.max(), len(model.truth)))
    constant[ECE] = Reliability(sure, np.asarray, model.calibration)
    for metric, sample in constant.items():
        baselines[metric] = Baseline(f"always predicting {whose} mix of classes", sample)
    return baselines | _at_matched_rates(scorecard, "choosing each class") | _unranked(scorecard)


def commonest_classes(model: Multiclass, rows: Rows, shares: Floats, k: int) -> Baseline:
    ranked = np.argsort(-shares, kind="stable")
    chosen, sample = ranked[:k], hits(rows, np.isin(model.truth, ranked[:k]))
    last, following = np.append(shares[ranked], 0)[min(k, len(shares)) - 1 :][:2]
    sample.is_a_close_call = is_close(last, following, rows) and np.array_equal(shares, model.shares(rows))
    rule = (
        f"always choosing the commonest class (“{model.names[chosen[0]]}”)"
        if k == 1
        else f"always listing the {k} commonest classes"
    )
    return Baseline(rule, sample)


def best_for_weighted_f1(shares: Floats) -> Floats:
    """How often to guess each class, by water-filling.

    Guessing a class of share p at the rate q adds 2p²q / (p + q). The gains are level where q = t·p^1.5 − p, and t is
    as large as lets the rates sum to 1. A class whose rate would be negative is never guessed.
    """
    falling = -np.sort(-shares)
    level = np.min((1 + falling.cumsum()) / (falling**1.5).cumsum())
    return np.asarray(np.maximum(level * shares**1.5 - shares, 0))


@dataclass(frozen=True)
class LabelGuesses:
    """Constant sets of labels, fitted to the `source` rows."""

    model: Multilabel
    source: Rows

    def baselines(self, scorecard: Scorecard) -> Baselines:
        if MICRO_F1 not in scorecard:
            return _unranked(scorecard)
        # A label's F1 only rises as it is given more often. One that never applies would add a 0 to the macro mean.
        every_label = Derived(scorecard[MICRO_F1], lambda tally: tally.guessing(tally.actual > 0))
        baselines = dict.fromkeys((MACRO_F1, WEIGHTED_F1), Baseline("always giving every label", every_label))
        baselines[MICRO_F1] = _guessing(scorecard, f"always giving {self._name(self._commonest)}", self._commonest)
        for metric, rule, labels in (
            (HAMMING_LOSS, "always giving each label its usual answer", self._usual),
            (EXACT_MATCH, "always giving the commonest set of labels", self._commonest_set),
        ):
            sample = self.model.by_row(scorecard[metric].rows, self.model.mistakes_of(labels[:, None]))[metric]
            baselines[metric] = Baseline(rule, sample)
        return baselines | _at_matched_rates(scorecard, "giving each label") | _unranked(scorecard)

    @cached_property
    def _tally(self) -> ByClass:
        return self.model.decisions(self.source).tally

    @cached_property
    def _usual(self) -> Bools:
        return self._tally.actual > self._tally.weight / 2

    @cached_property
    def _commonest(self) -> Bools:
        """The set with the best micro F1, which is always the commonest few labels."""
        actual, measured = np.broadcast_arrays(self._tally.actual, self._tally.weight)
        ranked = np.argsort(-ratio(actual, measured), kind="stable")
        micro_f1 = ratio(2 * actual[ranked].cumsum(), actual.sum() + measured[ranked].cumsum())
        return np.isin(np.arange(len(ranked)), ranked[: np.argmax(np.nan_to_num(micro_f1)) + 1])

    @cached_property
    def _commonest_set(self) -> Bools:
        source, measured, seen = self.source, self.model.measured, self.source.of(self.model.truth)
        if measured is not None:
            seen = np.where(source.of(measured), seen, self._usual[:, None])
        sets = np.ascontiguousarray(np.packbits(seen, axis=0).T)
        _, first, set_of_row = np.unique(sets.view(f"V{sets.shape[1]}").ravel(), return_index=True, return_inverse=True)
        leading = seen[:, first[np.argsort(-source.sum_by(set_of_row, 0), kind="stable")[:MOST_SETS_TRIED]]].T
        if measured is None:
            return np.asarray(leading[0])
        # A row with unmeasured labels matches several sets, so counting the sets only draws up a shortlist.
        matches = [source.of(self.model.mistakes_of(labels[:, None]) == 0) @ source.weights for labels in leading]
        return np.asarray(leading[np.argmax(matches)])

    def _name(self, labels: Bools) -> str:
        if labels.all():
            return "every label"
        if labels.sum() == 1:
            return f"the commonest label (“{self.model.names[labels.argmax()]}”)"
        return f"the {labels.sum():,} commonest labels"


def _guessing(scorecard: Scorecard, rule: str, rates: Floats | Bools) -> Baseline:
    return Baseline(rule, Derived(scorecard[MICRO_F1], partial(ByClass.guessing, rates=rates)))


def _at_matched_rates(scorecard: Scorecard, choosing: str) -> Baselines:
    """A constant wins recall by giving everything, and precision by giving little, so these keep the model's rates."""
    at_random = Derived(scorecard[MICRO_F1], ByClass.at_random)
    return dict.fromkeys(PRECISIONS_AND_RECALLS, Baseline(f"{choosing} just as often at random", at_random))


def _unranked(scorecard: Scorecard) -> Baselines:
    if not isinstance(sample := scorecard.get(ROC_AUC), Ranking):
        return {}
    return fixed_baselines(scorecard, "random guessing", {ROC_AUC: 0.5, AVERAGE_PRECISION: sample.rankings().base_rate})
