"""Every metric in every group, and each group's gap from the rest."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, estimates, measured, undefined, verdict
from evalsheet.analysis.shortcut import shortcut
from evalsheet.analysis.study import Study
from evalsheet.data.groups import Group
from evalsheet.metrics.metric import Metric
from evalsheet.models.model import Learnable
from evalsheet.results import Gap, Record, Skipped, Slice
from evalsheet.samples.rows import Rest, Rows
from evalsheet.samples.sample import Sample
from evalsheet.samples.units import Dependence
from evalsheet.stats.interval import Interval
from evalsheet.stats.unpaired import holm


def subgroups(study: Study[Any, Any]) -> Iterator[Record]:
    if not study.dataset.groupings:
        yield Skipped(topic="Subgroups and fairness", reason="The card names no columns under `groups`.")
    gaps: list[Gap] = []
    for columns, groups in study.dataset.groupings.items():
        if len(groups) == 1:
            reason = (
                f"The rows do not fall into two groups of at least {study.card.min_group:,} rows. `min_group` sets "
                "that size, and `bins` groups a numeric column."
            )
            yield Skipped(topic=f"Subgroups by {' and '.join(columns)}", reason=reason)
            yield from estimates(study.model.on(study.rows), slice=groups[0].slice)
        else:
            for record in _grouping(study, columns, groups):
                if isinstance(record, Gap):
                    gaps.append(record)
                else:
                    yield record
    yield from _flag(gaps, {metric.key: metric for metric in study.group_metrics}, study.card.intervals.level)


def _grouping(study: Study[Any, Any], columns: tuple[str, ...], groups: list[Group]) -> Iterator[Record]:
    rows, skills = study.rows, []
    group_of_row = np.empty(rows.n, np.int32)
    for code, group in enumerate(groups):
        group_of_row[group.index] = code
    in_time = [dependence for dependence in rows.dependence if dependence.record.kind == "time"]
    dependence = [
        *rows.dependence,
        *(d.within(rows.of(group_of_row), rows.index, study.model.errors(rows)) for d in in_time),
    ]
    for group in groups:
        inside = rows.other(group.index)
        outside = Rest(rows, inside)
        scorecard, rest = study.model.on(inside), study.model.on(outside)
        records = list(estimates(scorecard, slice=group.slice))
        skills += [record for record in records if record.metric == study.model.skill.metric.key]
        yield from records
        effect = _design_effect(dependence, inside, outside)
        for metric in study.group_metrics:
            rest[metric].deduce(study.scorecard[metric], scorecard[metric])
            yield _gap(metric, group.slice, scorecard[metric], rest[metric], study.scorecard[metric], effect)
    if isinstance(study.model, Learnable):
        yield shortcut(study, columns, rows.of(group_of_row), skills)


def _design_effect(dependence: list[Dependence], group: Rows, rest: Rows) -> float:
    """For the gap. It is near 1 where both sides share each cluster or period, and large where they do not."""
    if not dependence:
        return 1
    index = np.concatenate([group.index, rest.index])
    shares = np.concatenate([group.weights / group.weights.sum(), -rest.weights / rest.weights.sum()])
    return max(each.design_effect(index, shares) for each in dependence)


def _gap(
    metric: Metric[Any], slice: Slice, group: Sample[Any], rest: Sample[Any], whole: Sample[Any], effect: float
) -> Gap:
    fields = undefined(metric)
    if isfinite(gap := group.minus(metric, rest)):
        interval = group.gap(metric, rest, whole, effect)
        fields = measured(gap, interval) | {"test": interval.test, "p_value": interval.p_value}
    elif isfinite(group.value(metric)):
        fields["reason"] = f"in the other rows, {metric.undefined}"
    return Gap(metric=metric.key, slice=slice, n=group.rows.n, rest=estimate(metric, rest), **fields)


def _flag(gaps: list[Gap], metrics: dict[str, Metric[Any]], level: float) -> Iterator[Gap]:
    """One correction over every test in the report, so that adding groups does not add false alarms."""
    adjusted = iter(holm(np.array([gap.p_value for gap in gaps if gap.p_value is not None])).tolist())
    for gap in gaps:
        if gap.p_value is None:
            yield gap
            continue
        p_adjusted = next(adjusted)
        flagged = p_adjusted <= 1 - level and (gap.low or 0) * (gap.high or 0) > 0
        yield gap.model_copy(
            update={
                "p_adjusted": p_adjusted,
                "flagged": flagged,
                "worse": flagged and _is_worse(gap, metrics[gap.metric]),
            }
        )


def _is_worse(gap: Gap, metric: Metric[Any]) -> bool:
    change, rest = gap.value or 0, gap.rest.value or 0
    if metric.better == "nearer zero":
        return abs(rest + change) > abs(rest)
    return verdict(metric, Interval(change, change, None)) == "worse"
