"""The rows to search, and the rows to confirm on. Nothing ties a row of one half to a row of the other."""

import numpy as np

from evalsheet.arrays import Bools, Ints, renumber, sum_by
from evalsheet.estimators.rows import Rows


def halve(rows: Rows, shuffled: Ints) -> tuple[Ints, Ints]:
    """Places among the rows, which `shuffled` gives in a random order. The search has the earlier times.

    Where clusters run through time, or cross each other, the rows that would bridge the halves are in neither.
    """
    if not rows.dependence:
        return shuffled[: len(shuffled) // 2], shuffled[len(shuffled) // 2 :]
    rng, sides = rows.random(), list[Bools]()
    for dependence in sorted(rows.dependence, key=lambda each: (each.record.kind != "time", each.record.units)):
        units = renumber(rows.of(dependence.codes))
        sizes = np.bincount(units)
        order = np.arange(len(sizes), dtype=float) if dependence.record.kind == "time" else rng.random(len(sizes))
        if sides:
            # A cluster goes to the side that has most of its rows already, so that few are lost.
            order = order / len(units) - sum_by(units, sides[0].astype(float), 0) / sizes
        sides.append(_first_half(sizes, np.argsort(order, kind="stable"))[units])
    return shuffled[np.all(sides, 0)[shuffled]], shuffled[~np.any(sides, 0)[shuffled]]


def _first_half(sizes: Ints, order: Ints) -> Bools:
    is_first = np.zeros(len(sizes), bool)
    is_first[order] = sizes[order].cumsum() - sizes[order] / 2 < sizes.sum() / 2
    return is_first
