"""The numbers: what each metric means, its estimates, and the comparisons made with them."""

from collections.abc import Mapping
from math import nan
from typing import Literal, Self

from pydantic import model_validator

from evalsheet.results.base import Record, Setting, Slice

Better = Literal["higher", "lower", "nearer zero"]
Unit = Literal["share", "index", "number", "count", "cost", "percent", "target", "target squared"]
Verdict = Literal["better", "worse", "cannot tell"]
Explanation = Literal["base rate", "scale", "case mix"]


class Measure(Record):
    """What a metric key means."""

    key: str
    label: str
    plain: str
    meaning: str
    family: str
    better: Better | None
    unit: Unit
    decimals: int | None = None
    """The fewest that it is printed with."""
    symbol: str | None = None
    """Its own unit, such as ms."""
    needs_threshold: bool = False
    """Whether it measures decisions, and so moves with the threshold where a threshold makes them."""
    counterparts: tuple[str, ...] = ()
    """The keys of other usual metrics that can reverse its verdict, the most telling first."""
    full_marks: float | None = None
    """The top of its scale, where that is not 1."""
    too_good: float | None = None
    """At this value or a better one, the truth has probably leaked into the model's inputs."""


class Measured(Record):
    """A number with its interval. `reason` says why the value, or else the interval, is missing."""

    metric: str
    model: str = "model"
    slice: Slice = {}
    slice_kind: str | None = None
    """What the slice is: a `group`, `set`, `part`, `fold`, `run` or `period`, or a kind of the task's own."""
    at: Setting = {}
    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    approximate: bool = False
    reason: str | None = None
    n: int

    @model_validator(mode="after")
    def _slice_has_a_kind(self) -> Self:
        if self.slice and not self.slice_kind:
            raise ValueError("A record with a slice needs a slice_kind.")
        return self

    @property
    def identity(self) -> tuple[object, ...]:
        return identity_of(self.metric, self.model, self.slice, self.at)


class Estimate(Measured):
    rule: str | None = None
    """For the baseline: what it does, which can differ from one metric to the next."""
    spread: float | None = None
    """For a mean over folds or runs: their standard deviation."""


class Difference(Measured):
    """`model` minus `against`. The verdict comes from the interval, and must survive any adjustment."""

    against: str
    test: str | None = None
    p_value: float | None = None
    p_adjusted: float | None = None
    verdict: Verdict | None = None
    rows_needed: int | None = None
    """When the verdict is "cannot tell": about how many rows in all would settle a gap of this size."""
    explained_by: Explanation | None = None
    """For a change since the previous report that goes once the two are made alike in this."""


class Contrast(Measured):
    """The model's value on these rows minus that on the `reference` rows."""

    reference: Slice
    verdict: Verdict | None = None
    flagged: bool = False
    """Worse, and by enough to matter."""
    explained_by: Explanation | None = None
    """For a fall that goes once the two sides are made alike in this. It is then not flagged."""


class Gap(Measured):
    """A group's value minus that of all the other rows."""

    rest: Estimate
    test: str | None = None
    p_value: float | None = None
    p_adjusted: float | None = None
    flagged: bool = False
    worse: bool = False
    explained_by: Explanation | None = None
    """For a flagged gap that goes once the two sides are made alike in this. It is then not `worse`."""


class Miscalibration(Record):
    """A group or a shifted set whose probabilities are off, after allowing for the number that were checked."""

    slice: Slice
    predicted: float
    """The mean probability."""
    observed: float
    least_error: float
    """The lower confidence bound on its ECE or on the gap between those two, whichever is higher."""


class Drift(Record):
    """Whether one thing is distributed differently in a shifted set than in the reference."""

    slice: Slice
    of: str
    distance: float
    """The share of rows that would have to change bins to make the two alike."""
    p_adjusted: float
    moved: bool
    detail: str


class Shortcut(Record):
    """How much of a pooled score comes from knowing only which group a row is in."""

    columns: list[str]
    alone: Estimate
    within: Estimate
    share: float | None
    """Of the model's gain over guessing, the part that the group alone gives."""
    from_groups: float | None = None
    """Where that is large: the part that the model keeps when its predictions are shuffled within each group."""
    are_bands: bool = False
    """The groups were cut from the model's own score."""


class Slicing(Record):
    """The slices of one kind, such as the folds, in order."""

    name: str
    slices: list[Slice]


class Series(Record):
    """The binned or thinned numbers behind a figure."""

    name: str
    model: str = "model"
    columns: dict[str, list[float | None]]
    facts: dict[str, float] = {}
    labels: list[str] = []

    @property
    def key(self) -> str:
        return series_key(self.name, self.model)

    def numbers(self, column: str) -> list[float]:
        """With NaN for an undefined point."""
        return [nan if value is None else value for value in self.columns[column]]


def series_key(name: str, model: str) -> str:
    return name if model == "model" else f"{name}/{model}"


def identity_of(metric: str, model: str, *mappings: Mapping[str, object]) -> tuple[object, ...]:
    return metric, model, *(frozenset(mapping.items()) for mapping in mappings)
