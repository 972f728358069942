"""The ROC and precision-recall curves and the spread of scores, at cuts that do not grow in number with the rows."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import Cuts, too_few_rows
from evalsheet.analysis.sweep import Sweep, ranked
from evalsheet.arrays import ratio
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import FPR, PRECISION, RECALL
from evalsheet.results import Record, Skipped
from evalsheet.tasks.binary.bands import curve_bands
from evalsheet.tasks.binary.plan import histogram_edges
from evalsheet.tasks.binary.series import PrecisionBand, RankingCurves, RocBand, ScoreHistogram
from evalsheet.tasks.binary.study import BinaryStudy

TOPIC = "The ROC and precision-recall curves"
FEWEST_BANDS = 4
"""With fewer, a curve would look far worse than its area says."""


def curves(study: BinaryStudy) -> Iterator[Record]:
    sweep, estimator = study.sweep, ranked(study.scorecard)
    if not sweep or not estimator:
        return
    cuts = study.plan.cuts
    if not _can_be_drawn(estimator, cuts):
        yield too_few_rows(f"{TOPIC}, and the spread of scores", study.dataset.fewest)
        return
    yield _histogram(sweep, cuts).stored()
    if not sweep.weights.any(1).all():
        yield Skipped(topic=TOPIC, reason="Only one outcome occurs in these rows.")
        return
    yield _at_cuts(sweep, cuts).stored()
    steps = cuts.bands(estimator.scores)
    bands = curve_bands(estimator, steps, study.dataset.fewest)
    for shape in (RocBand, PrecisionBand):
        band = bands[shape.name]
        yield shape(x=band.x, low=band.low, high=band.high, approximate=band.approximate).stored()
    for name, (theirs, own, _) in study.rival_plans.items():
        if _can_be_drawn(theirs, own):
            yield _at_cuts(Sweep(study.models.rivals[name], theirs.scores, theirs.weights), own).stored(name)


def _can_be_drawn(estimator: Scores, cuts: Cuts) -> bool:
    return len(cuts.thresholds) + 1 >= min(FEWEST_BANDS, len(estimator.scores))


def _at_cuts(sweep: Sweep, cuts: Cuts) -> RankingCurves:
    tally = sweep.from_cells(np.searchsorted(sweep.scores, [np.inf, *cuts.thresholds[::-1], -np.inf]))
    return RankingCurves(fpr=FPR.formula(tally), recall=RECALL.formula(tally), precision=PRECISION.formula(tally))


def _histogram(sweep: Sweep, cuts: Cuts) -> ScoreHistogram:
    even = histogram_edges(sweep.model, sweep.scores)
    edges = np.union1d(cuts.snap(even[:-1]), even[-1])
    negatives, positives = (ratio(np.histogram(sweep.scores, edges, weights=w)[0], w.sum()) for w in sweep.weights)
    rising = slice(None, None, -1 if sweep.model.is_turned else 1)
    edges, negatives, positives = sweep.model.turned(edges)[rising], negatives[rising], positives[rising]
    return ScoreHistogram(
        left=edges[:-1], right=edges[1:], negatives=negatives, positives=positives, width=even[1] - even[0]
    )
