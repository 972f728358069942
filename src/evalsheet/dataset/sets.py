"""The test sets of a `shift`, of which none is shown with too few rows."""

import numpy as np

from evalsheet.arrays import Bools, Ints
from evalsheet.dataset.columns import SHIFTED, TEST, Columns
from evalsheet.dataset.groups import split_by
from evalsheet.errors import InputError
from evalsheet.results import POOL
from evalsheet.wording.numbers import count


def divide_sets(columns: Columns, order: Ints, counted: Bools, fewest: int) -> tuple[dict[str, Ints], Ints]:
    """Each set's places in the order, the reference first and the pool last. Then those too few to show even pooled.

    No figure covers the sets together, so the pool need not take in a larger set, as a pool of groups does.
    """
    shift, roles = columns.card.shift, columns.roles[order]
    if not shift:
        return {}, order[:0]
    labels = columns.labels(shift.column, "").take(order)
    reference, shifted = np.flatnonzero(roles == TEST), np.flatnonzero(roles == SHIFTED)
    if (size := int(counted[reference].sum())) < fewest:
        cause = f"the reference has {count(size, 'row')} to score, and `min_group` shows no set of under {fewest:,}."
        fix = "Choose a larger set as the reference. If these rows' outcomes may be published, lower `min_group`."
        raise InputError(columns.source.problem(("shift", "reference"), cause, fix))
    sets: dict[str, Ints] = {labels.names[labels.codes[0]]: reference}
    small = [order[:0]]
    for part in split_by({shift.column: labels.take(shifted)}) if len(shifted) else []:
        name, places = part.slice[shift.column], shifted[part.index]
        if (size := int(counted[places].sum())) >= fewest and name != POOL:
            sets[name] = places
        elif size:
            small.append(places)
    pool = np.sort(np.concatenate(small))
    if counted[pool].sum() >= fewest:
        columns.notes.append(f"Test sets of under {fewest:,} rows are combined as {POOL} and not named.")
        return sets | {POOL: pool}, order[:0]
    if len(pool):
        columns.notes.append(f"Not scored, for being in test sets too small to show: {count(len(pool), 'row')}.")
    return sets, pool
