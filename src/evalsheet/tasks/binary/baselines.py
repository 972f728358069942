"""Baselines that never look at a case."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from evalsheet.analysis.sweep import ranked
from evalsheet.estimators.decisions import Decisions
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Derived, Estimator, Scorecard
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.scores import Scores
from evalsheet.metrics import decisions, ranking
from evalsheet.metrics.calibration import ECE
from evalsheet.metrics.decisions import (
    ACCURACY,
    BASE_RATE,
    COST,
    F1,
    F_BETA,
    FLAG_RATE,
    NET_BENEFIT,
    Confusion,
    confusion_cells,
)
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import BRIER, LOG_LOSS, Losses
from evalsheet.metrics.ranking import Ranked
from evalsheet.predictions.protocol import Baseline, Baselines, is_close
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Record
from evalsheet.tasks.binary.capacity import AtCapacity
from evalsheet.tasks.binary.series import MajorityRule
from evalsheet.tasks.binary.study import BinaryStudy
from evalsheet.wording.numbers import percent

CONSTANT_RULES = {False: "never flagging anything", True: "flagging everything"}


def guessing_baselines(
    model: TwoClassPredictions, whole: Scorecard, training_rate: float | None, scorecard: Scorecard
) -> Baselines:
    outcomes = scorecard[BASE_RATE]
    assert isinstance(outcomes, Decisions)
    base_rate = _assumed_rate(whole, training_rate)
    # "Always no" catches nothing, so it would be too easy a target for recall and its kin.
    chance = Caveats(exact_p_value=outcomes.p_value_against_chance())
    at_random = Derived(outcomes, lambda tally: tally.flagging(FLAG_RATE.formula(tally)), chance)
    baselines: Baselines = dict.fromkeys(decisions.METRICS, Baseline("flagging just as many at random", at_random))
    flags_all = {
        metric: _is_best_to_flag(metric, whole[BASE_RATE]) for metric in (COST, NET_BENEFIT) if metric in whole
    }
    # Where there is no capacity to flag everything, the most that a rule can do is to use what there is.
    is_limited = isinstance(model, AtCapacity)
    baselines |= {each: _constant(outcomes, flags) for each, flags in flags_all.items() if not (flags and is_limited)}
    if not is_limited:
        baselines |= {each: _flagging_all(each, outcomes, chance) for each in (F1, F_BETA) if each in scorecard}
        is_picked = training_rate is None and is_close(
            max(base_rate, 1 - base_rate), min(base_rate, 1 - base_rate), outcomes.rows
        )
        baselines[ACCURACY] = _majority(model, outcomes, base_rate > 0.5, Caveats(close_call=is_picked))
    if scores := ranked(scorecard):
        baselines |= dict.fromkeys(ranking.METRICS, Baseline("random guessing", Derived(scores, Ranked.tied)))
        if ranking.KS in scorecard:
            tied = Derived(scores, Ranked.tied, Caveats(exact_p_value=scores.p_value_of_ks()))
            baselines[ranking.KS] = Baseline("random guessing", tied)
    if model.has_probabilities:
        source = "these rows’" if training_rate is None else "the training"
        rule = f"always predicting {source} base rate ({percent(base_rate)})"
        fitted = None if training_rate is None and scorecard is whole else base_rate
        losses = Derived(scorecard[BRIER], partial(Losses.predicting, probability=fitted))
        constant = Scores(outcomes.rows, model.truth, np.broadcast_to(base_rate, len(model.truth)))
        baselines |= dict.fromkeys((BRIER, LOG_LOSS), Baseline(rule, losses))
        baselines[ECE] = Baseline(rule, Reliability(constant, np.asarray, model.calibration))
    return {metric: baselines[metric] for metric in scorecard}


def majority_rule(study: BinaryStudy) -> Iterator[Record]:
    column = study.models.baseline
    if study.model.decides and not (study.card.threshold.top or (column and column.decides)):
        yield MajorityRule(flags=_assumed_rate(study.scorecard, study.training_rate) > 0.5).stored()


def _assumed_rate(whole: Scorecard, training_rate: float | None) -> float:
    return whole[BASE_RATE].value(BASE_RATE) if training_rate is None else training_rate


def _majority(model: TwoClassPredictions, outcomes: Estimator[Confusion], flags: bool, caveats: Caveats) -> Baseline:
    if outcomes.rows.weighted:
        return _constant(outcomes, flags, caveats)
    # As decisions row by row, it can be put to McNemar's exact test.
    cells = confusion_cells(model.truth, flags)
    return Baseline(CONSTANT_RULES[flags], Decisions(outcomes.rows, cells, model.stakes, caveats=caveats))


def _constant(outcomes: Estimator[Confusion], flags: bool, caveats: Caveats = NO_CAVEATS) -> Baseline:
    return Baseline(CONSTANT_RULES[flags], Derived(outcomes, lambda tally: tally.flagging(float(flags)), caveats))


def _flagging_all(metric: Metric[Confusion], outcomes: Decisions, chance: Caveats) -> Baseline:
    """No rule that ignores the cases has a higher F-score. To beat it, a model must also be better than chance."""
    is_ahead = outcomes.minus(metric, _constant(outcomes, flags=True).estimator) > 0
    return _constant(outcomes, flags=True, caveats=chance if is_ahead else NO_CAVEATS)


def _is_best_to_flag(metric: Metric[Confusion], whole: Estimator[Confusion]) -> bool:
    best = max if metric.better == "higher" else min
    return best((False, True), key=lambda flags: _constant(whole, flags).estimator.value(metric))
