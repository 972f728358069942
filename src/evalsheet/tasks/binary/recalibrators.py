"""Three maps from a model's log odds to better probabilities."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from evalsheet.arrays import Floats
from evalsheet.estimators.fits import Cells, isotonic
from evalsheet.stats.logistic import Line, fit_line


class Steps(NamedTuple):
    """Straight lines between these points, and level beyond them, as scikit-learn's isotonic regression gives."""

    given: Floats
    corrected: Floats

    def chance(self, log_odds: Floats) -> Floats:
        return np.asarray(np.interp(expit(log_odds), self.given, self.corrected))


Recalibration = Line | Steps


def _temperature(cells: Cells) -> Line | None:
    line = fit_line(*cells, intercept=False)
    return line if line and line.slope > 0 else None


def _platt(cells: Cells) -> Line | None:
    """Platt (1999) moves each outcome a little way towards the other, so that a line always fits."""
    if not cells.weights.any(1).all() or not np.ptp(cells.x):
        return None
    negatives, positives = cells.weights
    as_positive = positives * (positives.sum() + 1) / (positives.sum() + 2) + negatives / (negatives.sum() + 2)
    return fit_line(cells.x, np.stack([negatives + positives - as_positive, as_positive]))


def _isotonic(cells: Cells) -> Steps | None:
    if not cells.weights.any(1).all():
        return None
    rates, starts = isotonic(cells.weights)
    corners = np.union1d(starts[:-1], starts[1:] - 1)
    return Steps(expit(cells.x[corners]), rates[corners])


FITS: dict[str, Callable[[Cells], Recalibration | None]] = {
    "model+temperature": _temperature,
    "model+platt": _platt,
    "model+isotonic": _isotonic,
}
"""Each takes cells of log odds, weighted in units of one row."""
