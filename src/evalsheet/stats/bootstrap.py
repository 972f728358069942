"""The Bayesian bootstrap (Rubin, 1981) over the cells of a tally, so its cost does not grow with the rows."""

from dataclasses import replace

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.stats.interval import Interval

DRAWS = 1000
PRIOR_ROWS = 0.4
"""Each pseudo-cell's weight, in rows. Without them, a sample with no misses would claim that none can happen."""


def draw_cells(weights: Floats, squares: Floats, rng: np.random.Generator) -> Floats:
    """Redraw each cell's weight, with the mean and variance that redrawing each of its rows would give."""
    typical_weight = np.nan_to_num(ratio(squares, weights))
    effective_rows = np.nan_to_num(ratio(weights, typical_weight))
    return rng.standard_gamma(effective_rows, (DRAWS, *weights.shape)) * typical_weight


def draw_prior(
    weights: Floats, squares: Floats, shape: tuple[int, ...], rng: np.random.Generator, strength: float = 1
) -> Floats:
    return np.asarray(rng.standard_gamma(PRIOR_ROWS * strength, (DRAWS, *shape)) * (squares.sum() / weights.sum()))


def bootstrap(value: float, draws: Floats, level: float) -> Interval:
    """The middle of the draws, widened to hold the estimate."""
    ordered = np.sort(draws)
    # This order statistic excludes zero exactly when the p-value below is significant.
    outside = int((len(draws) + 1) * (1 - level) / 2) - 1
    return Interval(min(value, float(ordered[outside])), max(value, float(ordered[-1 - outside])), "bayesian_bootstrap")


def bootstrap_difference(value: float, draws: Floats, level: float, exact_p_value: float = 0) -> Interval:
    """A handful of rows can convince the draws. Where an exact test is not convinced, the interval reaches zero."""
    crossing = int(np.count_nonzero(draws * np.sign(value) <= 0))
    p_value = min(1.0, max(exact_p_value, 2 * (crossing + 1) / (len(draws) + 1)))
    interval = replace(bootstrap(value, draws, level), test="bayesian_bootstrap", p_value=p_value)
    return interval if p_value <= 1 - level else replace(interval, low=min(interval.low, 0), high=max(interval.high, 0))
