"""The reliability diagram's bins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.analysis.cuts import Cuts
from evalsheet.analysis.records import estimate
from evalsheet.analysis.score_cuts import bin_edges
from evalsheet.arrays import Ints, rows_by_code
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.calibration import ECE, MCE
from evalsheet.metrics.decisions import BASE_RATE
from evalsheet.metrics.probabilities import CLIP
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results.classifiers import ReliabilityBins


def drawn_bins(scores: Scores, estimator: Reliability, cuts: Cuts) -> list[Ints]:
    """The places among the rows of each bin of the diagram. They are ECE's own bins wherever the cuts allow."""
    return rows_by_code(np.searchsorted(cuts.snap(bin_edges(scores, estimator)), scores.of_rows, "right"))


def diagram(model: TwoClassPredictions, scores: Scores, estimator: Reliability, cuts: Cuts) -> ReliabilityBins:
    places, bins = drawn_bins(scores, estimator, cuts), estimator.tally
    members = [scores.rows.other(scores.rows.index[at]) for at in places]
    rates = [estimate(BASE_RATE, model.decisions(rows)[BASE_RATE]) for rows in members]
    low, observed, high = np.array([(rate.low, rate.value, rate.high) for rate in rates], float).T
    probabilities = model.to_probability(scores.scores)[scores.cells]
    return ReliabilityBins(
        predicted=means_in(places, probabilities, scores.rows),
        observed=observed,
        low=low,
        high=high,
        rows=[rows.n for rows in members],
        bins=len(bins.weight),
        moved=not cuts.allows(bin_edges(scores, estimator)).all(),
        chance_ece=estimator.chance_level(ECE),
        chance_mce=estimator.chance_level(MCE),
        mean_predicted=bins.predicted.sum() / bins.weight.sum(),
        mean_observed=bins.observed.sum() / bins.weight.sum(),
        certain_misses=scores.rows.count(np.where(scores.truth, probabilities, 1 - probabilities) < CLIP),
    )


def means_in(places: list[Ints], values: NDArray[Any], rows: Rows) -> list[float]:
    return [
        float(np.average(values[at], weights=None if rows.given_weights is None else rows.weights[at])) for at in places
    ]
