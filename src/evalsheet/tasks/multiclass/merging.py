"""What is kept of rows that are too many to hold: each model's label, and its confidence."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from evalsheet.analysis.order_statistics import Cut, calibration_bins
from evalsheet.card.source import CardSource
from evalsheet.dataset.class_list import class_names
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.ignored import ignore_truths
from evalsheet.dataset.merged import Merging, Number, Reduction
from evalsheet.metrics.classes import AVERAGE_PRECISION, BRIER, LOG_LOSS, ROC_AUC, TOP_K
from evalsheet.reading.table import Table
from evalsheet.tasks.multiclass.card import MulticlassCard, MulticlassRival
from evalsheet.tasks.multiclass.class_columns import read_classes
from evalsheet.tasks.multiclass.ordered import RANKED_PROBABILITY_SCORE
from evalsheet.tasks.multiclass.read import read_outputs
from evalsheet.tasks.multiclass.study import ROUND_CUTOFFS, MulticlassStudy

_OF_EVERY_SCORE = {each.key for each in (AVERAGE_PRECISION, BRIER, LOG_LOSS, RANKED_PROBABILITY_SCORE, ROC_AUC, TOP_K)}


def merging(card: MulticlassCard) -> Merging:
    """A score for each class could not be merged one column at a time, since they must sum to 1."""
    labelled = {name: _as_labels(card, name, outputs) for name, outputs in _models(card).items()}
    bins = (np.arange(card.calibration.bins + 1) / card.calibration.bins).tolist()
    at_gates = (gate.at.get("threshold") for gate in card.gates)
    cutoffs = [each for each in (*card.threshold.table, *at_gates) if isinstance(each, float)]
    scores = {name: outputs.confidence for name, outputs in labelled.items() if outputs.confidence}
    names = dict.fromkeys(scores.values())
    numbers = [Number(name, cutoffs, ROUND_CUTOFFS + bins, is_ranked=True, is_rough=True) for name in names]
    if not any(outputs.scores for outputs in _models(card).values()):
        return Merging(numbers, scores)
    if card.k or _OF_EVERY_SCORE & {part.metric.lower() for part in (*card.gates, card.headline) if part}:
        return Merging(numbers, scores, unfit_keys=["scores"])
    own, listed = labelled.pop("model"), [] if "*" in (card.scores or "*") else list(card.scores or ())
    keys = {"scores": None, "prediction": own.column, "confidence": own.confidence, "compare": labelled}
    reduced = card.model_copy(update=keys | {"classes": card.classes or listed})
    return Merging(numbers, scores, reduction=Reduction(reduced, partial(_with_labels, card)))


def cuts(study: MulticlassStudy, merging: Merging) -> Iterator[Cut]:
    return calibration_bins(study, study.card.calibration, merging.scores)


def _models(card: MulticlassCard) -> dict[str, MulticlassRival]:
    rivals = {name: card.outputs(rival) for name, rival in card.compare.items()}
    return {"model": card.outputs(MulticlassRival(file="own")), **rivals}


def _as_labels(card: MulticlassCard, name: str, outputs: MulticlassRival) -> MulticlassRival:
    has_chances = outputs.scores and (outputs.score_type or card.score_type) != "ranking"
    confidence = outputs.confidence or (f"{name}’s top score" if has_chances else None)
    column = outputs.column or f"{name}’s top class"
    return outputs.model_copy(update={"scores": None, "column": column, "confidence": confidence})


def _with_labels(card: MulticlassCard, batch: Table, source: CardSource) -> Table:
    """A row with a blank among its scores gets a blank label, which is judged once the rows' parts are known."""
    lenient, added, used = card.model_copy(update={"missing": "drop"}), {}, set[str]()
    for name, outputs in ((name, outputs) for name, outputs in _models(card).items() if outputs.scores):
        columns = Columns(batch, lenient, source)
        ignore_truths(columns, card.truth, card.ignore)
        classes = class_names(card.classes or list(columns.by_class(card.scores or outputs.scores or {})))
        truth = read_classes(columns, card.truth, classes)
        model = read_outputs(card, columns, outputs, classes, truth, "scores" if name == "model" else "compare")
        columns.raise_problems()
        new = _as_labels(card, name, outputs)
        if not outputs.column:
            added[new.column] = pa.DictionaryArray.from_arrays(model.predicted, classes, mask=columns.dropped)
        if new.confidence != outputs.confidence:
            added[new.confidence] = pa.array(model.confidence, mask=columns.dropped)
        used |= set(columns.by_class(outputs.scores or {}).values())
    kept = {name: values for name, values in batch.columns.items() if name not in used}
    return replace(batch, columns=kept | {str(name): pa.chunked_array([values]) for name, values in added.items()})
