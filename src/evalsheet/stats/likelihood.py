"""Maximum likelihood, for log likelihoods that are concave and whose curvature is known."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Floats

MOST_STEPS = 200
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
    """By SciPy's trust-region Newton method. None if that does not converge."""
    # Its import takes a fifth of a second, which a report that fits nothing is spared.
    from scipy.optimize import minimize

    at = lru_cache(lambda *parameters: likelihood(np.array(parameters)))

    def stop_when_settled(intermediate_result: Any) -> None:
        """SciPy's own test is on the size of the gradient, which depends on the units of the inputs."""
        if at(*intermediate_result.x).is_settled:
            raise StopIteration

    found = minimize(
        lambda parameters: -at(*parameters).log,
        start,
        method="trust-exact",
        jac=lambda parameters: -at(*parameters).score,
        hess=lambda parameters: at(*parameters).information,
        callback=stop_when_settled,
        options={"gtol": 1e-15, "maxiter": MOST_STEPS, "initial_trust_radius": 100, "max_trust_radius": np.inf},
    ).x
    return Peak(found, at(*found).newton_step) if at(*found).is_settled else None
