"""Histograms whose bins were joined where they held too few rows."""

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.results import Histogram


def steps(histogram: Histogram, shares: list[float]) -> tuple[Floats, Floats]:
    """The heights and the edges. A wide bin's share is spread over its width, so that areas are true."""
    return np.nan_to_num(shares) / _relative_widths(histogram), np.append(histogram.left, histogram.right[-1])


def joined_bins_note(histogram: Histogram) -> str:
    """A sentence for the caption, if any were joined."""
    is_joined = _relative_widths(histogram).max() > 1.5
    return " Where cases are few, a bar is wider and its share is spread over it." if is_joined else ""


def _relative_widths(histogram: Histogram) -> Floats:
    widths = np.subtract(histogram.right, histogram.left)
    return np.asarray(widths / (widths[0] if histogram.width is None else histogram.width))
