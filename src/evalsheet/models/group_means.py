"""What can be learned from a row's group alone."""

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, subtract, sum_by
from evalsheet.samples.rows import Rows


def group_means(all_truth: Floats, rows: Rows, codes: Ints, folds: Ints) -> tuple[Floats, Floats]:
    """For each row, its group's mean truth in the other folds; and each group's sum of squares."""
    truth, weights = rows.of(all_truth), rows.weights
    shape = int(codes.max()) + 1, int(folds.max()) + 1
    cells, overall = codes * shape[1] + folds, np.average(truth, weights=weights)
    totals, sizes = (
        sum_by(cells, w, shape[0] * shape[1]).reshape(shape) for w in (weights * (truth - overall), weights)
    )
    shifts = ratio(*(subtract(sums.sum(1, keepdims=True), sums) for sums in (totals, sizes)))
    means = np.full(len(all_truth), np.nan)
    means[rows.index] = overall + np.nan_to_num(shifts).ravel()[cells]
    centred = truth - overall - ratio(totals.sum(1), sizes.sum(1))[codes]
    return means, sum_by(codes, weights * centred**2, 0)
