"""Whether forecasts were updated as the true values came in, by Granger's (1969) test."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import fdtrc

from evalsheet.arrays import Floats, Ints, ratio, renumber, sum_by

P_VALUE = 1e-3
LEAST_LEAD = 0.15
"""In Fisher's z, beyond chance. A pattern that a forecast has slightly out of step leads by less."""
LAGS = (3, 5, 8, 13, 25)
"""Each is one more than a usual season."""
ROWS_PER_LAG = 4
MANY_PATHS = 5


def follows_the_truth(paths: Ints, step: Ints, truth: Floats, forecast: Floats) -> bool:
    """A path is the forecasts of one series from one assumed origin. The rows are in order of path and step.

    A good forecast from one origin moves with the truth too, but no more with its past than with its future. So the
    test is run backwards in time as well, and only what the past explains beyond that counts.
    """
    kept = np.flatnonzero(paths[1:] == paths[:-1])
    if not len(kept):
        return False
    paths, changes = renumber(paths[kept]), np.diff([forecast, truth])[:, kept]
    sizes = np.bincount(paths)
    changes = np.nan_to_num(ratio(changes, (sum_by(paths, np.abs(changes).sum(0), 0) / sizes)[paths]))
    if len(sizes) >= MANY_PATHS:
        # What all the series share at one step is a single coincidence, however many they are.
        steps = np.unique(step[kept], return_inverse=True)[1]
        changes -= [(sum_by(steps, each, 0) / np.bincount(steps))[steps] for each in changes]
    return any(_leads(paths, changes, lags) for lags in _lags(sizes))


def _lags(sizes: Ints) -> set[int]:
    """As many as the rows can bear, so that the forecast's own past explains its seasons. Short paths try one too."""
    length = np.median(sizes)
    borne = (lags for lags in LAGS if lags <= length - 3 and np.maximum(sizes - lags, 0).sum() >= ROWS_PER_LAG * lags)
    return {max(borne, default=1)} | ({1} if length < 2 * LAGS[-1] else set())


def _leads(paths: Ints, changes: Floats, lags: int) -> bool:
    """Whether the truth's past explains the forecast's moves (the F test), and better than its future (Fisher's z)."""
    windows = paths[lags:] == paths[:-lags]
    if (freedom := int(windows.sum()) - 2 * lags - 1) < 2:
        return False
    spans = sliding_window_view(changes, lags + 1, axis=1)[:, windows]
    past, future = _share_explained(*spans), _share_explained(*spans[..., ::-1])
    p_value = fdtrc(lags, freedom, past / (1 - past) * freedom / lags)
    lead = np.arctanh(np.sqrt(past)) - np.arctanh(np.sqrt(future))
    return bool(p_value < P_VALUE and lead > LEAST_LEAD + 2 / np.sqrt(freedom))


def _share_explained(forecast: Floats, truth: Floats) -> float:
    """Of each window's last move in the forecast: what its earlier moves leave, and the truth's earlier moves add."""
    moves, own = forecast[:, -1], np.column_stack([np.ones(len(forecast)), forecast[:, :-1]])
    before, after = (_unexplained(moves, known) for known in (own, np.hstack([own, truth[:, :-1]])))
    return float(np.clip(1 - after / before, 0, 1 - 1e-12)) if before > 1e-12 * len(moves) else 0


def _unexplained(values: Floats, known: Floats) -> float:
    return float(np.square(values - known @ np.linalg.lstsq(known, values, rcond=None)[0]).sum())
