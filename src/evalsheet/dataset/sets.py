"""The test sets of a `shift`, of which none is shown with too few rows."""

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.dataset.columns import SHIFTED, TEST, Columns
from evalsheet.dataset.groups import Counted, split_by
from evalsheet.dataset.merged import count_rows
from evalsheet.dataset.splits import is_set
from evalsheet.errors import InputError, quote
from evalsheet.results import POOL
from evalsheet.wording.numbers import count


def divide_sets(columns: Columns, order: Ints, counted: Counted, fewest: int) -> tuple[dict[str, Ints], Ints]:
    """Each set's places in the order, the scored one first and the pool last. Then those too few to show even pooled.

    No figure covers the sets together, so the pool need not take in a larger set, as a pool of groups does.
    """
    shift, roles = columns.card.shift, columns.roles[order]
    if not shift:
        return {}, order[:0]
    labels = columns.labels(shift.column, "").take(order)
    scored, shifted = np.flatnonzero(roles == TEST), np.flatnonzero(roles == SHIFTED)
    first = labels.names[labels.codes[0]]
    _require_enough(columns, "reference" if is_set(shift.reference, first) else "subject", counted[scored], fewest)
    sets: dict[str, Ints] = {first: scored}
    small = [order[:0]]
    for part in split_by({shift.column: labels.take(shifted)}) if len(shifted) else []:
        name, places = part.slice[shift.column], shifted[part.index]
        if is_set(shift.reference, name):
            _require_enough(columns, "reference", counted[places], fewest)
        if (size := int(counted[places].sum())) >= fewest and name != POOL:
            sets[name] = places
        elif size:
            small.append(places)
    pool = np.sort(np.concatenate(small))
    if counted[pool].sum() >= fewest:
        columns.notes.append(f"Test sets of under {fewest:,} rows are combined as {POOL} and not named.")
        return sets | {POOL: pool}, order[:0]
    if size := count_rows(columns.merged, order[pool]):
        columns.notes.append(f"Not scored, for being in test sets too small to show: {count(size, 'row')}.")
    return sets, pool


def earlier_reference(
    columns: Columns, order: Ints, counted: Counted, fewest: int, scorable: list[Ints]
) -> tuple[str, Ints]:
    """For a reference with no test rows: its name, and its places in the first of these parts that holds it."""
    shift = columns.card.shift
    assert shift
    labels = columns.labels(shift.column, "").take(order)
    is_reference = labels.where([is_set(shift.reference, name) for name in labels.names])
    for part in (part for part in scorable if is_reference[part].any()):
        inside, outside = part[is_reference[part]], part[~is_reference[part]]
        _require_enough(columns, "reference", counted[inside], fewest)
        if 0 < counted[outside].sum() < fewest:
            cause = f"the reference is all but a few rows of its part of the split, and {fewest:,} is `min_group`."
            raise InputError(columns.source.problem(("shift", "reference"), cause, "Leave those rows out of the file."))
        return labels.names[labels.codes[inside[0]]], inside
    cause = f"{quote(shift.reference)} has no rows that can be scored."
    fix = "Give its rows their truths and the model's predictions, or choose another reference."
    raise InputError(columns.source.problem(("shift", "reference"), cause, fix))


def _require_enough(columns: Columns, key: str, counted: Counted, fewest: int) -> None:
    if (size := int(counted.sum())) < fewest:
        cause = f"the {key} has {count(size, 'row')} to score, and `min_group` shows no set of under {fewest:,}."
        fix = f"Choose a larger set as the {key}. If these rows' outcomes may be published, lower `min_group`."
        raise InputError(columns.source.problem(("shift", key), cause, fix))
