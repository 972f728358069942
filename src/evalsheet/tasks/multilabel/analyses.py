"""A multilabel model label by label: each one's calibration and threshold, and what one for all would do."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from evalsheet.analysis.calibration import diagram
from evalsheet.analysis.classes import MOST_RANKED, each_class
from evalsheet.analysis.cuts import blurred, choose_cuts
from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.score_cuts import asked_for, bin_edges, cut_scores
from evalsheet.analysis.slice_calibration import material_error
from evalsheet.analysis.study import Study
from evalsheet.analysis.sweep import ranked, round_marks
from evalsheet.analysis.tuning import tuned, validation_rows
from evalsheet.dataset.class_list import places_in
from evalsheet.dataset.dataset import Dataset
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.calibration import ECE, MCE
from evalsheet.metrics.classes import EXACT_MATCH, HAMMING_LOSS, MACRO_F1, MICRO_F1, MICRO_PRECISION, MICRO_RECALL
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Record, Skipped
from evalsheet.tasks.multilabel.card import LabelThresholds, MultilabelCard
from evalsheet.tasks.multilabel.predictions import MultilabelPredictions

MultilabelStudy = Study[MultilabelCard, MultilabelPredictions]
_TABULATED = (MICRO_RECALL, MICRO_PRECISION, MICRO_F1, MACRO_F1, HAMMING_LOSS, EXACT_MATCH)


def each_label(study: MultilabelStudy) -> Iterator[Record]:
    model, size = study.model, len(study.model.names)
    yield from each_class(study, partial(_calibration, study))
    if model.measured is not None:
        yield series("measured_rows", rows=[model.measured_rows(code, study.rows).n for code in range(size)])
    if not model.labels[0].has_probabilities:
        yield Skipped(topic="Calibration", reason="It needs probabilities under `scores`.")
    elif size > MOST_RANKED:
        yield Skipped(topic="Calibration", reason=f"It is given label by label, for up to {MOST_RANKED} labels.")


def _calibration(
    study: MultilabelStudy, name: str, label: TwoClassPredictions, scorecard: Scorecard
) -> Iterator[Record]:
    if not isinstance(estimator := scorecard.get(ECE), Reliability) or not (scores := ranked(scorecard)):
        return
    yield from (estimate(metric, estimator, at={"class": name}) for metric in (ECE, MCE))
    bins = diagram(label, scores, estimator, cut_scores(study, label, scores, bin_edges(scores, estimator)))
    # Bonferroni's correction, as among many labels some look off by chance.
    stricter = copy(estimator)
    stricter.level = 1 - (1 - estimator.level) / len(study.model.names)
    material = material_error(bins.facts["mean_observed"])
    facts = bins.facts | {"chance_among_labels": stricter.chance_level(ECE), "material_error": material}
    yield bins.model_copy(update={"name": f"reliability of {name}", "facts": facts})


def tune_labels(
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


def label_thresholds(study: MultilabelStudy) -> Iterator[Record]:
    model, rows, card = study.model, study.rows, study.card
    if not (scores := [rows.of(label.scores) for label in model.labels if label.scores is not None]):
        yield Skipped(topic="Ranking and other thresholds", reason="They need `scores`.")
        return
    yield series("label_thresholds", threshold=np.array([label.threshold for label in model.labels], float))
    pooled = np.concatenate(scores)
    table = sorted(set(card.threshold.table)) or [step / 10 for step in range(1, 10)]
    if not card.threshold.table and card.score_type != "probability":
        of_positives = pooled[np.concatenate([rows.of(label.truth) for label in model.labels])]
        marks = np.quantile(of_positives if len(of_positives) else pooled, np.linspace(0, 0.9, 9))
        table = round_marks(np.unique(blurred(marks, pooled, study.dataset.fewest)))
    asked = asked_for(card.threshold.table, table, card.gates)
    in_use = {label.threshold for label in model.labels if label.threshold is not None}
    cuts = choose_cuts(pooled, study.dataset.fewest, table, sorted({*asked, *in_use}))
    table = [each for each in table if each in asked or cuts.allows(each)]
    for threshold in table:
        scorecard = model.at(threshold).on(rows)
        yield from (estimate(metric, scorecard[metric], at={"threshold": threshold}) for metric in _TABULATED)
    yield series("common_thresholds", threshold=table)
