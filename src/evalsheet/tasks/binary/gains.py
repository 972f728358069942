"""The gains table, and the two figures by which a scorecard is usually summed up."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.comparison import judged
from evalsheet.analysis.cuts import too_few_rows
from evalsheet.analysis.records import difference, estimate, estimates
from evalsheet.analysis.sweep import ranked
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import COST, COUNTS, FLAG_RATE, LIFT, PRECISION, RECALL
from evalsheet.metrics.ranking import GINI, KS
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Record
from evalsheet.tasks.binary.capacity import at_capacity
from evalsheet.tasks.binary.series import GainsTable
from evalsheet.tasks.binary.study import BinaryStudy
from evalsheet.tasks.binary.top_share import Levels, TopCut, TopShare

_COMPARED = (RECALL, PRECISION, LIFT, COST)


def gains(study: BinaryStudy) -> Iterator[Record]:
    if not (scores := ranked(study.scorecard)):
        return
    for name, scorecard in {"model": study.scorecard, **study.rivals}.items():
        if GINI not in scorecard and (estimator := ranked(scorecard)):
            yield from estimates(dict.fromkeys((GINI, KS), estimator), model=name)
    if not (tops := study.plan.tops):
        yield too_few_rows("The gains table", study.dataset.fewest)
        return
    ours = _at_each(study, study.model, scores, tops)
    for share, scorecard in ours.items():
        yield from estimates(scorecard, at={"top": share})
    yield from _against_rivals(study, ours)
    thresholds = study.model.turned(np.array([cut.threshold for cut in tops.values()]))
    # Scores that were merged share a cut without being tied.
    within = study.model.within
    shared = [cut.shared if not within or cut.some in within.edges else 0 for cut in tops.values()]
    yield GainsTable(top=list(tops), threshold=thresholds, shared=shared).stored()


def _against_rivals(study: BinaryStudy, ours: dict[float, Scorecard]) -> Iterator[Record]:
    theirs = {
        name: _at_each(study, study.models.rivals[name], plan.scores, plan.tops)
        for name, plan in study.rival_plans.items()
    }
    for share, own in ours.items():
        at, rivals = {"top": share}, {name: each[share] for name, each in theirs.items() if share in each}
        for metric in (metric for metric in _COMPARED if metric in own):
            yield from (estimate(metric, rival[metric], model=name, at=at) for name, rival in rivals.items())
            gaps = [difference(metric, own[metric], rival[metric], name, at=at) for name, rival in rivals.items()]
            yield from judged(study, gaps)


def _at_each(
    study: BinaryStudy, model: TwoClassPredictions, scores: Scores, tops: dict[float, TopCut]
) -> dict[float, Scorecard]:
    """One pass over the rows serves every share, but for those that the card names. Each queue has its own of those."""
    edges = np.unique([-np.inf, *(edge for cut in tops.values() for edge in (cut.some, cut.every))])
    sizes = np.diff(np.searchsorted(scores.scores, edges), append=len(scores.scores))
    level_of_score = np.repeat(np.arange(len(edges), dtype=np.int16), sizes)
    levels = Levels(scores.rows, 2 * level_of_score[scores.cells] + scores.truth, len(edges))
    metrics = [metric for metric in (*COUNTS, FLAG_RATE, *_COMPARED) if metric is not COST or COST.applies(model)]
    found = {}
    for share, cut in tops.items():
        if share in study.card.top_shares:
            estimator = at_capacity(model, share, study.queues).decisions(study.rows)[RECALL]
        else:
            estimator = TopShare(levels, cut.flags(edges), model.stakes, cut.margin)
        found[share] = dict.fromkeys(metrics, estimator)
    return found
