"""Maximum likelihood, for log likelihoods that are concave and whose curvature is known."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats

MOST_STEPS, MOST_HALVINGS, LONGEST_STEP = 200, 40, 100
ROUNDING = 1e-14
SETTLED = 1e-14
"""The Newton decrement, squared, at which a fit has converged."""


class Likelihood(NamedTuple):
    """The mean log likelihood at some parameters, its gradient, and minus its Hessian."""

    log: float
    score: Floats
    information: Floats

    @property
    def newton_step(self) -> Floats:
        # The ridge keeps a slope with no curvature from passing for a peak.
        return np.asarray(np.linalg.lstsq(self.information + 1e-30 * np.eye(len(self.score)), self.score)[0])

    @property
    def is_settled(self) -> bool:
        return bool(self.score @ self.newton_step < SETTLED)


class Peak(NamedTuple):
    near: Floats
    """The last parameters at which the likelihood was worked out."""
    step: Floats
    """The Newton step from there. The likelihood is flat to rounding by then, but its gradient is not."""

    @property
    def parameters(self) -> Floats:
        return self.near + self.step


def maximise(likelihood: Callable[[Floats], Likelihood], start: Floats) -> Peak | None:
    """By Newton's method, halving any step that goes downhill. None if that does not converge."""
    near, here = start, likelihood(start)
    for _ in range(MOST_STEPS):
        step = here.newton_step
        if here.is_settled:
            return Peak(near, step)
        # Where the likelihood is nearly straight, a whole step could go so far as to overflow.
        step = step / max(1, np.linalg.norm(step) / (LONGEST_STEP + np.linalg.norm(near)))
        for _ in range(MOST_HALVINGS):
            if (there := likelihood(near + step)).log >= here.log - ROUNDING * abs(here.log):
                break
            step /= 2
        near, here = near + step, there
    return None
