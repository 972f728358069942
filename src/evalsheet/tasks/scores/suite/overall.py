"""Which benchmarks make the overall score. A mean over unlike scales or directions would mean nothing."""

from dataclasses import replace
from typing import Any

from evalsheet.metrics.metric import Metric
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.metrics import MEAN_SCORE
from evalsheet.tasks.scores.suite.read import Benchmark

LIKE_TOPS = 1.3
"""Within this ratio, two benchmarks' highest scores are of one scale: a hard one may have no 5 out of 5."""


def averaged(card: ScoresCard, benchmarks: list[Benchmark]) -> list[Benchmark]:
    """The most that share a direction and a scale, if those are two or more, and at least half."""
    offered = [each for each in benchmarks if card.settings_of(each.name).overall]
    kinds: dict[tuple[str, str | None], list[Benchmark]] = {}
    for each in offered:
        kinds.setdefault((each.direction.better, None if each.is_share else each.card.score), []).append(each)
    most = max(
        filter(_have_one_scale, kinds.values()),
        key=lambda kind: (len(kind), kind[0].is_share, kind[0].direction.better == "higher"),
        default=[],
    )
    return most if len(most) >= max(2, len(offered) / 2) else []


def _have_one_scale(benchmarks: list[Benchmark]) -> bool:
    tops = [each.top for each in benchmarks]
    return benchmarks[0].is_share or max(tops) <= LIKE_TOPS * min(tops)


def overall_metric(members: list[Benchmark]) -> Metric[Any]:
    meaning = "The mean of the benchmarks’ scores. Each counts the same, however many items it has."
    return replace(
        members[0].metric if members else MEAN_SCORE,
        label="Overall score",
        plain="Overall score",
        meaning=meaning,
        undefined="some benchmark has no items" if members else "too few of the benchmarks share a scale and direction",
    )
