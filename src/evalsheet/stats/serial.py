"""Serial correlation: a test for it, and the equal-weighted cosine (EWC) estimator of the long-run variance."""

import numpy as np
from scipy.special import fdtrc

from evalsheet.arrays import Floats, Ints, even_blocks, sum_by

FEWEST_BLOCKS = 5
FEWEST_COSINES = 4
MOST_BIAS = 0.03
"""The share of the variance that the cosines may miss."""


def design_effect(values: Floats, units: Ints, counts: Ints | None = None) -> float:
    """How many times more the mean varies than it would on independent rows.

    `values` are centred, and each may stand for several rows.
    """
    count, sums = np.count_nonzero(np.bincount(units)), values if counts is None else values * counts
    return float(np.square(sum_by(units, sums, 0)).sum() / (sums * values).sum() * count / max(count - 1, 1))


def f_test(values: Floats, units: Ints) -> tuple[float, float]:
    """The one-way analysis of variance: the p-value that the units' means are equal, and F. No code may be unused."""
    sizes, rows = np.bincount(units), len(values)
    between = float((np.square(sum_by(units, values - values.mean(), 0)) / sizes).sum())
    within = max(float(values.var()) * rows - between, between * 1e-12)
    ratio = between / (len(sizes) - 1) / (within / (rows - len(sizes)))
    return float(fdtrc(len(sizes) - 1, rows - len(sizes), ratio)), ratio


def drift(signals: list[Floats], steps: Ints) -> tuple[float, float]:
    """The p-value that no signal's mean moves with time, and the largest design effect among those that do.

    Dependence can last a moment or a year, so blocks of several lengths are each put to an F test, and Bonferroni's
    correction covers them all.
    """
    rows, tests = len(steps), []
    most = min(rows // 2, int(steps.max()) + 1, 20_000)
    for wanted in sorted({most, *(size for power in range(7) if (size := FEWEST_BLOCKS * 4**power) < most)}):
        blocks = even_blocks(steps, max(wanted, 1))
        if 2 < blocks.max() + 1 < rows:
            tests += [f_test(signal, blocks) for signal in signals]
    p_value = min((p for p, _ in tests), default=1) * max(len(tests), 1)
    return min(p_value, 1), max((ratio for p, ratio in tests if p * len(tests) < 0.05), default=1)


def cosines(series: Floats, count: int) -> Floats:
    """The lowest-frequency cosine transforms along the first axis (Lazarus, Lewis, Stock and Watson, 2018).

    They are nearly independent even under serial correlation. Without it, their squares add up as the series' do.
    """
    size = len(series)
    basis = np.cos(np.pi * np.outer(np.arange(1, count + 1), np.arange(size) + 0.5) / size)
    return np.asarray(basis @ series * np.sqrt(2 / size * (size - 1) / count))


def count_cosines(blocks: Floats, times: int) -> int:
    """Lazarus and others' 0.4 T^(2/3), or fewer if an AR(1) fit to the blocks says that so many would be biased."""
    size, centred = len(blocks), blocks - blocks.mean()
    count = 0.4 * times ** (2 / 3)
    if largest := np.abs(centred).max():
        centred = centred / largest
        correlation = np.clip(centred[1:] @ centred[:-1] / (centred @ centred) + 1 / size, 1e-6, 1)
        count = min(count, size / 2, size / np.pi * (1 - correlation) * np.sqrt(3 * MOST_BIAS / correlation))
    return int(min(max(count, FEWEST_COSINES), size - 1))
