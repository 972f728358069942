"""Choosing a threshold: on validation rows where there are some, and otherwise with its flattery measured."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import numpy as np

from evalsheet.analysis.sweep import BinaryStudy, Sweep, ranked, roundest
from evalsheet.arrays import subtract
from evalsheet.card.binary import Target
from evalsheet.data.dataset import Dataset
from evalsheet.data.keys import NONE
from evalsheet.metrics.decisions import COST, F1, PRECISION, RECALL, Confusion
from evalsheet.metrics.metric import Metric
from evalsheet.models.classifier import Classifier
from evalsheet.results import Check, Record
from evalsheet.samples.rows import Rows
from evalsheet.samples.scores import Scores
from evalsheet.wording.numbers import setting

LEAST_COST = Target()
_NEIGHBOURS = 10


def aim_of(target: Target) -> Metric[Confusion]:
    return RECALL if target.recall else PRECISION if target.precision else F1 if target.f1 else COST


def validation_rows(dataset: Dataset, rows: Rows, model: Classifier) -> Rows | None:
    part = dataset.validation
    usable = part and part.has_truth and model.scores is not None and np.isfinite(model.scores[part.index]).all()
    return rows.other(part.index) if part and usable else None


def tuned(model: Classifier, target: Target, dataset: Dataset, rows: Rows) -> Classifier | None:
    """The model at the threshold that meets the target, or None if no threshold does."""
    assert model.scores is not None
    validation = validation_rows(dataset, rows, model)
    sample = Scores(validation or rows, model.truth, model.scores)
    threshold = _choose(Sweep(model, sample.scores, sample.weights), target)
    if threshold is None or validation:
        return None if threshold is None else model.at(threshold)

    folds, size = rows.folds(), len(sample.scores)
    cuts = np.full(folds.max() + 1, np.inf)
    for fold in range(len(cuts)):
        inside = np.flatnonzero(folds == fold)
        own = np.bincount(sample.cells[inside] + size * sample.truth[inside], rows.weights[inside], 2 * size)
        others = subtract(sample.weights, own.reshape(2, size))
        present = others.any(0)
        chosen = _choose(Sweep(model, sample.scores[present], others[:, present]), target)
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


def threshold_check(study: BinaryStudy) -> Iterator[Record]:
    check = partial(Check, key="threshold", item="The threshold was not chosen on the test rows")
    declared, tuning, threshold = study.card.threshold, study.setup["tuning"], study.model.threshold
    if tuning and tuning.on == "validation" and study.dataset.folds and study.dataset.validation:
        ids, validation = study.dataset.ids, study.dataset.validation.index
        detail = "One threshold was chosen on the validation rows of all the folds"
        if ids is None:
            yield check(status="unknown", detail=f"{detail}. With no id column, they may be other folds’ test rows.")
        else:
            shared = bool(np.isin(study.rows.of(ids), ids[validation][ids[validation] != NONE]).any())
            yield check(
                status="checked",
                holds=not shared,
                detail=f"{detail}, {'some' if shared else 'none'} of which are other folds’ test rows.",
            )
    elif tuning:
        detail = f"The threshold was chosen here, on the {tuning.on} rows."
        yield check(status="checked", holds=tuning.on != "test", detail=detail)
    elif declared.chosen_on == "test":
        yield check(
            status="declared", holds=False, detail="The card says that the threshold was chosen on the test rows."
        )
    elif declared.value is not None and _is_a_test_rows_score(study, declared.value):
        detail = f"The threshold, {setting(declared.value)}, is to its last digit the score of a test row."
        yield check(status="checked", holds=False, detail=detail)
    elif declared.chosen_on:
        source = "by policy" if declared.chosen_on == "policy" else f"on the {declared.chosen_on} rows"
        yield check(status="declared", holds=True, detail=f"The card says that it was chosen {source}.")
    elif declared.value is not None:
        yield check(status="unknown", detail="The card does not say. Set threshold.chosen_on to declare it.")
    elif threshold is not None:
        yield check(status="checked", holds=True, detail="It is the default.")


def _is_a_test_rows_score(study: BinaryStudy, threshold: float) -> bool:
    """Read off a curve of these rows, a threshold equals one row's score, in too many digits to be chance."""
    sample, everything = ranked(study.scorecard), study.model.scores
    assert sample
    assert everything is not None
    matches = np.flatnonzero(everything == threshold)
    # Scores that repeat come from a short list, such as a tree's leaves, which other rows would have had too.
    if len(matches) != 1 or matches[0] >= study.rows.n or len(sample.scores) < 0.95 * len(sample.cells):
        return False
    place = int(np.searchsorted(sample.scores, threshold))
    near = sample.scores[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
    last_digit = 10.0 ** int(Decimal(repr(threshold)).as_tuple().exponent)
    return bool(last_digit * len(near) < 0.001 * np.ptp(near))
