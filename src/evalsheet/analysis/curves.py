"""The ROC and precision-recall curves and the spread of scores, thinned so that they do not grow with the rows."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.records import series
from evalsheet.analysis.sweep import BinaryStudy, Sweep, ranked
from evalsheet.arrays import padded_range, positions, ratio
from evalsheet.metrics.decisions import FPR, PRECISION, RECALL
from evalsheet.results import Record, Series, Skipped
from evalsheet.samples.bands import precision_band, roc_band

HISTOGRAM_BINS = 25


def curves(study: BinaryStudy) -> Iterator[Record]:
    if not (sweep := Sweep.of(study)) or not (sample := ranked(study.scorecard)):
        return
    yield _histogram(sweep)
    if not sweep.weights.any(1).all():
        yield Skipped(topic="The ROC and precision-recall curves", reason="Only one outcome occurs in these rows.")
        return
    yield _thinned(sweep, "model")
    for name, band in (("roc_band", roc_band(sample)), ("precision_band", precision_band(sample))):
        yield series(name, {"approximate": band.approximate}, x=band.x, low=band.low, high=band.high)
    for name, scorecard in study.rivals.items():
        if theirs := ranked(scorecard):
            yield _thinned(Sweep(study.models.rivals[name], theirs.scores, theirs.weights), name)


def _thinned(sweep: Sweep, model: str) -> Series:
    size = len(sweep.scores)
    steps = np.concatenate([positions(side, np.linspace(0, 1, 81)) for side in sweep.weights])
    # The cell after each step too, so that the corners of a short curve are kept.
    tally = sweep.from_cells(np.unique([*steps, *(steps + 1 if size < 400 else []), size])[::-1])
    return series("ranking_curves", None, model, **{m.key: m.formula(tally) for m in (FPR, RECALL, PRECISION)})


def _histogram(sweep: Sweep) -> Series:
    scores, weights = sweep.scores, sweep.weights
    whole = len(scores) > 1 and np.ptp(scores) <= 2 * HISTOGRAM_BINS and (scores == scores.round()).all()
    if sweep.model.score_type == "probability":
        edges = np.linspace(0, 1 if scores[-1] > 0.4 else max(scores[-1], 1e-6), HISTOGRAM_BINS + 1)
    elif whole:
        edges = np.arange(scores[0] - 0.5, scores[-1] + 1)
    else:
        edges = np.linspace(*padded_range(scores[0], scores[-1]), HISTOGRAM_BINS + 1)
    negatives, positives = (ratio(np.histogram(scores, edges, weights=side)[0], side.sum()) for side in weights)
    return series("score_histogram", left=edges[:-1], right=edges[1:], negatives=negatives, positives=positives)
