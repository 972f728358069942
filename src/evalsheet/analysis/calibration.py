"""The reliability diagram's bins, and the measures that say how the probabilities are off."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.analysis.cuts import Cuts
from evalsheet.analysis.records import estimate, estimates, series
from evalsheet.analysis.score_cuts import bin_edges
from evalsheet.analysis.sweep import BinaryStudy, ranked
from evalsheet.analysis.thresholds import plan
from evalsheet.arrays import Ints, rows_by_code
from evalsheet.metrics.calibration import ECE, INTERCEPT, MCE, RELIABILITY, RESOLUTION, SLOPE, UNCERTAINTY
from evalsheet.metrics.decisions import BASE_RATE
from evalsheet.metrics.probabilities import CLIP
from evalsheet.models.classifier import Classifier
from evalsheet.results import Record, Series, Skipped
from evalsheet.samples.fits import BrierParts, FittedLine
from evalsheet.samples.reliability import Reliability
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Scorecard
from evalsheet.samples.scores import Scores


def calibration(study: BinaryStudy) -> Iterator[Record]:
    if not (scores := ranked(study.scorecard)):
        return
    if not isinstance(sample := study.scorecard.get(ECE), Reliability):
        yield Skipped(topic="Calibration and the decision curve", reason="Ranking scores are not probabilities.")
        return
    yield diagram(study.model, scores, sample, plan(study).cuts)
    yield from estimates(diagnostics(study.model, study.scorecard))
    for name, scorecard in study.rivals.items():
        if ECE in scorecard:
            yield from estimates(diagnostics(study.models.rivals[name], scorecard), model=name)


def diagnostics(model: Classifier, scorecard: Scorecard) -> Scorecard:
    """These take a fit each, so they are given for all the rows and not for every slice."""
    scores = ranked(scorecard)
    assert scores
    log_odds, parts = model.to_log_odds(scores.scores), BrierParts(scores, model.to_probability, scorecard[BASE_RATE])
    return {
        MCE: scorecard[ECE],
        SLOPE: FittedLine(scores, log_odds, intercept=True, slope=True),
        INTERCEPT: FittedLine(scores, log_odds, intercept=True, slope=False),
        **dict.fromkeys((RELIABILITY, RESOLUTION, UNCERTAINTY), parts),
    }


def drawn_bins(scores: Scores, sample: Reliability, cuts: Cuts) -> list[Ints]:
    """The places among the rows of each bin of the diagram. They are ECE's own bins wherever the cuts allow."""
    return rows_by_code(np.searchsorted(cuts.snap(bin_edges(scores, sample)), scores.of_rows, "right"))


def diagram(model: Classifier, scores: Scores, sample: Reliability, cuts: Cuts) -> Series:
    places, bins = drawn_bins(scores, sample, cuts), sample.tally
    members = [scores.rows.other(scores.rows.index[at]) for at in places]
    rates = [estimate(BASE_RATE, model.decisions(rows)[BASE_RATE]) for rows in members]
    low, observed, high = np.array([(rate.low, rate.value, rate.high) for rate in rates], float).T
    probabilities = model.to_probability(scores.scores)[scores.cells]
    facts = {
        "bins": len(bins.weight),
        "moved": not cuts.allows(bin_edges(scores, sample)).all(),
        "chance_ece": sample.chance_level(ECE),
        "chance_mce": sample.chance_level(MCE),
        "mean_predicted": bins.predicted.sum() / bins.weight.sum(),
        "mean_observed": bins.observed.sum() / bins.weight.sum(),
        "certain_misses": np.count_nonzero(np.where(scores.truth, probabilities, 1 - probabilities) < CLIP),
    }
    predicted, sizes = means_in(places, probabilities, scores.rows), [rows.n for rows in members]
    return series("reliability", facts, predicted=predicted, observed=observed, low=low, high=high, rows=sizes)


def means_in(places: list[Ints], values: NDArray[Any], rows: Rows) -> list[float]:
    return [float(np.average(values[at], weights=rows.weights[at] if rows.weighted else None)) for at in places]
