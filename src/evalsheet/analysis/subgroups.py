"""Every metric in every group, and each group's gap from the rest."""

from collections.abc import Iterator
from functools import partial
from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.explanations import explain
from evalsheet.analysis.ratios import ratios
from evalsheet.analysis.records import estimate, measured, undefined, verdict
from evalsheet.analysis.shortcut import shortcut
from evalsheet.analysis.slice_calibration import miscalibration
from evalsheet.analysis.slices import Subset, measure_slices, slice_estimates, subsets
from evalsheet.analysis.study import Study
from evalsheet.cores import MANY_ROWS, MANY_SMALL_JOBS, share
from evalsheet.dataset.groups import Group
from evalsheet.estimators.dependence import Dependence
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.rows import Rest, Rows
from evalsheet.estimators.scorecard import by_subtraction
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import Learnable
from evalsheet.results import Estimate, Explanation, Gap, Record, Shortcut, Skipped
from evalsheet.stats.interval import Interval
from evalsheet.stats.unpaired import holm


def subgroups(study: Study[Any, Any]) -> Iterator[Record]:
    if not study.dataset.groupings:
        yield Skipped(topic="Subgroups and fairness", reason="The card names no columns under `groups`.")
    gaps: list[Gap] = []
    shortcuts: list[Shortcut] = []
    for columns, groups in study.dataset.groupings.items():
        if len(groups) == 1:
            reason = (
                f"The rows do not fall into two groups of at least {study.card.min_group:,} rows that differ by as "
                "many from the report’s other slices. `min_group` sets that size, and `bins` groups a numeric column."
            )
            yield Skipped(topic=f"Subgroups by {' and '.join(columns)}", reason=reason)
            yield from slice_estimates(study, [Subset("group", groups[0].slice, study.rows)])
        else:
            for record in _grouping(study, columns, groups):
                if isinstance(record, Gap):
                    gaps.append(record)
                    continue
                if isinstance(record, Shortcut):
                    shortcuts.append(record)
                yield record
    bands = [set(each.columns) for each in shortcuts if each.are_bands]
    # Groups cut from the score differ by construction, and an inverted score would name the wrong group.
    for position, gap in enumerate(gaps):
        if "model" in study.inverted or any(columns <= set(gap.slice) for columns in bands):
            gaps[position] = gap.model_copy(update={"test": None, "p_value": None})
    yield from _flag(study, gaps)
    yield from ratios(study)


def _grouping(study: Study[Any, Any], columns: tuple[str, ...], groups: list[Group]) -> Iterator[Record]:
    rows, skills = study.rows, []
    group_of_row = np.empty(study.dataset.scored, np.int32)
    for code, each in enumerate(groups):
        group_of_row[each.index] = code
    in_time = [dependence for dependence in rows.dependence if dependence.record.kind == "time"]
    dependence = [
        *rows.dependence,
        *(d.within(rows.of(group_of_row), rows.index, study.model.errors(rows)) for d in in_time),
    ]
    fewest = 2 if len(rows.index) >= MANY_ROWS else MANY_SMALL_JOBS
    for records in share(partial(_of_group, study, dependence), groups, fewest=fewest):
        skills += [r for r in records if isinstance(r, Estimate) and r.metric == study.model.skill.metric.key]
        yield from records
    if isinstance(study.model, Learnable):
        yield shortcut(study, columns, groups, rows.of(group_of_row), skills)


def _of_group(study: Study[Any, Any], dependence: list[Dependence], members: Group) -> list[Record]:
    ((group, scorecard, estimates),) = measure_slices(study, subsets(study, "group", [members]))
    outside = Rest(study.rows, group.rows)
    rest = by_subtraction(study.scorecard_on(outside), study.scorecard, scorecard, study.group_metrics)
    effect = _design_effect(dependence, group.rows, outside)
    gaps = (_gap(m, group, scorecard[m], rest[m], study.scorecard[m], effect) for m in study.group_metrics)
    return [*estimates, *miscalibration(study, scorecard, group.slice), *gaps]


def _design_effect(dependence: list[Dependence], group: Rows, rest: Rows) -> float:
    """For the gap. It is near 1 where both sides share each cluster or period, and large where they do not."""
    if not dependence:
        return 1
    index = np.concatenate([group.index, rest.index])
    shares = np.concatenate([group.weights / group.weights.sum(), -rest.weights / rest.weights.sum()])
    return max(each.design_effect(index, shares) for each in dependence)


def _gap(
    metric: Metric[Any],
    subset: Subset,
    group: Estimator[Any],
    rest: Estimator[Any],
    whole: Estimator[Any],
    effect: float,
) -> Gap:
    fields = undefined(metric)
    if isfinite(gap := group.minus(metric, rest)):
        interval = group.gap(metric, rest, whole, effect)
        fields = measured(gap, interval) | {"test": interval.test, "p_value": interval.p_value}
    elif isfinite(group.value(metric)):
        fields["reason"] = f"in the other rows, {metric.undefined}"
    return Gap(metric=metric.key, n=group.rows.n, rest=estimate(metric, rest), **subset.identity, **fields)


def _flag(study: Study[Any, Any], gaps: list[Gap]) -> Iterator[Gap]:
    """One correction over every test in the report, so that adding groups does not add false alarms."""
    metrics = {metric.key: metric for metric in study.group_metrics}
    groups = {str(group.slice): group for groups in study.dataset.groupings.values() for group in groups}
    adjusted = iter(holm(np.array([gap.p_value for gap in gaps if gap.p_value is not None])).tolist())
    for gap in gaps:
        if gap.p_value is None:
            yield gap
            continue
        p_adjusted, metric = next(adjusted), metrics[gap.metric]
        flagged = p_adjusted <= 1 - study.card.intervals.level and (gap.low or 0) * (gap.high or 0) > 0
        worse = flagged and _is_worse(gap, metric)
        gap = gap.model_copy(update={"p_adjusted": p_adjusted, "flagged": flagged})
        cause = _explain(study, metric, groups[str(gap.slice)]) if worse or study.is_stark(gap) else None
        yield gap.model_copy(update={"worse": worse and not cause, "explained_by": cause})


def _explain(study: Study[Any, Any], metric: Metric[Any], group: Group) -> Explanation | None:
    inside = study.rows.other(group.index)
    ours, theirs = (study.scorecard_on(rows)[metric] for rows in (inside, Rest(study.rows, inside)))
    return explain(study, metric, ours, theirs.by_subtraction(study.scorecard[metric], ours))


def _is_worse(gap: Gap, metric: Metric[Any]) -> bool:
    change, rest = gap.value or 0, gap.rest.value or 0
    if metric.better == "nearer zero":
        return abs(rest + change) > abs(rest)
    return verdict(metric, Interval(change, change, None)) == "worse"
