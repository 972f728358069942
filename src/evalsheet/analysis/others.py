"""The baseline and the rivals, wherever the model has just been measured."""

from collections.abc import Iterable, Iterator
from typing import Any

from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study
from evalsheet.metrics.metric import Metric
from evalsheet.results import Estimate, Slice
from evalsheet.samples.sample import Scorecard


def others_on(
    study: Study[Any, Any], own: Scorecard, metrics: Iterable[Metric[Any]], slice: Slice
) -> Iterator[Estimate]:
    baselines, rivals = study.baselines_for(own), study.rivals_on(own[study.headline].rows)
    for metric in metrics:
        if baseline := baselines.get(metric):
            yield estimate(metric, baseline.sample, model="baseline", rule=baseline.rule, slice=slice)
        yield from (
            estimate(metric, card[metric], model=name, slice=slice) for name, card in rivals.items() if metric in card
        )
