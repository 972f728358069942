"""From estimators to the records that results.json holds."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import Baseline
from evalsheet.results import Difference, Estimate, Measure, Series, Verdict
from evalsheet.stats.interval import Interval
from evalsheet.stats.power import rows_to_settle
from evalsheet.stats.unpaired import holm


def estimate(metric: Metric[Any], estimator: Estimator[Any], **identity: Any) -> Estimate:
    value = estimator.value(metric)
    fields = measured(value, estimator.interval(metric)) if isfinite(value) else undefined(metric)
    return Estimate(metric=metric.key, n=estimator.rows.n, **fields, **identity)


def estimates(scorecard: Scorecard, **identity: Any) -> Iterator[Estimate]:
    return (estimate(metric, estimator, **identity) for metric, estimator in scorecard.items())


def difference(
    metric: Metric[Any], estimator: Estimator[Any], other: Estimator[Any], against: str, **identity: Any
) -> Difference:
    value = estimator.minus(metric, other)
    fields = undefined(metric)
    if isfinite(value):
        fields = tested(metric, value, estimator.difference(metric, other), estimator.rows)
        if other.caveats.no_verdict:
            fields |= {"verdict": None, "rows_needed": None}
    elif isfinite(estimator.value(metric)):
        fields["reason"] = f"under {'the baseline' if against == 'baseline' else 'the other model'}, {metric.undefined}"
    return Difference(metric=metric.key, against=against, n=estimator.rows.n, **fields, **identity)


def against_baseline(
    metric: Metric[Any], estimator: Estimator[Any], baseline: Baseline, **identity: Any
) -> tuple[Estimate, Difference]:
    return (
        estimate(metric, baseline.estimator, model="baseline", rule=baseline.rule, **identity),
        difference(metric, estimator, baseline.estimator, "baseline", **identity),
    )


def tested(metric: Metric[Any], value: float, interval: Interval, rows: Rows) -> dict[str, Any]:
    """The fields of a difference."""
    fields = measured(value, interval) | {"test": interval.test, "p_value": interval.p_value}
    fields["verdict"] = verdict(metric, interval)
    if interval and fields["verdict"] == "cannot tell":
        fields["rows_needed"] = rows_to_settle(value, interval, rows.n, rows.options.level)
    return fields


def adjusted(differences: list[Difference], level: float) -> Iterator[Difference]:
    """Holm's correction over these. A verdict that does not survive it becomes "cannot tell"."""
    p_values = [d.p_value for d in differences if d.p_value is not None]
    corrected = iter(holm(np.array(p_values)).tolist())
    for record in differences:
        update: dict[str, Any] = {} if record.p_value is None else {"p_adjusted": next(corrected)}
        if record.verdict and update.get("p_adjusted", 0) > 1 - level and len(p_values) > 1:
            update["verdict"] = "cannot tell"
            if record.value is not None and record.low is not None and record.high is not None:
                interval = Interval(record.low, record.high, record.method)
                update["rows_needed"] = rows_to_settle(record.value, interval, record.n, level, len(p_values))
        yield record.model_copy(update=update)


def verdict(metric: Metric[Any] | Measure, difference: Interval) -> Verdict | None:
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


def series(name: str, facts: dict[str, Any] | None = None, model: str = "model", /, **columns: ArrayLike) -> Series:
    lists = {key: np.asarray(values, float).tolist() for key, values in columns.items()}
    return Series(
        name=name,
        model=model,
        columns={key: [value if isfinite(value) else None for value in values] for key, values in lists.items()},
        facts={key: float(value) for key, value in (facts or {}).items() if value is not None and isfinite(value)},
    )
