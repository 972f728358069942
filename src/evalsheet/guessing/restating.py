"""Signs that a column only restates an outcome."""

import numpy as np

from evalsheet.arrays import Ints

RESTATED = 0.8
"""The share of wrong guesses at the outcome that knowing the column may save."""
FEW_RUNS = 0.15


def has_few_runs(ordered: Ints, by_chance: Ints) -> bool:
    """Whether a column changes far less often in one order than in another, as bands of a score do in its order."""
    return bool(np.count_nonzero(np.diff(ordered)) < FEW_RUNS * np.count_nonzero(np.diff(by_chance)))


def goodman_kruskal(column: Ints, outcome: Ints) -> float:
    """Goodman and Kruskal's lambda: the share of wrong guesses at the outcome that knowing the column saves."""
    table = np.zeros((column.max() + 1, outcome.max() + 1))
    np.add.at(table, (column, outcome), 1)
    blind, knowing = len(column) - table.sum(0).max(), len(column) - table.max(1).sum()
    return float(1 - knowing / blind) if blind else 0
