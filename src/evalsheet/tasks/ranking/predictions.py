"""A model's lists, with a row for each query."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, Skill
from evalsheet.tasks.ranking.lists import Lists
from evalsheet.tasks.ranking.metrics import HIT_RATE, NDCG, PRECISION, RECALL, UNJUDGED, Top, metrics_at
from evalsheet.tasks.ranking.sorting import Run

STEADY_QUERIES = 50


@dataclass(frozen=True)
class Rankings:
    runs: list[Run]
    """One for each pass over the queries, such as a seed. Most models have one."""
    index: Ints
    """Each row's place among the lists of all the passes."""
    k: int
    held_out: "Rankings | None" = None
    """For a rule that was fitted to these queries: each one's list under a fit without it."""
    _kept: dict[tuple[str, int], Floats] = field(default_factory=dict, init=False)

    def of(self, per_list: Callable[[Lists], NDArray[Any]]) -> NDArray[Any]:
        return np.asarray(np.concatenate([per_list(run.lists) for run in self.runs])[self.index])

    def values(self, key: str, k: int) -> Floats:
        """A metric on each row. Those that every slice needs are kept."""
        if (values := self._kept.get((key, k))) is None:
            values = self.of(lambda lists: metrics_at(k)[key].of_rows(Top(lists, k)))
        if k == self.k:
            self._kept[key, k] = values
        return values

    def estimator(self, rows: Rows, key: str, k: int) -> Estimator[Any]:
        values, shares = self.values(key, k), np.minimum(rows.of(self.lengths), k) if key == UNJUDGED.key else 1
        estimator: Estimator[Any] = Means(rows, lambda: rows.of(values), 1.0 * shares, steady_rows=STEADY_QUERIES)
        if self.held_out:
            estimator.held_out = self.held_out.estimator(rows, key, k)
        elif key == HIT_RATE.key and all(run.lists.is_settled for run in self.runs):
            return proportion(rows, values > 0)
        return estimator

    def on(self, rows: Rows) -> Scorecard:
        return {metric: self.estimator(rows, key, self.k) for key, metric in metrics_at(self.k).items()}

    def reordered(self, order: Callable[[Run], Lists]) -> Self:
        return replace(self, runs=[run._replace(lists=order(run)) for run in self.runs])

    def can_differ(self, rule: "Rankings", key: str, k: int) -> bool:
        """Whether a simple rule is a baseline for this metric. A new order of k results has the same k on top."""
        is_of_a_set = key in (HIT_RATE.key, PRECISION.key, RECALL.key) and k >= self.lengths.max()
        return key != UNJUDGED.key and not (is_of_a_set and np.allclose(self.values(key, k), rule.values(key, k)))

    @cached_property
    def lengths(self) -> Ints:
        return self.of(lambda lists: lists.lengths)

    @cached_property
    def truth(self) -> Ints:
        """How many relevant items each query has."""
        return self.of(lambda lists: lists.judgments.relevant)

    @cached_property
    def returns_all(self) -> bool:
        """Whether each list holds all that is relevant, as when the model only puts given candidates in order."""
        found = self.of(lambda lists: lists.recall(lists.longest))
        return bool(((found == 1) | (self.truth == 0) | (self.lengths == 0)).all())

    @property
    def skill(self) -> Skill:
        return Skill(metrics_at(self.k)[NDCG.key], 0)

    def take(self, order: Ints) -> Self:
        return replace(self, index=self.index[order])

    def arrays(self) -> list[NDArray[Any]]:
        return [self.index % self.runs[0].lists.judgments.size]

    def errors(self, rows: Rows) -> list[Floats]:
        return [1 - rows.of(self.values(NDCG.key, self.k))]

    def losses(self, rows: Rows) -> Grades:
        """A query with nothing to find cannot be served badly."""
        return Grades(self.errors(rows)[0], size=(rows.of(self.truth) > 0).astype(float))

    def distributions(self) -> list[Distribution]:
        return [
            Distribution("The number of relevant items for a query", self.truth),
            Distribution("The number of results for a query", self.lengths),
        ]
