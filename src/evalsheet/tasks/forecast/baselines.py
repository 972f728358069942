"""The simple forecast that a model has to beat. It knows what the model knew, and never its own answer."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.counts import read_counts
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import combine
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.predictions import ForecastPredictions
from evalsheet.tasks.forecast.seasons import Observed, least, seasonal_naive
from evalsheet.wording.numbers import count, number

MOST_STALE = 0.25
"""The share of origins that may lack their last value. A few gaps are only missing data."""


class Simple(NamedTuple):
    rule: str
    values: Floats


def simple_forecast(
    card: ForecastCard,
    columns: Columns,
    model: ForecastPredictions,
    history: Observed | None,
    seen: Observed,
    live: Bools,
) -> Simple:
    """A forecast could know the `history` and the true values that are `seen` in the file, up to its origin."""
    if (value := card.baseline.value) is not None:
        rule = f"always predicting the training mean of {number(value, whole=False)}"
        return Simple(rule, np.full(len(live), value))

    naive = "repeating the last known value" if card.season == 1 else "repeating the last known season"
    origin, size = model.step - model.horizon, int(model.series.max()) + 1
    if history:
        origin = np.maximum(origin, least(history.series, history.step, size)[model.series])
        latest = -least(model.series[live], -origin[live], size)
        known = history.then(seen.take(np.flatnonzero(seen.step <= latest[seen.series])))
        values, is_fresh = seasonal_naive(known, model.series, model.step, origin, card.season)
        if (card.origin_column or not model.one_origin) and not card.baseline.column:
            end = -least(history.series, -history.step, size)[model.series]
            _refuse_stale(card, columns, live & ~is_fresh & (origin > end), live)
        return Simple(naive, values)

    if card.time_column and not model.one_origin:
        values, is_fresh = seasonal_naive(seen, model.series, model.step, origin, card.season)
        if simple := _if_usable(columns, model, naive, np.where(is_fresh, values, np.nan), live):
            return simple
    weights = np.where(live, read_counts(columns, card.count) if card.count else 1.0, 0)
    series, sets = combine(model.series, columns.roles), columns.roles.astype(np.int64)
    for rule, within, left_out in (
        ("predicting the mean of each series’ other values", series, combine(series, model.step)),
        ("predicting the mean of the other series", sets, series),
    ):
        if simple := _if_usable(columns, model, rule, _mean_of_others(model.truth, weights, within, left_out), live):
            return simple
    return Simple("always predicting zero", np.zeros(len(live)))


def training_means(like: ForecastPredictions, history: Observed) -> ForecastPredictions:
    size = int(like.series.max()) + 1
    means = ratio(sum_by(history.series, history.values, size), np.bincount(history.series, minlength=size))
    return replace(like, prediction=means[like.series])


def _mean_of_others(truth: Floats, weights: Floats, within: Ints, left_out: Ints) -> Floats:
    """The leave-one-out mean. Several origins or runs can repeat one answer, so all its rows are left out together."""

    def others(values: Floats) -> Floats:
        return np.asarray(sum_by(within, values, 0)[within] - sum_by(left_out, values, 0)[left_out])

    return ratio(others(np.where(weights > 0, truth, 0) * weights), others(weights))


def _if_usable(columns: Columns, model: ForecastPredictions, rule: str, values: Floats, live: Bools) -> Simple | None:
    """A rule must serve half of the rows. A weaker one on the rest would flatter the model, so those are ties."""
    lacking = int(np.count_nonzero(np.isnan(values[live])))
    if 2 * lacking > live.sum():
        return None
    if lacking and not columns.card.baseline.column:
        columns.notes.append(
            f"With no history, the baseline has nothing to go on for {count(lacking, 'forecast')}. "
            "There it takes the model’s own, so that neither gains."
        )
    return Simple(rule, np.where(np.isnan(values), model.prediction, values))


def _refuse_stale(card: ForecastCard, columns: Columns, stale: Bools, live: Bools) -> None:
    if not card.time_column:
        cause = "the folds are of different periods, so the naive baseline needs to know when each one began."
        fix = "Add `time`, the column of the times that are forecast. Or name a `baseline` column."
        raise InputError(Problem(f"{columns.table.name}, column {quote(card.fold)}", cause, fix))
    if stale.sum() > MOST_STALE * live.sum():
        cause = "the naive baseline lacks a value that the forecast for {} could know, as the history ends before it"
        fix = "Give the whole series as `history`; its test period never sets the scale. Or name a `baseline` column."
        columns.reject(card.time_column or "", stale, cause, fix)
