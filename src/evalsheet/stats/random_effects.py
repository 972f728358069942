"""A random-effects meta-analysis: the mean over sites that truly differ, and the range for one more."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, stdtrit

from evalsheet.arrays import Floats

FEWEST_SITES = 3


class Pooled(NamedTuple):
    mean: float
    reach: float
    """Of the mean's interval, to either side."""
    reach_at_a_new_site: float
    spread: float
    """The standard deviation of the sites' true values, τ."""
    inconsistency: float
    """The share of the sites' variation that is not chance, I²."""
    p_value: float
    """Of Cochran's Q, for sites that are all alike."""


def pool(values: Floats, variances: Floats, level: float) -> Pooled:
    """Paule and Mandel's spread, Hartung and Knapp's interval, and Higgins' prediction interval.

    The interval is never let be narrower than the usual one, as it can be by luck when the sites agree.
    """
    from scipy.optimize import brentq  # Slow to import.

    freedom = len(values) - 1

    def scatter(between: float) -> float:
        weights = 1 / (variances + between)
        return float(weights @ np.square(values - np.average(values, weights=weights)))

    q = scatter(0)
    between = brentq(lambda each: scatter(each) - freedom, 0, 2 * values.var(ddof=1)) if q > freedom else 0
    weights, tail = 1 / (variances + between), (1 + level) / 2
    error = sqrt(1 / weights.sum())
    return Pooled(
        mean=float(np.average(values, weights=weights)),
        reach=float(stdtrit(freedom, tail)) * error,
        reach_at_a_new_site=float(stdtrit(freedom - 1, tail)) * sqrt(between + error**2),
        spread=sqrt(between),
        inconsistency=1 - freedom / q if q > freedom else 0,
        p_value=float(chdtrc(freedom, q)),
    )
