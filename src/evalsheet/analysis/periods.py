"""The headline metric through time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.neighbours import join_neighbours
from evalsheet.analysis.others import others_on
from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, even_blocks
from evalsheet.dataset.timeline import Timeline
from evalsheet.metrics.metric import Metric
from evalsheet.results import Record, Skipped, Slicing
from evalsheet.tasks.forecast import metrics as forecasts

MOST_PERIODS = 26
FEWEST_ROWS = 20
_CALENDAR = {"h": "%Y-%m-%d %H:00", "D": "%Y-%m-%d", "W": "", "M": "%Y-%m", "Q": "%Y Q%q", "Y": "%Y"}


def timeline_in_force(study: Study[Any, Any]) -> Timeline | None:
    columns = [d.record.column for d in study.rows.dependence if d.record.kind == "time"]
    return next((timeline for timeline in study.dataset.timelines if timeline.column in columns), None)


def stretch_metrics(study: Study[Any, Any]) -> list[Metric[Any]]:
    """A short stretch has a row or two of each forecast series, whose root is only an absolute error. MSE is not."""
    is_a_root = study.headline in (forecasts.RMSE, forecasts.RMSSE)
    return [study.headline, forecasts.MSE] if is_a_root else [study.headline]


def periods(study: Study[Any, Any]) -> Iterator[Record]:
    timeline = timeline_in_force(study)
    if not timeline or not study.by_period:
        return
    is_dated = np.isfinite(study.rows.of(timeline.values))
    dated = study.rows.index[is_dated]
    distinct, steps = np.unique(timeline.local[dated], return_inverse=True)
    codes, names = _by_calendar(distinct) if timeline.is_date else (np.arange(len(distinct)), None)
    blocks = join_neighbours(study, join_small(codes[steps], max(FEWEST_ROWS, study.dataset.fewest)), is_dated)
    if len(blocks) < 2:
        yield Skipped(topic="Results by period", reason="The scored rows are too few, or too close in time.")
        return
    slices, metrics = [], stretch_metrics(study)
    for index in blocks:
        ends = dict.fromkeys(names[code] if names else f"{distinct[code]:.15g}" for code in _ends(codes[steps[index]]))
        slices.append({timeline.column: " to ".join(ends)})
        rows = study.rows.other(dated[index])
        scorecard = study.model.on(rows)
        yield from (estimate(metric, scorecard[metric], slice=slices[-1]) for metric in metrics)
        yield from others_on(study, scorecard, metrics, slices[-1])
    yield Slicing(name="periods", slices=slices)


def _by_calendar(days: Floats) -> tuple[Ints, list[str]]:
    """Each of these rising dates' period, in the finest unit that gives few enough, and the periods' names."""
    import pandas as pd

    moments = pd.DatetimeIndex((days * 86_400).round().astype("datetime64[s]"))
    units = list(_CALENDAR)[not (days % 1).any() :]
    counts = [moments.to_period(unit).nunique() for unit in units]
    wanted = next((count for count in counts if count <= MOST_PERIODS), counts[-1])
    # The coarsest with that many, so that monthly dates are named as months.
    unit = units[len(counts) - 1 - counts[::-1].index(wanted)]
    codes, found = pd.factorize(moments.to_period(unit))
    named = pd.PeriodIndex(found)
    return codes, list(named.strftime(_CALENDAR[unit]) if _CALENDAR[unit] else named.start_time.strftime("%G-W%V"))


def join_small(periods: Ints, fewest: int) -> Ints:
    """Neighbouring periods joined until there are few enough, and each has enough rows to show."""
    blocks = even_blocks(periods, MOST_PERIODS if periods.max() < MOST_PERIODS else MOST_PERIODS // 2)
    sizes, joined, gathered = np.bincount(blocks), [0], 0
    for size, later in zip(sizes[:-1], len(blocks) - sizes.cumsum()[:-1], strict=True):
        gathered += size
        is_full = min(gathered, later) >= fewest
        joined.append(joined[-1] + is_full)
        gathered *= not is_full
    return np.array(joined)[blocks]


def _ends(codes: Ints) -> tuple[int, int]:
    return int(codes.min()), int(codes.max())
