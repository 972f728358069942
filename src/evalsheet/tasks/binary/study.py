"""What this task's analyses share."""

from dataclasses import dataclass
from functools import cached_property

from evalsheet.analysis.study import Study
from evalsheet.analysis.sweep import Sweep, ranked
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Tuning
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.plan import Plan, RivalPlan, plan_cuts, plan_rivals


@dataclass(frozen=True, kw_only=True)
class BinaryStudy(Study[BinaryCard, TwoClassPredictions]):
    tuning: Tuning | None
    """How the threshold was chosen, if from the data."""
    training_rate: float | None
    """The base rate in training, from the card or from the training rows."""
    queues: list[Rows]
    """Each has a top share of its own."""

    @property
    def sweep(self) -> Sweep | None:
        """None for a model with no scores."""
        estimator = ranked(self.scorecard)
        return Sweep(self.model, estimator.scores, estimator.weights) if estimator else None

    @cached_property
    def plan(self) -> Plan:
        """Only for a model with scores."""
        return plan_cuts(self, self.tuning, self.queues)

    @cached_property
    def rival_plans(self) -> dict[str, RivalPlan]:
        """Likewise, and for the rivals that have scores."""
        return plan_rivals(self, self.plan)
