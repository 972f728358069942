"""The threshold table, and the curves against the threshold."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logit

from evalsheet.analysis.cuts import Cuts, too_few_rows
from evalsheet.analysis.records import estimates
from evalsheet.analysis.sweep import Sweep, ranked
from evalsheet.arrays import Floats, positions
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.decisions import BASE_RATE, COST, F1, FPR, NET_BENEFIT, PRECISION, RECALL
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import CROSS_FITTED, Estimate, Record, Setting, Skipped
from evalsheet.results.decisions import DecisionCurve
from evalsheet.tasks.binary.plan import FEW_SCORES
from evalsheet.tasks.binary.series import ThresholdCurves, ThresholdTable
from evalsheet.tasks.binary.study import BinaryStudy


def thresholds(study: BinaryStudy) -> Iterator[Record]:
    model, sweep = study.model, study.sweep
    if not study.card.threshold.costs:
        reason = "The card gives no prices. `threshold: {costs: {miss: …, false_alarm: …}}` would set them."
        yield Skipped(topic="The cost of mistakes", reason=reason)
    if not sweep:
        yield Skipped(topic="Ranking, calibration and other thresholds", reason="They need a `score` column.")
        return
    if not model.decides:
        reason = "A ranking score has no natural cut-off. `threshold` would set the one in use."
        if study.card.threshold.none:
            reason = "The card says `threshold: none`."
        yield Skipped(topic="Decisions at an operating threshold", reason=reason)

    cheapest, cuts = study.plan.cheapest, study.plan.cuts
    chosen = {each.threshold: each for each in (cheapest, model) if each and each.threshold is not None}
    table = _table(study, sweep)
    for threshold in table.threshold:
        scorecard = (chosen.get(threshold) or model.at(threshold)).decisions(study.rows)
        del scorecard[BASE_RATE]
        yield from estimates(scorecard, at={"threshold": model.turned(threshold)})
    yield from _cross_fitted(model, study.rows, at={})
    if cheapest and cheapest.threshold is not None:
        at: Setting = {} if cheapest is model else {"threshold": model.turned(cheapest.threshold)}
        yield from _cross_fitted(cheapest, study.rows, at)
    yield _as_given(table, model).stored()

    if not len(cuts.thresholds) and len(sweep.scores) > 1:
        yield too_few_rows("Curves against the threshold", study.dataset.fewest)
        return
    yield _rates(sweep, cuts, [*table.threshold, *chosen]).stored()
    if model.has_probabilities:
        yield _decision_curve(sweep, cuts, _highest_risk(sweep)).stored()
        for name, plan in study.rival_plans.items():
            if (rival := study.models.rivals[name]).has_probabilities and (theirs := ranked(study.rivals[name])):
                curve = _decision_curve(Sweep(rival, theirs.scores, theirs.weights), plan.cuts, _highest_risk(sweep))
                yield curve.stored(name)


def _table(study: BinaryStudy, sweep: Sweep) -> ThresholdTable:
    """The planned thresholds, the one in use and the cheapest, unless that would add to the card's own table."""
    setting, in_use, (model_at_cheapest, planned, *_) = study.card.threshold, study.model.threshold, study.plan
    cheapest = model_at_cheapest.threshold if model_at_cheapest else None
    on_validation = model_at_cheapest is not None and model_at_cheapest.held_out is None
    added = [in_use, cheapest] if on_validation or not setting.table else [in_use]
    listed = sorted({*planned, *(each for each in added if each is not None)})
    if on_validation:
        return ThresholdTable(threshold=listed, cheapest=cheapest, on_validation=True)
    if not setting.costs:
        return ThresholdTable(threshold=listed)

    costs = COST.formula(sweep.at(np.array(listed)))
    ties = [each for each, cost in zip(listed, costs, strict=True) if np.isclose(cost, costs.min(), 1e-12, 0)]
    best_listed = next((each for each in (in_use, cheapest) if each in ties), ties[-1])
    table = ThresholdTable(threshold=listed, picked=cheapest, cheapest=best_listed)
    if cheapest is not None:
        least = float(COST.formula(sweep.at(np.array([cheapest])))[0])
        if least < costs.min() * 0.999:
            return table.model_copy(update={"cheapest_unlisted": cheapest, "cheapest_unlisted_cost": least})
    return table


def _as_given(table: ThresholdTable, model: TwoClassPredictions) -> ThresholdTable:
    """On the user's scale."""
    marks = table.model_dump(include={"picked", "cheapest", "cheapest_unlisted"}, exclude_none=True)
    turned = {name: model.turned(mark) for name, mark in marks.items()}
    return table.model_copy(update=turned | {"threshold": sorted(model.turned(each) for each in table.threshold)})


def _cross_fitted(model: TwoClassPredictions, rows: Rows, at: Setting) -> Iterator[Estimate]:
    """For a threshold chosen on these rows: its figures with each row judged by a threshold chosen without it."""
    scorecard = model.decisions(rows)
    if held_out := scorecard[BASE_RATE].held_out:
        metrics = [metric for metric in (COST, RECALL, PRECISION, F1) if metric in scorecard]
        yield from estimates(dict.fromkeys(metrics, held_out), model=CROSS_FITTED, at=at)


def _rates(sweep: Sweep, cuts: Cuts, table: list[float]) -> ThresholdCurves:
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
    grid = grid[np.argsort(sweep.model.turned(grid))]
    tally = sweep.at(grid)
    has_costs = not np.isnan(sweep.model.stakes.miss)
    return ThresholdCurves(
        threshold=sweep.model.turned(grid),
        recall=RECALL.formula(tally),
        precision=PRECISION.formula(tally),
        fpr=FPR.formula(tally),
        cost=COST.formula(tally) if has_costs else None,
        never=COST.formula(tally.flagging(0))[0] if has_costs else None,
        always=COST.formula(tally.flagging(1))[0] if has_costs else None,
    )


def _highest_risk(sweep: Sweep) -> float:
    highest = sweep.model.to_probability(sweep.scores[positions(sweep.weights.sum(0), [0.999])])[0]
    return float(np.clip(np.fmax(highest, sweep.model.stakes.risk * 1.2), 0.01, 0.99))


def _decision_curve(sweep: Sweep, cuts: Cuts, highest_risk: float) -> DecisionCurve:
    model = sweep.model
    risks: Floats = np.linspace(0, 1, 100)[1:] * highest_risk
    cut_at = cuts.snap(logit(risks) if model.score_type == "logit" else risks)
    cut_at = cut_at[model.to_probability(cut_at) < 1]
    risks, tally = model.to_probability(cut_at), sweep.at(cut_at)
    benefit, of_flagging_all = NET_BENEFIT.formula(tally), NET_BENEFIT.formula(tally.flagging(1))
    return DecisionCurve(risk=risks, model=benefit, always=of_flagging_all, operating=float(model.stakes.risk))
