"""Choosing a threshold: on validation rows where there are some, and otherwise with cross-fitting to show its bias."""

import numpy as np

from evalsheet.analysis.sweep import Sweep
from evalsheet.arrays import Floats, subtract
from evalsheet.card.decisions import Target
from evalsheet.dataset.dataset import Dataset
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import COST, F1, PRECISION, RECALL, Confusion
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.two_class import TwoClassPredictions

LEAST_COST = Target()


def aim_of(target: Target) -> Metric[Confusion]:
    if target.recall:
        return RECALL
    if target.precision:
        return PRECISION
    return F1 if target.f1 else COST


def validation_rows(dataset: Dataset, rows: Rows, model: TwoClassPredictions) -> Rows | None:
    """None unless they all have a truth and one of this model's scores."""
    part = dataset.validation
    if not part or not part.has_truth or model.scores is None:
        return None
    return rows.other(part.index) if np.isfinite(model.scores[part.index]).all() else None


def tuned(model: TwoClassPredictions, target: Target, dataset: Dataset, rows: Rows) -> TwoClassPredictions | None:
    """The model at the threshold that meets the target, or None if no threshold does."""
    assert model.scores is not None
    validation = validation_rows(dataset, rows, model)
    estimator = Scores(validation or rows, model.truth, model.scores)
    threshold = choose_threshold(Sweep(model, estimator.scores, estimator.weights), target)
    if threshold is None:
        return None
    if validation:
        return model.at(threshold)
    held_out = model.scores >= threshold
    held_out[rows.index] = rows.of(model.scores) >= _cross_fitted(model, target, estimator)
    return model.at(threshold, held_out)


def _cross_fitted(model: TwoClassPredictions, target: Target, estimator: Scores) -> Floats:
    """For each row, the threshold chosen on the folds that it is not in."""
    rows = estimator.rows
    folds, size = rows.folds(), len(estimator.scores)
    cuts = np.full(folds.max() + 1, np.inf)
    for fold in range(len(cuts)):
        out, weights = rows.held_out(np.flatnonzero(folds == fold), len(cuts))
        own = np.bincount(estimator.cells[out] + size * estimator.truth[out], weights, 2 * size)
        others = subtract(estimator.weights, own.reshape(2, size))
        present = others.any(0)
        chosen = choose_threshold(Sweep(model, estimator.scores[present], others[:, present]), target)
        cuts[fold] = np.inf if chosen is None else chosen
    return cuts[folds]


def choose_threshold(sweep: Sweep, target: Target) -> float | None:
    """Only a positive case's score can be the best place to start flagging, unless flagging nothing is."""
    scores, starts = sweep.scores, np.flatnonzero(sweep.weights[1])
    if not len(starts):
        return None
    if within := sweep.model.within:
        # Merged scores give exact counts only from the start of a cell.
        cells = np.searchsorted(within.edges, scores, "left") + np.searchsorted(within.edges, scores, "right")
        starts = np.unique(np.searchsorted(cells, cells[starts]))
    starts = np.append(starts, len(scores))
    tally, slack = sweep.from_cells(starts), 1 - 1e-12
    if target.recall:
        best = starts[RECALL.formula(tally) >= target.recall * slack][-1]
    elif target.precision:
        reaching = starts[PRECISION.formula(tally) >= target.precision * slack]
        if not len(reaching):
            return None
        best = reaching[0]
    else:
        costs = 1 - F1.formula(tally) if target.f1 else COST.formula(tally)
        best = starts[costs * slack <= costs.min()][-1]
    # Any threshold above the next lower score flags the same rows.
    below_all, above_all = scores[0] - (abs(scores[0]) / 10 or 1), scores[-1] + (abs(scores[-1]) or 1)
    padded = np.concatenate([[below_all], scores, [above_all]])
    return sweep.model.threshold_in(float(padded[best]), float(padded[best + 1]))
