"""When each row happened: from the card's `time`, or from date columns that the card does not declare."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.dates import look_like_dates, read_dates
from evalsheet.reading.labels import as_text, is_blank
from evalsheet.reading.numbers import parse_numbers
from evalsheet.reading.table import GLIMPSE_ROWS

MOST_UNDATED = 0.05
_ABOUT_A_PERSON = re.compile(r"birth|born|\bdob\b|dob$", re.IGNORECASE)
_NAMED_AS_TIME = re.compile(r"(.*[\W_])?(date|datetime|timestamp)", re.IGNORECASE)


@dataclass(frozen=True)
class Timeline:
    column: str
    values: Floats
    """Days since 1970 for dates, or else the column's own numbers. NaN where there is none."""
    is_date: bool
    ambiguity: Problem | None = None
    """Set when this is one of two readings of the column."""
    declared: bool = False
    in_own_zone: Floats | None = None
    """For dates with a time zone, whose `values` are in UTC: the same by the local clock."""
    merged_until: Floats | None = None
    """Where each row stands for many, whose `values` are only their first time: their last."""

    @property
    def until(self) -> Floats:
        return self.values if self.merged_until is None else self.merged_until

    @property
    def local(self) -> Floats:
        """The times as they were written. These give the day and the month, but repeat when the clocks go back."""
        return self.values if self.in_own_zone is None else self.in_own_zone

    def take(self, order: Ints) -> "Timeline":
        in_own_zone = None if self.in_own_zone is None else self.in_own_zone[order]
        until = None if self.merged_until is None else self.merged_until[order]
        return replace(self, values=self.values[order], in_own_zone=in_own_zone, merged_until=until)

    def steps(self) -> Ints:
        """Each row's place among the distinct times. The few rows with none come last."""
        return np.unique(self.values, return_inverse=True)[1]


def could_be_time(name: str, values: list[str]) -> bool:
    """A date of birth says how old someone is, and nothing of when a row was recorded."""
    return not _ABOUT_A_PERSON.search(name) and (look_like_dates(values) or bool(_NAMED_AS_TIME.fullmatch(name)))


def read_timelines(columns: Columns) -> list[Timeline]:
    """The declared one alone, or else every column that could be one."""
    card = columns.card
    if name := card.time_column:
        return [read_time(columns, name)]
    return [] if card.time or columns.merged else undeclared_timelines(columns, columns.scored)


def undeclared_timelines(columns: Columns, rows: Bools) -> list[Timeline]:
    """Each reading of each column that dates nearly all of these rows."""
    named = columns.card.columns()
    others = [name for name in columns.table.columns if named.get(name) in (None, "id", "groups", "fold", "cluster")]
    readings = (
        reading
        for name in others
        if not pa.types.is_nested((values := columns.table.columns[name]).type)
        and could_be_time(name, _first_values(values))
        for reading in _readings(columns, name)
    )
    return [reading for reading in readings if np.isnan(reading.values[rows]).mean() <= MOST_UNDATED]


def times_in(columns: Columns, name: str) -> Timeline:
    timeline = _readings(columns, name)[0]
    if timeline.ambiguity:
        raise InputError(*columns.problems, timeline.ambiguity)
    return timeline


def read_time(columns: Columns, name: str) -> Timeline:
    timeline, blank = times_in(columns, name), is_blank(columns.table.columns[name])
    fix = "Write every date alike, such as 2024-03-31, 2024-03 or 2024 Q1, or number the steps in time."
    columns.reject(name, np.isnan(timeline.values) & ~blank, "{} is not a date like the others", fix)
    columns.require(name, blank)
    return replace(timeline, declared=True)


def require_alike(columns: Columns, timeline: Timeline, other: Timeline) -> None:
    """`timeline` is one of these columns, and will be set against the other."""
    if timeline.is_date != other.is_date:
        kinds = ("dates", "numbers") if timeline.is_date else ("numbers", "dates")
        cause = f"these times are {kinds[0]}, but the predictions have {kinds[1]} in {quote(other.column)}."
        raise InputError(Problem(f"{columns.table.name}, column {quote(timeline.column)}", cause, "Write them alike."))


def _readings(columns: Columns, name: str) -> list[Timeline]:
    values, time = columns.table.columns[name], columns.card.time
    if times := columns.merged and columns.merged.times:
        first, last = np.where(np.isfinite(times.spans), times.spans, np.nan)
        return [Timeline(name, first, times.are_dates, merged_until=last)]
    if not look_like_dates(_first_values(values)):
        numbers = parse_numbers(values, columns.decimal)[0]
        return [Timeline(name, np.where(np.isfinite(numbers), numbers, np.nan), is_date=False)]
    readings, ambiguity = read_dates(values, time.order if time else None), None
    if len(readings) > 1:
        row = int(np.argmax(np.abs(readings[0][0] - readings[1][0]) > 0))
        ambiguity = Problem(
            f"{columns.table.name}, {columns.table.locate(row)}, column {quote(name)}",
            f"{quote(values[row].as_py())} could be read in more than one order, and no other date settles it.",
            f"Add `time: {{column: {columns.card.time_column or name}, order: day_first}}` to the card, "
            "or month_first, or year_first.",
        )
    return [
        Timeline(name, utc, True, ambiguity, in_own_zone=None if local is utc else local) for utc, local in readings
    ]


def _first_values(values: pa.ChunkedArray) -> list[str]:
    for text in map(as_text, (values[: 100 * GLIMPSE_ROWS], values)):
        if len(filled := text.filter(pc.not_equal(text, ""))) >= GLIMPSE_ROWS:
            break
    return list(filled[:GLIMPSE_ROWS].to_pylist())
