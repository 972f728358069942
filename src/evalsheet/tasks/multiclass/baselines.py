"""The hardest guesses among several classes. None of them looks at a case."""

from math import nan

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import Caveats, Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.classes import (
    ACCURACY,
    BALANCED_ACCURACY,
    ECE,
    KAPPA,
    MACRO_F1,
    MCC,
    MICRO_F1,
    WEIGHTED_F1,
)
from evalsheet.predictions.guessing import at_matched_rates, guessing_with, unranked
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines, is_close
from evalsheet.tasks.multiclass.ordered import (
    QUADRATIC_KAPPA,
    RANKED_PROBABILITY_SCORE,
    WITHIN_ONE,
    ranked_probability_scores,
)
from evalsheet.tasks.multiclass.predictions import MulticlassPredictions, losses


def class_baselines(model: MulticlassPredictions, shares: Floats, whose: str, scorecard: Scorecard) -> Baselines:
    """`shares` is the mix of classes that the guesses are fitted to."""
    rows = scorecard[ACCURACY].rows
    commonest = commonest_classes(model, rows, shares, 1)
    baselines = {
        ACCURACY: commonest,
        MICRO_F1: guessing_with(
            scorecard, commonest.rule, np.arange(len(shares)) == np.argmax(shares), commonest.estimator.caveats
        ),
        # Spreading the guesses beats any one class, which scores an F1 of 0 on all the others.
        MACRO_F1: guessing_with(scorecard, f"guessing at random from {whose} mix of classes", shares),
        WEIGHTED_F1: guessing_with(
            scorecard, "guessing at random, mostly common classes", best_for_weighted_f1(shares)
        ),
    }
    if model.top_k:
        baselines[model.top_k[1]] = commonest_classes(model, rows, shares, model.top_k[0])

    if WITHIN_ONE in scorecard and len(shares) > 3:
        best = int(np.argmax(np.convolve(shares, np.ones(3), "same")))
        near = proportion(rows, np.abs(model.truth - best) <= 1)
        baselines[WITHIN_ONE] = Baseline(f"always choosing “{model.names[best]}”", near)

    # Every guess among the classes that occur scores the same on these.
    at_zero = MCC, KAPPA, QUADRATIC_KAPPA
    present = np.count_nonzero(scorecard[MCC].tally.actual)
    baselines |= fixed_baselines(scorecard, "always choosing one class", {BALANCED_ACCURACY: 1 / present})
    baselines |= fixed_baselines(scorecard, "random guessing", dict.fromkeys(at_zero, 0 if present > 1 else nan))

    constant = losses(rows, lambda: shares[rows.of(model.truth)], lambda: shares @ shares)
    if RANKED_PROBABILITY_SCORE in scorecard:
        constant[RANKED_PROBABILITY_SCORE] = Means(
            rows, lambda: ranked_probability_scores(rows.of(model.truth), shares)
        )
    sure = Scores(rows, model.truth == np.argmax(shares), np.broadcast_to(shares.max(), len(model.truth)))
    constant[ECE] = Reliability(sure, np.asarray, model.calibration)
    for metric, estimator in constant.items():
        baselines[metric] = Baseline(f"always predicting {whose} mix of classes", estimator)
    return baselines | at_matched_rates(scorecard, "choosing each class") | unranked(scorecard)


def commonest_classes(model: MulticlassPredictions, rows: Rows, shares: Floats, k: int) -> Baseline:
    ranked = np.argsort(-shares, kind="stable")
    last, following = np.append(shares[ranked], 0)[min(k, len(shares)) - 1 :][:2]
    close_call = is_close(last, following, rows) and np.array_equal(shares, model.shares(rows))
    estimator = proportion(rows, np.isin(model.truth, ranked[:k]), Caveats(close_call=close_call))
    rule = (
        f"always choosing the commonest class (“{model.names[ranked[0]]}”)"
        if k == 1
        else f"always listing the {k} commonest classes"
    )
    return Baseline(rule, estimator)


def best_for_weighted_f1(shares: Floats) -> Floats:
    """How often to guess each class, by water-filling.

    Guessing a class of share p at the rate q adds 2p²q / (p + q). The gains are level where q = t·p^1.5 − p, and t is
    as large as lets the rates sum to 1. A class whose rate would be negative is never guessed.
    """
    falling = -np.sort(-shares)
    level = np.min((1 + falling.cumsum()) / (falling**1.5).cumsum())
    return np.asarray(np.maximum(level * shares**1.5 - shares, 0))
