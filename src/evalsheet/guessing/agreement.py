"""How well a column's values follow the truth's: up to 1, and exactly 0 where chance would explain it."""

import numpy as np

from evalsheet.arrays import Bools, Floats
from evalsheet.guessing.survey import Column

CLEAR_Z = 2.5
LEAST_EXPLAINED = 0.05


def rank_correlation(flags: Bools, rows: Bools, score: Column) -> float:
    """Pearson's r between the flags and the scores' midranks. Negative where the flagged rows have the lower scores."""
    rows = rows & np.isfinite(score.numbers)
    _, places, counts = np.unique(score.numbers[rows], return_inverse=True, return_counts=True)
    if len(counts) < 2 or len(set(flags[rows])) < 2:
        return 0
    midranks = (counts.cumsum() - counts / 2)[places]
    return _if_clear(float(np.corrcoef(flags[rows], midranks)[0, 1]), rows)


def kappa(truth: Column, said: Column) -> float:
    """Cohen's kappa, with the agreement by chance taken from one shuffle."""
    rows = truth.filled & said.filled
    if not rows.any():
        return 0
    shuffled = np.random.default_rng(0).permutation(said.labels[rows])
    observed, by_chance = (np.mean(truth.labels[rows] == each) for each in (said.labels[rows], shuffled))
    return max(0, _if_clear(float((observed - by_chance) / max(1 - by_chance, 1e-9)), rows))


def explained(truth: Floats, output: Floats) -> float:
    """R², which is far below 0 for a column on another scale."""
    rows = np.isfinite(truth) & np.isfinite(output)
    if not rows.any():
        return -np.inf
    return float(1 - np.mean((output - truth)[rows] ** 2) / max(float(np.var(truth[rows])), 1e-100))


def is_cut_from(labels: Column, score: Column) -> bool:
    """Whether one threshold on the score gives these two labels, as it does a model's own decisions."""
    rows = labels.filled & np.isfinite(score.numbers)
    sides = [score.numbers[rows & (labels.labels == level)] for level in labels.levels]
    if len(sides) != 2 or not all(map(len, sides)):
        return False
    low, high = sorted(sides, key=np.mean)
    return bool(low.max() <= high.min() and low.min() < high.max())


def _if_clear(correlation: float, rows: Bools) -> float:
    return correlation if abs(correlation) * np.sqrt(rows.sum()) > CLEAR_Z else 0
