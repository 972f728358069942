"""Metrics of how near probabilities come to what happened."""

from dataclasses import dataclass

import numpy as np

from evalsheet.arrays import Bools, Floats, ratio
from evalsheet.metrics.metric import NON_NEGATIVE, Catalogue
from evalsheet.metrics.tally import Additive

CLIP = 1e-15


@dataclass(frozen=True)
class Losses(Additive):
    """Weighted sums over rows."""

    weight: Floats
    positives: Floats
    squared: Floats
    logarithmic: Floats

    @classmethod
    def of(cls, truth: Bools, probabilities: Floats, weights: Floats | None = None) -> "Losses":
        return cls.of_one(truth, probabilities).weighted(weights).summed()

    @classmethod
    def of_one(cls, outcome: Floats | Bools | float, probability: Floats) -> "Losses":
        """What one row of weight 1 adds."""
        chance_given = np.abs(np.logical_not(outcome) - probability)
        one, positives = np.broadcast_to(1.0, chance_given.shape), np.broadcast_to(outcome, chance_given.shape)
        return cls(one, positives, np.square(1 - chance_given), -np.log(np.maximum(chance_given, CLIP)))

    def predicting(self, probability: float | None) -> "Losses":
        """The same rows, all given one probability: by default, their own base rate."""
        given = ratio(self.positives, self.weight) if probability is None else np.asarray(probability)
        negatives = self.weight - self.positives
        pairs = zip(self.of_one(0, given), self.of_one(1, given), strict=True)
        return Losses(*(negatives * if_negative + self.positives * if_positive for if_negative, if_positive in pairs))


_loss = Catalogue(tally=Losses, family="Probabilities", better="lower", unit="index")

BRIER = _loss(
    "brier", lambda tally: ratio(tally.squared, tally.weight), "Brier score", "Error of the probabilities",
    "The mean squared gap between the probability and what happened: 0 is perfect.",
)  # fmt: skip
LOG_LOSS = _loss(
    "log_loss", lambda tally: ratio(tally.logarithmic, tally.weight), "Log loss", "Surprise at what happened",
    "The mean of minus the natural log of the probability given to what happened: 0 is perfect. Confident mistakes "
    "weigh heavily.",
    bounds=NON_NEGATIVE,
)  # fmt: skip

METRICS = _loss.metrics
