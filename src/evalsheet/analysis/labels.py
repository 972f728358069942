"""A multilabel model's thresholds: each label's own, and what one for all would do."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.analysis.sweep import round_marks
from evalsheet.analysis.tuning import tuned, validation_rows
from evalsheet.card.classes import LabelThresholds, MultilabelCard
from evalsheet.data.class_list import places_in
from evalsheet.data.dataset import Dataset
from evalsheet.metrics.classes import EXACT_MATCH, HAMMING_LOSS, MACRO_F1, MICRO_F1, MICRO_PRECISION, MICRO_RECALL
from evalsheet.models.multilabel import Multilabel
from evalsheet.results import Record, Skipped
from evalsheet.samples.rows import Rows

MultilabelStudy = Study[MultilabelCard, Multilabel]
_TABULATED = (MICRO_RECALL, MICRO_PRECISION, MICRO_F1, MACRO_F1, HAMMING_LOSS, EXACT_MATCH)


def tune_labels(
    model: Multilabel, setting: LabelThresholds, dataset: Dataset, rows: Rows
) -> tuple[Multilabel, list[str]]:
    """The model with each label tuned on the validation rows, and the labels that those rows could not tune."""
    assert setting.target
    fixed, labels, untuned = places_in(model.names, list(setting.per_label)), list(model.labels), []
    for code, label in enumerate(labels):
        if code not in fixed:
            chosen = tuned(label, setting.target, dataset, rows) if validation_rows(dataset, rows, label) else None
            labels[code] = chosen or label
            untuned += [model.names[code]] * (chosen is None)
    return replace(model, labels=labels), untuned


def label_thresholds(study: MultilabelStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if not (scores := [rows.of(label.scores) for label in model.labels if label.scores is not None]):
        yield Skipped(topic="Ranking and other thresholds", reason="They need `scores`.")
        return
    yield series("label_thresholds", threshold=np.array([label.threshold for label in model.labels], float))
    table = sorted(set(study.card.threshold.table)) or [step / 10 for step in range(1, 10)]
    if not study.card.threshold.table and study.card.score_type != "probability":
        of_positives = np.concatenate(
            [each[rows.of(label.truth)] for each, label in zip(scores, model.labels, strict=True)]
        )
        marks = np.unique(np.quantile(of_positives if len(of_positives) else scores, np.linspace(0, 0.9, 9)))
        table = round_marks(marks)
    for threshold in table:
        scorecard = model.at(threshold).on(rows)
        yield from (estimate(metric, scorecard[metric], at={"threshold": threshold}) for metric in _TABULATED)
    yield series("common_thresholds", threshold=table)
