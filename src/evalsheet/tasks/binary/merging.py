"""What must be kept of rows that are too many to hold."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from evalsheet.analysis.order_statistics import (
    Cut,
    around,
    at_shares,
    at_telling_rows,
    at_widest_gap,
    calibration_bins,
    measured_slices,
)
from evalsheet.analysis.sweep import Sweep
from evalsheet.analysis.tuning import LEAST_COST, choose_threshold, validation_rows
from evalsheet.arrays import Floats, Ints
from evalsheet.card.decisions import Target
from evalsheet.dataset.merged import Merging, Number, by_model
from evalsheet.metrics.ranking import AVERAGE_PRECISION, KS
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.tasks.binary.card import BinaryBaseline, BinaryCard, BinaryRival
from evalsheet.tasks.binary.plan import ROUND_PROBABILITIES, USUAL_SHARES
from evalsheet.tasks.binary.study import BinaryStudy

TELLING_ROWS, TELLING_BESIDE_A_RIVAL = 30, 300
"""The difference between two similar models has a far narrower interval than either has."""


def merging(card: BinaryCard) -> Merging:
    others: list[BinaryBaseline | BinaryRival] = [card.baseline, *card.compare.values()]
    at_gates = (gate.at.get("threshold") for gate in card.gates)
    named = [card.threshold.value, *card.threshold.table, *at_gates, *(other.threshold for other in others)]
    given = np.array([0, 0.5, *(each for each in named if isinstance(each, float))])
    scores = by_model(card, card.score)
    names = dict.fromkeys(scores.values())
    # A rival on another scale is cut at the same probability.
    edges = [*given, *expit(given), *logit(given[(given > 0) & (given < 1)])] if len(names) > 1 else [*given]
    bins = np.arange(card.calibration.bins + 1) / card.calibration.bins
    fine = np.concatenate([ROUND_PROBABILITIES, np.round(1 - ROUND_PROBABILITIES, 15), bins, logit(bins[1:-1])])
    numbers = [Number(name, edges, fine.tolist(), is_ranked=True) for name in names]
    return Merging(numbers, scores, card.truth, ["score_of"] if card.score_of == "predicted" else [])


def cuts(study: BinaryStudy, merging: Merging) -> Iterator[Cut]:
    card, models = study.card, {"model": study.model, "baseline": study.models.baseline, **study.models.rivals}
    aims, chances = [aim for aim in (card.threshold.target, LEAST_COST if card.threshold.costs else None) if aim], {}
    telling = TELLING_BESIDE_A_RIVAL if len(merging.scores) > 1 else TELLING_ROWS
    ranked_slices = measured_slices(study, AVERAGE_PRECISION, "model")
    for name, column in merging.scores.items():
        if not (model := models[name]) or model.scores is None:
            continue
        if model.has_probabilities:
            chances[name] = column
        for rows in study.queues:
            tops = [*card.top_shares, *(USUAL_SHARES if rows is study.rows else ())]
            yield at_shares(
                column, rows, tops if model.is_turned else np.subtract(1, tops), is_shared=rows is study.rows
            )
        for rows in measured_slices(study, KS, name) if KS in study.scorecard else [study.rows]:
            yield at_widest_gap(column, rows, model.truth, is_turned=model.is_turned)
        for rows in ranked_slices:
            yield at_telling_rows(column, rows, model.truth, telling, is_turned=model.is_turned)
        tuned_on = validation_rows(study.dataset, study.rows, model) or study.rows
        yield from (Cut(column, tuned_on, partial(_at_target, model, aim), model.truth, is_shared=True) for aim in aims)
    yield from calibration_bins(study, card.calibration, chances)


def _at_target(model: TwoClassPredictions, target: Target, scores: Floats, weights: Floats) -> Ints:
    rising = slice(None, None, -1 if model.is_turned else 1)
    sweep = Sweep(replace(model, within=None), model.turned(scores)[rising], weights[:, rising])
    threshold = choose_threshold(sweep, target)
    return around(scores, [] if threshold is None else model.turned(threshold))
