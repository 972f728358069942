"""A forecast's training history: from its own file, or from the training rows."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints
from evalsheet.card.regression import ForecastCard
from evalsheet.data.columns import TRAINING, Columns
from evalsheet.data.keys import NONE, read_keys
from evalsheet.data.read import read_table
from evalsheet.data.timeline import Timeline, read_time
from evalsheet.errors import InputError, Problem, quote


class Past(NamedTuple):
    series: Ints
    values: Floats
    timeline: Timeline | None
    """None when the file's own order is all that there is."""


def read_series(
    card: ForecastCard, columns: Columns, timeline: Timeline | None, truth: Floats
) -> tuple[Ints, Past | None]:
    """Each row's series, and the history of those series if there is one."""
    history = _open(card, columns) if card.history else None
    sources = [(columns, card.series)]
    if history and card.history:
        sources.append((history, card.history.series or card.series))
    if card.series:
        codes = read_keys(*(source.table.columns[name or ""] for source, name in sources), blanks=("",))
        for (source, name), found in zip(sources, codes, strict=True):
            source.require(name or "", found == NONE)
    else:
        codes = [np.zeros(len(source.table), np.int64) for source, _ in sources]

    if history and card.history:
        value, time = card.history.value or card.truth, card.history.time or card.time_column
        history.settle_decimal([value])
        past = Past(codes[1], history.numbers(value), read_time(history, time) if time else None)
        kept = ~history.dropped & np.isin(codes[1], codes[0])
        if dropped := int(history.dropped.sum()):
            columns.notes.append(f"Rows of the history with a blank, which were left out: {dropped:,}.")
    else:
        past, history = Past(codes[0], truth, timeline), columns
        kept = (columns.roles == TRAINING) & np.isfinite(truth) & ~columns.dropped
        if card.scale or not kept.any():
            return codes[0], None
    columns.raise_problems()
    if past.timeline and timeline and past.timeline.is_date != timeline.is_date:
        cause = "one file gives its times as dates, and the other as numbers."
        raise InputError(
            Problem(f"{history.table.name}, column {quote(past.timeline.column)}", cause, "Write them alike.")
        )
    unknown = columns.scored & ~columns.dropped & ~np.isin(codes[0], codes[-1][kept])
    fix = "Give every series its training values, under the same name in both files."
    columns.reject(card.series or card.truth, unknown, "the series of {} has no history", fix)
    index = np.flatnonzero(kept)
    return codes[0], _without_repeats(
        history, Past(past.series[index], past.values[index], past.timeline and past.timeline.take(index)), index
    )


def _open(card: ForecastCard, columns: Columns) -> Columns:
    assert card.history
    file = card.history
    names = (file.value or card.truth, file.time or card.time_column, card.series and (file.series or card.series))
    wanted = {name: "history" for name in names if name}
    table = columns.inputs["history"] = read_table(columns.source.folder / file.file, wanted, lambda *_: False)
    return columns.apart(table, wanted)


def _without_repeats(columns: Columns, past: Past, index: Ints) -> Past:
    """Each fold or run may repeat the training rows, but one series cannot have two values at one time."""
    if not past.timeline:
        return past
    order = np.lexsort((past.timeline.values, past.series))
    series, times, values = past.series[order], past.timeline.values[order], past.values[order]
    repeated = np.append(False, (series[1:] == series[:-1]) & (times[1:] == times[:-1]))
    clashes = np.zeros(len(columns.table), bool)
    clashes[index[order[repeated & np.append(False, values[1:] != values[:-1])]]] = True
    fix = "Keep one value for each series and time. If there are several series, name their column under `series`."
    columns.reject(past.timeline.column, clashes, "the history has another value at {}", fix)
    return Past(series[~repeated], values[~repeated], past.timeline.take(order[~repeated]))
