"""The hardest guesses that a model of several classes or labels has to beat. None of them looks at a case."""

from functools import partial

from evalsheet.arrays import Bools, Floats
from evalsheet.estimators.classes import Ranking
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Derived, Scorecard
from evalsheet.metrics.classes import (
    AVERAGE_PRECISION,
    MICRO_F1,
    PRECISIONS_AND_RECALLS,
    ROC_AUC,
    ByClass,
)
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines


def guessing_with(scorecard: Scorecard, rule: str, rates: Floats | Bools, caveats: Caveats = NO_CAVEATS) -> Baseline:
    return Baseline(rule, Derived(scorecard[MICRO_F1], partial(ByClass.guessing, rates=rates), caveats))


def at_matched_rates(scorecard: Scorecard, choosing: str) -> Baselines:
    """A constant wins recall by giving everything, and precision by giving little, so these keep the model's rates."""
    at_random = Derived(scorecard[MICRO_F1], ByClass.at_random)
    return dict.fromkeys(PRECISIONS_AND_RECALLS, Baseline(f"{choosing} just as often at random", at_random))


def unranked(scorecard: Scorecard) -> Baselines:
    if not isinstance(estimator := scorecard.get(ROC_AUC), Ranking):
        return {}
    return fixed_baselines(scorecard, "random guessing", {ROC_AUC: 0.5, AVERAGE_PRECISION: estimator.macro().base_rate})
