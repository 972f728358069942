"""A model of two classes, from its scores, its labels or both."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import TypeVar

import numpy as np
from scipy.special import expit, logit

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.card.decisions import Calibration, ScoreType
from evalsheet.dataset.merged import Within
from evalsheet.estimators.decisions import Decisions
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.merged_scores import MergedScores, Ties
from evalsheet.estimators.probabilities import Probabilities
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import Source, measure
from evalsheet.estimators.scores import Scores
from evalsheet.metrics import decisions, probabilities, ranking
from evalsheet.metrics.calibration import ECE, Bins
from evalsheet.metrics.decisions import BALANCED_ACCURACY, Confusion, Stakes, confusion_cells
from evalsheet.metrics.probabilities import Losses
from evalsheet.metrics.ranking import Ranked
from evalsheet.predictions.group_means import group_means
from evalsheet.predictions.losses import Grades, Outcomes, grade_labels
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.stats.rounding import roundest

OF_SCORES = (*ranking.METRICS, *probabilities.METRICS, ECE)
"""The other metrics of calibration take a fit or say little, so not every slice is given them."""
EVEN_ODDS: dict[ScoreType, float] = {"probability": 0.5, "logit": 0.0}
Values = TypeVar("Values", float, Floats)


def nearest_to_certain(chances: Floats) -> float:
    """What a probability of exactly 0 stands for where its log odds are needed: half of the next smallest."""
    doubts = np.minimum(chances, 1 - chances)
    return max(float(doubts.min(where=doubts > 0, initial=0.02)) / 2, 1e-300)


@dataclass(frozen=True)
class TwoClassPredictions(PerRow):
    truth: Bools
    scores: Floats | None
    score_type: ScoreType
    threshold: float | None
    labels: Bools | None
    """These make the decisions when there is no threshold."""
    stakes: Stakes
    calibration: Calibration
    held_out: Bools | None = None
    """For a threshold chosen on the scored rows: each row's flag under a threshold chosen without it."""
    is_turned: bool = False
    """The user's scores run the other way. `scores` and `threshold` were turned, so that higher is still positive."""
    on_request: frozenset[str] = frozenset()
    """The keys of the metrics that it has only because the card asks for them."""
    within: Within | None = None
    """Where the scores were merged into cells. It is turned as they are."""

    @property
    def has_probabilities(self) -> bool:
        return self.scores is not None and self.score_type != "ranking"

    @property
    def decides(self) -> bool:
        return self.threshold is not None or self.labels is not None

    def turned(self, values: Values) -> Values:
        """Scores or thresholds, from the user's scale to this one's, or back."""
        if not self.is_turned:
            return values
        # Rounded, so that 1 − 0.7 ties with 0.3.
        turned = np.round(1 - values, 15) if self.score_type == "probability" else 0.0 - values
        return turned if isinstance(values, np.ndarray) else float(turned)

    def to_probability(self, scores: Floats) -> Floats:
        return expit(scores) if self.score_type == "logit" else scores

    @cached_property
    def nearest_to_certain(self) -> float:
        assert self.scores is not None
        return nearest_to_certain(self.scores)

    def to_log_odds(self, scores: Floats) -> Floats:
        if self.score_type == "logit":
            return scores
        limit = -logit(self.nearest_to_certain)
        return np.asarray(np.clip(logit(scores), -limit, limit))

    def chances(self, rows: Rows) -> Floats:
        assert self.scores is not None
        if not self.within:
            return self.to_probability(rows.of(self.scores))
        return np.asarray(self.to_probability(rows.of(self.within.points)).mean(0))

    def threshold_in(self, above: float, at_most: float) -> float:
        """A round one in (above, at_most]. Among merged scores, only a cell's edge gives exact counts."""
        if not self.within:
            return roundest(above, at_most)
        first, last = np.searchsorted(edges := self.within.edges, [above, at_most], "right")
        inside: list[float] = edges[first:last].tolist()
        if not inside:
            return float(np.nextafter(edges[last - 1], np.inf))
        return min(reversed(inside), key=lambda edge: len(repr(edge)))

    def losses(self, rows: Rows) -> Outcomes | Grades:
        if self.scores is None:
            truth, stakes = rows.of(self.truth), self.stakes
            prices = np.where(truth, stakes.miss, stakes.false_alarm) if stakes.miss * stakes.false_alarm > 0 else 1
            return grade_labels(truth, rows.of(self.flags), rows.weights, prices)
        return Outcomes(
            rows.of(self.truth).astype(float), self.to_probability(rows.of(self.scores)), self.has_probabilities
        )

    def errors(self, rows: Rows) -> list[Floats]:
        truth = rows.of(self.truth).astype(float)
        guesses: list[Floats] = [rows.of(self.flags).astype(float)] if self.decides else []
        if self.has_probabilities and self.scores is not None:
            guesses.append(self.to_probability(rows.of(self.scores)))
        elif self.scores is not None:
            scores = rows.of(self.scores)
            guesses.append(np.searchsorted(np.sort(scores), scores) / len(scores))
        return [truth - guesses[-1], *(np.abs(truth - guess) for guess in guesses)]

    @property
    def skill(self) -> Skill:
        return Skill(BALANCED_ACCURACY if self.scores is None else ranking.ROC_AUC, 0.5)

    @property
    def own_score(self) -> Floats | None:
        return self.scores

    def group_only(self, rows: Rows, codes: Ints, folds: Ints) -> tuple["TwoClassPredictions", Floats]:
        means, spreads = group_means(self.truth.astype(float), rows, codes, folds)
        bare = replace(self, score_type="ranking", threshold=None, held_out=None, within=None)
        if self.scores is None:
            return replace(bare, labels=means > np.nanmean(means)), spreads
        return replace(bare, scores=means, labels=None), spreads

    def distributions(self) -> list[Distribution]:
        outcomes = Distribution("The mix of outcomes", self.truth, ("negative", "positive"))
        if self.scores is None:
            return [outcomes, Distribution("The mix of predictions", self.flags, ("cleared", "flagged"))]
        return [outcomes, Distribution("The scores", self.turned(self.scores), is_score=True)]

    def threshold_for(self, score_type: ScoreType) -> float | None:
        """For another model with no threshold of its own: the same probability as this one's, if it has one."""
        if self.threshold is None or "ranking" in (score_type, self.score_type):
            return EVEN_ODDS.get(score_type)
        convert = np.asarray if score_type == self.score_type else logit if score_type == "logit" else expit
        return float(np.clip(convert(self.threshold), -1e100, 1e100))

    def at(self, threshold: float, held_out: Bools | None = None) -> "TwoClassPredictions":
        risk = float(self.to_probability(np.asarray(threshold))) if self.has_probabilities else nan
        return replace(self, threshold=threshold, stakes=replace(self.stakes, risk=min(risk, 1)), held_out=held_out)

    def on(self, rows: Rows) -> Scorecard:
        return self.ranking(rows) | self.decisions(rows)

    def ranking(self, rows: Rows) -> Scorecard:
        if self.scores is None:
            return {}
        points, columns = self.within.points if self.within else None, (rows, self.truth, self.scores)
        scores = Scores(*columns) if points is None else MergedScores(*columns, points, self._ties)
        sources: dict[type, Source] = {Ranked: scores}
        if self.has_probabilities:
            sources[Losses] = Probabilities(scores, self.to_probability, points)
            sources[Bins] = Reliability(scores, self.to_probability, self.calibration, points)
        return measure(OF_SCORES, self, sources)

    def decisions(self, rows: Rows) -> Scorecard:
        metrics = [metric for metric in decisions.METRICS if self.decides or not metric.needs_threshold]
        return measure(metrics, self, {Confusion: self._decider(rows)})

    def _decider(self, rows: Rows) -> Decisions:
        return Decisions(rows, self._cells, self.stakes, self._held_out_cells)

    @cached_property
    def _ties(self) -> Ties:
        assert self.scores is not None
        assert self.within
        scores, first = np.unique(self.scores, return_index=True)
        return Ties(scores, self.within.tied[first])

    @cached_property
    def _held_out_cells(self) -> Ints | None:
        return None if self.held_out is None else confusion_cells(self.truth, self.held_out)

    @cached_property
    def flags(self) -> Bools:
        if self.scores is not None and self.threshold is not None:
            return self.scores >= self.threshold
        return np.zeros(len(self.truth), bool) if self.labels is None else self.labels

    @property
    def decision_bands(self) -> Ints:
        """In rising order, the sets of rows whose outcomes its decisions count apart."""
        return self.flags.astype(np.int8)

    @cached_property
    def _cells(self) -> Ints:
        return confusion_cells(self.truth, self.flags)
