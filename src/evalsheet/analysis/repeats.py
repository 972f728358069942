"""Folds and runs: the value in each, and their mean and spread."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.comparison import NO_VERDICT
from evalsheet.analysis.records import adjusted, measured, tested
from evalsheet.analysis.slices import measure_slices, subsets
from evalsheet.analysis.study import Study, parts_of
from evalsheet.arrays import Floats, subtract
from evalsheet.dataset.groups import Group
from evalsheet.estimators.estimator import Scorecard
from evalsheet.metrics.decisions import BASE_RATE
from evalsheet.metrics.metric import Metric
from evalsheet.reading.keys import set_apart
from evalsheet.results import Difference, Estimate, Record, Skipped, Slicing
from evalsheet.stats.interval import Interval, hull
from evalsheet.stats.repeats import across_runs, corrected_t

Method = Callable[[Floats, Callable[[], Interval]], Interval]
"""An interval for the mean of the values. It may ask for the interval that the pooled rows give."""
_TOO_SMALL = "Some are under `min_group` rows, and their mean would give those away."


def folds(study: Study[Any, Any]) -> Iterator[Record]:
    card, dataset = study.card, study.dataset
    if not dataset.folds:
        return
    if len(parts := dataset.repetitions["folds"]) < 2:
        reason = f"The scored rows have only one value of “{card.fold}”."
        yield Skipped(topic="Folds", reason=_TOO_SMALL if parts[0].is_pool else reason)
        return
    cases = study.rows.n if dataset.ids is None else len(np.unique(set_apart(study.rows.of(dataset.ids))))
    if dataset.ids is None and dataset.runs:
        cases //= len(np.unique(study.rows.of(dataset.runs.codes)))
    in_a_fold = study.rows.n / len(parts)
    if dataset.ids is not None:
        in_a_fold = float(np.mean([len(np.unique(set_apart(dataset.ids[part.index]))) for part in parts]))

    def method(values: Floats, pooled: Callable[[], Interval]) -> Interval:
        # Folds that all score the same cases are runs in all but name.
        if cases - in_a_fold < 1:
            return _over_runs(study.rows.options.level)(values, pooled)
        interval = corrected_t(values, in_a_fold / (cases - in_a_fold), card.intervals.level)
        # The correction allows for repeated cases, but knows nothing of clusters or time.
        if any(each.record.source in ("card", "dates", "people") for each in study.rows.dependence):
            return hull(pooled(), interval)
        return interval

    yield from _summarise(study, "folds", parts, method)


def runs(study: Study[Any, Any]) -> Iterator[Record]:
    parts = study.dataset.repetitions.get("runs", [])
    if len(parts) < 2:
        reason = "It needs the predictions of several runs, with a `run` column. One run is one draw."
        yield Skipped(
            topic="The spread across training runs", reason=_TOO_SMALL if parts and parts[0].is_pool else reason
        )
        return
    yield from _summarise(study, "runs", parts, _over_runs(study.rows.options.level))


def repetitions(study: Study[Any, Any], columns: dict[Any, Any]) -> list[Group]:
    return parts_of(study.rows, {name: labels for name, labels in columns.items() if labels})


def _over_runs(level: float) -> Method:
    return lambda values, pooled: across_runs(values, pooled(), level)


def _summarise(study: Study[Any, Any], over: str, parts: list[Group], method: Method) -> Iterator[Record]:
    slices = subsets(study, over.removesuffix("s"), parts)
    shown = [each for each in slices if each.slice]
    yield Slicing(name=over, slices=[each.slice for each in shown])
    briefly = {*study.key_metrics, *study.judged_on, *(m for rival in study.rivals for m in study.judges(rival))}
    values: dict[tuple[str, Metric[Any]], list[float]] = defaultdict(list)
    for subset in slices:
        if subset.slice:
            ((_, own, found),) = measure_slices(study, [subset], beside=[m for m in study.scorecard if m in briefly])
            yield from found
        else:
            own = study.scorecard_on(subset.rows)
        for model, scorecard in _every_model(study, own, study.rivals_on(subset.rows)).items():
            for metric, estimator in scorecard.items():
                values[model, metric].append(estimator.value(metric))
    yield from _means(study, over, values, method)


def _means(
    study: Study[Any, Any], over: str, values: dict[tuple[str, Metric[Any]], list[float]], method: Method
) -> Iterator[Record]:
    """`values` has each model's value of each metric in every part."""
    pooled = _every_model(study, study.scorecard, study.rivals)
    rivalries = defaultdict(list)
    for (model, metric), found in values.items():
        if metric.unit == "count":
            continue
        estimator, own = pooled[model][metric], study.scorecard[metric]
        identity: dict[str, Any] = {"metric": metric.key, "at": {"over": over}, "n": study.rows.n}
        if not (fields := _undefined(np.array(found), over)):
            interval = method(np.array(found), partial(estimator.interval, metric))
            inside = np.clip([interval.low, interval.high], *metric.bounds).tolist()
            fields = measured(float(np.mean(found)), replace(interval, low=inside[0], high=inside[1]))
            fields["spread"] = float(np.std(found, ddof=1))
        yield Estimate(model=model, **identity, **fields)
        if model != "model" and metric is not BASE_RATE:
            changes = subtract(values["model", metric], found)
            if not (fields := _undefined(changes, over)):
                interval = method(changes, partial(own.difference, metric, estimator))
                fields = tested(metric, float(changes.mean()), interval, study.rows)
            if model != "baseline" and not study.can_judge(model):
                fields |= NO_VERDICT
            rivalries[metric, model == "baseline"].append(Difference(against=model, **identity, **fields))
    for differences in rivalries.values():
        yield from adjusted(differences, study.card.intervals.level)


def _every_model(study: Study[Any, Any], own: Scorecard, rivals: dict[str, Scorecard]) -> dict[str, Scorecard]:
    baselines = study.baselines if own is study.scorecard else study.baselines_for(own)
    return {"model": own, "baseline": {metric: each.estimator for metric, each in baselines.items()}, **rivals}


def _undefined(values: Floats, over: str) -> dict[str, Any]:
    """A mean over only those that have a value would leave out the hardest."""
    missing = sum(not isfinite(value) for value in values)
    return {"value": None, "reason": f"some of the {over} have no value for it"} if missing else {}
