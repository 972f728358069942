"""Metrics of lists of results. Each is a mean over queries."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from evalsheet.metrics.means import Totals, mean
from evalsheet.metrics.metric import Catalogue, Metric
from evalsheet.tasks.ranking.lists import Lists


class Top(NamedTuple):
    """What a metric's `per_row` takes."""

    lists: Lists
    k: int


_top = Catalogue(tally=Totals, formula=mean, family="The top results", better="higher")
_whole = Catalogue(tally=Totals, formula=mean, family="The whole list", better="higher", unit="index")

NDCG = _top(
    "ndcg", label="nDCG@k", plain="Quality of the top k results", unit="index",
    meaning="How near the top k results come to the best possible list, which scores 1. An item counts for more the "
    "higher its grade and its place.",
    counterparts=("map",), too_good=0.99, per_row=lambda top: top.lists.ndcg(top.k),
)  # fmt: skip
HIT_RATE = _top(
    "hit_rate", label="Hit rate@k", plain="Queries with a relevant result in the top k",
    meaning="The share of queries for which at least one of the top k results is relevant.",
    per_row=lambda top: top.lists.hit(top.k),
)  # fmt: skip
PRECISION = _top(
    "precision", label="Precision@k", plain="Top k results that are relevant",
    meaning="Of the top k places, the share that hold a relevant item. An empty place holds none.",
    per_row=lambda top: top.lists.precision(top.k),
)  # fmt: skip
RECALL = _top(
    "recall", label="Recall@k", plain="Relevant items found in the top k",
    meaning="Of the items known to be relevant to a query, the share that are among its top k results.",
    per_row=lambda top: top.lists.recall(top.k),
)  # fmt: skip
UNJUDGED = _top(
    "unjudged", label="Unjudged@k", plain="Top k results that were never judged", better=None,
    meaning="The share of the top k results that have no judgment. They count as not relevant.",
    undefined="no query has a result", per_row=lambda top: top.lists.unjudged(top.k),
)  # fmt: skip
MAP = _whole(
    "map", label="MAP", plain="Quality of the whole list",
    meaning="Mean average precision: the precision at each relevant item’s place, averaged over all of a query’s "
    "relevant items. One that is not returned counts as 0.",
    counterparts=("ndcg",), per_row=lambda top: top.lists.average_precision(),
)  # fmt: skip
MRR = _whole(
    "mrr", label="MRR", plain="How soon the first relevant result comes",
    meaning="Mean reciprocal rank: 1 if the first result is relevant, a half if the second is the first that is, and "
    "so on down the whole list.",
    counterparts=("ndcg",), per_row=lambda top: top.lists.reciprocal_rank(),
)  # fmt: skip

AT_K, METRICS = _top.metrics, _top.metrics + _whole.metrics


@cache
def metrics_at(k: int) -> dict[str, Metric[Any]]:
    """By key, with the number in their words."""

    def named(text: str) -> str:
        return text.replace("@k", f"@{k}").replace("op k", f"op {k}")

    worded = (replace(m, label=named(m.label), plain=named(m.plain), meaning=named(m.meaning)) for m in METRICS)
    return {metric.key: metric for metric in worded}
