"""One model's scores on a whole suite."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, ratio, sum_by
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.strata import Strata, Stratified
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution
from evalsheet.tasks.scores.predictions import ScoresPredictions


@dataclass(frozen=True, kw_only=True)
class SuitePredictions(ScoresPredictions):
    """Made once the rows are in order. `metric` is the overall score."""

    strata: Strata
    loss_of_a_point: tuple[float, ...]
    """For each benchmark: what turns its score into a loss on a scale that they all share."""

    def mean(self, rows: Rows) -> Estimator[Any]:
        return Stratified(rows, lambda within: within.of(self.scores), self.strata, self.items)

    def pass_at(self, rows: Rows, k: int) -> Estimator[Any]:
        return Stratified(rows, partial(self.pass_chances, k=k), self.strata, self.items)

    def losses(self, rows: Rows) -> Grades:
        codes = rows.of(self.strata.codes)
        return Grades(rows.of(self.scores) * np.take(self.loss_of_a_point, codes), self.shares(rows), strata=codes)

    def errors(self, rows: Rows) -> list[Floats]:
        """From each benchmark's own mean, or a harder one would look like errors that bunch."""
        losses, codes = self.losses(rows).loss, rows.of(self.strata.codes)
        return [losses - ratio(sum_by(codes, losses, 0), np.bincount(codes))[codes]]

    def distributions(self) -> list[Distribution]:
        return []
