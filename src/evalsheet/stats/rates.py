"""Intervals for a proportion of independent, equally weighted rows."""

from math import sqrt

from scipy.special import betaincinv

from evalsheet.stats.interval import Interval, normal_quantile

# Below this, Wilson's coverage swings well under its level at some true rates.
STEADY_TRIALS = 50


def wilson(hits: float, trials: float, level: float) -> Interval:
    """The score interval (Wilson, 1927)."""
    z = normal_quantile(level)
    centre = (hits + z**2 / 2) / (trials + z**2)
    reach = z * sqrt(hits * (trials - hits) / trials + z**2 / 4) / (trials + z**2)
    low, high = 0 if hits == 0 else centre - reach, 1 if hits == trials else centre + reach
    return Interval(low, high, "wilson", approximate=trials < STEADY_TRIALS)


def clopper_pearson(hits: float, trials: float, level: float) -> Interval:
    """The exact interval, from beta quantiles (Clopper and Pearson, 1934)."""
    low = 0 if hits == 0 else float(betaincinv(hits, trials - hits + 1, (1 - level) / 2))
    high = 1 if hits == trials else float(betaincinv(hits + 1, trials - hits, (1 + level) / 2))
    return Interval(low, high, "clopper_pearson")
