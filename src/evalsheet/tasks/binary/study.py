"""What this task's analyses share."""

from dataclasses import dataclass
from functools import cached_property

from evalsheet.analysis.study import Study
from evalsheet.analysis.sweep import Sweep, ranked
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Tuning
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.plan import Plan, plan_cuts


@dataclass(frozen=True, kw_only=True)
class BinaryStudy(Study[BinaryCard, TwoClassPredictions]):
    tuning: Tuning | None
    """How the threshold was chosen, if from the data."""
    training_rate: float | None
    """The base rate in training, from the card or from the training rows."""

    @property
    def sweep(self) -> Sweep | None:
        """None for a model with no scores."""
        estimator = ranked(self.scorecard)
        return Sweep(self.model, estimator.scores, estimator.weights) if estimator else None

    @cached_property
    def plan(self) -> Plan:
        """Only for a model with scores."""
        return plan_cuts(self, self.tuning)
