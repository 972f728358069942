"""Times, gathered into steps that are few enough to count in and that never straddle a period of the report."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from evalsheet.analysis.periods import by_calendar
from evalsheet.arrays import Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.timeline import times_in
from evalsheet.estimators.dependence import TIME_BLOCKS
from evalsheet.reading.labels import is_blank
from evalsheet.reading.numbers import Decimal
from evalsheet.reading.table import Table
from evalsheet.streaming.axes import NOT_NUMBERS, UNREADABLE, in_steps
from evalsheet.streaming.sketch import Sketch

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


@dataclass(frozen=True)
class Steps:
    starts: Floats
    ends: Floats
    """The last time in each or, where that is not known, the start of the next."""
    is_date: bool
    times: int
    """How many distinct ones there are in all."""

    @classmethod
    def of(cls, sketch: Sketch, ends_of_parts: list[float], *, is_date: bool) -> "Steps":
        """Each part's last time is a step by itself, so that it is known which rows come before it."""
        values = sketch.values
        if len(values) <= TIME_BLOCKS:
            return cls(values, values, is_date, len(values))
        inner = _within_periods(values[0], values[-1]) if is_date else sketch.quantiles(np.arange(78) / 78)
        starts = np.unique([values[0], *inner, *ends_of_parts, *np.nextafter(ends_of_parts, np.inf)])
        starts = starts[(values[0] <= starts) & (starts <= values[-1])]
        if sketch.is_whole:
            first = np.unique(np.searchsorted(values, starts))
            return cls(values[first], values[np.append(first[1:], len(values)) - 1], is_date, len(values))
        ends = np.append(np.nextafter(starts[1:], -np.inf), values[-1])
        return cls(starts, ends, is_date, sketch.distinct)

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
