"""Slices that come in an order, such as periods, kept from nearly matching a group, a fold or the whole."""

from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.arrays import Bools, Ints, rows_by_code
from evalsheet.dataset.groups import group_of_row
from evalsheet.dataset.overlaps import small_cuts


def join_neighbours(study: Study[Any, Any], blocks: Ints, covered: Bools | None = None) -> list[Ints]:
    """The places in each block, once neighbours are joined wherever subtraction would leave under `min_group` rows.

    `blocks` is for the scored rows, or for those that are `covered`. The others are the whole less the blocks, so they
    act as a block before the first, and whatever joins them is not shown.
    """
    covered = np.ones(len(blocks), bool) if covered is None else covered
    left_out, min_group = int(np.count_nonzero(~covered)), study.card.min_group
    codes = np.zeros(len(covered), np.int64)
    codes[covered] = blocks + (left_out >= study.dataset.fewest)
    for groups in study.dataset.divisions:
        theirs = study.rows.of(group_of_row(groups, study.dataset.scored))
        while cuts := small_cuts(codes, theirs, min_group):
            sides, (inside, outside) = np.zeros(codes.max() + 1), cuts[0]
            sides[inside], sides[outside] = 1, -1
            codes -= codes > np.abs(np.diff(sides)).argmax()
    return rows_by_code(codes[covered])[1 if left_out else 0 :]
