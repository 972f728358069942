"""From a binary card's columns to its model and, if it names one, its baseline."""

from dataclasses import replace
from math import nan

import numpy as np

from evalsheet.arrays import Bools, Floats
from evalsheet.card.tasks import BinaryCard, ScoreType
from evalsheet.data.classes import NOT_LABELS, Classes, find_classes
from evalsheet.data.columns import Columns
from evalsheet.data.labels import Labels
from evalsheet.metrics.decisions import Stakes
from evalsheet.models.classifier import EVEN_ODDS, Classifier
from evalsheet.wording.numbers import count, setting


def read_classifiers(card: BinaryCard, columns: Columns) -> tuple[Classes, Classifier, Classifier | None]:
    labels = {name: columns.labels(name, NOT_LABELS) for name in (card.truth, card.prediction) if name}
    classes = find_classes(columns, card.positive, *labels.values())
    rule = card.baseline.column
    if rule and (rule_labels := _baseline_labels(card, columns, classes)):
        labels[rule] = rule_labels
    columns.settle_decimal([card.score, None if rule in labels else rule])
    flags = {name: classes.read(columns, name, column) for name, column in labels.items()}
    model = _read_model(card, columns, flags)
    _note_disagreement(model, columns)
    return classes, model, _read_baseline(card, columns, flags, model) if rule else None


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


def _note_disagreement(model: Classifier, columns: Columns) -> None:
    if model.labels is None or model.scores is None:
        return
    driver = "given labels" if model.threshold is None else "scores"
    note = f"The file has both labels and scores, and the {driver} make the decisions."
    threshold = EVEN_ODDS.get(model.score_type) if model.threshold is None else model.threshold
    if threshold is not None:
        differing = np.count_nonzero((model.labels != (model.scores >= threshold)) & ~columns.dropped)
        note += f" At a threshold of {setting(threshold)} the two differ on {count(int(differing), 'row')}."
    columns.notes.append(note)
