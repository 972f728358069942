"""A forecast's training history: from its own file, or from the training rows."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.columns import TRAINING, Columns
from evalsheet.dataset.opening import open_other
from evalsheet.dataset.timeline import Timeline, could_be_time, read_time, require_alike, times_in, undeclared_timelines
from evalsheet.reading.keys import NONE, combine, occurrence, repeats
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.names import series_codes


class Past(NamedTuple):
    series: Ints
    values: Floats
    timeline: Timeline

    def take(self, index: Ints) -> "Past":
        return Past(self.series[index], self.values[index], self.timeline.take(index))


def read_series(
    card: ForecastCard, columns: Columns, timeline: Timeline | None, truth: Floats
) -> tuple[Ints, Past | None]:
    """Each row's series, and the history of those series if there is one."""
    history = _open(card, columns) if card.history else None
    sources = [(columns, card.series)]
    if history and card.history:
        sources.append((history, card.history.series or card.series))
    if card.series:
        names = [source.table.columns[name or ""] for source, name in sources]
        codes = series_codes(card, columns, truth, names)
        for (source, name), found in zip(sources, codes, strict=True):
            source.require(name or "", found == NONE)
    else:
        codes = [np.zeros(len(source.table), np.int64) for source, _ in sources]

    if history and card.history:
        value, time = card.history.value or card.truth, card.history.time or card.time_column
        history.settle_decimal([value])
        past = Past(codes[1], history.numbers(value), read_time(history, time) if time else _order(history, codes[1]))
        kept = ~history.dropped & np.isin(codes[1], codes[0])
        if dropped := int(history.dropped.sum()):
            columns.notes.append(f"Rows of the history with a blank, which were left out: {dropped:,}.")
    else:
        kept = (columns.roles == TRAINING) & np.isfinite(truth) & (codes[0] != NONE)
        if card.scale or not kept.any():
            return codes[0], None
        past, history = Past(codes[0], truth, timeline or _order(columns, codes[0])), columns
    columns.raise_problems()
    if timeline:
        require_alike(history, past.timeline, timeline)
    index = np.flatnonzero(kept & np.isfinite(past.timeline.values))
    unknown = columns.scored & ~columns.dropped & ~np.isin(codes[0], past.series[index])
    fix = "Give every series its training values, under the same name in both files."
    columns.reject(card.series or card.truth, unknown, "the series of {} has no history", fix)
    return codes[0], _without_repeats(history, past.take(index), index)


def _open(card: ForecastCard, columns: Columns) -> Columns:
    assert card.history
    file = card.history
    series = (file.series or card.series) if card.series else None
    names = (file.value or card.truth, file.time or card.time_column, series)
    wanted = {name: "history" for name in names if name}
    return columns.apart(open_other(columns, "history", file, wanted, also=could_be_time), wanted)


def _order(columns: Columns, series: Ints) -> Timeline:
    """Where the card names no time: a date that differs on each row of a series, or else the file's own order."""
    for name in dict.fromkeys(line.column for line in undeclared_timelines(columns, np.ones(len(series), bool))):
        timeline = times_in(columns, name)
        if not repeats(combine(series, timeline.steps())):
            columns.notes.append(f"The history was put in order by “{name}”.")
            return timeline
    return Timeline("", occurrence(series).astype(float), is_date=False)


def _without_repeats(columns: Columns, past: Past, index: Ints) -> Past:
    """Each fold or run may repeat the training rows, but one series cannot have two values at one time."""
    order = np.lexsort((past.timeline.values, past.series))
    series, times, values = past.series[order], past.timeline.values[order], past.values[order]
    repeated = np.append(False, (series[1:] == series[:-1]) & (times[1:] == times[:-1]))
    clashes = np.zeros(len(columns.table), bool)
    clashes[index[order[repeated & np.append(False, values[1:] != values[:-1])]]] = True
    fix = "Keep one value for each series and time. If there are several series, name their column under `series`."
    columns.reject(past.timeline.column, clashes, "the history has another value at {}", fix)
    return past.take(order[~repeated])
