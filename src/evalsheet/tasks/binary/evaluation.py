"""From the card and its columns to a study, and what is made of it."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import training_rows
from evalsheet.analysis.tuning import LEAST_COST, aim_of, tuned, validation_rows
from evalsheet.card.decisions import Target
from evalsheet.dataset.columns import LARGEST_NUMBER, Columns
from evalsheet.dataset.dataset import Dataset
from evalsheet.errors import InputError
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics import calibration as calibration_metrics
from evalsheet.metrics import decisions, probabilities, ranking
from evalsheet.metrics.decisions import (
    ACCURACY,
    BASE_RATE,
    COST,
    FLAG_RATE,
    FPR,
    LIFT,
    MCC,
    NET_BENEFIT,
    PRECISION,
    RECALL,
)
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import BRIER
from evalsheet.metrics.ranking import AVERAGE_PRECISION, GINI, KS, ROC_AUC
from evalsheet.predictions.protocol import Models
from evalsheet.predictions.two_class import EVEN_ODDS, TwoClassPredictions
from evalsheet.results import Tuning
from evalsheet.tasks.binary.baselines import guessing_baselines, majority_rule
from evalsheet.tasks.binary.calibration import calibration
from evalsheet.tasks.binary.capacity import AtCapacity, at_capacity, queues
from evalsheet.tasks.binary.card import BinaryCard, OwnScale
from evalsheet.tasks.binary.checks import threshold_check
from evalsheet.tasks.binary.curves import curves
from evalsheet.tasks.binary.earlier import recover_bands
from evalsheet.tasks.binary.findings import RARE, rare_positives
from evalsheet.tasks.binary.gains import gains
from evalsheet.tasks.binary.group_calibration import group_calibration
from evalsheet.tasks.binary.impact import (
    adverse_impact,
    flagged_unevenly,
    is_flagged_unevenly,
)
from evalsheet.tasks.binary.merging import cuts, merging
from evalsheet.tasks.binary.metrics import IMPACT_RATIO, own_ratios
from evalsheet.tasks.binary.prevalence import prevalence
from evalsheet.tasks.binary.read import read_binary
from evalsheet.tasks.binary.recalibration import recalibration
from evalsheet.tasks.binary.study import BinaryStudy
from evalsheet.tasks.binary.summary import binary_summary
from evalsheet.tasks.binary.thresholds import thresholds


def _prepare(card: BinaryCard, columns: Columns) -> BinaryStudy:
    classes, models = read_binary(card, columns)
    # Sorted by score, every slice is too.
    dataset, models = sort_rows(columns, models, models.model.arrays()[1])
    rows = scored_rows(card, dataset, models.model)
    target, tuning = _target(card, dataset, rows, models.model), None
    if target:
        models, tuning = _tune(card, columns, target, models, dataset, rows)
    every_queue = queues(dataset, rows)
    if card.threshold.top:
        models = _at_capacity(card, card.threshold.top, models, every_queue)
    model = models.model
    scorecard = model.on(rows)
    training_rate = card.baseline.value
    if training_rate is None and (training := training_rows(dataset, rows)):
        training_rate = model.decisions(training)[BASE_RATE].value(BASE_RATE)

    usual = _usual_headline(card, scorecard)
    headline, judge = choose_headline(columns, scorecard, usual), _judge_of_decisions(model, tuning)
    is_default = model.threshold is not None and card.threshold.value is None and not tuning
    # Gini says what the ROC AUC does.
    area = GINI if headline is GINI else ROC_AUC
    shown: tuple[Metric[Any], ...] = (RECALL, PRECISION, judge, area, AVERAGE_PRECISION)
    if is_default or not model.decides:
        shown = (area, KS, AVERAGE_PRECISION, BRIER)
    judged_on = (headline, usual, judge) if is_default else (headline, judge)
    return BinaryStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        partial(guessing_baselines, model, scorecard, training_rate),
        headline,
        judged_on=supported(scorecard, *judged_on),
        key_metrics=supported(scorecard, headline, *shown)[:4],
        group_metrics=supported(scorecard, headline, FLAG_RATE, RECALL, FPR, PRECISION, area)[:5],
        setup={
            "cases": card.unit or "cases",
            "event": card.event,
            "positive": classes.positive,
            "threshold": _as_given(model),
            "top": card.threshold.top,
            "flags_low_scores": model.is_turned,
            "default_threshold": is_default,
            "thresholds": {name: cut for name, each in models.rivals.items() if (cut := _as_given(each)) is not None},
            "logit_threshold": card.score_type == "logit",
            "tuning": tuning,
            "trained_baseline": training_rate is not None,
        },
        own_ratios=own_ratios(card),
        is_stark=is_flagged_unevenly,
        tuning=tuning,
        training_rate=training_rate,
        queues=every_queue,
    )


def _as_given(model: TwoClassPredictions) -> float | None:
    return None if model.threshold is None else model.turned(model.threshold)


def _at_capacity(
    card: BinaryCard, share: float, models: Models[TwoClassPredictions], every_queue: list[Rows]
) -> Models[TwoClassPredictions]:
    """Every model with scores flags as many, unless it has a threshold of its own."""

    def alike(other: TwoClassPredictions, scale: OwnScale) -> TwoClassPredictions:
        is_open = other.scores is not None and scale.threshold is None
        return at_capacity(other, share, every_queue) if is_open else other

    rivals = {name: alike(rival, card.compare[name]) for name, rival in models.rivals.items()}
    baseline = models.baseline
    # A rule's flags stand in for its scores, and stay as they are.
    if baseline and baseline.labels is None:
        baseline = alike(baseline, card.baseline)
    return Models(at_capacity(models.model, share, every_queue), baseline, rivals)


def _usual_headline(card: BinaryCard, scorecard: Scorecard) -> Metric[Any]:
    if not card.score:
        return MCC
    return AVERAGE_PRECISION if scorecard[BASE_RATE].value(BASE_RATE) < RARE else ROC_AUC


def _target(card: BinaryCard, dataset: Dataset, rows: Rows, model: TwoClassPredictions) -> Target | None:
    """Prices and validation rows, with nothing else to make the decisions, ask for the cheapest threshold."""
    setting = card.threshold
    is_open = setting.costs and setting.value is None and not (setting.top or setting.none or card.prediction)
    return setting.target or (LEAST_COST if is_open and validation_rows(dataset, rows, model) else None)


def _tune(
    card: BinaryCard,
    columns: Columns,
    target: Target,
    models: Models[TwoClassPredictions],
    dataset: Dataset,
    rows: Rows,
) -> tuple[Models[TwoClassPredictions], Tuning]:
    """The other models are tuned by the same rule, so that the model gains nothing unfair by it."""
    on: Literal["validation", "test"] = "validation" if validation_rows(dataset, rows, models.model) else "test"
    if not (model := tuned(models.model, target, dataset, rows)):
        aim = "reaches that precision" if target.precision else "catches anything"
        cause = f"on the {on} rows, no threshold {aim}."
        fix = "Lower the target, check that those rows hold positive cases, or give the threshold a `value`."
        raise InputError(columns.source.problem(("threshold", "target"), cause, fix))

    def alike(other: TwoClassPredictions, scale: OwnScale) -> TwoClassPredictions:
        if other.threshold is not None and scale.threshold is None:
            if on == "validation" and not validation_rows(dataset, rows, other):
                other = replace(other, threshold=model.threshold_for(other.score_type))
            else:
                other = tuned(other, target, dataset, rows) or other.at(LARGEST_NUMBER)
        return replace(other, stakes=model.stakes)

    rivals = {name: alike(rival, card.compare[name]) for name, rival in models.rivals.items()}
    tuning = Tuning(metric=aim_of(target).key, at_least=target.recall or target.precision, on=on)
    baseline = alike(models.baseline, card.baseline) if models.baseline else None
    return Models(model, baseline, rivals), tuning


def _judge_of_decisions(model: TwoClassPredictions, tuning: Tuning | None) -> Metric[Any]:
    """Accuracy prices both mistakes alike, which is unfair to a threshold that was moved on purpose."""
    if not np.isnan(model.stakes.miss):
        return COST
    if tuning:
        return MCC
    if isinstance(model, AtCapacity):
        return LIFT
    moved = model.has_probabilities and model.threshold not in (None, EVEN_ODDS[model.score_type])
    return NET_BENEFIT if moved else ACCURACY


EVALUATION = Evaluation(
    metrics=(*ranking.METRICS, *decisions.METRICS, *probabilities.METRICS, *calibration_metrics.METRICS, IMPACT_RATIO),
    prepare=_prepare,
    analyses=(
        thresholds,
        recalibration,  # It is long, and would keep one core at work after the other had finished.
        gains,
        curves,
        calibration,
        group_calibration,
        prevalence,
        majority_rule,
        threshold_check,
    ),
    findings=(
        adverse_impact,
        flagged_unevenly,
        rare_positives,
    ),
    summarise=binary_summary,
    recover_bands=recover_bands,
    merging=merging,
    cuts=cuts,
)
