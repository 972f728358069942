"""The baseline and the rivals, wherever the model has just been measured."""

from collections.abc import Iterable, Iterator
from typing import Any

from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study
from evalsheet.estimators.estimator import Scorecard
from evalsheet.metrics.metric import Metric
from evalsheet.results import Estimate, Slice


def others_on(
    study: Study[Any, Any], own: Scorecard, metrics: Iterable[Metric[Any]], slice: Slice
) -> Iterator[Estimate]:
    baselines, rivals = study.baselines_for(own), study.rivals_on(own[study.headline].rows)
    for metric in metrics:
        if baseline := baselines.get(metric):
            yield estimate(metric, baseline.estimator, model="baseline", rule=baseline.rule, slice=slice)
        yield from (
            estimate(metric, card[metric], model=name, slice=slice) for name, card in rivals.items() if metric in card
        )
