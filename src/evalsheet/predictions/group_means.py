"""What can be learned from a row's group alone."""

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, subtract, sum_by
from evalsheet.estimators.rows import Rows


def group_means(all_truth: Floats, rows: Rows, codes: Ints, folds: Ints) -> tuple[Floats, Floats]:
    """For each row, its group's mean truth in the other folds; and each group's sum of squares."""
    truth = rows.of(all_truth)
    shape = int(codes.max()) + 1, int(folds.max()) + 1
    cells, overall = codes.astype(int) * shape[1] + folds, rows.weigh(truth).sum() / rows.weights.sum()
    totals = sum_by(cells, rows.weigh(truth - overall), shape[0] * shape[1]).reshape(shape)
    sizes = rows.sum_by(cells, shape[0] * shape[1]).reshape(shape)
    held_out: tuple[Floats, ...] = totals, sizes
    if rows.merged:
        by_fold = [rows.held_out(np.flatnonzero(folds == fold), shape[1])[1] for fold in range(shape[1])]
        held_out = tuple(np.transpose([sum_by(codes, own * by, 0) for own in by_fold]) for by in (truth - overall, 1))
    shifts = ratio(*(subtract(own.sum(1, keepdims=True), own) for own in held_out))
    means = np.full(len(all_truth), np.nan)
    means[rows.index] = (overall + np.nan_to_num(shifts)).ravel()[cells]
    centred = truth - overall - ratio(totals.sum(1), sizes.sum(1))[codes]
    return means, sum_by(codes, rows.weigh(centred**2), 0)
