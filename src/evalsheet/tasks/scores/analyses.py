"""How the items' scores are spread, and what more tries would solve."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.mosaic import joined_edges
from evalsheet.analysis.records import adjusted, against_baseline, difference, estimate, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import padded_range, renumber, sum_by
from evalsheet.estimators.estimator import Fixed
from evalsheet.predictions.protocol import Baseline
from evalsheet.results import Record, Skipped
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.metrics import pass_at
from evalsheet.tasks.scores.predictions import ScoresPredictions

ScoresStudy = Study[ScoresCard, ScoresPredictions]
MOST_BARS = 21


def score_spread(study: ScoresStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    items = np.arange(len(rows.index)) if model.items is None else renumber(rows.of(model.items))
    sizes = np.bincount(items)
    weights = sum_by(items, rows.weights, 0)
    means = (sum_by(items, rows.weigh(rows.of(model.scores)), 0) / weights).round(12)
    values, bar_of_item = np.unique(means, return_inverse=True)
    if len(values) > MOST_BARS:
        edges = np.linspace(*padded_range(values[0], values[-1]), MOST_BARS)
        values, bar_of_item = (edges[1:] + edges[:-1]) / 2, np.searchsorted(edges, means) - 1
    # Bars of too few rows are joined, and then span the scores from the first to the last.
    bounds = joined_edges(np.repeat(bar_of_item, sizes), np.arange(len(values) + 1.0), study.dataset.fewest).astype(int)
    shares = np.add.reduceat(sum_by(bar_of_item, weights / sizes, len(values)), bounds[:-1])
    first, last = values[bounds[:-1]], values[bounds[1:] - 1]
    facts = {"items": len(sizes), "fewest_samples": sizes.min(), "most_samples": sizes.max()}
    mark = study.extras["direction"].mark
    facts |= {"passes": mark == "pass", "faults": mark == "fault", "several_prompts": study.extras["has_prompts"]}
    yield series("item_scores", facts, score=(first + last) / 2, span=last - first, share=shares / shares.sum())


def pass_at_k(study: ScoresStudy) -> Iterator[Record]:
    rows, chance = study.rows, study.card.baseline.value
    direction = study.extras["direction"]
    if not (ks := study.extras["ks"]):
        if study.model.is_pass_or_fail and direction.mark != "fault":
            reason = "It needs several samples of each item under one prompt, with an `id` that they share."
            yield Skipped(topic="pass@k", reason=reason)
        return
    for k in ks:
        metric, estimator, at = pass_at(k, *direction), study.model.pass_at(rows, k), {"k": k}
        yield estimate(metric, estimator, at=at)
        if rule := study.models.baseline:
            yield from against_baseline(
                metric, estimator, Baseline(study.baselines[study.headline].rule, rule.pass_at(rows, k)), at=at
            )
        elif chance is not None:
            yield from against_baseline(
                metric, estimator, Baseline("chance", Fixed(rows, 1 - (1 - chance) ** k)), at=at
            )
        theirs = {name: rival.pass_at(rows, k) for name, rival in study.models.rivals.items()}
        yield from (estimate(metric, other, model=name, at=at) for name, other in theirs.items())
        yield from adjusted(
            [difference(metric, estimator, other, name, at=at) for name, other in theirs.items()], estimator.level
        )
    yield series("pass_at_k", k=ks)
