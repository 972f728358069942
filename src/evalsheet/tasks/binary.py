"""Binary classification."""

from dataclasses import replace
from math import nan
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
from evalsheet.arrays import Bools, Floats
from evalsheet.card.tasks import BinaryCard, ScoreType
from evalsheet.data.classes import NOT_LABELS, Classes, find_classes
from evalsheet.data.columns import Columns
from evalsheet.data.dataset import build_dataset
from evalsheet.data.labels import Labels
from evalsheet.metrics import decisions, probabilities, ranking
from evalsheet.metrics.decisions import (
    ACCURACY,
    BASE_RATE,
    COST,
    FLAG_RATE,
    FPR,
    MCC,
    NET_BENEFIT,
    PRECISION,
    RECALL,
    Stakes,
)
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC
from evalsheet.models.classifier import EVEN_ODDS, Classifier
from evalsheet.models.guessing import guessing_baselines
from evalsheet.models.model import column_baselines
from evalsheet.samples.rows import Rows
from evalsheet.tasks.task import Task, choose_headline, supported
from evalsheet.wording.binary import binary_summary
from evalsheet.wording.numbers import count, setting


def _prepare(card: BinaryCard, columns: Columns) -> BinaryStudy:
    labels = {name: columns.labels(name, NOT_LABELS) for name in (card.truth, card.prediction) if name}
    classes = find_classes(columns, card.positive, *labels.values())
    rule = card.baseline.column
    if rule and (rule_labels := _baseline_labels(card, columns, classes)):
        labels[rule] = rule_labels
    columns.settle_decimal([card.score, None if rule in labels else rule])
    flags = {name: classes.read(columns, name, column) for name, column in labels.items()}
    model = _read_model(card, columns, flags)
    rival = _read_baseline(card, columns, flags, model) if rule else None

    # Sorted by score, every slice is too. Only the jackknife against a rival needs an order that breaks ties.
    keys = [model.truth if model.scores is None else model.scores]
    if rival:
        keys += [array for array in (model.truth, model.labels, rival.scores, rival.labels) if array is not None]
    dataset = build_dataset(columns, keys)
    model = model.take(dataset.order)
    rows = Rows(np.arange(len(dataset)), dataset.weights, card.intervals)
    scorecard = model.on(rows)
    baselines = guessing_baselines(model, scorecard, card.baseline.value)
    if rival and rule:
        baselines |= column_baselines(rule, rival.take(dataset.order).on(rows))

    is_rare = scorecard[BASE_RATE].value(BASE_RATE) < RARE
    headline = choose_headline(columns, scorecard, MCC if not card.score else AVERAGE_PRECISION if is_rare else ROC_AUC)
    judge = _judge_of_decisions(model)
    _note_disagreement(model, columns)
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
        setup=_setup(card, model, classes),
    )


def _baseline_labels(card: BinaryCard, columns: Columns, classes: Classes) -> Labels | None:
    """The baseline column as labels, unless it holds scores or the card says that it does."""
    baseline, name = card.baseline, card.baseline.column or ""
    if baseline.score_type or baseline.threshold is not None or columns.distinct(name) > 20:
        return None
    labels = columns.labels(name, NOT_LABELS)
    return labels if classes.could_label(labels) else None


def _read_model(card: BinaryCard, columns: Columns, flags: dict[str, Bools]) -> Classifier:
    threshold, costs = card.threshold.value, card.threshold.costs
    if threshold is None and not card.prediction:
        threshold = EVEN_ODDS.get(card.score_type)
    model = Classifier(
        truth=flags[card.truth],
        scores=_read_scores(columns, card.score, card.score_type) if card.score else None,
        score_type=card.score_type,
        threshold=None,
        labels=flags[card.prediction] if card.prediction else None,
        stakes=Stakes(card.beta or nan, costs.miss if costs else nan, costs.false_alarm if costs else nan),
        calibration=card.calibration,
    )
    return model if threshold is None else model.at(threshold)


def _read_baseline(card: BinaryCard, columns: Columns, flags: dict[str, Bools], model: Classifier) -> Classifier:
    """A column of labels, or of scores that are like the model's unless the card says otherwise."""
    baseline, name = card.baseline, card.baseline.column or ""
    if name in flags:
        return replace(
            model, scores=flags[name].astype(float), score_type="ranking", threshold=None, labels=flags[name]
        )
    score_type, threshold = baseline.score_type or card.score_type, baseline.threshold
    if threshold is None:
        shares_scale = score_type == card.score_type and model.threshold is not None
        threshold = model.threshold if shares_scale and score_type != "ranking" else EVEN_ODDS.get(score_type)
    scores = _read_scores(columns, name, score_type)
    return replace(model, scores=scores, score_type=score_type, threshold=threshold, labels=None)


def _read_scores(columns: Columns, name: str, score_type: ScoreType) -> Floats:
    scores = columns.numbers(name, hint="This column is read as scores, not labels.")
    if score_type == "probability":
        fix = "If these are not probabilities, set `score_type` to logit or ranking."
        columns.reject(name, np.isfinite(scores) & (np.abs(scores - 0.5) > 0.5 + 1e-6), "{} is outside 0 to 1", fix)
        return np.clip(scores, 0, 1)
    return scores


def _judge_of_decisions(model: Classifier) -> Metric[Any]:
    """Accuracy prices both mistakes alike, which is unfair to a threshold that was moved on purpose."""
    if not np.isnan(model.stakes.miss):
        return COST
    moved = model.has_probabilities and model.threshold not in (None, EVEN_ODDS[model.score_type])
    return NET_BENEFIT if moved else ACCURACY


def _note_disagreement(model: Classifier, columns: Columns) -> None:
    if model.labels is None or model.scores is None:
        return
    driver = "given labels" if model.threshold is None else "scores"
    note = f"The file has both labels and scores, and the {driver} make the decisions."
    threshold = EVEN_ODDS.get(model.score_type) if model.threshold is None else model.threshold
    if threshold is not None:
        differing = np.count_nonzero(model.labels != (model.scores >= threshold))
        note += f" At a threshold of {setting(threshold)} the two differ on {count(int(differing), 'row')}."
    columns.notes.append(note)


def _setup(card: BinaryCard, model: Classifier, classes: Classes) -> dict[str, Any]:
    return {
        "cases": card.unit or "cases",
        "event": card.event,
        "positive": classes.positive,
        "threshold": model.threshold,
    }


BINARY = Task(
    metrics=(*ranking.METRICS, *decisions.METRICS, *probabilities.METRICS),
    prepare=_prepare,
    analyses=(overall, thresholds, curves, calibration, prevalence, subgroups, protocol),
    summarise=binary_summary,
)
