"""Whether forecasts were updated as the true values came in, by Granger's (1969) test."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import fdtrc

from evalsheet.arrays import Floats, Ints, ratio, renumber, sum_by

P_VALUE = 1e-4
LEAST_SHARE = 0.05
MOST_LAGS = 8
MANY_PATHS = 5
MOST_ROWS = 50_000


def follows_the_truth(paths: Ints, step: Ints, truth: Floats, forecast: Floats, season: int) -> bool:
    """A path is the forecasts of one series from one assumed origin. The rows are in order of path and step.

    A good forecast from one origin moves with the truth too, but no more with its past than with its future. So the
    test is run backwards in time as well, and only what the past explains beyond that counts.
    """
    kept = np.flatnonzero(paths[1:] == paths[:-1])[:MOST_ROWS]
    if not len(kept):
        return False
    paths, changes = renumber(paths[kept]), np.diff([forecast, truth])[:, kept]
    sizes = np.bincount(paths)
    changes = np.nan_to_num(ratio(changes, (sum_by(paths, np.abs(changes).sum(0), 0) / sizes)[paths]))
    if len(sizes) >= MANY_PATHS:
        # What all the series share at one step is a single coincidence, however many they are.
        steps = np.unique(step[kept], return_inverse=True)[1]
        changes -= [(sum_by(steps, each, 0) / np.bincount(steps))[steps] for each in changes]
    most = int(np.clip(np.median(sizes) // 4, 1, max(MOST_LAGS, min(season + 1, 25))))
    for lags in {1, most}:
        share, p_value = _granger(paths, changes, lags)
        backwards, _ = _granger(paths[::-1], changes[:, ::-1], lags)
        if p_value < P_VALUE and share > 2 * backwards + LEAST_SHARE:
            return True
    return False


def _granger(paths: Ints, changes: Floats, lags: int) -> tuple[float, float]:
    """What share of the forecast's moves, unexplained by its own past, the truth's past explains; and the F test."""
    whole = paths[lags:] == paths[:-lags]
    if (freedom := int(whole.sum()) - 2 * lags - 1) < 2:
        return 0, 1
    forecast, truth = sliding_window_view(changes, lags + 1, axis=1)[:, whole]
    moves, own = forecast[:, -1], np.column_stack([np.ones(len(forecast)), forecast[:, :-1]])
    before, after = (_unexplained(moves, known) for known in (own, np.hstack([own, truth[:, :-1]])))
    if before <= 1e-12 * len(moves):
        return 0, 1
    share = float(np.clip(1 - after / before, 0, 1 - 1e-12))
    return share, float(fdtrc(lags, freedom, share / (1 - share) * freedom / lags))


def _unexplained(values: Floats, known: Floats) -> float:
    return float(np.square(values - known @ np.linalg.lstsq(known, values, rcond=None)[0]).sum())
