"""The keys that every task accepts."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from evalsheet.card.fields import MOST_NAME_LENGTH, AnyCase, Part, Prose, Text, as_list
from evalsheet.card.gates import Gate
from evalsheet.card.prose import Approval, Data, Hub, Model, Risk, Use
from evalsheet.card.protocol import Names, Protocol, Rival, Shift, Split, Time, rivals
from evalsheet.card.suite import SUITE_SLICES, AttachedSuite
from evalsheet.text import fold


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


def refuse_truth_as_prediction(truth: str, *predictions: str | None) -> None:
    if fold(truth) in [fold(column) for column in predictions if column]:
        raise ValueError(f"{truth!r} is both the truth and the prediction", "Name the column that the model wrote.")


class Card(Part):
    name: Annotated[Text, Field(max_length=MOST_NAME_LENGTH)]
    task: Annotated[str, AnyCase]
    predictions: Text | None = None
    sheet: Text | None = None
    unit: Text | None = None
    id: Text | None = None
    weight: Text | None = None
    groups: Annotated[list[Grouping], BeforeValidator(as_list)] = []
    min_group: Annotated[int, Field(ge=1)] = 10
    headline: Headline | None = None
    baseline: Baseline = Baseline()
    compare: Annotated[Mapping[Text, Rival], rivals(Rival)] = {}
    cluster: Text | None = None
    time: Time | None = None
    split: Split | None = None
    refit: bool = False
    fold: Text | None = None
    run: Text | None = None
    protocol: Protocol = Protocol()
    shift: Shift | None = None
    behaviour: AttachedSuite | None = None
    where: dict[Text, Names] = {}
    gates: Annotated[list[Gate], BeforeValidator(as_list), Field(max_length=100)] = []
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
    hub: Hub = Hub()
    approvals: Annotated[list[Approval], BeforeValidator(as_list)] = []

    @field_validator("groups")
    @classmethod
    def _one_set_of_bins(cls, groups: list[Grouping]) -> list[Grouping]:
        seen: dict[str, list[float]] = {}
        for part in (part for grouping in groups for part in grouping if part.bins):
            if seen.setdefault(part.column, part.bins) != part.bins:
                raise ValueError(f"{part.column!r} has two sets of bins", "Give its bins once; they apply throughout.")
        return groups

    @model_validator(mode="after")
    def _rivals_can_be_found(self) -> Self:
        for name, rival in self.compare.items():
            if fold(name) in ("model", "baseline") or fold(name).startswith("model+"):
                raise ValueError(f"the report has its own use for the name {name!r}", "Rename the rival.", "compare")
            if rival.file and not self.id:
                fix = "Add `id`, the column that both files share."
                raise ValueError(f"the rows of {rival.file!r} cannot be matched without an id", fix, "compare", name)
            if not rival.file and fold(rival.column or "") == fold(self.truth_column or "") != "":
                fix = "Name the column that the rival wrote."
                raise ValueError(f"{self.truth_column!r} is both the truth and a rival", fix, "compare", name)
        return self

    @model_validator(mode="after")
    def _ids_stay_out(self) -> Self:
        if self.id and fold(self.id) in [fold(part.column) for grouping in self.groupings for part in grouping]:
            fix = "Group by a column that many cases share, such as a region."
            raise ValueError(f"{self.id!r} is the id, and a report names no single case", fix, "groups")
        return self

    @property
    def bins(self) -> dict[str, list[float]]:
        return {part.column: part.bins for grouping in self.groups for part in grouping if part.bins}

    @property
    def groupings(self) -> list[Grouping]:
        """The card's groups, and those that its gates need. Test sets and behavioural tests are slices already."""
        sliced: set[object] = {column for column, key in self.task_columns().items() if key in SUITE_SLICES}
        sliced |= {getattr(self.behaviour, key, None) for key in SUITE_SLICES} | {self.shift and self.shift.column}
        needed = [gate.in_each for gate in self.gates if not set(gate.in_each) <= sliced]
        return [*self.groups, *([GroupColumn(column=column) for column in columns] for columns in needed)]

    def files(self) -> dict[str, str]:
        """The other files that it names, by their role."""
        others = {f"rival {name}": rival.file for name, rival in self.compare.items() if rival.file}
        return others | ({"behavioural tests": self.behaviour.file} if self.behaviour else {})

    @property
    def time_column(self) -> str | None:
        return self.time.column if self.time and fold(self.time.column) != "none" else None

    @property
    def truth_column(self) -> str | None:
        """What every model's rows must agree on."""
        return next((column for column, key in self.task_columns().items() if key == "truth"), None)

    def columns(self) -> dict[str, str]:
        """Every column of the predictions that the card names, with the key that names it."""
        named: dict[str | None, str] = {part.column: "groups" for grouping in self.groupings for part in grouping}
        named |= {
            name: "compare" for rival in self.compare.values() if not rival.file for name in self.rival_columns(rival)
        }
        named |= dict.fromkeys(self.where, "where")
        named |= {self.cluster: "cluster", self.time_column: "time", self.fold: "fold", self.run: "run"}
        named |= {part.column: key for key, part in (("split", self.split), ("shift", self.shift)) if part}
        named |= {self.baseline.column: "baseline", self.id: "id", self.weight: "weight"}
        return {column: key for column, key in (named | self.task_columns()).items() if column}

    def task_columns(self) -> dict[str | None, str]:
        raise NotImplementedError

    def rival_columns(self, rival: Rival) -> list[str]:
        raise NotImplementedError
