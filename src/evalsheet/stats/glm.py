"""Generalised linear models with a canonical link (Nelder and Wedderburn, 1972), under a slight ridge."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, xlogy

from evalsheet.arrays import Floats
from evalsheet.stats.likelihood import Likelihood, maximise


class Family(NamedTuple):
    mean: Callable[[Floats], Floats]
    """From the linear predictor."""
    variance: Callable[[Floats], Floats]
    """From the mean."""
    deviance: Callable[[Floats, Floats], Floats]
    """From the outcome and the linear predictor."""
    loss: str
    """The usual name of what the deviance measures."""


def _binomial_deviance(outcome: Floats, log_odds: Floats) -> Floats:
    """For outcomes of 0 or 1."""
    return np.asarray(-2 * (log_expit(log_odds) - (1 - outcome) * log_odds))


def _poisson_mean(log_mean: Floats) -> Floats:
    # A trial step of the fit can go far enough to overflow.
    return np.exp(np.minimum(log_mean, 50))


def _poisson_deviance(count: Floats, log_mean: Floats) -> Floats:
    return np.asarray(2 * (xlogy(count, count) - count * np.minimum(log_mean, 50) - count + _poisson_mean(log_mean)))


BINOMIAL = Family(expit, lambda mean: mean * (1 - mean), _binomial_deviance, "log loss")
POISSON = Family(_poisson_mean, np.asarray, _poisson_deviance, "Poisson deviance")
NORMAL = Family(np.asarray, np.ones_like, lambda outcome, mean: np.square(outcome - mean), "squared error")


def fit_glm(family: Family, inputs: Floats, outcome: Floats, weights: Floats, offset: Floats, ridge: float) -> Floats:
    """The coefficients. `inputs` are by input and then by row, and `ridge` is in the units of the summed weights."""
    shares, penalty = weights / len(weights), ridge / len(weights)

    def likelihood(coefficients: Floats) -> Likelihood:
        linear = offset + coefficients @ inputs
        mean = family.mean(linear)
        log = -(shares @ family.deviance(outcome, linear) + penalty * coefficients @ coefficients) / 2
        information = (inputs * (shares * family.variance(mean))) @ inputs.T + penalty * np.eye(len(inputs))
        return Likelihood(float(log), inputs @ (shares * (outcome - mean)) - penalty * coefficients, information)

    start = np.zeros(len(inputs))
    peak = maximise(likelihood, start)
    return peak.parameters if peak else start
