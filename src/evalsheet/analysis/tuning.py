"""Choosing a threshold: on validation rows where there are some, and otherwise with its flattery measured."""

import numpy as np

from evalsheet.analysis.sweep import Sweep, roundest
from evalsheet.arrays import subtract
from evalsheet.card.decisions import Target
from evalsheet.dataset.dataset import Dataset
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import COST, F1, PRECISION, RECALL, Confusion
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.two_class import TwoClassPredictions

LEAST_COST = Target()


def aim_of(target: Target) -> Metric[Confusion]:
    return RECALL if target.recall else PRECISION if target.precision else F1 if target.f1 else COST


def validation_rows(dataset: Dataset, rows: Rows, model: TwoClassPredictions) -> Rows | None:
    part = dataset.validation
    usable = part and part.has_truth and model.scores is not None and np.isfinite(model.scores[part.index]).all()
    return rows.other(part.index) if part and usable else None


def tuned(model: TwoClassPredictions, target: Target, dataset: Dataset, rows: Rows) -> TwoClassPredictions | None:
    """The model at the threshold that meets the target, or None if no threshold does."""
    assert model.scores is not None
    validation = validation_rows(dataset, rows, model)
    estimator = Scores(validation or rows, model.truth, model.scores)
    threshold = _choose(Sweep(model, estimator.scores, estimator.weights), target)
    if threshold is None or validation:
        return None if threshold is None else model.at(threshold)

    folds, size = rows.folds(), len(estimator.scores)
    cuts = np.full(folds.max() + 1, np.inf)
    for fold in range(len(cuts)):
        inside = np.flatnonzero(folds == fold)
        own = np.bincount(estimator.cells[inside] + size * estimator.truth[inside], rows.weights[inside], 2 * size)
        others = subtract(estimator.weights, own.reshape(2, size))
        present = others.any(0)
        chosen = _choose(Sweep(model, estimator.scores[present], others[:, present]), target)
        cuts[fold] = np.inf if chosen is None else chosen
    held_out = model.scores >= threshold
    held_out[rows.index] = rows.of(model.scores) >= cuts[folds]
    return model.at(threshold, held_out)


def _choose(sweep: Sweep, target: Target) -> float | None:
    """Only a positive case's score can be the best place to start flagging, unless flagging nothing is."""
    scores, starts = sweep.scores, np.flatnonzero(sweep.weights[1])
    if not len(starts):
        return None
    starts = np.append(starts, len(scores))
    tally, slack = sweep.from_cells(starts), 1 - 1e-12
    if target.recall:
        best = starts[RECALL.formula(tally) >= target.recall * slack][-1]
    elif target.precision:
        if not len(reaching := starts[PRECISION.formula(tally) >= target.precision * slack]):
            return None
        best = reaching[0]
    else:
        costs = 1 - F1.formula(tally) if target.f1 else COST.formula(tally)
        best = starts[costs * slack <= costs.min()][-1]
    padded = np.concatenate([[scores[0] - (abs(scores[0]) / 10 or 1)], scores, [scores[-1] + (abs(scores[-1]) or 1)]])
    return roundest(float(padded[best]), float(padded[best + 1]))
