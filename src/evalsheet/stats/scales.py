"""Log and logit transforms, on which an interval is as skewed as its metric and stays within its range."""

from collections.abc import Callable
from dataclasses import replace
from math import inf, log, sqrt
from typing import Any

import numpy as np
from scipy.special import expit, logit

from evalsheet.stats.interval import Interval

Transform = Callable[[Any], Any]
Bounds = tuple[float, float]


def unbounded_scale(low: float, high: float) -> tuple[Transform, Transform]:
    """The transform and its inverse."""
    if low > -inf and high < inf:
        return lambda x: logit((x - low) / (high - low)), lambda y: low + (high - low) * expit(y)
    if low > -inf:
        return lambda x: np.log(x - low), lambda y: low + np.exp(y)
    if high < inf:
        return lambda x: -np.log(high - x), lambda y: high - np.exp(-y)
    return lambda x: x, lambda y: y


def stretch(interval: Interval, value: float, bounds: Bounds, design_effect: float) -> Interval:
    """About what the interval would be on this many times fewer rows."""
    forward, back = unbounded_scale(*bounds)
    with np.errstate(all="ignore"):
        centre, ends = forward(np.float64(value)), forward(np.clip([interval.low, interval.high], *bounds))
        # At a bound, as with no misses at all, the reach shrinks with the rows and not with their square root.
        if np.isfinite(centre):
            low, high = back(centre + (ends - centre) * sqrt(design_effect))
        else:
            low, high = back(ends + np.array([-1, 1]) * log(design_effect))
    return replace(interval, low=float(low), high=float(high))
