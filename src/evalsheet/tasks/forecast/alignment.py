"""The forecasts, their history and their origins, on one count of steps."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.timeline import Timeline, require_alike
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.history import Past
from evalsheet.tasks.forecast.seasons import Observed
from evalsheet.tasks.forecast.steps import count_steps, steadier_clock, steps_at


class Steps(NamedTuple):
    step: Ints
    history: Observed | None
    origin: Ints | None = None
    """From the card's `origin` column."""


def steps_apart(card: ForecastCard, ahead: Ints, past: Past | None) -> Steps:
    """Forecasts with no times are counted by their horizon, and share no count with the history."""
    if not past:
        return Steps(ahead, None)
    times = _on_one_clock([(past.series, past.timeline)])[0]
    steps = count_steps(past.series, times, card.season, is_date=past.timeline.is_date)
    return Steps(ahead, Observed(past.series, steps, past.values))


def steps_in_time(
    card: ForecastCard,
    columns: Columns,
    series: Ints,
    timeline: Timeline,
    origins: Timeline | None,
    past: Past | None,
    live: Bools,
) -> Steps:
    parts = [(series, timeline), (past.series, past.timeline) if past else (series[:0], timeline.take(series[:0]))]
    if origins:
        require_alike(columns, origins, timeline)
        parts.append((series[live], origins.take(np.flatnonzero(live))))
    times, past_times, *made = _on_one_clock(parts)

    all_series, all_times = np.append(series, parts[1][0]), np.append(times, past_times)
    all_steps = count_steps(all_series, all_times, card.season, is_date=timeline.is_date)
    step, before = np.split(all_steps, [len(series)])
    history = Observed(past.series, before, past.values) if past else None
    if not origins:
        return Steps(step, history)

    too_late = np.zeros(len(live), bool)
    too_late[live] = made[0] >= times[live]
    cause = "the origin {} is not before the time that is forecast"
    columns.reject(origins.column, too_late, cause, "Give the last time whose true value the forecast knew.")
    columns.raise_problems()
    origin = step - 1
    placed = steps_at(all_series, all_times, all_steps, series[live], made[0], card.season, is_date=timeline.is_date)
    origin[live] = np.minimum(origin[live], placed)
    return Steps(step, history, origin)


def _on_one_clock(parts: list[tuple[Ints, Timeline]]) -> list[Floats]:
    """The times of each part, all local or all in UTC."""
    times = _filled([timeline.values for _, timeline in parts])
    if any(timeline.in_own_zone is not None for _, timeline in parts):
        local = _filled([timeline.local for _, timeline in parts])
        times = steadier_clock(np.concatenate([codes for codes, _ in parts]), local, times)
    return np.split(times, np.cumsum([len(codes) for codes, _ in parts[:-1]], dtype=int))


def _filled(parts: list[Floats]) -> Floats:
    """A row that has no time is left out anyway, and is given the last."""
    times = np.concatenate(parts)
    return np.where(np.isnan(times), np.nanmax(times), times)
