"""The keys that every task accepts, and what shared code may ask of a task's card."""

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.appearance import Appearance
from evalsheet.card.fields import MOST_NAME_LENGTH, AnyCase, Part, Prose, Text, as_list
from evalsheet.card.gates import BENCHMARK, Gate
from evalsheet.card.measures import OwnMeasures
from evalsheet.card.prose import Approval, Data, Hub, Model, Risk, Use
from evalsheet.card.protocol import Encoding, Id, Names, Protocol, Rival, Shift, Split, Systems, Time, rivals
from evalsheet.card.suite import AttachedSuite
from evalsheet.card.yaml import KeyPath
from evalsheet.text import fold


class GroupColumn(Part):
    shorthand = "column"
    column: Text
    """The column whose values are the groups."""
    bins: Annotated[list[float], BeforeValidator(as_list), Field(max_length=100)] = []
    """For a column of numbers, the edges to cut it at."""
    reference: Text | None = None
    """The group that the column's others are set against, as ratios."""
    order: Annotated[Names, Field(max_length=1000)] = []
    """The groups' own order, as for rating grades."""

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
    """From 0.5 to 0.99."""
    seed: Annotated[int, Field(ge=0)] = 0
    """For every random draw."""
    rates: Annotated[Literal["wilson", "exact"], AnyCase] = "wilson"
    """`exact` gives Clopper-Pearson."""


def refuse_truth_as_prediction(truth: str, *predictions: str | None) -> None:
    if fold(truth) in [fold(column) for column in predictions if column]:
        raise ValueError(f"{truth!r} is both the truth and the prediction", "Name the column that the model wrote.")


def is_reserved(name: str) -> bool:
    """Whether the report has its own use for this name of a model."""
    return fold(name) in ("model", "baseline") or fold(name).startswith("model+")


def _paths(value: Any) -> Any:
    """Checked here, since a failed union would report a fault for each of its sides."""
    paths = as_list(value)
    if value is not None and not (paths and all(isinstance(path, str | PurePath) and path for path in paths)):
        raise ValueError("`predictions` is neither a path nor a list of paths", "Write it as in `predictions: a.csv`.")
    return paths[0] if len(paths) == 1 else paths


class Tries(NamedTuple):
    """For a task in which rows that share an id may be several tries at one item."""

    are_declared: bool
    how_to_declare: str


class Attachment(NamedTuple):
    """A second file, which another task evaluates for the same report."""

    task: str
    keys: dict[str, Any]
    """Of that task's card."""
    file: str
    role: str
    """What the file holds, in the plural."""
    case: str
    """What one of its rows is."""


class Card(Part):
    """A task's card adds its own keys, gives `task_columns` and `rival_columns`, and overrides what else differs."""

    is_benchmark: ClassVar[bool] = False
    """The rows are items as evaluation harnesses log them, so ids may restart, or repeat for several models."""
    is_one_model_to_a_row: ClassVar[bool] = False
    """A column that names several models then means that their results were pooled by mistake."""
    blank_drops_row: ClassVar[bool] = True
    """Under `missing: drop`. Otherwise a blank in one of the task's columns leaves out only that cell."""
    may_hold_totals: ClassVar[bool] = True
    """Whether a row could sum up the others. Where the task's columns are not amounts, one only looks so by chance."""
    placing_keys: ClassVar[tuple[str, ...]] = ("run", "fold", "shift", "time")
    """The keys whose columns can tell apart the rows of one id."""
    time_keys: ClassVar[tuple[str, ...]] = ("time",)
    """Those of them whose columns hold times, which two files may spell differently."""
    needed_only_for_the_test: ClassVar[tuple[str, ...]] = ("baseline", "compare")
    """The keys whose columns the training and validation rows can do without, and still be scored."""
    keys_with_gaps: ClassVar[tuple[str, ...]] = ()
    """Further keys whose columns may have gaps in the training or validation rows, which are then not scored."""

    name: Annotated[Text, Field(max_length=MOST_NAME_LENGTH)]
    """The report's title."""
    task: Annotated[str, AnyCase]
    """The kind of model. Each task's page has its own keys."""
    predictions: Annotated[Text | list[Text] | None, BeforeValidator(_paths)] = None
    """The file, relative to the card; or [a folder, a glob or a list](predictions.md#many-files). The command line or
    the API can give it instead."""
    encoding: Encoding | None = None
    """For [text](predictions.md#encodings) that is not UTF-8, UTF-16 or Windows-1252, such as `shift_jis`."""
    sheet: Text | None = None
    """The sheet of [a workbook](predictions.md#workbooks), if several have the card's columns."""
    unit: Text | None = None
    """What the rows are, in the plural, such as `loans`; or the unit of a numeric truth, such as `kWh`."""
    id: Id = None
    """A column that names each case, or several that do together. It joins rivals' files and finds leaks, and rows that
    share one are a cluster. Its values appear in no report."""
    weight: Text | None = None
    """A column of [sampling weights](methods.md#weights), zero or more."""
    count: Text | None = None
    """A column that says how many cases each row stands for. They count in `n` and in every interval, as weights do
    not."""
    groups: Annotated[list[Grouping], BeforeValidator(as_list)] = []
    """Columns to [break the results down by](card.md#groups)."""
    names: dict[Text, Annotated[Text, Field(max_length=MOST_NAME_LENGTH)]] = {}
    """[Your readers' words](card.md#names) for columns and values, as in `{credit_file: credit history}`."""
    min_group: Annotated[int, Field(ge=1)] = 10
    """Smaller groups are [pooled and not named](methods.md#what-a-report-reveals)."""
    measures: OwnMeasures = {}
    """[Columns of your own](card.md#your-own-measures) to average, as in `{latency_ms: {better: lower, unit: ms}}`."""
    explore: Annotated[list[Text], BeforeValidator(as_list), Field(max_length=200)] = []
    """Columns to [search for weak spots](weak-spots.md), or `all`."""
    headline: Headline | None = None
    """The metric that the verdict rests on, in place of the task's usual one: `recall`, or `{metric: recall, why:
    ...}`."""
    baseline: Baseline = Baseline()
    """In place of the [best constant](metrics.md#baselines): `{value: 0.14}`, the training base rate or mean; or
    `{column: old_rule}`."""
    compare: Annotated[Mapping[Text, Rival], rivals(Rival)] = {}
    """[Rival models](protocol.md#rivals) by name, each a column or a mapping."""
    systems: Systems | None = None
    """For [one row for each model and case](protocol.md#rivals): `{column: model, ours: v2}`. The rest are rivals."""
    cluster: Text | None = None
    """A column whose rows [are not independent](protocol.md#dependent-rows), such as a patient."""
    time: Time | None = None
    """A column of dates or numbered steps. Without it, dates that the errors follow are detected, which `none` turns
    off. `{column: day, order: day_first}` or `month_first` or `year_first` settles 03/04/2024."""
    split: Split | None = None
    """A column that marks [each row's part](protocol.md#splits). `{column: ..., train: ..., validation: ..., test:
    ...}` names the values."""
    refit: bool = False
    """The model was refitted on the validation rows."""
    fold: Text | None = None
    """A column of [cross-validation folds](protocol.md#folds-and-runs)."""
    run: Text | None = None
    """A column of [training runs](protocol.md#folds-and-runs), such as seeds."""
    protocol: Protocol = Protocol()
    """For the [checklist](protocol.md#the-checklist): `preprocessing_fitted_on` (`training` or `all`),
    `settings_chosen_on` (`training`, `validation` or `test`), and the number of `runs`."""
    shift: Shift | None = None
    """`{column: site, reference: home}` sets [other test sets](protocol.md#distribution-shift) against the
    reference. With `subject: abroad`, the report is about that set."""
    previous: Text | None = None
    """[An earlier report](changes.md) on other rows: its PDF, its `results.json` or its folder."""
    behaviour: AttachedSuite | None = None
    """A [suite of behavioural tests](tasks/behaviour.md) in a second file."""
    where: dict[Text, Names] = {}
    """Use only some rows: `{filter: strict-match}`, or a list of values. It applies to the card's other
    files too."""
    gates: Annotated[list[Gate], BeforeValidator(as_list), Field(max_length=100)] = []
    """[Conditions for a release](release.md#gates)."""
    intervals: Intervals = Intervals()
    """How intervals are made."""
    missing: Annotated[Literal["error", "drop"], AnyCase] = "error"
    """`drop` leaves out rows with a blank truth, prediction, baseline or weight, and counts them. Where a row has
    several labels, a blank truth leaves out only that label."""
    decimal: Annotated[Literal["point", "comma"], AnyCase] | None = None
    """`point` or `comma`, for [numbers that read both ways](predictions.md#numbers)."""
    report: Appearance = Appearance()
    """[The report's logo, colour, paper and sections](customising.md)."""

    model: Model = Model()
    """What the model is."""
    use: Use = Use()
    """What it is for, and not for."""
    factors: Prose = None
    """What its results may vary with."""
    data: Data = Data()
    """The `training` and `evaluation` data, each as a datasheet."""
    risks: Annotated[list[Risk], BeforeValidator(as_list)] = []
    """A list."""
    ethics: Prose = None
    """Ethical considerations."""
    limitations: Prose = None
    """Where it falls short."""
    recommendations: Prose = None
    """How it should be used."""
    hub: Hub = Hub()
    """Identifiers for [the `hf` format](release.md#formats)."""
    approvals: Annotated[list[Approval], BeforeValidator(as_list)] = []
    """A list of who signed it off."""

    @field_validator("groups")
    @classmethod
    def _one_setting_for_a_column(cls, groups: list[Grouping]) -> list[Grouping]:
        for key, twice in (("bins", "two sets of bins"), ("reference", "two references"), ("order", "two orders")):
            seen: dict[str, object] = {}
            for part in (part for grouping in groups for part in grouping):
                if (setting := getattr(part, key)) and seen.setdefault(part.column, setting) != setting:
                    raise ValueError(f"{part.column!r} has {twice}", f"Give its `{key}` once, to apply throughout.")
        return groups

    @field_validator("gates", "headline")
    @classmethod
    def _spelt_as_the_measure_is(cls, value: Any, info: ValidationInfo) -> Any:
        names = {name.lower(): name for name in info.data.get("measures", {})}

        def spelt(part: Gate | Headline) -> Gate | Headline:
            return part.model_copy(update={"metric": names.get(part.metric.lower(), part.metric)})

        return [spelt(gate) for gate in value] if isinstance(value, list) else value and spelt(value)

    @model_validator(mode="after")
    def _measures_are_usable(self) -> Self:
        if self.headline and (own := self.measures.get(self.headline.metric)) and not own.better:
            raise ValueError("the headline has no direction", "Give it `better: higher` or `lower`.", "measures")
        for name, rival in self.compare.items():
            if unknown := [key for key in rival.measures if key not in self.measures]:
                raise ValueError(f"there is no measure {unknown[0]!r}", "Add it to `measures`.", "compare", name)
        return self

    @model_validator(mode="after")
    def _rivals_can_be_found(self) -> Self:
        if self.systems and not self.joins_rivals:
            raise ValueError("the systems' rows cannot be matched", "Add `id`, which names each case.", "systems")
        for name, rival in self.compare.items():
            if not (rival.has_a_source or self.systems):
                raise ValueError(
                    "this rival has no predictions", "Give it a `column`, a `file` or both.", "compare", name
                )
            if rival.id and self.id and len(as_list(rival.id)) != len(self.id_columns):
                raise ValueError("the two ids differ in length", "Give a column for each of `id`.", "compare", name)
            if is_reserved(name) and rival.has_a_source:
                raise ValueError(f"the report has its own use for the name {name!r}", "Rename the rival.", "compare")
            if rival.file and not self.joins_rivals:
                fix = "Add `id`, the column that both files share."
                raise ValueError(f"the rows of {rival.file!r} cannot be matched without an id", fix, "compare", name)
            if not rival.file and fold(rival.column or "") == fold(self.truth_column or "") != "":
                fix = "Name the column that the rival wrote."
                raise ValueError(f"{self.truth_column!r} is both the truth and a rival", fix, "compare", name)
        return self

    @model_validator(mode="after")
    def _previous_is_no_rival(self) -> Self:
        if self.previous and "previous" in map(fold, self.compare):
            raise ValueError("the earlier report and a rival are both named 'previous'", "Rename the rival.", "compare")
        return self

    @model_validator(mode="after")
    def _ids_stay_out(self) -> Self:
        named = set(map(fold, self.id_columns))
        if named and any(named <= {fold(part.column) for part in grouping} for grouping in self.groupings):
            fix = "Group by a column that many cases share, such as a region."
            raise ValueError(f"{self.id!r} is the id, and a report names no single case", fix, "groups")
        return self

    @property
    def id_columns(self) -> list[str]:
        return list(as_list(self.id)) if self.id else []

    @property
    def id_name(self) -> str:
        return " + ".join(self.id_columns)

    @property
    def joins_rivals(self) -> bool:
        """Whether another model's rows can be matched to these."""
        return bool(self.id)

    @property
    def measure_columns(self) -> dict[str, str]:
        return {name: measure.column or name for name, measure in self.measures.items()}

    @property
    def symbols(self) -> dict[str, str]:
        """The units that the card gives to the task's own metrics."""
        return {}

    @property
    def bins(self) -> dict[str, list[float]]:
        return {part.column: part.bins for grouping in self.groups for part in grouping if part.bins}

    @property
    def references(self) -> dict[str, str]:
        return {part.column: part.reference for grouping in self.groups for part in grouping if part.reference}

    @property
    def orders(self) -> dict[str, list[str]]:
        return {part.column: part.order for grouping in self.groups for part in grouping if part.order}

    @property
    def groupings(self) -> list[Grouping]:
        """The card's groups, and those that its gates need where nothing else slices by the same columns."""
        sliced, asked = self.sliced_columns(), (self.apart_from_benchmarks(g.in_each) for g in self.all_gates.values())
        needed = [[GroupColumn(column=column) for column in columns] for columns in asked if not set(columns) <= sliced]
        groups = [each for each in self.groups if self.apart_from_benchmarks([part.column for part in each])]
        return [*groups, *needed]

    @property
    def all_gates(self) -> dict[KeyPath, Gate]:
        """By where each stands in the card."""
        return {("gates", position): gate for position, gate in enumerate(self.gates)}

    @property
    def benchmark_column(self) -> str | None:
        """In a suite, where each benchmark is measured alone and counts equally in the whole."""
        return None

    @property
    def benchmark_filters(self) -> dict[str, dict[str, list[str]]]:
        """Each benchmark's own `where`, which replaces the card's for the same columns."""
        return {}

    @property
    def where_columns(self) -> list[str]:
        return [name for where in (self.where, *self.benchmark_filters.values()) for name in where]

    def apart_from_benchmarks(self, columns: list[str]) -> list[str]:
        """A suite is divided by benchmark already, and its benchmarks are no groups to be treated fairly."""
        naming = {BENCHMARK, fold(self.benchmark_column)} if self.benchmark_column else set()
        return [column for column in columns if fold(column) not in naming]

    @property
    def explores_all(self) -> bool:
        return [fold(name) for name in self.explore] == ["all"]

    def explores(self, column: str) -> bool:
        """Such a column is not among `columns`, so that it can still turn out to hold dates or people."""
        return self.explores_all or fold(column) in map(fold, self.explore)

    def predictions_in(self, folder: Path) -> Path | list[Path] | None:
        if isinstance(self.predictions, list):
            return [folder / path for path in self.predictions]
        return folder / self.predictions if self.predictions else None

    def files(self) -> dict[str, str]:
        """The other files that it names, by their role."""
        others = {f"rival {name}": rival.file for name, rival in self.compare.items() if rival.file}
        if attachment := self.attachment:
            others[attachment.role] = attachment.file
        return others | ({"logo": self.report.logo} if self.report.logo else {})

    @property
    def attachment(self) -> Attachment | None:
        if not (suite := self.behaviour):
            return None
        keys = suite.model_dump(exclude={"file"}) | self.model_dump(
            include={"name", "intervals", "missing", "min_group"}
        )
        keys |= {"task": "behaviour", "encoding": suite.encoding or self.encoding}
        return Attachment("behaviour", keys, suite.file, role="behavioural tests", case="behavioural test case")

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
        own = (column for rival in self.compare.values() if not rival.file for column in rival.measures.values())
        named |= dict.fromkeys([*self.measure_columns.values(), *own], "measures")
        named |= dict.fromkeys(self.where_columns, "where") | {self.benchmark_column: "benchmark"}
        named |= {self.cluster: "cluster", self.time_column: "time", self.fold: "fold", self.run: "run"}
        parts = {"split": self.split, "shift": self.shift, "systems": self.systems}
        named |= {part.column: key for key, part in parts.items() if part}
        named |= {self.baseline.column: "baseline"} | dict.fromkeys(self.id_columns, "id")
        named |= {self.weight: "weight", self.count: "count"}
        return {column: key for column, key in (named | self.task_columns()).items() if column}

    def task_columns(self) -> dict[str | None, str]:
        """The columns that the task's own keys name, each with its key. None stands for a key that is not set."""
        raise NotImplementedError

    def rival_columns(self, rival: Rival) -> list[str]:
        """The columns that hold a rival's predictions."""
        raise NotImplementedError

    def sliced_columns(self) -> set[str]:
        """Those by which the results are sliced without being among the `groups`."""
        sliced = {self.shift.column} if self.shift else set()
        return sliced | self.behaviour.slicing_columns if self.behaviour else sliced

    def may_have_overlooked(self, column: str) -> bool:
        """Whether a column that the card leaves out is read anyway, so that the task can ask about it."""
        return False

    @property
    def panel_column(self) -> str | None:
        """In panel data, the column of the units that are followed over time. They are no sample of other units."""
        return None

    @property
    def hub_task(self) -> str | None:
        """What the Hugging Face Hub calls the task, where the card settles that."""
        return self.hub.task

    @property
    def possible_tries(self) -> Tries | None:
        return None

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        """The cause and the fix for a fault in one of the task's keys, where the general wording would not help."""
        return None
