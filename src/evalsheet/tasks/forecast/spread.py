"""The baseline's quantiles: a normal spread around the simple forecast."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from evalsheet.arrays import Floats, ratio, sum_by
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.quantiles import spread_like
from evalsheet.reading.keys import combine
from evalsheet.tasks.forecast.predictions import ForecastPredictions


def with_normal_spread(
    simple: ForecastPredictions, model: ForecastPredictions, rows: Rows, season: int | None
) -> ForecastPredictions:
    """`season` is given for the naive forecast, whose spread the history shows.

    That grows with the root of the seasons ahead, as a random walk's does. No quantile is negative unless a truth is.
    """
    if season and simple.root_scale is not None:
        deviation = np.nan_to_num(simple.root_scale) * np.sqrt(np.maximum(simple.horizon - 1, 0) // season + 1)
    else:
        deviation = _from_other_misses(simple, rows)
    floor = 0 if rows.of(simple.truth).min() >= 0 else -np.inf
    ranges, quantiles = spread_like(model, lambda p: np.maximum(simple.prediction + ndtri(p) * deviation, floor))
    return replace(simple, ranges=ranges, quantiles=quantiles)


def _from_other_misses(simple: ForecastPredictions, rows: Rows) -> Floats:
    """The root mean square of its misses at the series' other times or, if there are none, on all the scored rows."""
    counted = np.zeros(len(simple.truth))
    counted[rows.index] = 1
    squares = np.where(counted > 0, simple.prediction - simple.truth, 0) ** 2
    same_time = combine(simple.series, simple.step - simple.step.min())
    total, count = (
        sum_by(simple.series, each, 0)[simple.series] - sum_by(same_time, each, 0)[same_time]
        for each in (squares, counted)
    )
    return np.sqrt(np.where(count > 0, ratio(np.maximum(total, 0), count), rows.of(squares).mean()))
