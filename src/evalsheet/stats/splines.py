"""Restricted cubic splines."""

import numpy as np

from evalsheet.arrays import Floats

KNOTS = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95), 5: (0.05, 0.275, 0.5, 0.725, 0.95)}
"""Harrell's quantiles, by the number of knots."""


def spline_basis(x: Floats, knots: Floats) -> Floats:
    """A row for each knot. Their sums are the curves that are cubic between the knots, and straight beyond them."""
    x, knots = ((each - knots[0]) / np.ptp(knots) for each in (x, knots))
    cubes = np.maximum(x - knots[:, None], 0) ** 3
    slopes = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
    return np.vstack([np.ones_like(x), x, slopes[:-1] - slopes[-1]])
