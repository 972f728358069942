"""A flexible calibration curve: a logistic regression of the outcome on a spline of the log odds."""

import numpy as np
from scipy.special import expit, logit

from evalsheet.arrays import Floats, positions, sum_by
from evalsheet.estimators.fits import merge_cells
from evalsheet.estimators.scores import Scores
from evalsheet.estimators.widening import widen
from evalsheet.metrics.metric import UNBOUNDED
from evalsheet.results.calibration import SmoothCurve
from evalsheet.stats.interval import Interval, hull, normal_quantile
from evalsheet.stats.logistic import fit_logistic
from evalsheet.stats.splines import KNOTS, spline_basis

FEWEST_OUTCOMES = 20
FEWEST_SCORES = 10
POINTS = 30
TAIL = 0.01
"""The share of the rows, at each end, that the curve is not drawn over."""


def smooth_curve(scores: Scores, log_odds: Floats, fewest: int) -> SmoothCurve | None:
    """`log_odds` has one for each distinct score. None where the rows are too few, or too alike, to fit it."""
    rarer, rows = min(scores.counts), scores.rows
    tail = max(TAIL, fewest / sum(scores.counts))
    if rarer < FEWEST_OUTCOMES or len(log_odds) < FEWEST_SCORES or tail > 0.25:
        return None
    (x, weights), cell_of_score = merge_cells(log_odds, scores.weights)
    knots = np.unique(x[positions(weights.sum(0), KNOTS[3 if rarer < 100 else 4 if rarer < 1000 else 5])])
    if len(knots) < min(KNOTS) or (parameters := fit_logistic(inputs := spline_basis(x, knots), weights)) is None:
        return None
    least, most = expit(x[positions(weights.sum(0), [tail, 1 - tail])]).clip(1e-12, 1 - 1e-12)
    predicted = np.linspace(least, most, POINTS)
    drawn, chance = spline_basis(logit(predicted), knots), expit(parameters @ inputs)
    fitted, noise = parameters @ drawn, chance * (1 - chance)
    # How far each point of the curve moves for a unit of error in each cell.
    leverage = drawn.T @ np.linalg.pinv((inputs * weights.sum(0) * noise) @ inputs.T) @ inputs
    squares = np.stack([sum_by(cell_of_score, side, len(x)) for side in scores.squares]) if rows.weighted else weights
    # The sandwich variance holds for any weights, but is too small where events are few. The model's own is not.
    variances = squares[0] * chance**2 + squares[1] * (1 - chance) ** 2, squares.sum(0) * noise
    reach = normal_quantile(scores.level) * np.sqrt(np.max([leverage**2 @ each for each in variances], 0))
    band = [Interval(low, high, None) for low, high in zip(fitted - reach, fitted + reach, strict=True)]
    for clustering in rows.clusterings:
        cells, units = cell_of_score[scores.cells], clustering.units
        errors = rows.weigh(scores.truth - chance[cells])
        by_unit = units.sum_by(cells, len(x), errors)
        left_out = fitted[:, None] - leverage @ by_unit.T * units.count / max(units.count - 1, 1)
        points = zip(band, fitted, left_out, strict=True)
        band = [hull(own, widen(own, value, each, clustering, scores.level, UNBOUNDED)) for own, value, each in points]
    low, high = expit([(each.low, each.high) for each in band]).T
    return SmoothCurve(predicted=predicted, observed=expit(fitted), low=low, high=high)
