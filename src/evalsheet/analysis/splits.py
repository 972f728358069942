"""The model on its training and validation rows, beside the test rows."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from evalsheet.analysis.records import measured, undefined, verdict
from evalsheet.analysis.slices import Subset, measure_slices
from evalsheet.analysis.study import Study
from evalsheet.estimators.estimator import Estimator, Scorecard
from evalsheet.metrics.metric import Metric
from evalsheet.results import Contrast, Record, Skipped, Slice, Slicing
from evalsheet.stats.interval import Interval, square_and_add

MATERIAL_LOSS = 0.1
"""Of the gain over guessing on the training rows. With many rows, even a trivial gap is beyond chance."""


def splits(study: Study[Any, Any]) -> Iterator[Record]:
    split, dataset = study.card.split, study.dataset
    if not (dataset.training and dataset.training.has_predictions):
        lacking = "the model’s predictions for the training rows"
        reason = f"It needs {lacking}." if split else f"It needs a `split` column, and {lacking}."
        yield Skipped(topic="The gap between training and test", reason=reason)
    metrics = list(dict.fromkeys([*study.key_metrics, study.model.skill.metric]))
    for role, part in (("training", dataset.training), ("validation", dataset.validation)):
        if not (split and part and part.has_predictions):
            continue
        subset = Subset("part", {split.column: part.name}, study.rows.other(part.index))
        ((_, scorecard, found),) = measure_slices(study, [subset], metrics)
        yield Slicing(name=role, slices=[subset.slice])
        yield from found
        for metric in metrics if role == "training" else ():
            record = contrast(metric, study.scorecard[metric], scorecard[metric], subset.slice)
            yield record.model_copy(update={"flagged": _is_overfit(study, record, scorecard)})


def contrast(
    metric: Metric[Any], estimator: Estimator[Any], other: Estimator[Any], reference: Slice, **identity: Any
) -> Contrast:
    """Two separate sets of rows."""
    fields = undefined(metric)
    if isfinite(change := estimator.minus(metric, other)):
        sides = [(side.value(metric), side.interval(metric)) for side in (estimator, other)]
        # A model that has memorised its training rows has no errors there to make an interval from.
        exact = [
            (value, ends or Interval(value, value, None)) if value in metric.bounds else (value, ends)
            for value, ends in sides
        ]
        interval = square_and_add(*exact[0], *exact[1])
        fields = measured(change, interval) | {"verdict": verdict(metric, interval)}
    return Contrast(metric=metric.key, reference=reference, n=estimator.rows.n, **fields, **identity)


def _is_overfit(study: Study[Any, Any], record: Contrast, training: Scorecard) -> bool:
    """Judged by skill, which resampled training rows do not inflate, provided that the headline agrees."""
    (skill, chance), headline = study.model.skill, study.task_headline
    if record.metric != skill.key or record.verdict != "worse":
        return False
    change = study.scorecard[headline].minus(headline, training[headline])
    agrees = verdict(headline, Interval(change, change, None)) != "better"
    return agrees and abs(record.value or 0) >= MATERIAL_LOSS * abs(training[skill].value(skill) - chance)
