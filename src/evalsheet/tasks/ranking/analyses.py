"""The metrics at each cutoff, the queries one by one against each rival, and what the lists and judgments hold."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalsheet.analysis.cuts import joined_edges
from evalsheet.analysis.records import adjusted, against_baseline, difference, estimate
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, subtract
from evalsheet.predictions.protocol import Baseline
from evalsheet.results import Record, Skipped
from evalsheet.tasks.ranking.baselines import shuffled
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.metrics import AT_K, NDCG, metrics_at
from evalsheet.tasks.ranking.predictions import Rankings
from evalsheet.tasks.ranking.series import Cutoffs, Duels, Judged, Queries

USUAL_KS = (1, 3, 5, 10, 20, 50, 100)
MARGINS = np.array([0, 0.1, 0.25, 2])
"""The edges of a narrow, a clear and a wide lead on one query."""


@dataclass(frozen=True, kw_only=True)
class RankingStudy(Study[RankingCard, Rankings]):
    rule: tuple[str, Rankings]
    """The baseline that has lists of its own."""
    never_judged: int


def cutoffs(study: RankingStudy) -> Iterator[Record]:
    rows, model, (rule, simple) = study.rows, study.model, study.rule
    ks = sorted({*study.card.listed_ks, *(k for k in USUAL_KS if k <= max(10, model.lengths.max()))})
    yield Cutoffs(k=ks).stored()
    for k in ks:
        for metric in (metrics_at(k)[each.key] for each in AT_K):
            ours, at = model.estimator(rows, metric.key, k), {"k": k}
            yield estimate(metric, ours, at=at)
            if baseline := study.baselines.get(metric):
                yield from against_baseline(metric, ours, baseline, at=at)
            elif model.can_differ(simple, metric.key, k):
                yield from against_baseline(metric, ours, Baseline(rule, simple.estimator(rows, metric.key, k)), at=at)
            rivals = {name: rival.estimator(rows, metric.key, k) for name, rival in study.models.rivals.items()}
            yield from (estimate(metric, theirs, model=name, at=at) for name, theirs in rivals.items())
            differences = [difference(metric, ours, theirs, name, at=at) for name, theirs in rivals.items()]
            yield from adjusted(differences, study.card.intervals.level)


def wins_and_losses(study: RankingStudy) -> Iterator[Record]:
    key, k, rows = study.task_headline.key, study.model.k, study.rows
    for name, rival in study.models.rivals.items():
        gaps = subtract(rows.of(study.model.values(key, k)), rows.of(rival.values(key, k)))
        won, lost = (_bands(side[side > 0], study.dataset.fewest) for side in (gaps, -gaps))
        bands = [*((-high, -low, n) for low, high, n in reversed(lost)), (0, 0, np.sum(gaps == 0)), *won]
        low, high, queries = zip(*bands, strict=True)
        yield Duels(low=low, high=high, queries=queries, labels=[key]).stored(name)


def _bands(leads: Floats, fewest: int) -> list[tuple[float, float, int]]:
    """Those with too few queries are joined."""
    inner = joined_edges(leads, MARGINS, fewest) if len(leads) >= fewest else MARGINS[:1]
    edges = np.union1d(inner, MARGINS[[0, -1]])
    return list(zip(edges[:-1], np.minimum(edges[1:], 1), np.histogram(leads, edges)[0], strict=True))


def lists_and_judgments(study: RankingStudy) -> Iterator[Record]:
    rows, model, k = study.rows, study.model, study.model.k
    for name, each in {"model": model, **study.models.rivals}.items():
        orders = each.reordered(lambda run: run.unbroken), each.reordered(shuffled)
        averaged, at_random = (order.estimator(rows, NDCG.key, k) for order in orders)
        yield Queries(
            unanswered=np.sum(rows.of(each.lengths) == 0),
            longest=rows.of(each.lengths).max(),
            any_hit=np.average(rows.of(each.of(lambda lists: lists.hit(lists.longest))), weights=rows.weights),
            ties_averaged=averaged.value(NDCG),
            shuffled=at_random.value(NDCG),
            is_reversed=averaged.value(NDCG) < 0.9 * at_random.value(NDCG)
            and averaged.difference(NDCG, at_random).high < 0,
        ).stored(name)
    judgments, relevant = model.runs[0].lists.judgments, rows.of(model.truth)
    yield Judged(
        never_judged=study.never_judged,
        none_relevant=np.sum(relevant == 0),
        relevant=np.average(relevant, weights=rows.weights),
        only_relevant=(judgments.grades > 0).all(),
        all_returned=model.returns_all,
    ).stored()
    reason = "The judgments say what is relevant, and not whether the results were varied, fresh or of use to anyone."
    yield Skipped(topic="What users make of the results", reason=reason)
