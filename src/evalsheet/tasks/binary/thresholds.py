"""The threshold table, and the curves against the threshold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from evalsheet.analysis.cuts import Cuts, blurred, too_few_rows
from evalsheet.analysis.records import estimates, series
from evalsheet.analysis.score_cuts import asked_for, bin_edges, cut_scores, histogram_edges
from evalsheet.analysis.sweep import Sweep, ranked, roundest
from evalsheet.analysis.tuning import LEAST_COST, tuned
from evalsheet.arrays import Floats, positions
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.calibration import ECE
from evalsheet.metrics.decisions import BASE_RATE, COST, F1, FLAG_RATE, FPR, NET_BENEFIT, PRECISION, RECALL
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import CROSS_FITTED, Record, Series, Skipped
from evalsheet.tasks.binary.study import BinaryStudy

FEW_SCORES = 12
_ROUND_PROBABILITIES = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *(np.arange(1, 10) / 10), 0.95, 0.99])
_GRID_MISS_RATES = [0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]


class Plan(NamedTuple):
    """Where the model's scores are cut."""

    cheapest: TwoClassPredictions | None
    table: list[float]
    """The card's thresholds, or else those of the default grid that the cuts allow."""
    cuts: Cuts


def plan(study: BinaryStudy) -> Plan:
    """Made once for a study with scores, because four analyses must agree on it."""
    if "plan" not in study.extras:
        study.extras["plan"] = _plan(study)
    found: Plan = study.extras["plan"]
    return found


def _plan(study: BinaryStudy) -> Plan:
    card, estimator, cheapest = study.card, ranked(study.scorecard), _cheapest(study)
    assert estimator
    table = card.threshold.table or _grid(study.model, estimator, study.dataset.fewest)
    asked = asked_for(card.threshold.table, table, card.gates)
    published = [*asked, *([cheapest.threshold] if cheapest and cheapest.threshold is not None else [])]
    bins = study.scorecard.get(ECE)
    edges = bin_edges(estimator, bins) if isinstance(bins, Reliability) else np.empty(0)
    wanted = [*table, *edges, *histogram_edges(study.model, estimator.scores)]
    cuts = cut_scores(study, study.model, estimator, wanted, published)
    return Plan(cheapest, [each for each in table if each in asked or cuts.allows(each)], cuts)


def thresholds(study: BinaryStudy) -> Iterator[Record]:
    model, setting = study.model, study.card.threshold
    if not setting.costs:
        reason = "The card gives no prices. `threshold: {costs: {miss: …, false_alarm: …}}` would set them."
        yield Skipped(topic="The cost of mistakes", reason=reason)
    if not (sweep := Sweep.of(study)):
        yield Skipped(topic="Ranking, calibration and other thresholds", reason="They need a `score` column.")
        return
    if not model.decides:
        reason = "A ranking score has no natural cut-off. `threshold` would set the one in use."
        yield Skipped(topic="Decisions at an operating threshold", reason=reason)

    cheapest, listed, cuts = plan(study)
    chosen = {m.threshold: m for m in (cheapest, model) if m and m.threshold is not None}
    on_validation = bool(cheapest and cheapest.held_out is None)
    unlisted = cheapest and cheapest.threshold if setting.table and not on_validation else None
    table = sorted({*listed, *(t for t in chosen if t != unlisted or t == model.threshold)})
    for threshold in table:
        scorecard = (chosen.get(threshold) or model.at(threshold)).decisions(study.rows)
        del scorecard[BASE_RATE]
        yield from estimates(scorecard, at={"threshold": threshold})
    for picked in filter(None, (model, cheapest)):
        if held_out := picked.decisions(study.rows)[BASE_RATE].held_out:
            at = {} if picked is model else {"threshold": picked.threshold}
            keys = [metric for metric in (COST, RECALL, PRECISION, F1) if metric in picked.decisions(study.rows)]
            yield from estimates(dict.fromkeys(keys, held_out), model=CROSS_FITTED, at=at)

    facts: dict[str, float | None] = {}
    if cheapest and on_validation:
        facts = {"cheapest": cheapest.threshold, "on_validation": 1}
    elif setting.costs:
        facts = _cheapest_listed(sweep, table, cheapest.threshold if cheapest else None)
    yield series("threshold_table", facts, threshold=table)
    if not len(cuts.thresholds) and len(sweep.scores) > 1:
        yield too_few_rows("Curves against the threshold", study.dataset.fewest)
        return
    yield _rates(sweep, cuts, [*table, *chosen])
    if model.has_probabilities:
        yield _decision_curve(sweep, cuts)


def _grid(model: TwoClassPredictions, estimator: Scores, min_group: int) -> list[float]:
    """Round thresholds that run from catching nearly all positives to catching few."""
    scores, weights = estimator.scores, estimator.weights
    if len(scores) <= FEW_SCORES and (scores == scores.round(4)).all():
        return [float(score) for score in scores]
    marks = scores[positions(weights[1] if weights[1].any() else weights[0], _GRID_MISS_RATES)]
    marks = blurred(marks, estimator.of_rows, min_group)
    if model.score_type == "probability":
        lowest, highest = min(marks[0], max(scores[0], 0.1)), min(scores[-1], max(marks[-1], 0.9))
        inside = _ROUND_PROBABILITIES[(lowest <= _ROUND_PROBABILITIES) & (highest >= _ROUND_PROBABILITIES)]
        if len(inside) >= 6:
            return [float(value) for value in inside[: FEW_SCORES + 2]]
    marks = np.unique(marks)
    slack = np.diff(marks, prepend=marks[0] - (np.ptp(marks) / 4 or abs(marks[0]) / 100 or 1)) / 2
    return [roundest(float(mark - room), float(mark)) for mark, room in zip(marks, slack, strict=True)]


def _cheapest(study: BinaryStudy) -> TwoClassPredictions | None:
    """None when flagging nothing is cheapest, which no threshold in the scores' range does."""
    if not study.card.threshold.costs:
        return None
    if study.setup["tuning"] and study.setup["tuning"].metric == COST.key:
        return study.model
    cheapest = tuned(study.model, LEAST_COST, study.dataset, study.rows)
    return cheapest if cheapest and cheapest.decisions(study.rows)[FLAG_RATE].value(FLAG_RATE) else None


def _cheapest_listed(sweep: Sweep, table: list[float], cheapest: float | None) -> dict[str, float | None]:
    costs = COST.formula(sweep.at(np.array(table)))
    ties = [threshold for threshold, cost in zip(table, costs, strict=True) if np.isclose(cost, costs.min(), 1e-12, 0)]
    facts: dict[str, float | None] = {"picked": cheapest}
    facts["cheapest"] = next((choice for choice in (sweep.model.threshold, cheapest) if choice in ties), ties[-1])
    if cheapest is not None and (least := COST.formula(sweep.at(np.array([cheapest])))[0]) < costs.min() * 0.999:
        facts |= {"cheapest_unlisted": cheapest, "cheapest_unlisted_cost": least}
    return facts


def _rates(sweep: Sweep, cuts: Cuts, table: list[float]) -> Series:
    scores, grid = sweep.scores, sweep.scores
    if len(scores) > FEW_SCORES:
        # Each class counts equally, so that the range reaches the scores of rare positives.
        balanced = np.sum([side / side.sum() for side in sweep.weights if side.any()], axis=0)
        starts = np.append(cuts.ascending[min(len(cuts.ascending) // 500, cuts.ranks[1] - 1)], cuts.thresholds)
        lowest, highest = starts[cuts.bands(scores[positions(balanced, [0.002, 0.998])])]
        grid = np.linspace(lowest, highest, 120)
    # Of several thresholds that flag the same rows, one is enough, and the table's is preferred.
    grid = np.append([each for each in table if cuts.allows(each)], cuts.snap(grid)[::-1])
    grid = grid[np.unique(np.searchsorted(scores, grid), return_index=True)[1]]
    tally = sweep.at(grid)
    curves = {metric.key: metric.formula(tally) for metric in (RECALL, PRECISION, FPR)}
    facts = {}
    if not np.isnan(sweep.model.stakes.miss):
        curves["cost"] = COST.formula(tally)
        facts = {"never": COST.formula(tally.flagging(0))[0], "always": COST.formula(tally.flagging(1))[0]}
    return series("threshold_curves", facts, threshold=grid, **curves)


def _decision_curve(sweep: Sweep, cuts: Cuts) -> Series:
    model, scores = sweep.model, sweep.scores
    highest = model.to_probability(scores[positions(sweep.weights.sum(0), [0.999])])[0]
    in_use = model.stakes.risk
    risks: Floats = np.linspace(0, 1, 100)[1:] * np.clip(np.fmax(highest, in_use * 1.2), 0.01, 0.99)
    cut_at = cuts.snap(logit(risks) if model.score_type == "logit" else risks)
    cut_at = cut_at[model.to_probability(cut_at) < 1]
    risks, tally = model.to_probability(cut_at), sweep.at(cut_at)
    benefit = {"model": NET_BENEFIT.formula(tally), "always": NET_BENEFIT.formula(tally.flagging(1))}
    return series("decision_curve", {"operating": in_use}, risk=risks, **benefit)
