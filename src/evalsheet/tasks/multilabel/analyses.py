"""Label by label: each one's calibration and threshold, and what one threshold for all would do."""

from collections.abc import Iterator
from copy import copy
from functools import partial

import numpy as np

from evalsheet.analysis.calibration import diagram
from evalsheet.analysis.classes import MOST_RANKED, each_class
from evalsheet.analysis.cuts import blurred, choose_cuts
from evalsheet.analysis.records import difference, estimate
from evalsheet.analysis.score_cuts import asked_for, bin_edges, cut_scores
from evalsheet.analysis.study import Study
from evalsheet.analysis.sweep import ranked
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.reliability import Reliability
from evalsheet.metrics.calibration import ECE, MCE
from evalsheet.metrics.classes import EXACT_MATCH, HAMMING_LOSS, MACRO_F1, MICRO_F1, MICRO_PRECISION, MICRO_RECALL
from evalsheet.predictions.two_class import EVEN_ODDS, TwoClassPredictions
from evalsheet.results import Record, Skipped
from evalsheet.stats.rounding import round_marks
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.predictions import MultilabelPredictions
from evalsheet.tasks.multilabel.series import (
    EVEN_ODDS_FOR_ALL,
    CommonThresholds,
    LabelBins,
    MeasuredRows,
    ThresholdsInUse,
)
from evalsheet.wording.calibration import material_error

MultilabelStudy = Study[MultilabelCard, MultilabelPredictions]
_TABULATED = (MICRO_RECALL, MICRO_PRECISION, MICRO_F1, MACRO_F1, HAMMING_LOSS, EXACT_MATCH)


def each_label(study: MultilabelStudy) -> Iterator[Record]:
    model, size = study.model, len(study.model.names)
    yield from each_class(study, partial(_calibration, study))
    if model.measured is not None:
        yield MeasuredRows(rows=[model.measured_rows(code, study.rows).n for code in range(size)]).stored()
    if not model.labels[0].has_probabilities:
        yield Skipped(topic="Calibration", reason="It needs probabilities under `scores`.")
    elif size > MOST_RANKED:
        yield Skipped(topic="Calibration", reason=f"It is given label by label, for up to {MOST_RANKED} labels.")


def _calibration(
    study: MultilabelStudy, name: str, label: TwoClassPredictions, scorecard: Scorecard
) -> Iterator[Record]:
    estimator, scores = scorecard.get(ECE), ranked(scorecard)
    if not isinstance(estimator, Reliability) or not scores:
        return
    yield from (estimate(metric, estimator, at={"class": name}) for metric in (ECE, MCE))
    bins = diagram(label, scores, estimator, cut_scores(study, label, scores, bin_edges(scores, estimator)))
    # Bonferroni's correction, as among many labels some look off by chance.
    stricter = copy(estimator)
    stricter.level = 1 - (1 - estimator.level) / len(study.model.names)
    chance, material = stricter.chance_level(ECE), material_error(bins.mean_observed)
    yield LabelBins(**dict(bins), chance_among_labels=chance, material_error=material).stored_for(name)


def label_thresholds(study: MultilabelStudy) -> Iterator[Record]:
    model, rows, card = study.model, study.rows, study.card
    scores = [rows.of(label.scores) for label in model.labels if label.scores is not None]
    if not scores:
        yield Skipped(topic="Ranking and other thresholds", reason="They need `scores`.")
        return
    yield ThresholdsInUse(threshold=np.array([label.threshold for label in model.labels], float)).stored()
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
        scorecard, at = model.at(threshold).on(rows), {"threshold": threshold}
        yield from (estimate(metric, scorecard[metric], at=at) for metric in _TABULATED)
        # Only the default is tested, as the best of the table would win partly by luck.
        if threshold == EVEN_ODDS.get(card.score_type) and in_use - {threshold} and MICRO_F1 in study.scorecard:
            yield difference(MICRO_F1, study.scorecard[MICRO_F1], scorecard[MICRO_F1], EVEN_ODDS_FOR_ALL, at=at)
    yield CommonThresholds(threshold=table).stored()
