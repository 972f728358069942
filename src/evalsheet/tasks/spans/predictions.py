"""A model's spans, counted for each sentence and type."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from evalsheet.arrays import Floats, Ints, ratio
from evalsheet.dataset.order import hash_rows
from evalsheet.estimators.classes import Classes
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.classes import ByClass, Marks
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, Skill
from evalsheet.stats.interval import Interval, hull
from evalsheet.tasks.spans.metrics import MICRO_F1, OVERALL, Matches
from evalsheet.tasks.spans.tagging import Kind

STEADY_SPANS, STEADY_OUTCOMES = 50, 5


class Matched(Sums[Matches]):
    """Ratios of counts that are summed over sentences."""

    def is_approximate(self, metric: Metric[Matches]) -> bool:
        share, spans = self.value(metric), self._spans
        return spans < STEADY_SPANS or min(share, 1 - share) * spans < STEADY_OUTCOMES or super().is_approximate(metric)

    def difference(self, metric: Metric[Matches], other: Estimator[Matches]) -> Interval:
        """Chance hardly varies, so a lead over it is as lopsided as the model's own interval."""
        paired = super().difference(metric, other)
        if not (isinstance(other, ByChance) and paired and (own := self.interval(metric))):
            return paired
        return hull(paired, own.shifted(-other.value(metric)))

    @property
    def _effective_n(self) -> float:
        return max(1, min(self.rows.effective_n, self._spans))

    @property
    def _spans(self) -> float:
        """How many independent spans the smaller of the two sides is worth."""
        sizes = [float(side) for side in (self.tally.true, self.tally.predicted) if side]
        return min(sizes, default=0) / self.rows.size.weight * self.rows.effective_n / self.rows.design_effect


class ByChance(Matched):
    """The matches to expect of the same spans at random places."""


@dataclass(frozen=True)
class Taggings:
    types: list[str]
    counts: csr_array
    """A row for each sentence, and a column for each `Kind` and type."""
    tokens: Ints
    outside: Ints
    """The tokens that are in no true span."""
    right: Ints
    """The tokens whose tag is the true one."""

    skill = Skill(MICRO_F1, 0)

    def of(self, kind: Kind, type: int | None = None) -> Floats:
        """For each sentence."""
        if type is None:
            return np.asarray(self._totals[kind])
        return np.asarray(self._by_column[:, [kind * len(self.types) + type]].toarray().ravel())

    def matched(self, rows: Rows, type: int | None = None) -> Matched:
        return Matched(rows, partial(self._matches, rows, Kind.EXACT, type))

    def by_chance(self, rows: Rows) -> ByChance:
        return ByChance(rows, partial(self._matches, rows, Kind.BY_CHANCE, None))

    def on(self, rows: Rows) -> Scorecard:
        def marks() -> list[Marks]:
            own = self.counts[rows.index]
            cells = (self._of_kind(own, kind).tocoo() for kind in (Kind.EXACT, Kind.TRUE, Kind.PREDICTED))
            return [(each.col.repeat(each.data.astype(int)), each.row.repeat(each.data.astype(int))) for each in cells]

        return measure(OVERALL, self, {Matches: self.matched(rows), ByClass: Classes(rows, len(self.types), marks)})

    def take(self, order: Ints) -> Self:
        return replace(
            self,
            counts=self.counts[order],
            tokens=self.tokens[order],
            outside=self.outside[order],
            right=self.right[order],
        )

    @property
    def truth(self) -> Ints:
        return np.array([self.tokens, self.outside, self.of(Kind.TRUE)], np.int64)

    def arrays(self) -> list[NDArray[Any]]:
        """A sum with a random weight for each kind and type stands for all of a sentence's counts."""
        weights = np.random.default_rng(0).integers(2**30, size=self.counts.shape[1])
        weights[Kind.BY_CHANCE * len(self.types) :] = 0
        return [
            (hash_rows(list(self.truth)) >> 11).astype(np.int64),
            self.right,
            (self.counts @ weights).astype(np.int64),
        ]

    def errors(self, rows: Rows) -> list[Floats]:
        """What each sentence does to F1: its mistakes, beyond those to expect of its number of spans."""
        wrong, spans = self._mistakes(rows)
        return [wrong - spans * wrong.sum() / max(spans.sum(), 1)]

    def losses(self, rows: Rows) -> Grades:
        wrong, spans = self._mistakes(rows)
        return Grades(np.nan_to_num(ratio(wrong, spans)), size=spans)

    def distributions(self) -> list[Distribution]:
        return [
            Distribution("The sentences’ length in tokens", self.tokens),
            Distribution("The number of entities in a sentence", self.of(Kind.TRUE)),
        ]

    def _matches(self, rows: Rows, exact: Kind, type: int | None) -> Matches:
        return Matches(*(rows.of(self.of(kind, type)) for kind in (exact, Kind.TRUE, Kind.PREDICTED)))

    def _mistakes(self, rows: Rows) -> tuple[Floats, Floats]:
        spans = rows.of(self.of(Kind.TRUE) + self.of(Kind.PREDICTED))
        return spans - 2 * rows.of(self.of(Kind.EXACT)), spans

    def _of_kind(self, counts: csr_array, kind: Kind) -> csr_array:
        return counts[:, kind * len(self.types) : (kind + 1) * len(self.types)]

    @cached_property
    def _totals(self) -> Floats:
        return np.array([self._of_kind(self.counts, kind).sum(1) for kind in Kind])

    @cached_property
    def _by_column(self) -> csc_array:
        return self.counts.tocsc()
