"""Where the model's scores are cut. The tables, the curves, the histogram and the reliability bins all agree on it."""

from typing import NamedTuple

import numpy as np

from evalsheet.analysis.cuts import Cuts, blurred
from evalsheet.analysis.score_cuts import asked_for, bin_edges, cut_scores
from evalsheet.analysis.study import Study
from evalsheet.analysis.sweep import ranked
from evalsheet.analysis.tuning import LEAST_COST, tuned
from evalsheet.arrays import Floats, Ints, padded_range, positions
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.calibration import ECE
from evalsheet.metrics.decisions import COST, FLAG_RATE
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Tuning
from evalsheet.tasks.binary.capacity import at_capacity
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.top_share import TopCut, cut_tops

FEW_SCORES = 12
HISTOGRAM_BINS = 25
USUAL_SHARES = (*(tenths / 10 for tenths in range(1, 10)), 0.05, 0.01)
ROUND_PROBABILITIES = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *(np.arange(1, 10) / 10), 0.95, 0.99])
_GRID_MISS_RATES = [0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]


class Plan(NamedTuple):
    cheapest: TwoClassPredictions | None
    """The model at its cheapest threshold."""
    table: list[float]
    """The card's thresholds, or else those of the default grid that the cuts allow."""
    cuts: Cuts
    tops: dict[float, TopCut]
    """The rows of the gains table, by share."""
    deciders: list[TwoClassPredictions]
    """Every model, and each again at the top shares that the card names. All their decisions are published."""


class RivalPlan(NamedTuple):
    scores: Scores
    cuts: Cuts
    tops: dict[float, TopCut]


def plan_cuts(study: Study[BinaryCard, TwoClassPredictions], tuning: Tuning | None, queues: list[Rows]) -> Plan:
    card, estimator, cheapest = study.card, ranked(study.scorecard), _cheapest(study, tuning)
    assert estimator
    turned, tops = study.model.turned, _tops(study, study.model, estimator)
    table = [turned(each) for each in card.threshold.table] or _grid(study.model, estimator, study.dataset.fewest)
    asked = [turned(each) for each in asked_for(card.threshold.table, [turned(each) for each in table], card.gates)]
    published = list(asked)
    if cheapest and cheapest.threshold is not None:
        published.append(cheapest.threshold)
    bins = study.scorecard.get(ECE)
    edges = bin_edges(estimator, bins) if isinstance(bins, Reliability) else np.empty(0)
    wanted = [*_edges(tops), *table, *edges, *histogram_edges(study.model, estimator.scores)]
    scoring = [each for each in (study.model, *study.models.rivals.values()) if each.scores is not None]
    deciders = [*study.models, *(at_capacity(each, share, queues) for each in scoring for share in card.top_shares)]
    cuts = cut_scores(study, study.model, estimator, wanted, published, others=deciders)
    tops = _allowed(card, tops, cuts)
    listed = [each for each in table if each in asked or cuts.allows(each)]
    # A round threshold that lies too near a top share's moves there.
    moved = cuts.snap(np.array([each for each in table if each not in listed]))
    listed += [cut.threshold for cut in tops.values() if cuts.rank(cut.threshold) in cuts.rank(moved)]
    return Plan(cheapest, listed, cuts, tops, deciders)


def plan_rivals(study: Study[BinaryCard, TwoClassPredictions], plan: Plan) -> dict[str, RivalPlan]:
    """Each is cut so as to show no few rows beside those that are cut already."""
    plans, ours = {}, ranked(study.scorecard)
    assert ours
    drawn: list[Ints] = []
    for name, scorecard in study.rivals.items():
        if theirs := ranked(scorecard):
            rival, drawn = study.models.rivals[name], drawn or [plan.cuts.bands(ours.scores)[ours.cells]]
            # A rival may put the rows in the model's own order, and then only the model's cuts fit.
            tops, alike = _tops(study, rival, theirs), np.sort(theirs.of_rows)[plan.cuts.ranks[1:-1]]
            wanted = [*_edges({share: tops[share] for share in plan.tops}), *alike]
            cuts = cut_scores(study, rival, theirs, wanted, beside=drawn, others=plan.deciders)
            drawn.append(cuts.bands(theirs.of_rows))
            plans[name] = RivalPlan(theirs, cuts, _allowed(study.card, tops, cuts))
    return plans


def _tops(
    study: Study[BinaryCard, TwoClassPredictions], model: TwoClassPredictions, estimator: Scores
) -> dict[float, TopCut]:
    """The most wanted first. A share of a few tied rows would give away their outcomes, unless the card asks for it."""
    named = study.card.top_shares
    usual = [share for share in USUAL_SHARES if share not in named]
    cuts = [*cut_tops(model, estimator, named), *cut_tops(model, estimator, usual, study.dataset.fewest)]
    return dict(zip([*named, *usual], cuts, strict=True))


def _edges(tops: dict[float, TopCut]) -> list[float]:
    return [edge for cut in tops.values() for edge in (cut.some, cut.every)]


def _allowed(card: BinaryCard, tops: dict[float, TopCut], cuts: Cuts) -> dict[float, TopCut]:
    return {
        share: cut
        for share, cut in sorted(tops.items())
        if share in card.top_shares or (cut.some < np.inf and cuts.allows([cut.some, cut.every]).all())
    }


def histogram_edges(model: TwoClassPredictions, scores: Floats) -> Floats:
    """Even ones, for these rising and distinct scores."""
    if model.score_type == "probability":
        return np.linspace(0, 1 if scores[-1] > 0.4 else max(scores[-1], 1e-6), HISTOGRAM_BINS + 1)
    if len(scores) > 1 and np.ptp(scores) <= 2 * HISTOGRAM_BINS and (scores == scores.round()).all():
        return np.arange(scores[0] - 0.5, scores[-1] + 1)
    return np.linspace(*padded_range(scores[0], scores[-1]), HISTOGRAM_BINS + 1)


def _grid(model: TwoClassPredictions, estimator: Scores, min_group: int) -> list[float]:
    """Round thresholds that run from catching nearly all positives to catching few."""
    scores, weights = estimator.scores, estimator.weights
    if len(scores) <= FEW_SCORES and (scores == scores.round(4)).all():
        return [float(score) for score in scores]
    marks = scores[positions(weights[1] if weights[1].any() else weights[0], _GRID_MISS_RATES)]
    marks = blurred(marks, estimator.of_rows, min_group)
    if model.score_type == "probability":
        lowest, highest = min(marks[0], max(scores[0], 0.1)), min(scores[-1], max(marks[-1], 0.9))
        inside = ROUND_PROBABILITIES[(lowest <= ROUND_PROBABILITIES) & (highest >= ROUND_PROBABILITIES)]
        if len(inside) >= 6:
            return [float(value) for value in inside[: FEW_SCORES + 2]]
    marks = np.unique(marks)
    slack = np.diff(marks, prepend=marks[0] - (np.ptp(marks) / 4 or abs(marks[0]) / 100 or 1)) / 2
    return [model.threshold_in(float(mark - room), float(mark)) for mark, room in zip(marks, slack, strict=True)]


def _cheapest(study: Study[BinaryCard, TwoClassPredictions], tuning: Tuning | None) -> TwoClassPredictions | None:
    """None when flagging nothing is cheapest, which no threshold in the scores' range does."""
    if not study.card.threshold.costs:
        return None
    if tuning and tuning.metric == COST.key:
        return study.model
    cheapest = tuned(study.model, LEAST_COST, study.dataset, study.rows)
    return cheapest if cheapest and cheapest.decisions(study.rows)[FLAG_RATE].value(FLAG_RATE) else None
