"""Times, gathered into steps that are few enough to count in and that never straddle a period of the report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from evalsheet.analysis.periods import by_calendar
from evalsheet.arrays import Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import TEST, Columns
from evalsheet.dataset.opening import assign_roles, selected
from evalsheet.dataset.timeline import times_in
from evalsheet.errors import InputError
from evalsheet.estimators.dependence import TIME_BLOCKS
from evalsheet.reading.labels import is_blank
from evalsheet.reading.numbers import Decimal
from evalsheet.reading.table import Table
from evalsheet.streaming.axes import NOT_NUMBERS, UNREADABLE, Coded, in_steps
from evalsheet.streaming.sketch import Sketch

OTHER_STEPS = 20
Spans = dict[tuple[str, ...], tuple[float, float]]
"""The first and the last time of the rows with each combination of values in the card's `placing_columns`."""
_SECOND = 1 / 86_400


def read_times(batch: Table, card: Card, source: CardSource, decimal: Decimal) -> tuple[Floats, bool]:
    """By the local clock, and whether they are dates. Each distinct one is read once."""
    name = card.time_column or ""
    encoded = batch.columns[name].dictionary_encode().combine_chunks()
    codes = np.asarray(encoded.indices.cast(pa.int32()).fill_null(len(encoded.dictionary)))
    written = pa.chunked_array([encoded.dictionary])
    distinct = replace(batch, columns={name: written}, locate=lambda code: batch.locate(int(np.argmax(codes == code))))
    columns = Columns(distinct, card, source)
    columns.decimal = decimal
    timeline = times_in(columns, name)
    values = np.where(np.isnan(timeline.local) & ~is_blank(written), UNREADABLE, timeline.local)
    return np.append(values, np.nan)[codes], timeline.is_date


def placing_columns(card: Card) -> list[str]:
    """Those that say whether a row is used, and in which part or set."""
    return list(dict.fromkeys([*card.where, *(part.column for part in (card.split, card.shift) if part)]))


def find_spans(times: Floats, placing: list[Coded]) -> Spans:
    dated = pd.Series(times).where(np.isfinite(times))
    spans = (
        dated.groupby([np.zeros(len(times), np.int8), *(each.codes for each in placing)]).agg(["min", "max"]).dropna()
    )
    found: Spans = {}
    for codes, span in zip(spans.index.to_frame().to_numpy()[:, 1:], spans.to_numpy().tolist(), strict=True):
        key = tuple(each.levels[code] for each, code in zip(placing, codes, strict=True))
        found[key] = widest(found.get(key, span), span)
    return found


def widest(*spans: Sequence[float]) -> tuple[float, float]:
    return min(span[0] for span in spans), max(span[1] for span in spans)


def scored_span(spans: Spans, card: Card, source: CardSource) -> tuple[float, float]:
    """Any fault in the card or the parts is left for the merged table, where its row can be found."""
    found = list(spans.values()) or [(0, 0)]
    placing = {name: pa.chunked_array([[key[at] for key in spans]]) for at, name in enumerate(placing_columns(card))}
    table = Table("", placing | {" place": pa.chunked_array([np.arange(len(spans))])})
    with suppress(InputError):
        columns = Columns(selected(table, card, every_value=False), card, source)
        assign_roles(columns)
        found = [found[at] for at in np.asarray(columns.table.columns[" place"])[columns.roles == TEST]] or found
    return widest(*found)


@dataclass(frozen=True)
class Steps:
    starts: Floats
    ends: Floats
    """The last time in each or, where that is not known, the start of the next."""
    is_date: bool
    per_step: float
    """How many distinct times one holds, among the scored rows."""

    @classmethod
    def of(cls, sketch: Sketch, spans: Spans, scored: tuple[float, float], *, is_date: bool) -> "Steps":
        """Most lie among the scored rows. Each part's last time is a step by itself, to show which rows precede it."""
        values, (first, last) = sketch.values, scored
        if len(values) <= TIME_BLOCKS:
            return cls(values, values, is_date, 1)
        is_inside = (first <= values) & (values <= last)
        others = sketch.quantiles(np.arange(OTHER_STEPS) / OTHER_STEPS)
        inner = _within_periods(first, last) if is_date else np.linspace(first, last + 1e-9, 78, endpoint=False)
        if sketch.is_whole and is_inside.sum() <= TIME_BLOCKS:
            inner = values[is_inside]
        lasts = np.unique([last, *(end for _, end in spans.values())])[-OTHER_STEPS:]
        starts = np.unique([*others[(others < first) | (others > last)], values[0], first, *inner, *lasts])
        starts = np.union1d(starts, np.nextafter(lasts, np.inf))
        starts = starts[(values[0] <= starts) & (starts <= values[-1])]
        times = sketch.distinct * (last - first) / np.ptp(values)
        ends = np.append(np.nextafter(starts[1:], -np.inf), values[-1])
        if sketch.is_whole:
            places, times = np.unique(np.searchsorted(values, starts)), is_inside.sum()
            starts, ends = values[places], values[np.append(places[1:], len(values)) - 1]
        return cls(starts, ends, is_date, max(float(times) / int(((first <= starts) & (starts <= last)).sum()), 1))

    @property
    def size(self) -> int:
        return len(self.starts) + len(NOT_NUMBERS) + 1

    def codes(self, times: Floats) -> Ints:
        return in_steps(times, self.starts.tolist() or [0]).codes

    def spans(self, codes: Ints) -> Floats:
        return np.stack([np.concatenate([NOT_NUMBERS, [np.nan], each])[codes] for each in (self.starts, self.ends)])


def _within_periods(first: float, last: float) -> Floats:
    """The starts of the report's periods, and even steps within each."""
    unit = 1 if last - first > 26 else 1 / 24
    grid = np.arange(np.floor(first / unit), np.floor(last / unit) + 1) * unit
    starts = np.append(grid[np.diff(by_calendar(grid)[0], prepend=-1) > 0], last + _SECOND)
    each = -(-TIME_BLOCKS // (len(starts) - 1))
    return np.concatenate([np.linspace(start, end, each, endpoint=False) for start, end in pairwise(starts)])
