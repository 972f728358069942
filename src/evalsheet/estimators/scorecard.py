"""Pairing each metric with the estimator that holds its tally."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.metrics.metric import Metric

Source = Estimator[Any] | Callable[[Metric[Any]], Estimator[Any]]
"""One estimator for all the metrics of a tally, or a way to make each metric its own."""


def measure(metrics: Iterable[Metric[Any]], model: object, sources: Mapping[type, Source]) -> Scorecard:
    """Those of the metrics that apply to the model, and whose kind of tally it has a source for."""
    scorecard: Scorecard = {}
    for metric in metrics:
        if (source := sources.get(metric.tally)) and metric.applies(model):
            scorecard[metric] = source if isinstance(source, Estimator) else source(metric)
    return scorecard


def by_subtraction(rest: Scorecard, whole: Scorecard, part: Scorecard, metrics: Iterable[Metric[Any]]) -> Scorecard:
    """For these metrics, on the rows of `whole` that are not in `part`. Metrics that shared an estimator still do."""
    found: dict[Estimator[Any], Estimator[Any]] = {}
    scorecard: Scorecard = {}
    for metric in metrics:
        if rest[metric] not in found:
            found[rest[metric]] = rest[metric].by_subtraction(whole[metric], part[metric])
        scorecard[metric] = found[rest[metric]]
    return scorecard
