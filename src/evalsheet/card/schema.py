"""The keys that every task accepts."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from evalsheet.card.fields import AnyCase, Part, Prose, Text, as_list
from evalsheet.card.prose import Approval, Data, Model, Risk, Use


class GroupColumn(Part):
    shorthand = "column"
    column: Text
    bins: Annotated[list[float], BeforeValidator(as_list), Field(max_length=100)] = []

    @field_validator("bins")
    @classmethod
    def _rising(cls, bins: list[float]) -> list[float]:
        if bins != sorted(set(bins)):
            raise ValueError("the bin edges do not rise", "List each edge once, smallest first, such as [25, 45].")
        return bins


Grouping = Annotated[list[GroupColumn], BeforeValidator(as_list), Field(min_length=1, max_length=4)]


class Headline(Part):
    shorthand = "metric"
    metric: Text
    why: Text | None = None


class Baseline(Part):
    column: Text | None = None
    value: float | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.column and self.value is not None:
            raise ValueError("the baseline has both a column and a value", "Keep one of them.")
        return self


class Intervals(Part):
    shorthand = "level"
    level: Annotated[float, Field(ge=0.5, le=0.99)] = 0.95
    seed: Annotated[int, Field(ge=0)] = 0
    rates: Annotated[Literal["wilson", "exact"], AnyCase] = "wilson"


class Card(Part):
    name: Text
    task: Annotated[str, AnyCase]
    predictions: Text | None = None
    truth: Text
    unit: Text | None = None
    id: Text | None = None
    weight: Text | None = None
    groups: Annotated[list[Grouping], BeforeValidator(as_list)] = []
    min_group: Annotated[int, Field(ge=1)] = 10
    headline: Headline | None = None
    baseline: Baseline = Baseline()
    intervals: Intervals = Intervals()
    missing: Annotated[Literal["error", "drop"], AnyCase] = "error"
    decimal: Annotated[Literal["point", "comma"], AnyCase] | None = None

    model: Model = Model()
    use: Use = Use()
    factors: Prose = None
    data: Data = Data()
    risks: Annotated[list[Risk], BeforeValidator(as_list)] = []
    ethics: Prose = None
    limitations: Prose = None
    recommendations: Prose = None
    approvals: Annotated[list[Approval], BeforeValidator(as_list)] = []

    @field_validator("groups")
    @classmethod
    def _one_set_of_bins(cls, groups: list[Grouping]) -> list[Grouping]:
        seen: dict[str, list[float]] = {}
        for part in (part for grouping in groups for part in grouping if part.bins):
            if seen.setdefault(part.column, part.bins) != part.bins:
                raise ValueError(f"{part.column!r} has two sets of bins", "Give its bins once; they apply throughout.")
        return groups

    @property
    def bins(self) -> dict[str, list[float]]:
        return {part.column: part.bins for grouping in self.groups for part in grouping if part.bins}

    def columns(self) -> dict[str, str]:
        """Every column that the card names, with the key that names it."""
        named = {self.truth: "truth", self.id: "id", self.weight: "weight", self.baseline.column: "baseline"}
        grouped = {part.column: "groups" for grouping in self.groups for part in grouping}
        return {column: key for column, key in (grouped | named | self._task_columns()).items() if column}

    def _task_columns(self) -> dict[str | None, str]:
        return {}
