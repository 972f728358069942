"""Every metric in every group, and each group's gap from the rest."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, estimates, measured, undefined, verdict
from evalsheet.analysis.study import Study
from evalsheet.metrics import METRICS
from evalsheet.metrics.metric import Metric
from evalsheet.results import Gap, Record, Skipped, Slice
from evalsheet.samples.sample import Sample
from evalsheet.stats.interval import Interval, square_and_add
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
        for group in groups:
            scorecard = study.model.on(study.rows.other(group.index))
            yield from estimates(scorecard, slice=group.slice)
            if len(groups) > 1:
                outside = np.ones(len(study.dataset), bool)
                outside[group.index] = False
                rest = study.model.on(study.rows.other(np.flatnonzero(outside)))
                gaps += [_gap(m, group.slice, scorecard[m], rest[m], study.scorecard[m]) for m in study.group_metrics]
    yield from _flag(gaps, study.card.intervals.level)


def _gap(metric: Metric[Any], slice: Slice, group: Sample[Any], rest: Sample[Any], whole: Sample[Any]) -> Gap:
    inside, outside = group.value(metric), rest.value(metric)
    fields = undefined(metric)
    if isfinite(gap := group.minus(metric, rest)):
        fields = measured(gap, square_and_add(inside, group.interval(metric), outside, rest.interval(metric)))
        fields["test"], fields["p_value"] = group.gap_test(metric, rest, whole) or (None, None)
    elif isfinite(inside):
        fields["reason"] = f"in the other rows, {metric.undefined}"
    return Gap(metric=metric.key, slice=slice, n=group.rows.n, rest=estimate(metric, rest), **fields)


def _flag(gaps: list[Gap], level: float) -> Iterator[Gap]:
    """One correction over every test in the report, so that adding groups does not add false alarms."""
    adjusted = iter(holm(np.array([gap.p_value for gap in gaps if gap.p_value is not None])).tolist())
    for gap in gaps:
        if gap.p_value is None:
            yield gap
            continue
        p_adjusted = next(adjusted)
        flagged = p_adjusted <= 1 - level and (gap.low or 0) * (gap.high or 0) > 0
        yield gap.model_copy(update={"p_adjusted": p_adjusted, "flagged": flagged, "worse": flagged and _is_worse(gap)})


def _is_worse(gap: Gap) -> bool:
    metric, change, rest = METRICS[gap.metric], gap.value or 0, gap.rest.value or 0
    if metric.better == "nearer zero":
        return abs(rest + change) > abs(rest)
    return verdict(metric, Interval(change, change, None)) == "worse"
