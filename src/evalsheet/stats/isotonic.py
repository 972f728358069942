"""The pool adjacent violators algorithm (Ayer and others, 1955).

SciPy has it, and the tests check against that, but importing its optimisers adds a sixth to a small report's time.
"""

import numpy as np

from evalsheet.arrays import Floats, Ints


def rising_blocks(hits: Floats, totals: Floats) -> Ints:
    """Where each block starts, once neighbours are pooled until the rates only rise."""
    starts = np.arange(len(totals))
    # Every falling run can be pooled at once. That is worth repeating for as long as it leaves far fewer blocks.
    while len(rises := np.flatnonzero(np.diff(hits / totals, prepend=-np.inf) > 0)) < 0.9 * len(starts):
        starts, hits, totals = starts[rises], np.add.reduceat(hits, rises), np.add.reduceat(totals, rises)
    blocks: list[tuple[int, float, float]] = []
    for start, hit, total in zip(starts.tolist(), hits.tolist(), totals.tolist(), strict=True):
        while blocks and blocks[-1][1] / blocks[-1][2] >= hit / total:
            start, earlier_hit, earlier_total = blocks.pop()
            hit, total = hit + earlier_hit, total + earlier_total
        blocks.append((start, hit, total))
    return np.array([start for start, *_ in blocks])
