"""A binary model, from its scores, its labels or both."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np
from scipy.special import expit

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.card.tasks import Calibration, ScoreType
from evalsheet.metrics import decisions, ranking
from evalsheet.metrics.decisions import BASE_RATE, COST, F_BETA, NET_BENEFIT, Stakes
from evalsheet.metrics.probabilities import BRIER, ECE, LOG_LOSS
from evalsheet.samples.decisions import Decisions, confusion_cells
from evalsheet.samples.probabilities import Probabilities, Reliability
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Scorecard
from evalsheet.samples.scores import Scores

EVEN_ODDS: dict[ScoreType, float] = {"probability": 0.5, "logit": 0.0}


@dataclass(frozen=True)
class Classifier:
    truth: Bools
    scores: Floats | None
    score_type: ScoreType
    threshold: float | None
    labels: Bools | None
    """These make the decisions when there is no threshold."""
    stakes: Stakes
    calibration: Calibration

    @property
    def has_probabilities(self) -> bool:
        return self.scores is not None and self.score_type != "ranking"

    @property
    def decides(self) -> bool:
        return self.threshold is not None or self.labels is not None

    def to_probability(self, scores: Floats) -> Floats:
        return expit(scores) if self.score_type == "logit" else scores

    def take(self, order: Ints) -> "Classifier":
        scores = None if self.scores is None else self.scores[order]
        labels = None if self.labels is None else self.labels[order]
        return replace(self, truth=self.truth[order], scores=scores, labels=labels)

    def at(self, threshold: float) -> "Classifier":
        risk = float(self.to_probability(np.asarray(threshold))) if self.has_probabilities else nan
        return replace(self, threshold=threshold, stakes=replace(self.stakes, risk=risk))

    def on(self, rows: Rows) -> Scorecard:
        return self.ranking(rows) | self.decisions(rows)

    def ranking(self, rows: Rows) -> Scorecard:
        if self.scores is None:
            return {}
        scores = Scores(rows, self.truth, self.scores)
        scorecard: Scorecard = dict.fromkeys(ranking.METRICS, scores)
        if self.has_probabilities:
            scorecard |= dict.fromkeys((BRIER, LOG_LOSS), Probabilities(scores, self.to_probability))
            scorecard[ECE] = Reliability(scores, self.to_probability, self.calibration)
        return scorecard

    def decisions(self, rows: Rows) -> Scorecard:
        stakes = self.stakes
        needs = {F_BETA: stakes.beta, COST: stakes.miss, NET_BENEFIT: stakes.risk}
        supported = [metric for metric in decisions.METRICS if not np.isnan(needs.get(metric, 0))]
        return dict.fromkeys(supported if self.decides else [BASE_RATE], Decisions(rows, self._cells, stakes))

    @cached_property
    def _cells(self) -> Ints:
        if self.scores is not None and self.threshold is not None:
            return confusion_cells(self.truth, self.scores >= self.threshold)
        return confusion_cells(self.truth, False if self.labels is None else self.labels)
