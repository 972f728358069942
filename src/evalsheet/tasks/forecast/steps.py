"""From times to whole steps, so that "a season ago" means the same in every series, gaps and all."""

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints

MOST_STEPS = 2**31
_IN_DAYS, _IN_MONTHS, _IN_NUMBERS = (7, 1), (12,), (100, 10)
"""The cycles in which some times may never occur: weekends, nights, a closed season, or 201813 to 201900."""


def steadier_clock(series: Ints, local: Floats, utc: Floats) -> Floats:
    """When the clocks change, days and opening hours stay evenly spaced in local time, and unbroken hours in UTC."""
    return max(local, utc, key=lambda days: _even_gaps(series, days))


def count_steps(series: Ints, times: Floats, season: int, *, is_date: bool) -> Ints:
    """Each row's step since its series began. Times that keep to no calendar are simply counted."""
    order = np.lexsort((times, series))
    series, times = series[order], times[order]
    within = series[1:] == series[:-1]
    times, cycles = _on_its_calendar(times, within, season) if is_date else (times, _IN_NUMBERS)
    gaps = np.where(within, np.diff(times), 0)
    unit = gaps.min(where=gaps > 0, initial=np.inf)
    moves = gaps / unit
    if not _are_whole(moves) or moves.sum() > MOST_STEPS or np.median(moves[moves > 0] if moves.any() else 1) > 3:
        moves = (gaps > 0).astype(float)
    elif moves.max(initial=0) > 1.5:
        lengths = [round(cycle / unit) for cycle in cycles if cycle > unit and _are_whole(np.array(cycle / unit))]
        # A season of 7 days or 24 hours counts the closed times too.
        if not (is_date and any(season % length == 0 for length in lengths)):
            places = _open_times(((times - times.min()) / unit).round(), lengths)
            moves = np.where(within, np.diff(places), 0)
    running = np.append(0, moves.round().cumsum()).astype(np.int64)
    steps = np.empty(len(order), np.int64)
    steps[order] = running - np.maximum.accumulate(np.where(np.append(True, ~within), running, 0))
    return steps


def steps_at(
    series: Ints, times: Floats, steps: Ints, asked_series: Ints, asked_times: Floats, season: int, *, is_date: bool
) -> Ints:
    """The last step at or before each of some other times, each of which has a later one in its own series."""
    both_series, both_times = np.append(series, asked_series), np.append(times, asked_times)
    recounted, asked = np.split(count_steps(both_series, both_times, season, is_date=is_date), [len(series)])
    shift = np.zeros(series.max() + 1, np.int64)
    shift[series] = recounted - steps
    if np.array_equal(shift[series], recounted - steps):
        return np.asarray(asked - shift[asked_series])
    # They fall between the steps, as noon does between days. The next of the series' own times places each.
    order = np.lexsort((both_times, both_series))
    own = order < len(series)
    asked[order[~own] - len(series)] = steps[order[own]][own.cumsum()[~own]] - 1
    return asked


def _even_gaps(series: Ints, days: Floats) -> int:
    """How many gaps have the commonest length, to the second."""
    order = np.lexsort((days, series))
    gaps = (np.diff(days[order]) * 86_400).round()[np.diff(series[order]) == 0]
    return int(np.unique(gaps[gaps > 0], return_counts=True)[1].max(initial=0))


def _are_whole(values: Floats) -> bool:
    return np.allclose(values, values.round(), rtol=1e-4, atol=0)


def _on_its_calendar(days: Floats, within: Bools, season: int) -> tuple[Floats, tuple[int, ...]]:
    """In months if no two are closer, and in working days if none falls on a weekend."""
    days = _without_summer_time(days) if (days != days.round()).any() else days
    gaps, dates = np.diff(days)[within], days.astype(np.int64).astype("datetime64[D]")
    least = gaps.min(where=gaps > 0, initial=np.inf)
    if least >= 28 and (gaps % 7).any():
        return dates.astype("datetime64[M]").astype(float), _IN_MONTHS
    if least == 1 and season % 7 and np.is_busday(dates).all():
        return np.busday_count(dates.min(), dates).astype(float), (5,)
    return days, _IN_DAYS


def _without_summer_time(days: Floats) -> Floats:
    """Local midnights that were saved in UTC are whole days apart, give or take an hour."""
    hours = 24 * (days - days[0])
    off = hours - 24 * (hours / 24).round()
    if not (np.isclose(np.ptp(off), 1) and np.allclose(off, off.round(), atol=1e-4)):
        return days
    # Readings at nine and at ten on one day are not such a pair.
    whole = (hours / 24).round() + days[0].round()
    return whole if len(np.unique(whole)) == len(np.unique(days)) else days


def _open_times(places: Floats, cycles: list[int]) -> Floats:
    """Renumbered without the part of a cycle that never occurs. One short gap is only missing data."""
    for cycle in cycles:
        slots = np.unique(places % cycle)
        if len(slots) < cycle and places.max() >= (cycle if len(slots) <= 0.6 * cycle else 2 * cycle):
            return np.asarray(places // cycle * len(slots) + np.searchsorted(slots, places % cycle))
    return places
