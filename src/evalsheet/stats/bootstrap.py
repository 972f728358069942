"""The Bayesian bootstrap (Rubin, 1981) over the cells of a tally, so its cost does not grow with the rows."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.stats.interval import Interval

DRAWS = 1000
WELL_FILLED = 8
PRIOR_ROWS = 0.4
"""Each pseudo-cell's weight, in rows. Without them, a sample with no misses would claim that none can happen."""


def draw_cells(weights: Floats, squares: Floats, rng: np.random.Generator) -> Floats:
    """Redraw each cell's weight, with the mean and variance that redrawing each of its rows would give."""
    rows, row_weight = _as_equal_rows(weights, squares)
    return rng.standard_gamma(rows, (DRAWS, *weights.shape)) * row_weight


def draw_many_cells(weights: Floats, squares: Floats, seed: int, rng: np.random.Generator) -> Floats:
    """As `draw_cells`, but quicker: a well-filled cell's gamma draw is the cube of a normal one, which can be kept.

    That is Wilson and Hilferty's (1931) transform. From `WELL_FILLED` rows, its 2.5% points are right to 0.3%.
    """
    rows, row_weight = (each.reshape(-1, 1) for each in _as_equal_rows(weights, squares))
    draws, is_full = np.zeros((len(rows), DRAWS)), rows[:, 0] >= WELL_FILLED
    spread = 1 / np.sqrt(9 * rows[is_full])
    roots = _normals(seed, 1 << len(rows).bit_length())[: len(spread)] * spread
    roots += 1 - spread**2
    draws[is_full] = np.maximum(roots * roots * roots, 0) * rows[is_full]
    is_sparse = ~is_full & (rows[:, 0] > 0)
    draws[is_sparse] = rng.standard_gamma(rows[is_sparse], (np.count_nonzero(is_sparse), DRAWS))
    draws *= row_weight
    return draws.T.reshape(DRAWS, *weights.shape)


@lru_cache(maxsize=8)
def _normals(seed: int, cells: int) -> Floats:
    return np.random.default_rng([seed, 1]).standard_normal((cells, DRAWS))


def _as_equal_rows(weights: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """How many equal rows each cell is worth, and the weight of each."""
    row_weight = np.nan_to_num(ratio(squares, weights))
    return np.nan_to_num(ratio(weights, row_weight)), row_weight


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
