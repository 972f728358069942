"""A behavioural test suite (Ribeiro et al., 2020): whether the model fails each case."""

from dataclasses import dataclass, replace

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.metrics.means import Proportion
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.reading.keys import NONE
from evalsheet.tasks.behaviour.metrics import FAILURE_RATE, METRICS


@dataclass(frozen=True)
class BehaviourPredictions(PerRow):
    failed: Bools
    capability: Ints
    test: Ints
    kind: Ints
    names: tuple[list[str], list[str], list[str]]
    """Of the capabilities, the tests and the types. There are no types if the file gives none."""
    expected: Ints
    """A code for the label that a case expects, or NONE where the file shows none."""
    is_constant: bool
    """Whether the model's outputs are the same on every case."""

    @property
    def skill(self) -> Skill:
        return Skill(FAILURE_RATE, 0)

    def on(self, rows: Rows) -> Scorecard:
        return measure(METRICS, self, {Proportion: lambda metric: proportion(rows, metric.of_rows(self))})

    def with_commonest_label(self, rows: Rows) -> "BehaviourPredictions | None":
        """This model, if it gave one label wherever a label is expected. None unless different ones are.

        A constant passes every test of invariance and direction, so those cases keep the model's own results.
        """
        expected = rows.of(self.expected)
        totals = np.bincount(expected[expected != NONE], rows.weights[expected != NONE])
        if np.count_nonzero(totals) < 2:
            return None
        return replace(self, failed=np.where(self.expected == NONE, self.failed, self.expected != totals.argmax()))

    def losses(self, rows: Rows) -> Grades:
        return Grades(rows.of(self.failed).astype(float), strata=rows.of(self.test))

    def errors(self, rows: Rows) -> list[Floats]:
        return [rows.of(self.failed).astype(float)]

    def distributions(self) -> list[Distribution]:
        return [Distribution("The mix of capabilities", self.capability, self.names[0])]
