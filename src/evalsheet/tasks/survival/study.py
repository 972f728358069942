"""What this task's analyses share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.estimators.estimator import Scorecard
from evalsheet.predictions.protocol import Baselines, column_baselines
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.estimators import AtHorizon
from evalsheet.tasks.survival.metrics import C_INDEX, OBSERVED_RISK
from evalsheet.tasks.survival.outcomes import FollowUp
from evalsheet.tasks.survival.plan import Plan, plan_cuts
from evalsheet.tasks.survival.predictions import SurvivalPredictions
from evalsheet.tasks.survival.status import EVENT


@dataclass(frozen=True)
class SurvivalStudy(Study[SurvivalCard, SurvivalPredictions]):
    @cached_property
    def by_horizon(self) -> dict[float, Scorecard]:
        """In rising order. The main horizon's estimators are those of the study's own scorecard."""
        main = {metric: each for metric, each in self.of_the_task(self.scorecard).items() if metric is not C_INDEX}
        return {
            time: main if time == self.card.horizon else self.model.at(self.model.follow_up(self.rows, time))
            for time in sorted(self.card.horizons)
        }

    def follow_up(self, horizon: float) -> FollowUp:
        return follow_up_of(self.by_horizon[horizon])

    def baselines_at(self, horizon: float) -> Baselines:
        scorecard = self.by_horizon[horizon]
        if horizon == self.card.horizon:
            return {metric: baseline for metric, baseline in self.baselines.items() if metric in scorecard}
        baselines, rule = self.simple_baselines(scorecard), self.models.baseline
        if rule and (column := self.card.baseline.column):
            baselines |= column_baselines(column, rule.at(self.follow_up(horizon)))
        return baselines

    @cached_property
    def inverted(self) -> list[str]:
        scorecards = {"model": self.scorecard, **self.rivals}
        return [name for name, scorecard in scorecards.items() if scorecard[C_INDEX].interval(C_INDEX).high < 0.5]

    @cached_property
    def plan(self) -> Plan:
        is_event = self.rows.of(self.model.truth) == EVENT
        return plan_cuts(self, int(np.count_nonzero(is_event)))


def follow_up_of(scorecard: Scorecard) -> FollowUp:
    estimator = scorecard[OBSERVED_RISK]
    assert isinstance(estimator, AtHorizon)
    return estimator.follow_up
