"""Tests between two separate sets of rows, and the correction for making many."""

import numpy as np
from scipy.special import chdtrc, gammaln, ndtr, stdtr

from evalsheet.arrays import Floats, sum_by
from evalsheet.stats.interval import Interval, normal_quantile


def fisher(hits_a: int, trials_a: int, hits_b: int, trials_b: int) -> float:
    """Fisher's exact test, two-sided: the chance of any table no likelier than this one."""
    hits = hits_a + hits_b
    # Past 40 standard deviations from the mean, no table has a probability that a float can hold.
    mean = trials_a * hits / (trials_a + trials_b)
    reach = 40 * min(trials_a, trials_b, hits) ** 0.5 + 40
    fewest, most = max(0, hits - trials_b, int(mean - reach)), min(trials_a, hits, int(mean + reach))
    if not fewest <= hits_a <= most:
        return 0.0
    a = np.arange(fewest, most + 1)
    log_odds = -(gammaln(a + 1) + gammaln(trials_a - a + 1) + gammaln(hits - a + 1) + gammaln(trials_b - hits + a + 1))
    odds = np.exp(log_odds - log_odds.max())
    return min(1.0, float(odds[log_odds <= log_odds[hits_a - fewest] + 1e-7].sum() / odds.sum()))


def chi_squared(first: Floats, second: Floats, first_rows: float, second_rows: float) -> float:
    """Pearson's chi-squared test of homogeneity. Categories with an expected count under 5 are joined."""
    pooled = (first * first_rows + second * second_rows) / (first_rows + second_rows)
    order = np.argsort(pooled, kind="stable")
    wanted = 5 / min(first_rows, second_rows)
    rare = pooled[order] < wanted
    bins = np.where(rare, (pooled[order].cumsum() / wanted).astype(int), len(pooled) + np.arange(len(pooled)))
    gaps, both = (sum_by(bins, shares[order], 0) for shares in (first - second, pooled))
    statistic = (gaps[both > 0] ** 2 / both[both > 0]).sum() / (1 / first_rows + 1 / second_rows)
    return float(chdtrc(freedom, statistic)) if (freedom := np.count_nonzero(both) - 1) else 1.0


def t_test(gap: float, error: float, freedom: float) -> float:
    return 2 * float(stdtr(max(freedom, 1), -abs(gap) / error)) if error else 1.0


def p_value_from(change: float, interval: Interval, level: float) -> float:
    """Two-sided, taking the interval's reach towards zero as that of a normal one. So the two always agree."""
    reach = change - interval.low if change > 0 else interval.high - change
    return 2 * float(ndtr(-abs(change) / reach * normal_quantile(level))) if reach > 0 else float(change == 0)


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) step-down adjustment, which controls the family-wise error rate."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
