"""How the items' scores are spread, and what more tries would solve."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import joined_edges
from evalsheet.analysis.records import adjusted, against_baseline, difference, estimate
from evalsheet.arrays import padded_range, renumber, sum_by
from evalsheet.estimators.estimator import Fixed
from evalsheet.predictions.protocol import Baseline
from evalsheet.results import Record, Skipped
from evalsheet.tasks.scores.metrics import pass_at
from evalsheet.tasks.scores.series import ItemScores, PassAtK
from evalsheet.tasks.scores.study import ScoresStudy, pass_by_chance
from evalsheet.tasks.scores.suite.predictions import SuitePredictions

MOST_BARS = 21


def score_spread(study: ScoresStudy) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if isinstance(model, SuitePredictions):
        return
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
    yield ItemScores(
        score=(first + last) / 2,
        span=last - first,
        share=shares / shares.sum(),
        items=len(sizes) if rows.counts is None else int(rows.counts.sum()),
        fewest_samples=int(sizes.min()),
        most_samples=int(sizes.max()),
        passes=study.direction.mark == "pass",
        faults=study.direction.mark == "fault",
        in_between=not model.is_pass_or_fail,
        several_prompts=study.has_several_prompts,
    ).stored()


def pass_at_k(study: ScoresStudy) -> Iterator[Record]:
    if study.ks:
        for k in study.ks:
            yield from _at_one_k(study, k)
        yield PassAtK(k=study.ks).stored()
    elif study.model.is_pass_or_fail and study.direction.mark != "fault" and not _some_have_tries(study):
        reason = "It needs several samples of each item under one prompt, with an `id` that they share."
        yield Skipped(topic="pass@k", reason=reason)


def _some_have_tries(study: ScoresStudy) -> bool:
    return any(alone.model.tries for alone in study.benchmarks.values())


def _at_one_k(study: ScoresStudy, k: int) -> Iterator[Record]:
    rows, at = study.rows, {"k": k}
    metric, estimator = pass_at(k, *study.direction), study.model.pass_at(rows, k)
    yield estimate(metric, estimator, at=at)
    if baseline := _baseline_at(study, k):
        yield from against_baseline(metric, estimator, baseline, at=at)
    theirs = {name: rival.pass_at(rows, k) for name, rival in study.models.rivals.items()}
    yield from (estimate(metric, other, model=name, at=at) for name, other in theirs.items())
    differences = [difference(metric, estimator, other, name, at=at) for name, other in theirs.items()]
    yield from adjusted(differences, estimator.level)


def _baseline_at(study: ScoresStudy, k: int) -> Baseline | None:
    if column := study.models.baseline:
        return Baseline(study.baselines[study.task_headline].rule, column.pass_at(study.rows, k))
    chances = study.chances(study.scorecard[study.model.metric].rows)
    return Baseline("chance", Fixed(study.rows, pass_by_chance(chances, k))) if chances else None
