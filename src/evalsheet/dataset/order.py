"""An order for the rows that their values alone decide, so that shuffling a file moves no interval."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints

_GROUP_BITS = 12


def canonical_order(
    sort_by: NDArray[Any], ties_by: list[NDArray[Any]], groups: list[Ints], measures: Sequence[Floats] = ()
) -> Ints:
    """Groups, and then the user's own measures, only order rows that are otherwise the same.

    So adding one moves no other result.
    """
    order = np.argsort(sort_by)
    ordered = sort_by[order]
    # Blanks, which sort last and equal nothing, are one tie.
    is_new = np.append(True, (ordered[1:] != ordered[:-1]) & (ordered[:-1] == ordered[:-1]))
    if is_new.all():
        return order
    del ordered
    keys = is_new.cumsum(dtype=np.uint64)
    rank_bits = int(keys[-1]).bit_length()
    keys <<= 64 - rank_bits
    ties = hash_rows(ties_by) >> (rank_bits + _GROUP_BITS) << _GROUP_BITS
    if groups:
        ties |= hash_rows(groups) >> (64 - _GROUP_BITS)
    keys |= ties[order]
    return order[np.lexsort((hash_rows([*measures])[order], keys)) if measures else np.argsort(keys)]


def hash_rows(arrays: list[NDArray[Any]]) -> NDArray[np.uint64]:
    """One key from several columns, because sorting it is many times quicker than sorting by each in turn."""
    key = np.zeros(len(arrays[0]), np.uint64)
    for values in arrays:
        key ^= (values + 0.0).view(np.uint64)
        key ^= key >> np.uint64(32)
        key *= np.uint64(0x9E3779B97F4A7C15)
    return key
