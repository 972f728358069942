"""The model's confidence: top-label calibration, selective classification and temperature scaling."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.analysis.calibration import diagram, drawn_bins
from evalsheet.analysis.recalibration import before_and_after, diagram_after
from evalsheet.analysis.records import estimate
from evalsheet.analysis.sweep import Sweep
from evalsheet.estimators.estimator import Fixed
from evalsheet.metrics.calibration import MCE, TEMPERATURE
from evalsheet.metrics.classes import ACCURACY_IF_ANSWERED, ANSWERED
from evalsheet.metrics.decisions import BASE_RATE
from evalsheet.results import Record, Skipped
from evalsheet.results.classifiers import RecalibrationMap
from evalsheet.tasks.multiclass.series import CutoffCurve, CutoffTable
from evalsheet.tasks.multiclass.study import MulticlassStudy
from evalsheet.tasks.multiclass.temperature import Temperature

FEWEST_ROWS = 30


def confidence(study: MulticlassStudy) -> Iterator[Record]:
    if not study.top_label:
        reason = "They need probabilities under `scores`, or a `confidence` column."
        yield Skipped(topic="Calibration, and answering only when sure", reason=reason)
        return
    (top, scores, estimator, cutoffs, cuts), rows = study.top_label, study.rows
    yield diagram(top, scores, estimator, cuts).stored()
    yield estimate(MCE, estimator)
    for cutoff in cutoffs:
        decisions, at = top.at(cutoff).decisions(rows)[BASE_RATE], {"threshold": cutoff}
        # A cut-off of 0 answers every case, on any rows.
        yield estimate(ANSWERED, decisions if cutoff else Fixed(rows, 1), at=at)
        yield estimate(ACCURACY_IF_ANSWERED, decisions, at=at)
    yield CutoffTable(threshold=cutoffs).stored()
    # The accuracy on the very surest few would swing too widely to draw.
    steady = cuts.thresholds[cuts.ranks[1:-1] <= 0.98 * cuts.ranks[-1]]
    tally = Sweep(top, scores.scores, scores.weights).at(np.append(0, steady))
    yield CutoffCurve(answered=ANSWERED.formula(tally), accuracy=ACCURACY_IF_ANSWERED.formula(tally)).stored()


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
    if (before := study.top_label) and after.confidence is not None:
        bins = drawn_bins(before.scores, before.reliability, before.cuts)
        yield diagram_after(name, rows, bins, after.confidence, model.right)
    yield estimate(TEMPERATURE, fit, model=name)
    yield RecalibrationMap(cross_fitted=not validation, rows=fit.rows.n, slope=fit.inverse, intercept=0).stored(name)
