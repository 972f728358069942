"""The Bayesian bootstrap (Rubin, 1981) over the cells of a tally, so its cost does not grow with the rows."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from evalsheet.arrays import Floats
from evalsheet.stats.interval import Interval

DRAWS = 1000
WELL_FILLED = 8
PRIOR_ROWS = 0.4
"""Each pseudo-cell's weight, in rows. Without them, a sample with no misses would claim that none can happen."""


def draw_cells(weights: Floats, squares: Floats, seed: int) -> Floats:
    """Redraw each cell's weight, with the mean and variance that redrawing each of its rows would give.

    That is a gamma draw. For a well-filled cell it is the cube of a normal one (Wilson and Hilferty, 1931), and one
    table of those serves every slice. From `WELL_FILLED` rows up, its 2.5% points are right to 0.3%.
    """
    is_used = weights.ravel() > 0
    row_weight = (squares.ravel()[is_used] / weights.ravel()[is_used])[:, None]
    rows = weights.ravel()[is_used, None] / row_weight
    is_full, places = rows[:, 0] >= WELL_FILLED, np.flatnonzero(is_used)
    spread = 1 / np.sqrt(9 * rows[is_full])
    roots = _normals(seed, 1 << weights.size.bit_length())[: len(spread)] * spread
    roots += 1 - spread**2
    sparse = np.random.default_rng(seed).standard_gamma(rows[~is_full], (len(rows) - len(spread), DRAWS))
    draws, cubes = np.zeros((weights.size, DRAWS)), roots * roots
    cubes *= roots
    cubes *= (rows * row_weight)[is_full]
    draws[places[is_full]] = np.maximum(cubes, 0, out=cubes)
    draws[places[~is_full]] = sparse * row_weight[~is_full]
    return draws.T.reshape(DRAWS, *weights.shape)


def draw_prior(weights: Floats, squares: Floats, seed: int, strength: float = 1) -> Floats:
    """Four pseudo-cells."""
    return np.asarray(_pseudo_rows(seed, strength) * (squares.sum() / weights.sum()))


@lru_cache(maxsize=16)
def _normals(seed: int, cells: int) -> Floats:
    """Even quantiles, shuffled for each cell, so that no luck in this one table narrows every interval."""
    quantiles = ndtri((np.arange(DRAWS) + 0.5) / DRAWS)
    return np.random.default_rng([seed, 1]).permuted(np.tile(quantiles, (cells, 1)), axis=1)


@lru_cache(maxsize=16)
def _pseudo_rows(seed: int, strength: float) -> Floats:
    return np.random.default_rng([seed, 2]).standard_gamma(PRIOR_ROWS * strength, (DRAWS, 4))


def bootstrap(value: float, draws: Floats, level: float) -> Interval:
    """The equal-tailed percentile interval, widened to hold the estimate."""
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
