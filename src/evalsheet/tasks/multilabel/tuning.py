"""Choosing each label's threshold on the validation rows."""

from dataclasses import replace

from evalsheet.analysis.tuning import tuned, validation_rows
from evalsheet.dataset.class_list import places_in
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Dataset
from evalsheet.errors import InputError, quote_all
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Models
from evalsheet.tasks.multilabel.card import LabelThresholds, MultilabelCard
from evalsheet.tasks.multilabel.predictions import MultilabelPredictions


def tune_models(
    card: MultilabelCard, columns: Columns, models: Models[MultilabelPredictions], dataset: Dataset, rows: Rows
) -> Models[MultilabelPredictions]:
    """A rival with no thresholds of its own is tuned by the same rule as the model."""
    if not (dataset.validation and dataset.validation.has_predictions):
        cause = "choosing a threshold for each label on the test rows would flatter the model."
        fix = "Add validation rows under `split`, or give the thresholds."
        raise InputError(columns.source.problem(("threshold", "target"), cause, fix))
    model, untuned = _tune_labels(models.model, card.threshold, dataset, rows)
    if untuned:
        columns.notes.append(f"No threshold met the target for {quote_all(untuned)}, so the default stands there.")
    rivals = {
        name: rival if card.compare[name].threshold else _tune_labels(rival, card.threshold, dataset, rows)[0]
        for name, rival in models.rivals.items()
    }
    return Models(model, None, rivals)


def _tune_labels(
    model: MultilabelPredictions, setting: LabelThresholds, dataset: Dataset, rows: Rows
) -> tuple[MultilabelPredictions, list[str]]:
    """The model with each label tuned on the validation rows, and the labels that those rows could not tune."""
    assert setting.target
    assert dataset.validation
    fixed, labels, untuned = places_in(model.names, list(setting.per_label)), list(model.labels), []
    for code, label in enumerate(labels):
        if code not in fixed:
            measured = model.measured_rows(code, rows.other(dataset.validation.index))
            own = replace(dataset, validation=replace(dataset.validation, index=measured.index))
            chosen = (
                tuned(label, setting.target, own, rows) if measured.n and validation_rows(own, rows, label) else None
            )
            labels[code] = chosen or label
            if chosen is None:
                untuned.append(model.names[code])
    return replace(model, labels=labels), untuned
