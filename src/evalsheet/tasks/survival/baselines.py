"""Baselines that never look at a case."""

from functools import partial

from evalsheet.estimators.estimator import Derived, Scorecard
from evalsheet.metrics.decisions import Confusion
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines
from evalsheet.tasks.survival.estimators import AtHorizon, brier
from evalsheet.tasks.survival.metrics import BRIER, C_INDEX, DECISIONS, FLAG_RATE, NET_BENEFIT, ROC_AUC
from evalsheet.wording.numbers import percent


def guessing_baselines(scorecard: Scorecard, risk: float, *, is_trained: bool, threshold: float | None) -> Baselines:
    """`risk` is that of all the training rows, or else of all the scored ones, at the scorecard's horizon."""
    baselines = fixed_baselines(scorecard, "random guessing", {C_INDEX: 0.5, ROC_AUC: 0.5})
    if isinstance(own := scorecard.get(BRIER), AtHorizon):
        rule = f"giving everyone {'the training' if is_trained else 'these rows’'} average risk ({percent(risk)})"
        baselines[BRIER] = Baseline(rule, brier(own.follow_up, risk))
    if threshold and (decisions := scorecard.get(NET_BENEFIT)):
        at_random = Derived(decisions, lambda tally: tally.flagging(FLAG_RATE.formula(tally)))
        baselines |= dict.fromkeys(DECISIONS, Baseline("flagging just as many at random", at_random))
        flags = risk > threshold
        constant = Derived(decisions, partial(Confusion.flagging, share=float(flags)))
        baselines[NET_BENEFIT] = Baseline("flagging everything" if flags else "never flagging anything", constant)
    return baselines
