"""A group's value of a metric, over the reference group's."""

from dataclasses import replace
from typing import Any

from evalsheet.metrics.metric import NON_NEGATIVE, Metric

Ratios = dict[Metric[Any], Metric[Any]]
"""Each ratio, with the metric that it is of."""


def ratio_of(metric: Metric[Any], **own_words: Any) -> Metric[Any]:
    """It keeps the metric's formula, which is applied to each side."""
    words: dict[str, Any] = {
        "key": f"{metric.key}_ratio",
        "label": f"{metric.label} ratio",
        "plain": f"{metric.plain}, against the reference group",
        "meaning": f"{metric.label} in a group, divided by that in the reference group. At 1 they are equal.",
    }
    return replace(
        metric, **words | own_words, family="Ratios", better=None, unit="index", symbol=None, bounds=NON_NEGATIVE,
        counterparts=(), too_good=None,
    )  # fmt: skip


def has_a_true_zero(metric: Metric[Any]) -> bool:
    """Whether "twice as much" means anything. A ROC AUC starts from 0.5, and a count grows with the group."""
    return metric.bounds[0] == 0 and metric.unit != "count" and metric.key != "roc_auc"
