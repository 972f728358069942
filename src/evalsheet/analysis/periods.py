"""The headline metric through time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.neighbours import MOST_BLOCKS, join_neighbours, join_small, span_name
from evalsheet.analysis.slices import Subset, slice_estimates
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.timeline import Timeline
from evalsheet.metrics.metric import Metric
from evalsheet.results import Record, Skipped, Slicing

FEWEST_ROWS = 20
_CALENDAR = {"h": "%Y-%m-%d %H:00", "D": "%Y-%m-%d", "W": "", "M": "%Y-%m", "Q": "%Y Q%q", "Y": "%Y"}


def timeline_in_force(study: Study[Any, Any]) -> Timeline | None:
    columns = [d.record.column for d in study.rows.dependence if d.record.kind == "time"]
    return next((timeline for timeline in study.dataset.timelines if timeline.column in columns), None)


def period_metrics(study: Study[Any, Any]) -> list[Metric[Any]]:
    return [study.headline, study.period_stand_in] if study.period_stand_in else [study.headline]


def periods(study: Study[Any, Any]) -> Iterator[Record]:
    if len(parts := period_subsets(study)) == 1:
        yield Skipped(topic="Results by period", reason="The scored rows are too few, or too close in time.")
    elif parts:
        metrics = period_metrics(study)
        yield from slice_estimates(study, parts, metrics, beside=metrics)
        yield Slicing(name="periods", slices=[part.slice for part in parts])


def period_subsets(study: Study[Any, Any]) -> list[Subset]:
    timeline = timeline_in_force(study)
    if not timeline or not study.by_period:
        return []
    is_dated = np.isfinite(study.rows.of(timeline.values))
    dated = study.rows.index[is_dated]
    distinct, steps = np.unique(timeline.local[dated], return_inverse=True)
    until = None if timeline.merged_until is None else np.unique(timeline.merged_until[dated])
    codes, names = by_calendar(distinct, until) if timeline.is_date else (np.arange(len(distinct)), None)
    blocks = join_neighbours(study, join_small(codes[steps], max(FEWEST_ROWS, study.dataset.fewest)), is_dated)

    def name(code: int) -> str:
        return names[code] if names else f"{distinct[code]:.15g}"

    def period(index: Ints) -> Subset:
        span = codes[steps[index]]
        last = name(span.max()) if names else f"{timeline.until[dated[index]].max():.15g}"
        slice = {timeline.column: span_name(name(span.min()), last)}
        return Subset("period", slice, study.rows.other(dated[index]))

    return [period(index) for index in blocks]


def by_calendar(days: Floats, until: Floats | None = None) -> tuple[Ints, list[str]]:
    """Each of these rising dates' period, in the finest unit that gives few enough, and the periods' names.

    Where each stands for a stretch of time, `until` has their ends, and no period may cut one.
    """
    import pandas as pd

    moments = pd.DatetimeIndex((days * 86_400).round().astype("datetime64[s]"))
    has_hours = (days % 1).any()
    units = [unit for unit in _CALENDAR if unit != "h" or has_hours]
    if until is not None:
        ends = pd.DatetimeIndex(np.maximum(days * 86_400, until * 86_400 - 0.51).round().astype("datetime64[s]"))
        units = [unit for unit in units if (moments.to_period(unit) == ends.to_period(unit)).all()] or units[-1:]
    counts = [moments.to_period(unit).nunique() for unit in units]
    wanted = next((count for count in counts if count <= MOST_BLOCKS), counts[-1])
    # The coarsest with that many, so that monthly dates are named as months.
    unit = [unit for unit, count in zip(units, counts, strict=True) if count == wanted][-1]
    codes, found = pd.factorize(moments.to_period(unit))
    named = pd.PeriodIndex(found)
    return codes, list(named.strftime(_CALENDAR[unit]) if _CALENDAR[unit] else named.start_time.strftime("%G-W%V"))
