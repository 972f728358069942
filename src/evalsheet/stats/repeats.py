"""The mean over folds or runs."""

from dataclasses import replace
from math import sqrt

import numpy as np
from scipy.special import stdtrit

from evalsheet.arrays import Floats
from evalsheet.stats.interval import Interval, normal_quantile
from evalsheet.stats.unpaired import t_test


def corrected_t(values: Floats, test_to_train: float, level: float) -> Interval:
    """The corrected resampled t (Nadeau and Bengio, 2003), which allows for the folds sharing training rows."""
    error = float(np.std(values, ddof=1)) * sqrt(1 / len(values) + test_to_train)
    return replace(_t_interval(values, error, len(values) - 1, level), method="nadeau_bengio", test="nadeau_bengio")


def across_runs(values: Floats, pooled: Interval, level: float) -> Interval:
    """The variance between runs plus that of `pooled`, the interval on all the rows, by Welch-Satterthwaite."""
    if not pooled:
        return pooled
    sampling_error = (pooled.high - pooled.low) / 2 / normal_quantile(level)
    from_runs = float(np.var(values, ddof=1)) / len(values)
    variance = from_runs + sampling_error**2
    freedom = (len(values) - 1) * (variance / from_runs) ** 2 if from_runs > 1e-6 * variance else 1e12
    return replace(_t_interval(values, sqrt(variance), freedom, level), method="runs", test="runs")


def _t_interval(values: Floats, error: float, freedom: float, level: float) -> Interval:
    mean = float(values.mean())
    if error <= 1e-12 * abs(mean) and mean:
        return Interval.withheld("every one gives the same value")
    reach = error * float(stdtrit(freedom, (1 + level) / 2))
    return Interval(mean - reach, mean + reach, None, approximate=True, p_value=t_test(mean, error, freedom))
