"""The one set of cuts that a classifier's table, curves, histogram, reliability bins and isotonic steps share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalsheet.analysis.cuts import Cuts, along_a_curve, choose_cuts, slices_as_bands
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.card.gates import Gate
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.scores import Scores
from evalsheet.predictions.two_class import TwoClassPredictions


def cut_scores(
    study: Study[Any, Any],
    model: TwoClassPredictions,
    estimator: Scores,
    wanted: ArrayLike,
    published: Iterable[float] = (),
    beside: Iterable[Ints] = (),
    others: Iterable[TwoClassPredictions] = (),
) -> Cuts:
    """On the estimator's rows: the `wanted` thresholds where they fit, and then as many others as a curve needs.

    The model's own decisions are published, and so are those of the `others`, so the cuts keep clear of both.
    """
    rows, scores = estimator.rows, estimator.of_rows
    deciders = [other for other in others if other is not model]
    if model.threshold is None:
        deciders.append(model)
    else:
        published = [model.threshold, *published]
    flags = [rows.of(other.decision_bands) for other in deciders if other.decides]
    beside = [*beside, *flags, *slices_as_bands(study.dataset, rows, scores)]
    return choose_cuts(scores, study.dataset.fewest, np.append(wanted, along_a_curve(scores)), [*published], beside)


def asked_for(listed: list[float], table: list[float], gates: list[Gate]) -> list[float]:
    """The thresholds of a table that stay however near each other they are: the card's own, or those of its gates."""
    return listed or [each for each in table if any(gate.setting == {"threshold": each} for gate in gates)]


def bin_edges(scores: Scores, estimator: Reliability) -> Floats:
    """The least score of each calibration bin but the first."""
    return scores.scores[1:][np.diff(estimator.bin_of_score) > 0]
