"""A scatter of errors against predictions, as tiles that each hold at least `min_group` rows."""

from itertools import pairwise

import numpy as np

from evalsheet.analysis.cuts import choose_cuts
from evalsheet.arrays import Floats, padded_range, rows_by_code, sum_by

GRID = 44
TILES_A_BAND = 4


def mosaic(prediction: Floats, errors: Floats, weights: Floats, min_group: int) -> dict[str, Floats]:
    """Bands of predictions, each cut along the errors. The tiles are squares of a grid, joined where rows are few."""
    even = np.linspace(*padded_range(prediction.min(), prediction.max()), GRID + 1)
    up = np.linspace(*padded_range(errors.min(), errors.max()), GRID + 1)
    across = joined_edges(prediction, even, TILES_A_BAND * min_group)
    total = weights.sum()
    tiles, bands = [], rows_by_code(np.searchsorted(across[1:], prediction, "right"))
    for (left, right), index in zip(pairwise(across), bands, strict=False):
        edges = joined_edges(errors[index], up, min_group) if len(index) else up
        shares = sum_by(np.searchsorted(edges[1:], errors[index], "right"), weights[index], len(edges) - 1) / total
        tiles += [(left, right, *ends, share) for ends, share in zip(pairwise(edges), shares, strict=True) if share]
    return dict(zip(("left", "right", "low", "high", "share"), np.transpose(tiles), strict=True))


def joined_edges(values: Floats, edges: Floats, min_group: int) -> Floats:
    """Those of these edges that leave each bin empty or with `min_group` rows. The outer two lie beyond all values."""
    # From both ends inwards, so that the two tails are treated alike.
    under = np.searchsorted(np.sort(values), edges)
    inwards = edges[np.argsort(np.minimum(under, len(values) - under), kind="stable")]
    return edges[choose_cuts(values, min_group, inwards).allows(edges)]
