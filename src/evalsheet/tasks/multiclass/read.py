"""From a multiclass card's columns to its model, its rivals and, if it names one, its baseline."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from evalsheet.arrays import Floats, Ints, softmax_in_place
from evalsheet.dataset.class_list import class_names, in_class_order, named_by_place
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.ignored import ignore_truths
from evalsheet.dataset.join import find_rival
from evalsheet.errors import InputError, quote_all
from evalsheet.metrics.classes import TOP_K
from evalsheet.predictions.protocol import Models
from evalsheet.tasks.multiclass.card import MulticlassCard, MulticlassRival
from evalsheet.tasks.multiclass.class_columns import classes_in, read_classes
from evalsheet.tasks.multiclass.predictions import MulticlassPredictions


def read_multiclass(card: MulticlassCard, columns: Columns) -> Models[MulticlassPredictions]:
    ignore_truths(columns, card.truth, card.ignore)
    own = card.outputs(MulticlassRival(file="own"))
    sources = {"model": (columns, own)}
    sources |= {name: (find_rival(columns, name), card.outputs(rival)) for name, rival in card.compare.items()}
    if card.baseline.column:
        sources["baseline"] = columns, MulticlassRival(column=card.baseline.column)
    labelled = [(source, outputs.column) for source, outputs in sources.values() if outputs.column]
    named = card.classes or list(columns.by_class(card.scores or {}))
    names = class_names(named) or classes_in([(columns, card.truth), *labelled])
    if len(names) < 2 and card.scores:
        raise InputError(
            columns.source.problem(("scores",), "it finds one class only.", "Give a column for each class.")
        )
    if card.ordered and not card.classes and "*" in (card.scores or "*"):
        names = _in_their_own_order(columns, names)
    truth = read_classes(columns, card.truth, names)
    read = {}
    for key, (source, outputs) in sources.items():
        read[key] = read_outputs(card, source, outputs, names, truth, "scores" if key == "model" else "compare")
        if source is not columns and card.truth in source.table.columns:
            source.require_same_truth(read_classes(source, card.truth, names) != truth)
    ks = [k for k in [*sorted(card.k, reverse=True), *usual_ks(len(names))] if 1 < k < len(names)]
    if ks:
        k = ks[0]
        meaning = f"The share of cases whose true class is one of the {k} that the model scores highest."
        top_k = k, replace(TOP_K, plain=f"Right class among the first {k}", label=f"Top-{k} accuracy", meaning=meaning)
        read = {key: replace(model, top_k=top_k) for key, model in read.items()}
    return Models.named(read)


def _in_their_own_order(columns: Columns, names: list[str]) -> list[str]:
    """Only evenly spaced numbers show their order, and that no class between them is missing."""
    with suppress(ValueError):
        ascending = sorted(names, key=float)
        steps = np.diff([float(name) for name in ascending])
        if np.allclose(steps, steps[:1]):
            return ascending
    cause = f"the order of the classes, {quote_all(names, 8)}, is not given."
    fix = "List every class of the scale under `classes`, the lowest first."
    raise InputError(columns.source.problem(("ordered",), cause, fix))


def usual_ks(classes: int) -> list[int]:
    """The one for page one comes first."""
    ks = [k for k in (5, 3, 2) if k <= max(2, classes // 3)]
    return [*ks, 10] if classes >= 50 else ks


def read_outputs(
    card: MulticlassCard, columns: Columns, outputs: MulticlassRival, names: list[str], truth: Ints, key: str
) -> MulticlassPredictions:
    score_type, scores, confidence = outputs.score_type or card.score_type, None, None
    by_class = named_by_place(columns, outputs.scores or {}, names if card.classes else [])
    ordered = in_class_order(columns, by_class, names, key) if by_class else []
    columns.settle_decimal([*ordered, outputs.confidence])
    if ordered:
        scores = np.fromiter((columns.scores(name, score_type) for name in ordered), (float, len(truth)), len(ordered))
        if score_type == "logit":
            scores = softmax_in_place(scores)
        elif score_type == "probability":
            _require_sums_of_one(columns, ordered[0], scores)
    if outputs.column:
        predicted = read_classes(columns, outputs.column, names)
    else:
        assert scores is not None
        predicted = (scores == scores.max(0)).argmax(0)
    has_probabilities = scores is not None and score_type != "ranking"
    if outputs.confidence:
        confidence = columns.probabilities(outputs.confidence, "A confidence is a probability. Write 80% as 0.8.")
    elif scores is not None and has_probabilities:
        confidence = scores[predicted, np.arange(len(predicted))]
    if key == "scores" and outputs.column and scores is not None:
        differing = np.count_nonzero((scores[predicted, np.arange(len(predicted))] < scores.max(0)) & columns.scored)
        note = "The file has both labels and scores, and the labels make the decisions."
        columns.notes.append(f"{note} Rows whose label is not the class with the top score: {differing:,}.")
    return MulticlassPredictions(
        names,
        truth,
        predicted,
        confidence,
        scores,
        has_probabilities,
        card.calibration,
        is_ordered=card.ordered,
        within=columns.within(outputs.confidence),
    )


def _require_sums_of_one(columns: Columns, name: str, scores: Floats) -> None:
    """About one, as each probability may have been rounded."""
    slack = min(0.02 + 0.005 * len(scores), 0.25)
    fix = (
        "Give a column for every class. If these are not probabilities, set `score_type` to logit or ranking. If a "
        "case can have several classes, use `task: multilabel`."
    )
    columns.reject(name, np.abs(scores.sum(0) - 1) > slack, "the probabilities in this row do not sum to 1", fix)
