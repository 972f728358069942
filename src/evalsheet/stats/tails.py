"""Whether a sum rests on a few large terms, so that any interval for it is too narrow."""

import numpy as np

from evalsheet.arrays import Floats, effective_size

WORST_SHARE = 0.05
ENOUGH_TERMS = 100


def is_led_by_few(terms: Floats) -> bool:
    """The largest 5% hold half of the sum, where the squares of normal errors would hold 28%.

    Terms of zero are no misses, and do not count. Nor does a long tail matter once there are enough rows in it.
    """
    terms = terms[terms > 0]
    if not (worst := int(WORST_SHARE * len(terms))):
        return False
    terms = terms / terms.max()
    return bool(np.partition(terms, -worst)[-worst:].sum() >= terms.sum() / 2 and effective_size(terms) < ENOUGH_TERMS)
