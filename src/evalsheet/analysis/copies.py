"""Rows that are copies of one another, as after a bad join, where no id says so."""

import numpy as np
from scipy.special import bdtr

from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.order import hash_rows
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Predictions

ROWS_LOOKED_AT = 20_000
FEWEST_VALUES = 30
P_VALUE = 0.001


def find_copies(model: Predictions, rows: Rows) -> Ints | None:
    """A code for each row of the dataset that its copies share, or None if equal rows could well be chance."""
    arrays = model.arrays()
    if not (numeric := [array for array in arrays if array.dtype.kind == "f"]):
        return None
    stride = max(1, len(rows.index) // 1000)
    finest = max(reversed(numeric), key=lambda array: len(np.unique(array[rows.index[::stride]])))
    # Picked by value, so that a row and its copies are looked at together.
    picked = (hash_rows([rows.of(finest)]) >> np.uint64(32)) % (1 + len(rows.index) // ROWS_LOOKED_AT) == 0
    if np.count_nonzero(picked) < 2:
        return None
    some = rows.other(rows.random().permutation(rows.index[picked]))
    values = some.of(finest)
    are_copies = _repeat_evenly(values) if len(arrays) == 1 else _share_their_errors(values, model.errors(some)[0])
    return np.unique(hash_rows(arrays), return_inverse=True)[1] if are_copies else None


def _share_their_errors(values: Floats, errors: Floats) -> bool:
    """Rounding, or a tree's leaves, make equal values too. But their errors then differ as often as neighbours' do."""
    order = np.argsort(values, kind="stable")
    is_same, differs = np.diff(values[order]) == 0, np.abs(np.diff(errors[order])) > errors.std() / 4
    # One pair for each repeated value, its last two rows, beside the pair that its last makes with the next value.
    last_pairs = np.flatnonzero(is_same[:-1] & ~is_same[1:])
    within, between = (np.count_nonzero(differs[pairs]) for pairs in (last_pairs, last_pairs + 1))
    return bool(5 * within < between and bdtr(within, within + between, 0.5) < P_VALUE)


def _repeat_evenly(values: Floats) -> bool:
    """For a lone column of grades. Those on a scale lie evenly apart, and fractions repeat very unevenly."""
    distinct, times = np.unique(values, return_counts=True)
    if len(distinct) < FEWEST_VALUES or np.mean(times > 1) < 0.5:
        return False
    gaps = np.diff(distinct)
    return bool(np.quantile(gaps, 0.1) < np.median(gaps) / 3 and times.max() <= 5 * np.median(times))
