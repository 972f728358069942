"""The decisions at any threshold, read off the running totals of one tally."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats, Ints
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.decisions import Confusion
from evalsheet.metrics.ranking import ROC_AUC, weight_from
from evalsheet.predictions.two_class import TwoClassPredictions


def ranked(scorecard: Scorecard) -> Scores | None:
    """The scorecard's rows, tallied by distinct score. None for a model that gives only labels."""
    estimator = scorecard.get(ROC_AUC)
    return estimator if isinstance(estimator, Scores) else None


@dataclass(frozen=True)
class Sweep:
    """Confusion matrices at any thresholds, with no further pass over the rows."""

    model: TwoClassPredictions
    scores: Floats
    weights: Floats
    """Negatives, then positives, by distinct score."""

    @cached_property
    def flagged(self) -> Floats:
        """The negatives and the positives flagged from each distinct score up, and then from above them all."""
        return np.pad(weight_from(self.weights), ((0, 0), (0, 1)))

    def from_cells(self, cells: Ints) -> Confusion:
        """Flagging from each of these places among the distinct scores upwards."""
        flagged = self.flagged[:, cells]
        cleared = self.flagged[:, :1] - flagged
        return Confusion(np.column_stack([cleared[0], flagged[0], cleared[1], flagged[1]]), self.model.stakes)

    def at(self, thresholds: Floats) -> Confusion:
        tally = self.from_cells(np.searchsorted(self.scores, thresholds))
        return replace(tally, stakes=replace(tally.stakes, risk=self.model.to_probability(thresholds)))
