"""A check for heavy tails, under which a few large errors make up a mean and its interval is too narrow."""

import numpy as np

from evalsheet.arrays import Floats, Ints, effective_size

WORST_SHARE = 0.05


def is_led_by_few(misses: Floats, counts: Ints | None = None, *, squared: bool = False) -> bool:
    """Judged by the worst 5%'s part of the squares, which for normal errors is 28%.

    A mean of squares goes wrong sooner than a mean of sizes. Either is sound again once enough rows are in its tail.
    Rows with no miss do not count. Each miss may stand for several.
    """
    counts, misses = None if counts is None else counts[misses > 0], misses[misses > 0]
    if not (worst := int(WORST_SHARE * (len(misses) if counts is None else counts.sum()))):
        return False
    sizes = misses / misses.max()
    squares, led = np.square(sizes), np.square(sizes) if squared else sizes
    if counts is None:
        part, worth = np.partition(squares, -worst)[-worst:].sum() / squares.sum(), effective_size(led)
    else:
        order = np.argsort(-squares)
        taken = np.diff(np.minimum(counts[order].cumsum(), worst), prepend=0)
        part, worth = taken @ squares[order] / (counts @ squares), (counts @ led) ** 2 / (counts @ led**2)
    return bool(part >= 0.5 and worth < 100 if squared else part >= 0.75 and worth < 300)
