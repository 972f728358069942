"""What a series' history says: how much it changes from season to season, and the seasonal naive forecast."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by

NEVER = 2**32
_ROOM = 2**33
"""More than any step, so that a series and a step make one sortable number."""


class Observed(NamedTuple):
    series: Ints
    step: Ints
    values: Floats

    def take(self, index: Ints) -> "Observed":
        return Observed(self.series[index], self.step[index], self.values[index])

    def then(self, later: "Observed") -> "Observed":
        return Observed(*(np.append(before, after) for before, after in zip(self, later, strict=True)))

    def latest(self, series: Ints, step: Ints, until: Ints, season: int) -> Ints:
        """For each step, the last observation in the same part of the season, up to `until`. -1 if there is none."""
        if not len(self.step):
            return np.full(len(step), -1)
        parts, part_of = np.unique(self.series * season + self.step % season, return_inverse=True)
        keys = part_of * _ROOM + self.step
        order, wanted = np.argsort(keys), series * season + step % season
        part = np.minimum(np.searchsorted(parts, wanted), len(parts) - 1)
        place = np.searchsorted(keys[order], part * _ROOM + until, "right") - 1
        return np.where((place >= 0) & (parts[part_of[order[place]]] == wanted), order[place], -1)


def scales(history: Observed, season: int, size: int) -> tuple[Floats, Floats]:
    """Each series' mean absolute, and root mean squared, change over a season. NaN where there is no such pair."""
    earlier = history.latest(history.series, history.step, history.step - season, season)
    paired = (earlier >= 0) & ((history.step[earlier] == history.step - season) | (season == 1))
    series, changes = history.series[paired], np.abs(history.values - history.values[earlier])[paired]
    counts = np.bincount(series, minlength=size)
    means = ratio(sum_by(series, changes, size), counts)
    # In units of the mean change, so that no square underflows.
    squares = np.nan_to_num(ratio(changes, means[series])) ** 2
    return means, means * np.sqrt(ratio(sum_by(series, squares, size), counts))


def seasonal_naive(known: Observed, series: Ints, step: Ints, origin: Ints, season: int) -> tuple[Floats, Bools]:
    """The value in the same part of the last season before the origin or, failing that, an older or the last one.

    Also whether each is the very value that was wanted.
    """
    found = known.latest(series, step, origin, season)
    is_fresh = (found >= 0) & (known.step[found] > origin - season)
    if (found < 0).any():
        found = np.where(found < 0, known.latest(series, step, origin, 1), found)
    return np.where(found < 0, np.nan, known.values[found]), is_fresh


def least(codes: Ints, values: Ints, size: int) -> Ints:
    """For each code. One that does not occur gets NEVER."""
    found = np.full(size, NEVER)
    np.minimum.at(found, codes, values)
    return found
