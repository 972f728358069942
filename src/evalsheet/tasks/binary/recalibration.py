"""What temperature scaling, Platt scaling and isotonic regression would do, on rows that they were not fitted to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from evalsheet.analysis.calibration import drawn_bins
from evalsheet.analysis.cuts import Cuts, along_a_curve, choose_cuts
from evalsheet.analysis.recalibration import before_and_after, diagram_after
from evalsheet.analysis.records import estimate
from evalsheet.analysis.sweep import ranked
from evalsheet.analysis.tuning import validation_rows
from evalsheet.arrays import Floats, Ints, rows_by_code, subtract
from evalsheet.dataset.merged import Within
from evalsheet.estimators.fits import Cells, FittedLine, merge_cells
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.calibration import ECE, TEMPERATURE
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.probabilities import BRIER, LOG_LOSS
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Record, Skipped
from evalsheet.results.classifiers import RecalibrationMap
from evalsheet.tasks.binary.recalibrators import FITS, Recalibration, Steps
from evalsheet.tasks.binary.study import BinaryStudy

FEWEST_OF_AN_OUTCOME = 10


def recalibration(study: BinaryStudy) -> Iterator[Record]:
    model, rows, scored = study.model, study.rows, ranked(study.scorecard)
    if not (scored and model.scores is not None and model.has_probabilities):
        return
    validation = validation_rows(study.dataset, rows, model)
    source = Scores(validation, model.truth, model.scores) if validation else scored
    if min(source.counts) < FEWEST_OF_AN_OUTCOME:
        reason = (
            f"It needs {FEWEST_OF_AN_OUTCOME} of each outcome in the {'validation' if validation else 'scored'} rows."
        )
        yield Skipped(topic="Recalibration", reason=reason)
        return
    log_odds = model.to_log_odds(source.scores)
    cells, cell_of_score = merge_cells(log_odds, source.weights)
    row_weight = float(source.rows.weights.sum()) / source.rows.effective_n
    everything = Cells(cells.x, cells.weights / row_weight)
    # Each entry is some of the scored rows, and the cells that their recalibration is fitted to.
    folds: list[tuple[Ints, Cells]] = [(np.arange(len(rows.index)), everything)]
    if not validation:
        folds = []
        for inside in (dealt := rows_by_code(rows.folds())):
            out, weights = rows.held_out(inside, len(dealt))
            codes = cell_of_score[scored.cells[out]] + len(cells.x) * scored.truth[out]
            own = np.bincount(codes, weights, cells.weights.size).reshape(2, -1)
            others = subtract(cells.weights, own) / row_weight
            folds.append((inside, Cells(cells.x[others.any(0)], others[:, others.any(0)])))

    reliability, cuts = study.scorecard[ECE], study.plan.cuts
    assert isinstance(reliability, Reliability)
    bins = drawn_bins(scored, reliability, cuts)
    if validation:
        in_use = [] if model.threshold is None else [model.threshold]
        cuts = choose_cuts(source.of_rows, study.dataset.fewest, along_a_curve(source.of_rows), in_use)
    metrics: list[Metric[Any]] = [BRIER, LOG_LOSS, ECE]
    if rows.merged and not validation:
        # A merged row has one outcome, so bins that told the folds' maps apart would tell the outcomes apart too.
        metrics.remove(ECE)
        reason = "It needs validation rows in a `split`, or rows that fit in memory."
        yield Skipped(topic="The calibration error after recalibration", reason=reason)

    for name, fit in FITS.items():
        # An exact isotonic step starts on a positive case and ends on a negative one, so the stored ones are of bands.
        is_banded = name == "model+isotonic" and study.dataset.fewest > 1
        final = fit(_in_bands(source, log_odds, cuts) if is_banded else everything)
        fits = [fit(cells) for _, cells in folds]
        if final is None or None in fits:
            reason = "No such map fits these scores: they are constant, reversed, or split the outcomes perfectly."
            yield Skipped(topic=f"Recalibration by the {name.removeprefix('model+')} method", reason=reason)
            continue
        maps = list(zip((inside for inside, _ in folds), filter(None, fits), strict=True))
        corrected = _corrected(study, maps)
        after = _after(study, maps, corrected).ranking(rows)
        changed = {metric: after[metric] for metric in metrics}
        yield from before_and_after(study, name, changed, cross_fitted=not validation)
        yield diagram_after(name, rows, bins, corrected, model.truth)
        yield _parameters(study, final, source.rows.n, cross_fitted=not validation).stored(name)
        if name == "model+temperature":
            yield estimate(TEMPERATURE, FittedLine(source, log_odds, intercept=False, slope=True), model=name)


def _in_bands(estimator: Scores, log_odds: Floats, cuts: Cuts) -> Cells:
    starts = np.append(0, np.searchsorted(estimator.scores, cuts.thresholds))
    weights = np.add.reduceat(estimator.weights, starts, 1)
    return Cells(np.add.reduceat(log_odds * estimator.weights.sum(0), starts) / weights.sum(0), weights)


def _corrected(study: BinaryStudy, maps: Iterable[tuple[Ints, Recalibration]]) -> Floats:
    """Each map is for some of the scored rows."""
    model, rows, scored = study.model, study.rows, ranked(study.scorecard)
    assert scored
    log_odds, corrected = model.to_log_odds(scored.scores), np.full(len(model.truth), np.nan)
    for inside, fit in maps:
        corrected[rows.index[inside]] = fit.chance(log_odds[scored.cells[inside]])
    return corrected


def _after(study: BinaryStudy, maps: list[tuple[Ints, Recalibration]], corrected: Floats) -> TwoClassPredictions:
    model = study.model
    if not study.rows.merged:
        return replace(model, scores=corrected, score_type="probability")
    assert model.scores is not None
    within = model.within or Within.of_exact(model.scores)
    points = within.points.copy()
    for inside, fit in maps:
        index = study.rows.index[inside]
        points[:, index] = [fit.chance(model.to_log_odds(each)) for each in points[:, index]]
    return replace(model, scores=corrected, score_type="probability", within=within._replace(points=points))


def _parameters(study: BinaryStudy, fit: Recalibration, rows: int, *, cross_fitted: bool) -> RecalibrationMap:
    if isinstance(fit, Steps):
        is_banded = study.dataset.fewest > 1
        return RecalibrationMap(
            cross_fitted=cross_fitted, rows=rows, given=fit.given, corrected=fit.corrected, bands=is_banded
        )
    model = study.model
    is_ever_certain = (
        model.score_type == "probability" and model.scores is not None and np.isin(model.scores, (0, 1)).any()
    )
    return RecalibrationMap(
        cross_fitted=cross_fitted,
        rows=rows,
        nearest_to_certain=model.nearest_to_certain if is_ever_certain else None,
        intercept=fit.intercept,
        slope=fit.slope,
    )
