"""Rows that are frequencies. Each is repeated, so that nothing downstream needs to know of them."""

import numpy as np

from evalsheet.arrays import Bools, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.errors import Problem, quote
from evalsheet.reading.keys import NONE, combine, occurrence, repeats

MOST_CASES = 10_000_000
MOST_VALUES = 200_000_000
"""Cases times columns. This is the lower limit where there is a column for each of many classes."""


def read_counts(columns: Columns, name: str) -> Ints:
    """A blank, which `missing: drop` leaves out, is reported as one case."""
    counts = np.nan_to_num(columns.numbers(name), nan=1)
    fix = "Use whole numbers of zero or more. Sampling weights go under `weight`."
    columns.reject(name, (counts < 0) | (counts != counts.round()), "{} is not a number of cases", fix)
    most = max(min(MOST_CASES, MOST_VALUES // len(columns.table.columns)), len(counts))
    if not columns.problems and counts.sum() > most:
        cause = f"the counts add up to {counts.sum():,.15g} cases; the limit for these columns is {most:,}."
        fix = "Evaluate a random sample of the cases."
        columns.problems.append(Problem(f"{columns.table.name}, column {quote(name)}", cause, fix))
    return np.clip(counts, 0, most).astype(np.int64)


def case_ids(ids: Ints, counts: Ints, is_scored: Bools, passes: list[Ints], order: Ints) -> Ints:
    """An id for each case in `order`. The nth case of an id is the same case in each of the `passes`, such as runs.

    An id that is on several rows of one pass names something larger than a row, such as a clinic. Then every case keeps
    its row's id, and they are clustered by it.
    """
    named = is_scored & (ids != NONE) & (counts > 0)
    if not named.any() or repeats(combine(ids[named], *(codes[named] for codes in passes))):
        return ids[order]
    room = np.zeros(ids.max() + 1, np.int64)
    np.maximum.at(room, ids[named], counts[named])
    first_free, nth = len(room) + room.cumsum() - room, occurrence(order)
    # A row's first case keeps the row's id, so that a leak is still found, and is counted once.
    return np.where(named[order] & (nth > 0), first_free[ids[order]] + nth, ids[order])
