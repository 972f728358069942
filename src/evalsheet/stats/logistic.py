"""Logistic regression on one input, from the weight of each outcome at each of its values.

scikit-learn would do, and the tests check against it, but importing it takes as long as a whole small evaluation.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from evalsheet.arrays import Floats
from evalsheet.stats.influence import Linearised
from evalsheet.stats.likelihood import Likelihood, maximise

MOST_ROOT_STEPS = 1000


class Line(NamedTuple):
    intercept: float
    slope: float

    def chance(self, x: Floats) -> Floats:
        return np.asarray(expit(self.intercept + self.slope * x))

    def linearised_intercept(self, x: Floats, outcomes: Floats, weights: Floats) -> Linearised:
        """For the rows that both parameters were fitted to: the inverse information, times each row's score."""
        chances, inputs = self.chance(x), np.stack([np.ones_like(x), x])
        information = (inputs * (weights * chances * (1 - chances))) @ inputs.T / weights.sum()
        return Linearised(self.intercept, np.linalg.pinv(information)[0] @ inputs * (outcomes - chances))


def fit_line(x: Floats, weights: Floats, *, intercept: bool = True, slope: bool = True) -> Line | None:
    """`weights` are the negatives, then the positives. What is not fitted stays at 0, or 1 for the slope.

    None under separation, where a steeper or a higher line would always fit better.
    """
    negatives, positives = (x[side > 0] for side in weights)
    if not len(negatives) or not len(positives):
        return None
    if slope and intercept and (negatives.max() <= positives.min() or positives.max() <= negatives.min()):
        return None
    margins = np.concatenate([-negatives, positives])
    if slope and not intercept and not margins.min() < 0 < margins.max():
        return None
    if not slope:
        return Line(_intercept(x, weights / weights.sum()), 1.0)
    # One trust region serves both parameters only if their inputs are of one size.
    unit = float(np.abs(x).max())
    parameters = fit_logistic(np.stack([np.ones_like(x), x / unit] if intercept else [x / unit]), weights)
    if parameters is None:
        return None
    return Line(float(parameters[0]) if intercept else 0.0, float(parameters[-1]) / unit)


def fit_logistic(inputs: Floats, weights: Floats) -> Floats | None:
    """A parameter for each row of the inputs. None if the fit does not converge."""
    shares = weights / weights.sum()
    both = shares.sum(0)

    def likelihood(parameters: Floats) -> Likelihood:
        log_odds = parameters @ inputs
        chance = expit(log_odds)
        # One logarithm serves both outcomes, whose log chances differ by the log odds.
        log = both @ log_expit(np.abs(log_odds)) + shares[1] @ log_odds.clip(max=0) - shares[0] @ log_odds.clip(min=0)
        information = (inputs * (both * chance * (1 - chance))) @ inputs.T
        return Likelihood(float(log), inputs @ (shares[1] - both * chance), information)

    peak = maximise(likelihood, np.zeros(len(inputs)))
    return peak.parameters if peak else None


def _intercept(x: Floats, shares: Floats) -> float:
    """With the slope held at 1, the likelihood peaks where the mean chance is the share of positives.

    For confident scores it is too flat there to climb. So this finds the root of its gradient, by Newton's method
    within a bracket that is halved whenever a step would leave it.
    """
    negatives, positives = shares.sum(1)
    high = float(2 * np.abs(x).max() + abs(np.log(positives / negatives)) + 1)
    low, intercept = -high, 0.0
    for _ in range(MOST_ROOT_STEPS):
        against, chance = expit(-x - intercept), expit(x + intercept)
        score = float(shares[1] @ against - shares[0] @ chance)
        step = score / max(float(shares.sum(0) @ (chance * against)), 1e-300)
        low, high = (intercept, high) if score > 0 else (low, intercept)
        if min(abs(step), high - low) < 1e-13:
            break
        intercept = intercept + step if low < intercept + step < high else (low + high) / 2
    return intercept
