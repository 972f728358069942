"""From a forecast card's columns and history to its model, its rivals and its simple baseline."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.dataset.columns import LARGEST_NUMBER, TRAINING, Columns
from evalsheet.dataset.timeline import read_time
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.predictions.protocol import Models
from evalsheet.predictions.read_numeric import read_numeric
from evalsheet.tasks.forecast.alignment import steps_apart, steps_in_time
from evalsheet.tasks.forecast.baselines import simple_forecast
from evalsheet.tasks.forecast.card import FIXED, ForecastCard
from evalsheet.tasks.forecast.history import read_series
from evalsheet.tasks.forecast.origins import assumed_origins, check_origins, has_one_origin
from evalsheet.tasks.forecast.predictions import ForecastPredictions
from evalsheet.tasks.forecast.seasons import NEVER, Observed, least, scales
from evalsheet.wording.numbers import count

ROUNDING = 1e-14


class Forecasts(NamedTuple):
    models: Models[ForecastPredictions]
    simple: ForecastPredictions
    rule: str
    history: Observed | None
    overlaps: bool
    """Whether the history ran into the test period, and had to be cut."""
    trained_before_origins: bool
    """Whether there are origins, and every training row, if there are any, names one that it is no later than."""
    dates: list[Observed]
    """The day of each step, in the forecasts and in the history. Empty unless their times are dates."""


def read_forecasts(card: ForecastCard, columns: Columns) -> Forecasts:
    read = read_numeric(card, columns, also=[card.scale])
    truth, timeline = read.model.truth, read_time(columns, card.time_column) if card.time_column else None
    ahead = _read_horizon(columns, card.horizon) if card.horizon else None
    origins = read_time(columns, card.origin_column) if card.origin_column else None
    scale, root_scale = _read_scale(columns, card.scale) if card.scale else None, None
    codes, past = read_series(card, columns, timeline, truth)
    columns.raise_problems()
    series, live = np.maximum(codes, 0), columns.scored & ~columns.dropped
    size = int(series.max()) + 1

    if timeline:
        step, given, origin = steps_in_time(card, columns, series, timeline, origins, past, live)
    else:
        assert ahead is not None
        step, given, origin = steps_apart(card, ahead, past)
    first = least(series[live], step[live], size)
    history, last = None, first - 1
    if given:
        test = Observed(series, step, truth).take(np.flatnonzero(live))
        history = _before_the_test(columns, given, test, first, bool(timeline))
        last = -least(history.series, -history.step, size)
        cause = "the series of {} has no history before its forecasts"
        fix = "Give the values that the model was trained on."
        columns.reject(card.series or card.truth, live & (last[series] < 0), cause, fix)
        columns.raise_problems()
        if not timeline:
            step = np.where(live, last[series] + step, 0)
        scale, root_scale = (by_series[series] for by_series in scales(history, card.season, size))
    rows = Observed(series, step, truth)
    if scale is not None:
        scale = _beyond_rounding(card, columns, scale, rows, read.model.prediction, live)
        root_scale = None if root_scale is None else np.where(scale > 0, root_scale, scale)
    horizon = _horizons(card, columns, rows, ahead, origin, last, live)

    one_origin = has_one_origin(card, rows, horizon, live)
    bare = ForecastPredictions(
        truth,
        truth,
        series,
        step,
        horizon,
        scale,
        root_scale,
        one_origin,
        has_wape=read.model.has_wape,
        aim=read.model.aim,
    )

    def alike(other: NumericPredictions) -> ForecastPredictions:
        return replace(bare, prediction=other.prediction, ranges=other.ranges, quantiles=other.quantiles)

    model = alike(read.model)
    check_origins(card, columns, model, live)

    # A row that was dropped for lack of a forecast, or was only tuned on, still had a true value to be known.
    placed = np.isfinite(timeline.values) & (codes >= 0) & (columns.roles != TRAINING) if timeline else live
    seen = rows.take(np.flatnonzero(placed & np.isfinite(truth)))
    simple = simple_forecast(card, columns, model, given if timeline else history, seen, live)
    columns.raise_problems()
    baseline = alike(read.baseline) if read.baseline else None
    models = Models(model, baseline, {name: alike(rival) for name, rival in read.rivals.items()})
    overlaps = bool(given and history and len(given.step) > len(history.step))
    before_origins = bool(timeline and origins and (timeline.values <= origins.values)[~columns.scored].all())
    dates = []
    if timeline and timeline.is_date:
        dates = [Observed(series, step, np.where(live, timeline.local, np.nan))]
        dates += [Observed(given.series, given.step, past.timeline.local)] if given and past else []
    return Forecasts(
        models, alike(NumericPredictions(truth, simple.values)), simple.rule, history, overlaps, before_origins, dates
    )


def _horizons(
    card: ForecastCard,
    columns: Columns,
    rows: Observed,
    ahead: Ints | None,
    origin: Ints | None,
    last: Ints,
    live: Bools,
) -> Ints:
    """From the card's `horizon` column, or its `origin` column, or else by assumption."""
    if ahead is not None and origin is None and card.origin != FIXED:
        return ahead
    origin = assumed_origins(card, columns, rows, last, live) if origin is None else origin
    horizon = np.where(live, rows.step - origin, 1)
    if card.horizon and card.time_column:
        cause = "{} is not the number of steps from this row’s origin to its time"
        columns.reject(card.horizon, live & (ahead != horizon), cause, "Keep only one of `horizon` and `origin`.")
    return horizon if ahead is None else ahead


def _read_horizon(columns: Columns, name: str) -> Ints:
    values = columns.numbers(name)
    odd = np.isfinite(values) & ((values < 1) | (values > 1e9) | (values != values.round()))
    columns.reject(name, odd, "{} is not a number of steps ahead", "Count whole steps, from 1 for the first forecast.")
    return np.where(np.isfinite(values) & ~odd, values, 1).astype(np.int64)


def _read_scale(columns: Columns, name: str) -> Floats:
    values = columns.numbers(name)
    columns.reject(name, values < 0, "the scale {} is negative", "Give the history's mean absolute change.")
    return values


def _beyond_rounding(
    card: ForecastCard, columns: Columns, scale: Floats, rows: Observed, prediction: Floats, live: Bools
) -> Floats:
    """A history that moves by less than the rounding error of the series' true values is a constant one."""
    largest = np.zeros(rows.series.max() + 1)
    np.maximum.at(largest, rows.series[live], np.abs(rows.values[live]))
    scale = np.where(scale <= ROUNDING * largest[rows.series], 0, scale)
    beyond = live & (scale > 0) & (np.abs(prediction - rows.values) / LARGEST_NUMBER > scale)
    cause = "{} misses by over 1e100 times its series’ usual change"
    columns.reject(card.prediction, beyond, cause, "Give the forecasts, the true values and the history in one unit.")
    return scale


def _before_the_test(columns: Columns, history: Observed, test: Observed, first: Ints, in_step: bool) -> Observed:
    """People often give the whole series as its history. The test period must never set the scale."""
    if not in_step:
        # With no shared times, the sign is a history that ends with the very values to be forecast.
        size = len(first)
        offset = -least(history.series, -history.step, size) + least(test.series, -test.step, size)
        step = test.step + offset[test.series]
        found = history.latest(test.series, step, step, 1)
        same = (found >= 0) & (history.values[found] == test.values)
        is_copy = same.all() and len(np.unique(test.values)) > 2
        first = first + offset if is_copy else np.full(size, NEVER)
    late = history.step >= first[history.series]
    if late.any():
        columns.notes.append(
            f"Left out of MASE’s scale, as from the test period or later: {count(int(late.sum()), 'row')}."
        )
    return history.take(np.flatnonzero(~late))
