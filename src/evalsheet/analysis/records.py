"""From samples to the records that results.json holds."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalsheet.metrics.metric import Metric
from evalsheet.models.model import Baseline
from evalsheet.results import Difference, Estimate, Series, Verdict
from evalsheet.samples.sample import Sample, Scorecard
from evalsheet.stats.interval import Interval


def estimate(metric: Metric[Any], sample: Sample[Any], **identity: Any) -> Estimate:
    value = sample.value(metric)
    fields = measured(value, sample.interval(metric)) if isfinite(value) else undefined(metric)
    return Estimate(metric=metric.key, n=sample.rows.n, **fields, **identity)


def estimates(scorecard: Scorecard, **identity: Any) -> Iterator[Estimate]:
    return (estimate(metric, sample, **identity) for metric, sample in scorecard.items())


def against_baseline(
    metric: Metric[Any], sample: Sample[Any], baseline: Baseline, **identity: Any
) -> tuple[Estimate, Difference]:
    value = sample.minus(metric, baseline.sample)
    fields = undefined(metric)
    if isfinite(value):
        interval = sample.difference(metric, baseline.sample)
        test = {"test": interval.test, "p_value": interval.p_value, "verdict": verdict(metric, interval)}
        fields = measured(value, interval) | test
    elif isfinite(sample.value(metric)):
        fields["reason"] = f"under the baseline, {metric.undefined}"
    return (
        estimate(metric, baseline.sample, model="baseline", rule=baseline.rule, **identity),
        Difference(metric=metric.key, against="baseline", n=sample.rows.n, **fields, **identity),
    )


def verdict(metric: Metric[Any], difference: Interval) -> Verdict | None:
    """The one source of "better" and "worse", so that no sentence can contradict the interval beside it."""
    if metric.better not in ("higher", "lower"):
        return None
    if not (difference.low > 0 or difference.high < 0):
        return "cannot tell"
    return "better" if (difference.low > 0) == (metric.better == "higher") else "worse"


def measured(value: float, interval: Interval) -> dict[str, Any]:
    if not interval:
        return {"value": value, "reason": interval.reason}
    ends = {"low": min(interval.low, value), "high": max(interval.high, value)}
    return {"value": value, **ends, "method": interval.method, "approximate": interval.approximate}


def undefined(metric: Metric[Any]) -> dict[str, Any]:
    return {"value": None, "reason": metric.undefined}


def series(name: str, facts: dict[str, Any] | None = None, **columns: ArrayLike) -> Series:
    lists = {key: np.asarray(values, float).tolist() for key, values in columns.items()}
    return Series(
        name=name,
        columns={key: [value if isfinite(value) else None for value in values] for key, values in lists.items()},
        facts={key: float(value) for key, value in (facts or {}).items() if value is not None and isfinite(value)},
    )
