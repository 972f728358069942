"""From the card and its columns to a study, and what is made of it."""

from dataclasses import replace
from functools import cache
from math import isfinite, nan

import numpy as np

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import training_rows
from evalsheet.dataset.columns import Columns
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Baselines
from evalsheet.tasks.survival.analyses import allowances, calibration, endings, horizons, horizons_in_groups, thresholds
from evalsheet.tasks.survival.baselines import guessing_baselines
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.concordance import pair_order
from evalsheet.tasks.survival.curves import risk_curves
from evalsheet.tasks.survival.findings import miscalibrated, miscalibrated_groups, short_follow_up
from evalsheet.tasks.survival.metrics import BRIER, C_INDEX, FLAG_RATE, FPR, METRICS, NET_BENEFIT, RECALL, ROC_AUC
from evalsheet.tasks.survival.predictions import SurvivalPredictions
from evalsheet.tasks.survival.questions import ask
from evalsheet.tasks.survival.read import read_survival
from evalsheet.tasks.survival.study import SurvivalStudy, follow_up_of
from evalsheet.tasks.survival.summary import survival_summary
from evalsheet.tasks.survival.words import END_OF_FOLLOW_UP


def _prepare(card: SurvivalCard, columns: Columns) -> SurvivalStudy:
    models, positive = read_survival(card, columns)
    outcomes = models.model.outcomes
    dataset, models = sort_rows(columns, models, pair_order(models.model.ranks, outcomes.steps, outcomes.endings))
    # Errors follow a date of death because it is the outcome, and not because the rows are dependent.
    timelines = [each for each in dataset.timelines if each.declared or not END_OF_FOLLOW_UP.search(each.column)]
    dataset, model = replace(dataset, timelines=timelines), models.model
    rows = scored_rows(card, dataset, model)
    ask(card, columns.source, dataset, rows, models)
    scorecard, training = model.on(rows), training_rows(dataset, rows)

    @cache
    def usual_risk(horizon: float | None) -> tuple[float, bool]:
        """And whether it comes from outside the scored rows."""
        if horizon not in model.risks:
            return nan, False
        given = card.baseline.value if horizon == card.horizon else None
        risk = given or _risk_in_training(model, training, horizon)
        return (risk, True) if isfinite(risk) else (model.follow_up(rows, horizon).table.risk, False)

    def baselines(own: Scorecard) -> Baselines:
        risk, is_trained = usual_risk(follow_up_of(own).horizon if BRIER in own else None)
        return guessing_baselines(own, risk, is_trained=is_trained, threshold=card.threshold.value)

    headline = choose_headline(columns, scorecard, C_INDEX)
    return SurvivalStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        baselines,
        headline,
        judged_on=supported(scorecard, headline, NET_BENEFIT),
        key_metrics=supported(
            scorecard, headline, *((RECALL, NET_BENEFIT) if RECALL in scorecard else (ROC_AUC,)), BRIER
        )[:4],
        group_metrics=supported(scorecard, headline, C_INDEX, FLAG_RATE, RECALL, FPR),
        setup={
            "cases": card.unit or "cases",
            "event": card.event,
            "positive": " or ".join(positive),
            "threshold": card.threshold.value,
            "trained_baseline": usual_risk(card.horizon)[1],
        },
    )


def _risk_in_training(model: SurvivalPredictions, training: Rows | None, horizon: float) -> float:
    has_outcomes = training is not None and np.isfinite(training.of(model.outcomes.durations)).all()
    return model.follow_up(training, horizon).table.risk if training and has_outcomes else nan


EVALUATION = Evaluation(
    metrics=METRICS,
    prepare=_prepare,
    analyses=(horizons, thresholds, horizons_in_groups, endings, allowances, calibration, risk_curves),
    findings=(miscalibrated, short_follow_up, miscalibrated_groups),
    summarise=survival_summary,
)
