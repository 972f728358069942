"""Slices that come in an order, such as periods, joined to their neighbours until each is safe to show."""

from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.arrays import Bools, Ints, even_blocks, rows_by_code
from evalsheet.dataset.groups import group_of_row
from evalsheet.dataset.overlaps import small_cuts

MOST_BLOCKS = 26


def span_name(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def join_small(places: Ints, fewest: int) -> Ints:
    """Each row's block, once neighbouring places are joined into few enough blocks of at least `fewest` rows."""
    blocks = even_blocks(places, MOST_BLOCKS if places.max() < MOST_BLOCKS else MOST_BLOCKS // 2)
    sizes, joined, gathered = np.bincount(blocks), [0], 0
    for size, later in zip(sizes[:-1], len(blocks) - sizes.cumsum()[:-1], strict=True):
        gathered += size
        if min(gathered, later) >= fewest:
            joined.append(joined[-1] + 1)
            gathered = 0
        else:
            joined.append(joined[-1])
    return np.array(joined)[blocks]


def join_neighbours(study: Study[Any, Any], blocks: Ints, covered: Bools | None = None) -> list[Ints]:
    """The places in each block, once neighbours are joined wherever subtraction would leave under `min_group` rows.

    `blocks` is for the scored rows, or for those that are `covered`. The others are the whole less the blocks, so they
    act as a block before the first, and whatever joins them is not shown.
    """
    covered = np.ones(len(blocks), bool) if covered is None else covered
    left_out, min_group = int(np.count_nonzero(~covered)), study.card.min_group
    codes = np.zeros(len(covered), np.int64)
    codes[covered] = blocks + 1 if left_out >= study.dataset.fewest else blocks
    for groups in study.dataset.divisions:
        theirs = study.rows.of(group_of_row(groups, study.dataset.scored))
        while cuts := small_cuts(codes, theirs, min_group, study.rows.counts):
            sides, (inside, outside) = np.zeros(codes.max() + 1), cuts[0]
            sides[inside], sides[outside] = 1, -1
            codes[codes > np.abs(np.diff(sides)).argmax()] -= 1
    return rows_by_code(codes[covered])[1 if left_out else 0 :]
