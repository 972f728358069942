"""A multiclass model's confidence: its calibration, what a temperature would mend, and when to abstain."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.analysis.calibration import diagram, drawn_bins
from evalsheet.analysis.cuts import Cuts
from evalsheet.analysis.recalibration import before_and_after, diagram_after
from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.score_cuts import asked_for, bin_edges, cut_scores
from evalsheet.analysis.sweep import Sweep, round_marks
from evalsheet.arrays import positions
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.calibration import MCE, TEMPERATURE
from evalsheet.metrics.classes import ACCURACY_IF_ANSWERED, ANSWERED, ECE
from evalsheet.metrics.decisions import BASE_RATE, Stakes
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Record, Skipped
from evalsheet.tasks.multiclass.analyses import MulticlassStudy
from evalsheet.tasks.multiclass.temperature import Temperature

FEWEST_ROWS = 30
_ROUND_CUTOFFS = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]


class Sureness(NamedTuple):
    """Whether the chosen class is right is a binary outcome, and the confidence is its probability."""

    top: TwoClassPredictions
    scores: Scores
    estimator: Reliability
    cutoffs: list[float]
    cuts: Cuts


def _sureness(study: MulticlassStudy) -> Sureness | None:
    model, card, estimator = study.model, study.card, study.scorecard.get(ECE)
    if model.confidence is None or not isinstance(estimator, Reliability):
        return None
    top = TwoClassPredictions(model.right, model.confidence, "probability", None, None, Stakes(), model.calibration)
    scores = Scores(study.rows, model.right, model.confidence)
    table = card.threshold.table or _cutoffs(scores)
    asked = asked_for(card.threshold.table, table, card.gates)
    cuts = cut_scores(study, top, scores, [*table, *bin_edges(scores, estimator)], asked)
    return Sureness(top, scores, estimator, sorted({0, *asked, *(each for each in table if cuts.allows(each))}), cuts)


def confidence(study: MulticlassStudy) -> Iterator[Record]:
    if not (sureness := _sureness(study)):
        reason = "They need probabilities under `scores`, or a `confidence` column."
        yield Skipped(topic="Calibration, and answering only when sure", reason=reason)
        return
    (top, scores, estimator, cutoffs, cuts), rows = sureness, study.rows
    yield diagram(top, scores, estimator, cuts)
    yield estimate(MCE, estimator)
    for cutoff in cutoffs:
        decisions = top.at(cutoff).decisions(rows)[BASE_RATE]
        yield from (
            estimate(metric, decisions, at={"threshold": cutoff}) for metric in (ANSWERED, ACCURACY_IF_ANSWERED)
        )
    yield series("cutoff_table", threshold=cutoffs)
    # The accuracy on the very surest few would swing too widely to draw.
    steady = cuts.thresholds[cuts.ranks[1:-1] <= 0.98 * cuts.ranks[-1]]
    tally = Sweep(top, scores.scores, scores.weights).at(np.append(0, steady))
    yield series("cutoff_curve", answered=ANSWERED.formula(tally), accuracy=ACCURACY_IF_ANSWERED.formula(tally))


def _cutoffs(scores: Scores) -> list[float]:
    """Round ones where enough of them fall among the confidences, and otherwise ones near their deciles."""
    marks = np.unique(scores.scores[positions(scores.weights.sum(0), [0.01, *np.arange(1, 10) / 10, 0.98])])
    if len(inside := [cutoff for cutoff in _ROUND_CUTOFFS if marks[0] < cutoff <= marks[-1]]) >= 5:
        return inside
    return round_marks(marks)


def temperature_scaling(study: MulticlassStudy) -> Iterator[Record]:
    model, rows, part = study.model, study.rows, study.dataset.validation
    if model.scores is None or not model.has_probabilities:
        return
    validation = rows.other(part.index) if part and part.has_predictions else None
    fit = Temperature(validation or rows, model.truth, model.scores)
    inverses = np.array(fit.inverse) if validation or np.isnan(fit.inverse) else fit.without(rows.folds())
    if fit.rows.n < FEWEST_ROWS or not (inverses > 0).all():
        reason = f"It needs {FEWEST_ROWS} rows, some of them wrong, and scores that are better than guessing."
        yield Skipped(topic="Temperature scaling", reason=reason)
        return
    name, every_inverse = "model+temperature", np.ones(len(model.truth))
    every_inverse[rows.index] = inverses
    scaled = fit.scaled(every_inverse)
    after = replace(model, scores=scaled, confidence=scaled[model.predicted, np.arange(len(model.truth))])
    yield from before_and_after(study, name, after.probabilities(rows), cross_fitted=not validation)
    if (before := _sureness(study)) and after.confidence is not None:
        bins = drawn_bins(before.scores, before.estimator, before.cuts)
        yield diagram_after(name, rows, bins, after.confidence, model.right)
    yield estimate(TEMPERATURE, fit, model=name)
    facts = {"cross_fitted": not validation, "rows": fit.rows.n, "slope": fit.inverse, "intercept": 0}
    yield series("recalibration", facts, name)
