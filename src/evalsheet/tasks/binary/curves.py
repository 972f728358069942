"""The ROC and precision-recall curves and the spread of scores, at cuts that do not grow in number with the rows."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import Cuts, too_few_rows
from evalsheet.analysis.records import series
from evalsheet.analysis.score_cuts import cut_scores, histogram_edges
from evalsheet.analysis.sweep import Sweep, ranked
from evalsheet.arrays import ratio
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import FPR, PRECISION, RECALL
from evalsheet.results import Record, Series, Skipped
from evalsheet.tasks.binary.bands import curve_bands
from evalsheet.tasks.binary.study import BinaryStudy
from evalsheet.tasks.binary.thresholds import plan

TOPIC = "The ROC and precision-recall curves"
FEWEST_BANDS = 4
"""With fewer, a curve would look far worse than its area says."""


def curves(study: BinaryStudy) -> Iterator[Record]:
    if not (sweep := Sweep.of(study)) or not (estimator := ranked(study.scorecard)):
        return
    cuts = plan(study).cuts
    if not _can_be_drawn(estimator, cuts):
        yield too_few_rows(f"{TOPIC}, and the spread of scores", study.dataset.fewest)
        return
    yield _histogram(sweep, cuts)
    if not sweep.weights.any(1).all():
        yield Skipped(topic=TOPIC, reason="Only one outcome occurs in these rows.")
        return
    yield _at_cuts(sweep, cuts, "model")
    steps = cuts.bands(estimator.scores)
    drawn = [steps[estimator.cells]]
    for name, band in curve_bands(estimator, steps, study.dataset.fewest).items():
        yield series(name, {"approximate": band.approximate}, x=band.x, low=band.low, high=band.high)
    for name, scorecard in study.rivals.items():
        if theirs := ranked(scorecard):
            # A rival may put the rows in the model's own order, and then only the model's cuts fit.
            rival, alike = study.models.rivals[name], np.sort(theirs.of_rows)[cuts.ranks[1:-1]]
            if _can_be_drawn(theirs, own := cut_scores(study, rival, theirs, alike, beside=drawn)):
                drawn.append(own.bands(theirs.of_rows))
                yield _at_cuts(Sweep(rival, theirs.scores, theirs.weights), own, name)


def _can_be_drawn(estimator: Scores, cuts: Cuts) -> bool:
    return len(cuts.thresholds) + 1 >= min(FEWEST_BANDS, len(estimator.scores))


def _at_cuts(sweep: Sweep, cuts: Cuts, model: str) -> Series:
    tally = sweep.from_cells(np.searchsorted(sweep.scores, [np.inf, *cuts.thresholds[::-1], -np.inf]))
    return series("ranking_curves", None, model, **{m.key: m.formula(tally) for m in (FPR, RECALL, PRECISION)})


def _histogram(sweep: Sweep, cuts: Cuts) -> Series:
    even = histogram_edges(sweep.model, sweep.scores)
    edges = np.union1d(cuts.snap(even[:-1]), even[-1])
    negatives, positives = (ratio(np.histogram(sweep.scores, edges, weights=w)[0], w.sum()) for w in sweep.weights)
    columns = {"left": edges[:-1], "right": edges[1:], "negatives": negatives, "positives": positives}
    return series("score_histogram", {"width": even[1] - even[0]}, **columns)
