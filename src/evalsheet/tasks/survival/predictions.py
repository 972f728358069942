"""One model's ranking of the cases, and its risks at each horizon."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.ranking import distinct_scores, weight_from
from evalsheet.predictions.group_means import group_means
from evalsheet.predictions.losses import Events
from evalsheet.predictions.protocol import Distribution, Skill
from evalsheet.tasks.survival import estimators
from evalsheet.tasks.survival.metrics import (
    BRIER,
    C_INDEX,
    DECISIONS,
    OBSERVED_EXPECTED,
    OBSERVED_RISK,
    PREDICTED_RISK,
    ROC_AUC,
)
from evalsheet.tasks.survival.outcomes import FollowUp, Outcomes
from evalsheet.tasks.survival.status import COMPETING, EVENT

CASE_MIX_BANDS = 20


@dataclass(frozen=True, eq=False)
class SurvivalPredictions:
    outcomes: Outcomes
    score: Floats | None
    """Higher means sooner."""
    risks: dict[float, Floats]
    """Of the event, by each horizon that it has them for."""
    horizon: float | None
    """The main one, whose metrics are in the scorecard."""
    threshold: float | None

    def take(self, order: Ints) -> Self:
        risks = {time: each[order] for time, each in self.risks.items()}
        score = None if self.score is None else self.score[order]
        return replace(self, outcomes=self.outcomes.take(order), score=score, risks=risks)

    def arrays(self) -> list[NDArray[Any]]:
        scores = [] if self.score is None else [self.score]
        return [self.outcomes.durations, self.outcomes.endings, *scores, *self.risks.values()]

    @property
    def skill(self) -> Skill:
        return Skill(C_INDEX, 0.5)

    @property
    def ranking(self) -> Floats:
        """What the C-index is of."""
        return self.risks[self.horizon or 0] if self.score is None else self.score

    @cached_property
    def ranks(self) -> Ints:
        return distinct_scores(self.ranking)[1]

    @cached_property
    def truth(self) -> Ints:
        """How things stand at the main horizon: censored, the event, or known to be without it."""
        return np.where(self.outcomes.durations > (self.horizon or np.inf), np.int8(COMPETING), self.outcomes.endings)

    def follow_up(self, rows: Rows, horizon: float) -> FollowUp:
        return FollowUp(self.outcomes, rows, horizon)

    def on(self, rows: Rows) -> Scorecard:
        scorecard: Scorecard = {C_INDEX: estimators.Concordance(rows, self.outcomes, self.ranks)}
        return scorecard | self.at(self.follow_up(rows, self.horizon)) if self.horizon else scorecard

    def at(self, follow_up: FollowUp) -> Scorecard:
        """What the model supports at one horizon."""
        rows, horizon = follow_up.rows, follow_up.horizon
        if horizon not in self.risks:
            area: Scorecard = {} if self.score is None else {ROC_AUC: estimators.roc_auc(follow_up, self.ranks)}
            return area | {OBSERVED_RISK: estimators.observed(follow_up)}
        risks = rows.of(self.risks[horizon])
        scorecard: Scorecard = {
            ROC_AUC: estimators.roc_auc(follow_up, self._ranks_of_risks[horizon]),
            BRIER: estimators.brier(follow_up, risks),
            OBSERVED_RISK: estimators.observed(follow_up),
            PREDICTED_RISK: Means(rows, partial(np.asarray, risks)),
            OBSERVED_EXPECTED: estimators.observed(follow_up, risks),
        }
        decides = self.threshold and horizon == self.horizon
        return scorecard | self.decisions(follow_up, self.threshold or 0) if decides else scorecard

    def decisions(self, follow_up: FollowUp, threshold: float) -> Scorecard:
        risks = follow_up.rows.of(self.risks[follow_up.horizon])
        return dict.fromkeys(DECISIONS, estimators.Flagged(follow_up, risks, threshold))

    def errors(self, rows: Rows) -> list[Floats]:
        """Only signed ones. Their size follows the length of follow-up, and so the date of entry, for any model."""
        if self.horizon in self.risks and (table := self.follow_up(rows, self.horizon).table).reaches.all():
            return [table.pseudo_observations - rows.of(self.risks[self.horizon])]
        return [self._martingale_residuals(rows)]

    @property
    def own_score(self) -> Floats:
        return self.ranking

    def group_only(self, rows: Rows, codes: Ints, folds: Ints) -> tuple[Self, Floats]:
        residuals = np.zeros(len(self.ranking))
        residuals[rows.index] = self._martingale_residuals(rows)
        means, spreads = group_means(residuals, rows, codes, folds)
        return replace(self, score=means, risks={}, horizon=None), spreads

    def expected_skill(self, rows: Rows, whole: Rows) -> float:
        """The model-based concordance, with each band of the ranking at the event rate that it has in the whole."""
        edges = np.quantile(whole.of(self.ranking), np.arange(1, CASE_MIX_BANDS) / CASE_MIX_BANDS)
        all_bands, bands = (np.searchsorted(edges, each.of(self.ranking)) for each in (whole, rows))
        is_event = whole.of(self.outcomes.endings) == EVENT
        exposure = _hazard_lived_through(whole.of(self.outcomes.steps), is_event, whole.weights)
        events, expected = (sum_by(all_bands, whole.weights * each, CASE_MIX_BANDS) for each in (is_event, exposure))
        rates, shares = np.nan_to_num(ratio(events, expected)), rows.sum_by(bands, CASE_MIX_BANDS)
        # The chance that a pair is comparable, and that the case of the first band then has the earlier event.
        either = np.add.outer(rates, rates)
        first = (
            np.outer(shares, shares)
            * -np.expm1(-either * exposure.mean())
            * np.nan_to_num(ratio(rates[:, None], either))
        )
        return float(ratio(np.tril(first, -1).sum() + np.trace(first) / 2, first.sum()))

    def with_outputs_from(self, order: Ints) -> Self:
        return replace(self.take(order), outcomes=self.outcomes)

    def _martingale_residuals(self, rows: Rows) -> Floats:
        """Each row's event, less what any row would be expected to have in as long."""
        is_event = rows.of(self.outcomes.endings) == EVENT
        return np.asarray(is_event - _hazard_lived_through(rows.of(self.outcomes.steps), is_event, rows.weights))

    def losses(self, rows: Rows) -> Events:
        """Events against those expected while each row was followed, which holds however the rows were censored."""
        steps, endings = rows.of(self.outcomes.steps), rows.of(self.outcomes.endings)
        # A risk allows for competing events, so a row that had one stays exposed (Fine and Gray, 1999).
        steps, is_event = np.where(endings == COMPETING, steps.max(), steps), rows.of(self.truth) == EVENT
        if self.horizon not in self.risks:
            exposure = _hazard_lived_through(steps, is_event, rows.weights)
            return Events(is_event.astype(float), exposure, rows.of(self.ranking), is_rate=False)
        rates = -np.log1p(-np.clip(rows.of(self.risks[self.horizon]), 1e-9, 1 - 1e-9))
        exposure = _hazard_lived_through(steps, is_event, rows.weights, rates)
        return Events(is_event.astype(float), np.nan_to_num(ratio(exposure, exposure.max())), rates)

    def distributions(self) -> list[Distribution]:
        return [
            Distribution("The length of follow-up", self.outcomes.durations),
            Distribution("The scores", self.ranking, is_score=True),
        ]

    @cached_property
    def _ranks_of_risks(self) -> dict[float, Ints]:
        return {t: self.ranks if each is self.ranking else distinct_scores(each)[1] for t, each in self.risks.items()}


def _hazard_lived_through(steps: Ints, is_event: Bools, weights: Floats, rates: Floats | float = 1) -> Floats:
    """The Nelson-Aalen cumulative hazard at each row's own time or, given the rows' rates, Breslow's."""
    at_risk = weight_from(sum_by(steps, weights * rates, 0))
    return np.asarray((sum_by(steps, weights * is_event, 0) / at_risk).cumsum()[steps])
