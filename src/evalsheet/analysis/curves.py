"""The ROC and precision-recall curves and the spread of scores, thinned so that they do not grow with the rows."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.records import series
from evalsheet.analysis.sweep import BinaryStudy, Sweep
from evalsheet.arrays import padded_range, positions, ratio
from evalsheet.metrics.decisions import FPR, PRECISION, RECALL
from evalsheet.results import Record, Series, Skipped

HISTOGRAM_BINS = 25


def curves(study: BinaryStudy) -> Iterator[Record]:
    if not (sweep := Sweep.of(study)):
        return
    yield _histogram(sweep)
    weights = sweep.sample.weights
    if not weights.any(1).all():
        yield Skipped(topic="The ROC and precision-recall curves", reason="Only one outcome occurs in these rows.")
        return
    steps = np.concatenate([positions(side, np.linspace(0, 1, 81)) for side in weights])
    # The cell after each step too, so that the corners of a short curve are kept.
    cells = np.unique([*steps, *(steps + 1 if weights.shape[1] < 400 else []), weights.shape[1]])[::-1]
    tally = sweep.from_cells(cells)
    yield series("ranking_curves", None, **{metric.key: metric.formula(tally) for metric in (FPR, RECALL, PRECISION)})


def _histogram(sweep: Sweep) -> Series:
    scores, weights = sweep.sample.scores, sweep.sample.weights
    whole = len(scores) > 1 and np.ptp(scores) <= 2 * HISTOGRAM_BINS and (scores == scores.round()).all()
    if sweep.model.score_type == "probability":
        edges = np.linspace(0, 1 if scores[-1] > 0.4 else max(scores[-1], 1e-6), HISTOGRAM_BINS + 1)
    elif whole:
        edges = np.arange(scores[0] - 0.5, scores[-1] + 1)
    else:
        edges = np.linspace(*padded_range(scores[0], scores[-1]), HISTOGRAM_BINS + 1)
    negatives, positives = (ratio(np.histogram(scores, edges, weights=side)[0], side.sum()) for side in weights)
    return series("score_histogram", left=edges[:-1], right=edges[1:], negatives=negatives, positives=positives)
