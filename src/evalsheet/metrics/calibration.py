"""Metrics of whether probabilities can be taken at face value."""

from dataclasses import dataclass

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, subtract
from evalsheet.metrics.metric import NON_NEGATIVE, UNBOUNDED, Catalogue
from evalsheet.metrics.tally import Additive


@dataclass(frozen=True)
class Bins(Additive):
    """Weighted sums in each bin of predicted probability, along the last axis."""

    weight: Floats
    predicted: Floats
    observed: Floats

    @classmethod
    def of(cls, probabilities: Floats, weights: Floats, starts: Ints) -> "Bins":
        """From rising probabilities, the weight of the negatives and the positives at each, and each bin's first."""
        both = weights.sum(0)
        return cls(*(np.add.reduceat(column, starts) for column in (both, both * probabilities, weights[1])))

    @property
    def gaps(self) -> Floats:
        return np.abs(subtract(self.observed, self.predicted))


@dataclass(frozen=True)
class Squares(Additive):
    """Weighted sums over rows, with the squared errors before and after isotonic regression on those same rows."""

    weight: Floats
    positives: Floats
    as_given: Floats
    isotonic: Floats


@dataclass(frozen=True)
class Events(Additive):
    """Weighted sums over rows: of the outcomes, and of their probabilities."""

    weight: Floats
    observed: Floats
    expected: Floats


@dataclass(frozen=True)
class NewtonSums(Additive):
    """The score and information of a logistic fit. One Newton step refits it to slightly different rows."""

    weight: Floats
    start: Floats
    """The fitted parameter, times the weight."""
    error: Floats
    error_x: Floats
    variance: Floats
    variance_x: Floats
    variance_xx: Floats

    def refit(self, gradient: Floats, information: Floats) -> Floats:
        return ratio(self.start, self.weight) + ratio(gradient, information)


def _uncertainty(tally: Squares) -> Floats:
    base_rate = ratio(tally.positives, tally.weight)
    return base_rate * (1 - base_rate)


def _slope(tally: NewtonSums) -> Floats:
    centre = ratio(tally.variance_x, tally.variance)
    return tally.refit(tally.error_x - centre * tally.error, tally.variance_xx - centre * tally.variance_x)


def _temperature(tally: NewtonSums) -> Floats:
    return ratio(1, tally.refit(tally.error_x, tally.variance_xx))


_calibration = Catalogue(family="Probabilities", better="lower", unit="index")
_NO_LINE = "no line fits, as the scores do not vary, or they split the outcomes perfectly"

ECE = _calibration(
    "ece", lambda tally: ratio(tally.gaps.sum(-1), tally.weight.sum(-1)), "Calibration error",
    "Gap between stated and actual chances",
    "Expected calibration error (ECE): the mean gap between the predicted and the observed rate, over bins of "
    "similar probability.",
    tally=Bins,
)  # fmt: skip
MCE = _calibration(
    "mce", lambda tally: (tally.gaps / tally.weight).max(-1), "Largest calibration error", "Gap in the worst bin",
    "Maximum calibration error (MCE): the gap between the predicted and the observed rate in the worst bin.",
    tally=Bins,
)  # fmt: skip
MEAN_PREDICTION = _calibration(
    "mean_prediction", lambda tally: ratio(tally.expected, tally.weight), "Mean prediction", "Events predicted",
    "The mean of the probabilities, which is the share of cases that the model expects to be positive.",
    better=None, unit="share", tally=Events,
)  # fmt: skip
OBSERVED_EXPECTED = _calibration(
    "observed_expected", lambda tally: ratio(tally.observed, tally.expected), "Observed / expected",
    "Events against the number predicted",
    "The events that happened, over the number that the probabilities add up to. 1 is right, and over 1 the chances "
    "are too low.",
    better=None, bounds=NON_NEGATIVE, undefined="every probability is 0", tally=Events,
)  # fmt: skip
SLOPE = _calibration(
    "calibration_slope", _slope, "Calibration slope", "Whether the chances are too extreme",
    "The slope of a logistic regression of the outcome on the log odds. 1 is right, under 1 is overconfident, and "
    "over 1 is too timid.",
    better=None, bounds=UNBOUNDED, undefined=_NO_LINE, tally=NewtonSums,
)  # fmt: skip
INTERCEPT = _calibration(
    "calibration_intercept", lambda tally: tally.refit(tally.error, tally.variance), "Calibration intercept",
    "Whether the chances run high or low",
    "What must be added to every log odds, with the slope held at 1. 0 is right, and under 0 the chances are too high.",
    better="nearer zero", bounds=UNBOUNDED, undefined="only one outcome occurs", tally=NewtonSums,
)  # fmt: skip
RELIABILITY = _calibration(
    "brier_reliability", lambda tally: ratio(subtract(tally.as_given, tally.isotonic), tally.weight),
    "Brier reliability", "Error that recalibration could remove",
    "The part of the Brier score that comes from miscalibration: 0 is perfect.",
    tally=Squares,
)  # fmt: skip
RESOLUTION = _calibration(
    "brier_resolution", lambda tally: subtract(_uncertainty(tally), ratio(tally.isotonic, tally.weight)),
    "Brier resolution", "Error removed by telling cases apart",
    "What the scores take off the Brier score by telling cases apart: 0 is no better than the base rate.",
    better="higher", bounds=(0, 0.25), tally=Squares,
)  # fmt: skip
UNCERTAINTY = _calibration(
    "brier_uncertainty", _uncertainty, "Brier uncertainty", "Error of knowing only the base rate",
    "The Brier score of always predicting the base rate. Brier is uncertainty, less resolution, plus reliability.",
    better=None, bounds=(0, 0.25), tally=Squares,
)  # fmt: skip
TEMPERATURE = _calibration(
    "temperature", _temperature, "Temperature", "What to divide the log odds by",
    "The number that the log odds are divided by to recalibrate them. Over 1, the model was overconfident.",
    better=None, bounds=NON_NEGATIVE, undefined=_NO_LINE, tally=NewtonSums,
)  # fmt: skip

METRICS = _calibration.metrics
