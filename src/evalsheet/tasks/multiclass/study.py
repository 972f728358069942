"""What this task's analyses share."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evalsheet.analysis.cuts import Cuts
from evalsheet.analysis.score_cuts import asked_for, bin_edges, cut_scores
from evalsheet.analysis.study import Study
from evalsheet.arrays import positions
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.classes import ECE
from evalsheet.metrics.decisions import Stakes
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.stats.rounding import round_marks
from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.multiclass.predictions import MulticlassPredictions

ROUND_CUTOFFS = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]


class TopLabel(NamedTuple):
    """A two-class view: the outcome is whether the chosen class is right, and the confidence is its probability."""

    model: TwoClassPredictions
    scores: Scores
    reliability: Reliability
    cutoffs: list[float]
    """Those to tabulate."""
    cuts: Cuts


@dataclass(frozen=True)
class MulticlassStudy(Study[MulticlassCard, MulticlassPredictions]):
    @cached_property
    def top_label(self) -> TopLabel | None:
        """None for a model that gives no confidence."""
        model, card, reliability = self.model, self.card, self.scorecard.get(ECE)
        if model.confidence is None or not isinstance(reliability, Reliability):
            return None
        top = TwoClassPredictions(
            model.right, model.confidence, "probability", None, None, Stakes(), model.calibration, within=model.within
        )
        scores = Scores(self.rows, model.right, model.confidence)
        table = card.threshold.table or _cutoffs(top, scores)
        asked = asked_for(card.threshold.table, table, card.gates)
        cuts = cut_scores(self, top, scores, [*table, *bin_edges(scores, reliability)], asked)
        cutoffs = sorted({0, *asked, *(each for each in table if cuts.allows(each))})
        return TopLabel(top, scores, reliability, cutoffs, cuts)


def _cutoffs(top: TwoClassPredictions, scores: Scores) -> list[float]:
    """Round ones where enough of them fall among the confidences, and otherwise ones near their deciles."""
    marks = np.unique(scores.scores[positions(scores.weights.sum(0), [0.01, *np.arange(1, 10) / 10, 0.98])])
    inside = [cutoff for cutoff in ROUND_CUTOFFS if marks[0] < cutoff <= marks[-1]]
    return inside if len(inside) >= 5 else round_marks(marks, top.threshold_in)
