"""Slices that nobody named, and the search that found them."""

from typing import Literal

from evalsheet.results.base import Record, Slice
from evalsheet.results.measurements import Estimate, Unit

Fault = Literal["too low", "too high", "too extreme", "uninformed", "overconfident", "behind", "high loss"]


class OneOf(Record):
    column: str
    values: list[str]


class Between(Record):
    """An end of None is open."""

    column: str
    at_least: float | None
    below: float | None


Condition = OneOf | Between


class WeakSpot(Record):
    """Every figure is of the rows that confirmed it, which leave out those of any earlier spot."""

    conditions: list[Condition]
    slice: Slice
    """The conditions in words."""
    fault: Fault
    against: str | None = None
    """For `behind`: a rival's name, "baseline", or the task's words for a bar."""
    n: int
    share: float
    """Of the confirming rows, by weight."""
    p_value: float
    """One-sided."""
    observed: float | None = None
    expected: float | None = None
    """For a model that predicts: the mean outcome, and the mean prediction of it."""
    unit: Unit = "share"
    """Of those two."""
    loss: str
    """What `cost` is a share of."""
    cost: float
    """The share of the model's loss on all the rows that would go if this were put right."""
    cost_low: float
    cost_high: float
    estimates: list[Estimate]
    """The model's, the baseline's and the rivals'."""


class Exploration(Record):
    columns: list[str]
    left_out: dict[str, str] = {}
    """Columns that were not searched, each with the reason."""
    searched: int
    confirmed_on: int
    """Rows."""
    kept_apart: list[Literal["cluster", "time"]] = []
    hard_spots: list[WeakSpot] = []
    """Slices with a high loss that nothing shows to be the model's fault."""
