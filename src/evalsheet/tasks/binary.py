"""Binary classification."""

from typing import Any

import numpy as np

from evalsheet.analysis.calibration import calibration
from evalsheet.analysis.curves import curves
from evalsheet.analysis.findings import RARE
from evalsheet.analysis.overall import overall, protocol
from evalsheet.analysis.prevalence import prevalence
from evalsheet.analysis.study import Study
from evalsheet.analysis.subgroups import subgroups
from evalsheet.analysis.sweep import BinaryStudy
from evalsheet.analysis.thresholds import thresholds
from evalsheet.card.tasks import BinaryCard
from evalsheet.data.columns import Columns
from evalsheet.data.dataset import build_dataset
from evalsheet.metrics import decisions, probabilities, ranking
from evalsheet.metrics.decisions import ACCURACY, BASE_RATE, COST, FLAG_RATE, FPR, MCC, NET_BENEFIT, PRECISION, RECALL
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC
from evalsheet.models.classifier import EVEN_ODDS, Classifier
from evalsheet.models.classifier_columns import read_classifiers
from evalsheet.models.guessing import guessing_baselines
from evalsheet.models.model import column_baselines
from evalsheet.samples.rows import Rows
from evalsheet.tasks.task import Task, choose_headline, supported
from evalsheet.wording.binary import binary_summary


def _prepare(card: BinaryCard, columns: Columns) -> BinaryStudy:
    classes, model, rival = read_classifiers(card, columns)
    # Sorted by score, every slice is too. Only the jackknife against a rival needs an order that breaks ties.
    keys = [model.truth if model.scores is None else model.scores]
    if rival:
        keys += [array for array in (model.truth, model.labels, rival.scores, rival.labels) if array is not None]
    dataset = build_dataset(columns, keys)
    model = model.take(dataset.order)
    rows = Rows(np.arange(len(dataset)), dataset.weights, card.intervals)
    scorecard = model.on(rows)
    baselines = guessing_baselines(model, scorecard, card.baseline.value)
    if rival and (rule := card.baseline.column):
        baselines |= column_baselines(rule, rival.take(dataset.order).on(rows))

    is_rare = scorecard[BASE_RATE].value(BASE_RATE) < RARE
    headline = choose_headline(columns, scorecard, MCC if not card.score else AVERAGE_PRECISION if is_rare else ROC_AUC)
    judge = _judge_of_decisions(model)
    words = {"cases": card.unit or "cases", "event": card.event, "positive": classes.positive}
    return Study(
        card,
        dataset,
        rows,
        model,
        scorecard,
        baselines,
        headline,
        judged_on=supported(scorecard, headline, judge),
        key_metrics=supported(scorecard, headline, RECALL, PRECISION, judge, *ranking.METRICS)[:4],
        group_metrics=supported(scorecard, headline, FLAG_RATE, RECALL, FPR, PRECISION, ROC_AUC)[:5],
        setup=words | {"threshold": model.threshold},
    )


def _judge_of_decisions(model: Classifier) -> Metric[Any]:
    """Accuracy prices both mistakes alike, which is unfair to a threshold that was moved on purpose."""
    if not np.isnan(model.stakes.miss):
        return COST
    moved = model.has_probabilities and model.threshold not in (None, EVEN_ODDS[model.score_type])
    return NET_BENEFIT if moved else ACCURACY


BINARY = Task(
    metrics=(*ranking.METRICS, *decisions.METRICS, *probabilities.METRICS),
    prepare=_prepare,
    analyses=(overall, thresholds, curves, calibration, prevalence, subgroups, protocol),
    summarise=binary_summary,
)
