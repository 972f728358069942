"""A check for heavy tails, under which a few large errors make up a mean and its interval is too narrow."""

import numpy as np

from evalsheet.arrays import Floats, effective_size

WORST_SHARE = 0.05


def is_led_by_few(misses: Floats, *, squared: bool = False) -> bool:
    """Judged by the worst 5%'s part of the squares, which for normal errors is 28%.

    A mean of squares goes wrong sooner than a mean of sizes. Either is sound again once enough rows are in its tail.
    Rows with no miss do not count.
    """
    misses = misses[misses > 0]
    if not (worst := int(WORST_SHARE * len(misses))):
        return False
    sizes = misses / misses.max()
    squares = np.square(sizes)
    part = np.partition(squares, -worst)[-worst:].sum() / squares.sum()
    if squared:
        return bool(part >= 0.5 and effective_size(squares) < 100)
    return bool(part >= 0.75 and effective_size(sizes) < 300)
