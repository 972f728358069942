"""Logistic regression on one input, from the weight of each outcome at each of its values.

scikit-learn would do, and the tests check against it, but importing it takes as long as a whole small evaluation.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from evalsheet.arrays import Floats

MOST_STEPS = 200


class Line(NamedTuple):
    intercept: float
    slope: float

    def chance(self, x: Floats) -> Floats:
        return np.asarray(expit(self.intercept + self.slope * x))


def fit_line(x: Floats, weights: Floats, *, intercept: bool = True, slope: bool = True) -> Line | None:
    """`weights` are the negatives, then the positives. What is not fitted stays at 0, or 1 for the slope.

    None when a steeper or a higher line would always fit better.
    """
    negatives, positives = (x[side > 0] for side in weights)
    if not len(negatives) or not len(positives):
        return None
    if slope and intercept and (negatives.max() <= positives.min() or positives.max() <= negatives.min()):
        return None
    margins = np.concatenate([-negatives, positives])
    if slope and not intercept and not margins.min() < 0 < margins.max():
        return None
    free, inputs = np.array([intercept, slope]), np.stack([np.ones_like(x), x])
    weights = weights / weights.sum()

    def loss(line: Floats) -> float:
        return -float(weights[1] @ log_expit(line @ inputs) + weights[0] @ log_expit(-line @ inputs))

    line, step = np.array([0.0, float(not slope)]), np.zeros(2)
    least = loss(line)
    for _ in range(MOST_STEPS):
        chance = expit(line @ inputs)
        gradient = inputs[free] @ (weights[1] - weights.sum(0) * chance)
        information = (inputs[free] * (weights.sum(0) * chance * (1 - chance))) @ inputs[free].T
        step[free] = np.linalg.lstsq(information + 1e-30 * np.eye(free.sum()), gradient)[0]
        if gradient @ step[free] < 1e-14:
            return Line(*map(float, line + step))
        # Far from the answer, a full step can overshoot.
        while (reached := loss(line + step)) > least + 1e-15:
            step /= 2
        line, least = line + step, reached
    return None
