"""From a binary card's columns to its model, its rivals and, if it names one, its baseline."""

from dataclasses import replace
from math import nan
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.ignored import ignore_truths
from evalsheet.dataset.join import find_rival
from evalsheet.metrics.decisions import CLEAR_RATE, LIFT, Stakes
from evalsheet.metrics.ranking import GINI, KS
from evalsheet.predictions.protocol import Models
from evalsheet.predictions.two_class import EVEN_ODDS, TwoClassPredictions
from evalsheet.reading.labels import Labels
from evalsheet.tasks.binary.card import BinaryCard, OwnScale
from evalsheet.tasks.binary.chosen_score import chance_of_positive, refuse_chosen_scores
from evalsheet.tasks.binary.positive import NOT_LABELS, Classes, find_classes
from evalsheet.wording.numbers import count, setting

_SAY_PREDICTED = "If so, add `score_of: predicted`, and name the labels under `prediction`."
_GIVE_POSITIVE = "If so, give a column with the chance of the positive label."


class _Other(NamedTuple):
    """The baseline's column or a rival's."""

    columns: Columns
    name: str
    scale: OwnScale
    is_like_the_model: bool = False
    """A rival's file that names no column has the model's columns."""


def read_binary(card: BinaryCard, columns: Columns) -> tuple[Classes, Models[TwoClassPredictions]]:
    ignore_truths(columns, card.truth, card.ignore)
    labels = {name: columns.labels(name, NOT_LABELS) for name in (card.truth, card.prediction) if name}
    classes = find_classes(columns, card.positive, *labels.values())
    others = {
        name: _Other(find_rival(columns, name), card.rival_columns(rival)[0], rival, is_like_the_model=not rival.column)
        for name, rival in card.compare.items()
    }
    if card.baseline.column:
        others["baseline"] = _Other(columns, card.baseline.column, card.baseline)
    as_labels = {key: found for key, other in others.items() if (found := _as_labels(other, classes))}
    scored = [other for key, other in others.items() if key not in as_labels]
    columns.settle_decimal([card.score, *(other.name for other in scored if other.columns is columns)])

    model = _read_model(card, columns, {name: classes.read(columns, name, found) for name, found in labels.items()})
    if card.score:
        model = _of_positive(model, columns, card.score, card.score_of, _SAY_PREDICTED)
    _note_disagreement(card, model, columns)
    read = {}
    for key, other in others.items():
        if key in as_labels:
            flags = classes.read(other.columns, other.name, as_labels[key])
            # A rule's flags are all the ranking that it has. A rival's labels are judged as labels alone.
            scores = flags.astype(float) if key == "baseline" else None
            theirs = replace(
                model, scores=scores, score_type="ranking", is_turned=False, threshold=None, labels=flags, within=None
            )
        else:
            theirs = _read_other(card, other, model, own_file=other.columns is not columns)
        if other.is_like_the_model and card.score and card.prediction:
            labelled = classes.read(other.columns, card.prediction, other.columns.labels(card.prediction, NOT_LABELS))
            decided_by_labels = model.threshold is None and other.scale.threshold is None
            theirs = replace(theirs, labels=labelled, threshold=None if decided_by_labels else theirs.threshold)
        if key not in as_labels:
            score_of = other.scale.score_of or (card.score_of if other.is_like_the_model else None)
            fix = _SAY_PREDICTED if other.is_like_the_model else _GIVE_POSITIVE
            theirs = _of_positive(theirs, other.columns, other.name, score_of, fix)
        if other.columns is not columns and card.truth in other.columns.table.columns:
            their_truth = other.columns.labels(card.truth, NOT_LABELS)
            other.columns.require_same_truth(classes.is_positive(their_truth) != model.truth)
        read[key] = theirs
    return classes, Models(model, read.pop("baseline", None), read)


def _as_labels(other: _Other, classes: Classes) -> Labels | None:
    """The column as labels, unless it holds scores or the card says that it does."""
    is_scaled = other.scale.score_type or other.scale.higher_means or other.scale.threshold is not None
    if is_scaled or other.columns.distinct(other.name) > 20:
        return None
    labels = other.columns.labels(other.name, NOT_LABELS)
    return labels if classes.could_label(labels) else None


def _read_model(card: BinaryCard, columns: Columns, flags: dict[str, Bools]) -> TwoClassPredictions:
    threshold, costs = card.threshold.value, card.threshold.costs
    if threshold is None and not (card.prediction or card.threshold.none or card.threshold.top):
        threshold = EVEN_ODDS.get(card.score_type)
    model = TwoClassPredictions(
        truth=flags[card.truth],
        scores=None,
        score_type=card.score_type,
        threshold=None,
        labels=flags[card.prediction] if card.prediction else None,
        stakes=Stakes(card.beta or nan, costs.miss if costs else nan, costs.false_alarm if costs else nan),
        calibration=card.calibration,
        is_turned=card.higher_means == "negative",
        on_request=_on_request(card),
    )
    if card.score:
        model = _with_scores(model, columns, card.score)
    return model if threshold is None else model.at(model.turned(threshold))


def _on_request(card: BinaryCard) -> frozenset[str]:
    """Further measures lengthen every table, so they wait until the card names them, or something that they suit."""
    named = {gate.metric.removesuffix("_ratio") for gate in card.gates if not gate.at}
    if card.headline:
        named.add(card.headline.metric.lower())
    if card.favourable == "cleared":
        named.add(CLEAR_RATE.key)
    if card.threshold.top:
        named.add(LIFT.key)
    if card.threshold.top or card.higher_means == "negative" or named & {GINI.key, KS.key}:
        named |= {GINI.key, KS.key}
    return frozenset(named)


def _of_positive(
    model: TwoClassPredictions, columns: Columns, name: str, score_of: str | None, fix: str
) -> TwoClassPredictions:
    """The model, with scores that are the chance of the positive label."""
    assert model.scores is not None
    if score_of == "predicted" and model.labels is not None:
        return replace(model, scores=chance_of_positive(model.scores, model.labels))
    if score_of is None and model.score_type == "probability" and not model.is_turned:
        refuse_chosen_scores(columns, name, model.scores, model.labels, model.truth, fix)
    return model


def _read_other(card: BinaryCard, other: _Other, model: TwoClassPredictions, *, own_file: bool) -> TwoClassPredictions:
    """Scores that are like the model's, unless the card says otherwise."""
    score_type, threshold = other.scale.score_type or card.score_type, other.scale.threshold
    is_alike = score_type == card.score_type and not other.scale.score_of
    higher_means = other.scale.higher_means or (card.higher_means if is_alike else "positive")
    theirs = replace(model, score_type=score_type, is_turned=higher_means == "negative", labels=None)
    if threshold is not None:
        threshold = theirs.turned(threshold)
    elif model.decides or not card.threshold.none:
        threshold = model.threshold_for(score_type)
    if own_file:
        other.columns.settle_decimal([other.name])
    return replace(_with_scores(theirs, other.columns, other.name), threshold=threshold)


def _with_scores(model: TwoClassPredictions, columns: Columns, name: str) -> TwoClassPredictions:
    if within := columns.within(name):
        points = np.clip(within.points, 0, 1) if model.score_type == "probability" else within.points
        within = within._replace(points=model.turned(points), edges=np.sort(model.turned(within.edges)))
    return replace(model, scores=model.turned(columns.scores(name, model.score_type)), within=within)


def _note_disagreement(card: BinaryCard, model: TwoClassPredictions, columns: Columns) -> None:
    if model.labels is None or model.scores is None:
        return
    driver = "given labels" if model.threshold is None and not card.threshold.top else "scores"
    note = f"The file has both labels and scores, and the {driver} make the decisions."
    threshold = EVEN_ODDS.get(model.score_type) if model.threshold is None else model.threshold
    if threshold is not None and not card.threshold.top:
        differing = columns.count((model.labels != (model.scores >= threshold)) & columns.scored & ~columns.dropped)
        note += f" At a threshold of {setting(model.turned(threshold))} the two differ on {count(differing, 'row')}."
    columns.notes.append(note)
