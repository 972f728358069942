"""From times to whole steps, so that "a season ago" means the same in every series, gaps and all."""

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints

MOST_STEPS = 2**31


def count_steps(series: Ints, times: Floats, *, is_date: bool) -> Ints:
    """Each row's step since its series began. Times that keep to no calendar are simply counted."""
    order = np.lexsort((times, series))
    series, times = series[order], times[order]
    within = series[1:] == series[:-1]
    gaps = np.diff(_on_its_calendar(times, within) if is_date else times) * within
    unit = gaps.min(where=gaps > 0, initial=np.inf)
    moves = gaps / unit
    if (
        not np.allclose(moves, moves.round(), rtol=1e-4, atol=0)
        or moves.sum() > MOST_STEPS
        or np.median(moves[moves > 0] if moves.any() else 1) > 3
    ):
        moves = (gaps > 0).astype(float)
    running = np.append(0, moves.round().cumsum()).astype(np.int64)
    steps = np.empty(len(order), np.int64)
    steps[order] = running - np.maximum.accumulate(running * np.append(True, ~within))
    return steps


def _on_its_calendar(days: Floats, within: Bools) -> Floats:
    """In months if no two are closer, and in working days if none falls on a weekend."""
    gaps, dates = np.diff(days)[within], days.astype(np.int64).astype("datetime64[D]")
    least = gaps.min(where=gaps > 0, initial=np.inf)
    if least >= 28 and (gaps % 7).any():
        return dates.astype("datetime64[M]").astype(float)
    if least == 1 and np.is_busday(dates).all():
        return np.busday_count(dates.min(), dates).astype(float)
    return days
