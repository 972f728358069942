"""The keys of a forecast card."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from evalsheet.card.fields import Text
from evalsheet.card.numeric import NumericCard
from evalsheet.card.protocol import File

FIXED, ROLLING = "fixed", "rolling"
_NAMED_AS_ORIGIN = re.compile(r"(forecast.?)?(cut.?off|origin)(.?(date|time))?", re.IGNORECASE)


class History(File):
    """The training values. Its columns default to the names that the predictions use."""

    shorthand = "file"
    file: Text
    value: Text | None = None
    time: Text | None = None
    series: Text | None = None


class ForecastCard(NumericCard):
    placing_keys = (*NumericCard.placing_keys, "origin", "horizon")
    time_keys = ("time", "origin")
    # A forecaster has no fitted values for the start of its history.
    keys_with_gaps = ("prediction",)

    series: Text | None = None
    """The column that names each row's series, if there are several."""
    horizon: Text | None = None
    """The column of steps ahead, from 1. Give this, or `time` for the [date](predictions.md#dates) that is forecast,
    or both."""
    origin: Text | None = None
    """With `time`: the column of the last time that each forecast knew, such as `cutoff`. Or `fixed`, if all were made
    at the end of the history, or `rolling`, if each was made one step before its time."""
    season: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """The steps in a season, such as 12 for months."""
    history: History | None = None
    """The training values, if they are not the training rows of a `split`: a `file`, with `value`, `time` and `series`
    columns that default to the card's own. With no time named, a column of dates gives the order, or else the file's
    own order does."""
    scale: Text | None = None
    """In place of a history, a column with each series' mean absolute change over a season."""
    show_series: bool = True
    """`false` names and draws no series."""

    @model_validator(mode="after")
    def _has_an_order(self) -> Self:
        if not self.time_column and not self.horizon:
            raise ValueError("the forecasts have no order", "Add `time` for their dates, or `horizon` for steps ahead.")
        if self.origin_column and not self.time_column:
            raise ValueError("an origin needs the time that is forecast", "Add `time`, its column.", "origin")
        if self.origin == ROLLING and self.horizon:
            raise ValueError("`horizon` already says when each forecast was made", "Keep one of the two.", "origin")
        if self.history and self.scale:
            raise ValueError("MASE has two scales, `history` and `scale`", "Keep one of them.", "scale")
        return self

    @property
    def origin_column(self) -> str | None:
        return None if self.origin in (FIXED, ROLLING) else self.origin

    @property
    def panel_column(self) -> str | None:
        return self.series

    def may_have_overlooked(self, column: str) -> bool:
        """Whether a column that the card leaves out may say when each forecast was made."""
        return column not in self.columns() and bool(_NAMED_AS_ORIGIN.fullmatch(column))

    def files(self) -> dict[str, str]:
        return super().files() | ({"history": self.history.file} if self.history else {})

    def task_columns(self) -> dict[str | None, str]:
        own = {self.series: "series", self.horizon: "horizon", self.origin_column: "origin", self.scale: "scale"}
        return own | super().task_columns()
