"""Items that have each been graded, once or over several samples."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, Ints, renumber, sum_by
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.means import Means, equal_shares, mean_of
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.tasks.scores.metrics import Tries


@dataclass(frozen=True)
class ScoresPredictions(PerRow):
    scores: Floats
    items: Ints | None
    metric: Metric[Any]
    is_pass_or_fail: bool
    tries: tuple[int, Metric[Any]] | None = None
    """The k of the pass@k that every slice is given, and that metric."""

    @property
    def skill(self) -> Skill:
        return Skill(self.metric, 0)

    def on(self, rows: Rows) -> Scorecard:
        scorecard = {self.metric: self.mean(rows)}
        return scorecard | ({self.tries[1]: self.pass_at(rows, self.tries[0])} if self.tries else {})

    def arrays(self) -> list[Any]:
        return [self.scores]

    def mean(self, rows: Rows) -> Estimator[Any]:
        return mean_of(rows, self.scores == 1 if self.is_pass_or_fail else self.scores, self.items)

    def pass_at(self, rows: Rows, k: int) -> Estimator[Any]:
        return Means(rows, partial(self.pass_chances, rows, k), self.shares(rows), steady_rows=50)

    def pass_chances(self, rows: Rows, k: int) -> Floats:
        """For each row, the pass@k of its item."""
        assert self.items is not None
        items, failed = renumber(rows.of(self.items)), (rows.of(self.scores) != 1).astype(float)
        return Tries(np.bincount(items).astype(float), sum_by(items, failed, 0)).pass_chance(k)[items]

    def shares(self, rows: Rows) -> Floats | float:
        return 1 if self.items is None else equal_shares(rows.of(self.items))

    def losses(self, rows: Rows) -> Grades:
        loss = rows.of(self.scores) * (1 if self.metric.better == "lower" else -1)
        return Grades(loss, self.shares(rows))

    def errors(self, rows: Rows) -> list[Floats]:
        return [rows.of(self.scores)]

    def distributions(self) -> list[Distribution]:
        return [] if self.is_pass_or_fail else [Distribution("The scores", self.scores, is_score=True)]
