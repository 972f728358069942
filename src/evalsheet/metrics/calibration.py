"""Metrics of whether probabilities can be taken at face value."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Floats, ratio, subtract
from evalsheet.metrics.metric import NON_NEGATIVE, UNBOUNDED, Metric


class Bins(NamedTuple):
    """Weighted sums in each bin of predicted probability, along the last axis."""

    weight: Floats
    predicted: Floats
    observed: Floats

    @property
    def gaps(self) -> Floats:
        return np.abs(subtract(self.observed, self.predicted))


class Squares(NamedTuple):
    """Weighted sums over rows, with the squared errors before and after isotonic regression on those same rows."""

    weight: Floats
    positives: Floats
    as_given: Floats
    isotonic: Floats


class NearLine(NamedTuple):
    """Weighted sums at a fitted logistic line. One Newton step from it refits the line to slightly different rows."""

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


def _slope(tally: NearLine) -> Floats:
    centre = ratio(tally.variance_x, tally.variance)
    return tally.refit(tally.error_x - centre * tally.error, tally.variance_xx - centre * tally.variance_x)


def _temperature(tally: NearLine) -> Floats:
    return ratio(1, tally.refit(tally.error_x, tally.variance_xx))


_calibration: Callable[..., Metric[Any]] = partial(Metric, family="Probabilities", better="lower", unit="index")
_NO_LINE = "no line fits, as the scores do not vary, or they split the outcomes perfectly"

ECE = _calibration(
    "ece", lambda tally: ratio(tally.gaps.sum(-1), tally.weight.sum(-1)), "Calibration error",
    "Gap between stated and actual chances",
    "Expected calibration error (ECE): the mean gap between the predicted and the observed rate, over bins of "
    "similar probability.",
)  # fmt: skip
MCE = _calibration(
    "mce", lambda tally: (tally.gaps / tally.weight).max(-1), "Largest calibration error", "Gap in the worst bin",
    "Maximum calibration error (MCE): the gap between the predicted and the observed rate in the worst bin.",
)  # fmt: skip
SLOPE = _calibration(
    "calibration_slope", _slope, "Calibration slope", "Whether the chances are too extreme",
    "The slope of a logistic regression of the outcome on the log odds. 1 is right, under 1 is overconfident, and "
    "over 1 is too timid.",
    better=None, bounds=UNBOUNDED, undefined=_NO_LINE,
)  # fmt: skip
INTERCEPT = _calibration(
    "calibration_intercept", lambda tally: tally.refit(tally.error, tally.variance), "Calibration intercept",
    "Whether the chances run high or low",
    "What must be added to every log odds, with the slope held at 1. 0 is right, and under 0 the chances are too high.",
    better="nearer zero", bounds=UNBOUNDED, undefined="only one outcome occurs",
)  # fmt: skip
RELIABILITY = _calibration(
    "brier_reliability", lambda tally: ratio(subtract(tally.as_given, tally.isotonic), tally.weight),
    "Brier reliability", "Error that recalibration could remove",
    "The part of the Brier score that comes from miscalibration: 0 is perfect.",
)  # fmt: skip
RESOLUTION = _calibration(
    "brier_resolution", lambda tally: subtract(_uncertainty(tally), ratio(tally.isotonic, tally.weight)),
    "Brier resolution", "Error removed by telling cases apart",
    "What the scores take off the Brier score by telling cases apart: 0 is no better than the base rate.",
    better="higher", bounds=(0, 0.25),
)  # fmt: skip
UNCERTAINTY = _calibration(
    "brier_uncertainty", _uncertainty, "Brier uncertainty", "Error of knowing only the base rate",
    "The Brier score of always predicting the base rate. Brier is uncertainty, less resolution, plus reliability.",
    better=None, bounds=(0, 0.25),
)  # fmt: skip
TEMPERATURE = _calibration(
    "temperature", _temperature, "Temperature", "What to divide the log odds by",
    "The number that the log odds are divided by to recalibrate them. Over 1, the model was overconfident.",
    better=None, bounds=NON_NEGATIVE, undefined=_NO_LINE,
)  # fmt: skip

METRICS = (ECE, MCE, SLOPE, INTERCEPT, RELIABILITY, RESOLUTION, UNCERTAINTY, TEMPERATURE)
