"""From a forecast card's columns and history to its model, its rivals and its simple baseline."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by
from evalsheet.card.regression import ForecastCard
from evalsheet.data.columns import Columns
from evalsheet.data.history import Past, read_series
from evalsheet.data.keys import combine, read_keys, repeated
from evalsheet.data.steps import count_steps
from evalsheet.data.timeline import Timeline, read_time
from evalsheet.models.forecaster import Forecaster
from evalsheet.models.model import Models
from evalsheet.models.regressor import Regressor
from evalsheet.models.regressor_columns import read_regressors
from evalsheet.models.seasons import Observed, scales, seasonal_naive
from evalsheet.wording.numbers import count, number

_LAST = 2**32


class Forecasts(NamedTuple):
    models: Models[Forecaster]
    simple: Forecaster
    rule: str
    history: Observed | None
    overlaps: bool
    """Whether the history ran into the test period, and had to be cut."""


def read_forecasts(card: ForecastCard, columns: Columns) -> Forecasts:
    read = read_regressors(card, columns, also=[card.scale])
    truth, timeline = read.model.truth, read_time(columns, card.time_column) if card.time_column else None
    ahead = _read_horizon(columns, card.horizon) if card.horizon else None
    scale, root_scale = _read_scale(columns, card.scale) if card.scale else None, None
    series, past = read_series(card, columns, timeline, truth)
    columns.raise_problems()
    series, live = np.maximum(series, 0), columns.scored & ~columns.dropped
    size = int(series.max()) + 1

    step, given = _steps(series, timeline, ahead, past, card.season)
    first, history = _least(series[live], step[live], size), None
    if given:
        test = Observed(series, step, truth).take(np.flatnonzero(live))
        history = _before_the_test(columns, given, test, first, bool(timeline))
        last = -_least(history.series, -history.step, size)
        columns.reject(
            card.series or card.truth,
            live & (last[series] < 0),
            "the series of {} has no history before its forecasts",
            "Give the values that the model was trained on.",
        )
        if not timeline:
            step = np.where(live, last[series] + step, 0)
        scale, root_scale = (by_series[series] for by_series in scales(history, card.season, size))
    else:
        last = first - 1
    origin = last[series]
    if card.fold:
        # Each fold's origin is as far before its first forecast as the earliest fold's is.
        folds = combine(series, read_keys(columns.table.columns[card.fold], any_case=True)[0])
        origin = origin + _least(folds[live], step[live], int(folds.max()) + 1)[folds] - first[series]
    horizon = np.where(live, step - origin, 1) if ahead is None else ahead
    _refuse_repeats(card, columns, live, series, step, horizon)
    columns.raise_problems()

    levels = tuple(read.model.ranges)
    ends = np.array(list(read.model.ranges.values())).reshape(len(levels), 2, len(truth))
    model = Forecaster(truth, read.model.prediction, series, step, horizon, scale, root_scale, ends, levels)

    def alike(other: Regressor) -> Forecaster:
        return replace(model, prediction=other.prediction, ends=ends[:0], levels=())

    rule, values = _simple_forecast(card, model, given if timeline else history, live)
    baseline = alike(read.baseline) if read.baseline else None
    models = Models(model, baseline, {name: alike(rival) for name, rival in read.rivals.items()})
    return Forecasts(
        models,
        alike(Regressor(truth, values)),
        rule,
        history,
        bool(given and history and len(given.step) > len(history.step)),
    )


def _read_horizon(columns: Columns, name: str) -> Ints:
    values = columns.numbers(name)
    odd = np.isfinite(values) & ((values < 1) | (values > 1e9) | (values != values.round()))
    columns.reject(name, odd, "{} is not a number of steps ahead", "Count whole steps, from 1 for the first forecast.")
    return np.where(np.isfinite(values) & ~odd, values, 1).astype(np.int64)


def _read_scale(columns: Columns, name: str) -> Floats:
    values = columns.numbers(name)
    columns.reject(name, values < 0, "the scale {} is negative", "Give the history's mean absolute change.")
    return values


def _least(codes: Ints, values: Ints, size: int) -> Ints:
    least = np.full(size, _LAST)
    np.minimum.at(least, codes, values)
    return least


def _steps(
    series: Ints, timeline: Timeline | None, ahead: Ints | None, past: Past | None, season: int
) -> tuple[Ints, Observed | None]:
    """The forecasts' steps and the history's. They share a count only when the forecasts have times."""
    if not timeline:
        assert ahead is not None
        if not past:
            return ahead, None
        steps = count_steps(past.series, past.timeline.values, season, is_date=past.timeline.is_date)
        return ahead, Observed(past.series, steps, past.values)
    times = np.nan_to_num(timeline.values, nan=float(np.nanmax(timeline.values)))
    if not past:
        return count_steps(series, times, season, is_date=timeline.is_date), None
    series, times = np.append(past.series, series), np.append(past.timeline.values, times)
    before, after = np.split(count_steps(series, times, season, is_date=timeline.is_date), [len(past.series)])
    return after, Observed(past.series, before, past.values)


def _before_the_test(columns: Columns, history: Observed, test: Observed, first: Ints, in_step: bool) -> Observed:
    """People often give the whole series as its history. The test period must never set the scale."""
    if not in_step:
        # With no shared times, the sign is a history that ends with the very values to be forecast.
        size = len(first)
        offset = -_least(history.series, -history.step, size) + _least(test.series, -test.step, size)
        step = test.step + offset[test.series]
        found = history.latest(test.series, step, step, 1)
        same = (found >= 0) & (history.values[found] == test.values)
        is_copy = same.all() and len(np.unique(test.values)) > 2
        first = first + offset if is_copy else np.full(size, _LAST)
    late = history.step >= first[history.series]
    if late.any():
        columns.notes.append(
            f"Left out of the history, as from the test period or later: {count(int(late.sum()), 'row')}."
        )
    return history.take(np.flatnonzero(~late))


def _refuse_repeats(card: ForecastCard, columns: Columns, live: Bools, *keys: Ints) -> None:
    names = [name for name in (card.run, card.fold, card.shift and card.shift.column) if name]
    places = combine(*keys, *(read_keys(columns.table.columns[name], blanks=("",))[0] for name in names))
    fix = (
        "If there are several series, name their column under `series`. For forecasts made from several origins, "
        "give both `time` and `horizon`."
    )
    name = card.time_column or card.horizon or ""
    columns.reject(name, repeated(np.where(live, places, -1)), "an earlier row forecasts the same series at {}", fix)


def _simple_forecast(
    card: ForecastCard, model: Forecaster, history: Observed | None, live: Bools
) -> tuple[str, Floats]:
    if (value := card.baseline.value) is not None:
        return f"always predicting the training mean of {number(value, whole=False)}", np.full(len(live), value)
    if not history:
        series = model.series[live]
        means = ratio(
            sum_by(series, model.truth[live], int(model.series.max()) + 1),
            np.bincount(series, minlength=model.series.max() + 1),
        )
        return "always predicting each series’ mean in these rows", means[model.series]
    # A forecast from a later origin could have seen the true values up to that origin, and so may its baseline.
    seen = Observed(model.series, model.step, model.truth).take(np.flatnonzero(live))
    known = Observed(*(np.append(before, after) for before, after in zip(history, seen, strict=True)))
    origin = np.maximum(
        model.step - model.horizon, _least(history.series, history.step, int(model.series.max()) + 1)[model.series]
    )
    rule = "repeating the last known value" if card.season == 1 else "repeating the last known season"
    return rule, seasonal_naive(known, model.series, model.step, origin, card.season)
