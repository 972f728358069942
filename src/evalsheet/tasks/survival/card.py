"""The keys of a survival card."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.decisions import BaseRate, Cut
from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.card.protocol import Names, Rival, rivals
from evalsheet.card.schema import Baseline, Card, refuse_truth_as_prediction
from evalsheet.errors import quote
from evalsheet.text import fold

MOST_HORIZONS = 10
_AT_EACH_HORIZON = ("roc_auc", "brier", "observed_risk", "predicted_risk", "observed_expected", "calibration_slope")


def _with_no_columns(value: Any) -> Any:
    return value if isinstance(value, dict) else dict.fromkeys(map(str, as_list(value)))


Time = Annotated[float, Field(gt=0)]
Horizons = Annotated[
    dict[Time, Text | None],
    Field(max_length=MOST_HORIZONS),
    BeforeValidator(_with_no_columns, json_schema_input_type=dict[Time, Text | None] | list[Time] | Time),
]
Risk = Annotated[Cut, Field(gt=0, lt=1)]
ChanceOf = Annotated[Literal["event", "survival"], AnyCase]
HigherMeans = Annotated[Literal["sooner", "later"], AnyCase]


class Threshold(Part):
    shorthand = "value"
    value: Risk | None = None
    """The risk, at the main horizon, from which a case is flagged."""
    table: Annotated[list[Risk], BeforeValidator(as_list), Field(max_length=100)] = []
    """The risks to tabulate at each horizon. The default is a round grid."""


class Outputs(Part):
    """The columns that one model wrote, and which way they run."""

    score: Text | None = None
    horizons: Horizons = {}
    chance_of: ChanceOf | None = None
    higher_means: HigherMeans | None = None

    @property
    def risks(self) -> dict[float, str]:
        return {time: column for time, column in sorted(self.horizons.items()) if column}

    @property
    def columns(self) -> list[str]:
        return list(filter(None, [self.score, *self.risks.values()]))


class SurvivalRival(Outputs, Rival):
    pass


class SurvivalBaseline(Baseline):
    value: BaseRate | None = None
    chance_of: ChanceOf | None = None
    higher_means: HigherMeans | None = None


class SurvivalCard(Card):
    duration: Text
    """The column of times from the prediction to the event, or to when the case was last seen."""
    status: Text
    """The column that says which of those it was."""
    horizons: Horizons = {}
    """Up to ten times, in the unit of `duration`, each with its column of predicted risks: `{1826: risk_5y}`. Beside a
    `score`, a list of times will do."""
    score: Text | None = None
    """A column in which higher means sooner, such as a Cox model's linear predictor. Without it, the C-index is of the
    main horizon's risk."""
    main_horizon: Time | None = None
    """The one that page one, `threshold` and the tests of groups use. The default is the longest with risks."""
    positive: Names = []
    """The statuses that are the event. Needed unless [they are plain](tasks/survival.md#the-status)."""
    censored: Names = []
    """The statuses that mean "not yet". Needed if more than one is left over."""
    competing: Names = []
    """The statuses after which the event can no longer happen, such as death from another cause."""
    chance_of: ChanceOf | None = None
    """What the `horizons` columns are the chance of: the `event`, or `survival` without it. Unless it is set, columns
    that look like the second stop the run."""
    higher_means: HigherMeans | None = None
    """`sooner`, or `later` for a `score` such as a predicted time. Unless it is set, a score that runs the second way
    stops the run."""
    censoring_by: Text | None = None
    """A column within whose values [censoring is estimated](tasks/survival.md#censoring), such as a site; or `none`."""
    threshold: Threshold = Threshold()
    """A risk, or a mapping. There is no default, only the table."""
    event: Text | None = None
    """A word for the event, such as `relapse`."""
    time_unit: Text | None = None
    """Of `duration` and `horizons`, such as `days`. The default is one that the column's name holds."""
    baseline: SurvivalBaseline = SurvivalBaseline()
    compare: Annotated[Mapping[Text, SurvivalRival], rivals(SurvivalRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.outputs.columns:
            fix = "Add `horizons: {365: risk}` for risks by a time, or `score` for a ranking."
            raise ValueError("no column of predictions is named", fix)
        if fold(self.duration) == fold(self.status):
            raise ValueError(f"{self.status!r} is both the duration and the status", "Name each one's column.")
        for outcome in (self.duration, self.status):
            refuse_truth_as_prediction(outcome, *self.outputs.columns, self.baseline.column)
        if not self.score and len(self.outputs.risks) < len(self.horizons):
            raise ValueError("a horizon has no column of risks", "Name its column, or add a `score`.", "horizons")
        if self.main_horizon and self.main_horizon not in self.horizons:
            raise ValueError("the main horizon is not among the `horizons`", "Give one of those.", "main_horizon")
        for key in ("threshold", "baseline"):
            if getattr(self, key).value and self.horizon not in self.outputs.risks:
                raise ValueError(f"this {key} needs risks at the main horizon", "Name them under `horizons`.", key)
        if self.threshold.table and not self.outputs.risks:
            raise ValueError("thresholds need predicted risks", "Name them under `horizons`.", "threshold")
        statuses = [fold(status) for status in (*self.positive, *self.censored, *self.competing)]
        if len(set(statuses)) < len(statuses):
            raise ValueError("a status is listed twice", "Put each under one of `positive`, `censored`, `competing`.")
        return self

    @model_validator(mode="after")
    def _others_fit_the_horizons(self) -> Self:
        for name, rival in self.compare.items():
            if rival.column and rival.columns:
                raise ValueError("this rival's columns are named in two ways", "Remove `column`.", "compare", name)
            if not set(rival.horizons) <= set(self.horizons):
                raise ValueError("this rival has a horizon that the model lacks", "Remove it.", "compare", name)
            if not (theirs := self.outputs_of(rival)).score and self.horizon not in theirs.risks:
                fix = "Give it a `score`, or its risks at that horizon."
                raise ValueError("this rival has nothing for the main horizon", fix, "compare", name)
        for position, gate in enumerate(self.gates):
            if len(self.horizons) > 1 and gate.metric in _AT_EACH_HORIZON and not gate.setting:
                fix = f"Choose one, as in `at: {{time: {self.horizon:.15g}}}`."
                raise ValueError(f"{gate.metric} is given at several horizons", fix, "gates", position)
        return self

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        if "horizons" not in fault["loc"] or fault["type"] in ("value_error", "too_long"):
            return None
        fix = "Give each time as a number above 0, in the unit of `duration`, with its column: {1826: risk_5y}."
        return f"`horizons` cannot have {quote(fault['input'])}.", fix

    @property
    def horizon(self) -> float | None:
        """The main one."""
        return self.main_horizon or max(self.outputs.risks or self.horizons, default=None)

    @property
    def strata_column(self) -> str | None:
        return self.censoring_by if self.censoring_by and fold(self.censoring_by) != "none" else None

    @property
    def outputs(self) -> Outputs:
        return Outputs.model_construct(**{key: getattr(self, key) for key in Outputs.model_fields})

    def outputs_of(self, other: SurvivalRival | SurvivalBaseline) -> Outputs:
        """A lone column is like the model's at the main horizon, and a file that names none has the model's columns."""
        named: dict[str, Any] = {"chance_of": other.chance_of, "higher_means": other.higher_means}
        if isinstance(other, SurvivalRival) and other.columns:
            return other
        if not other.column:
            return self.outputs.model_copy(update={key: value for key, value in named.items() if value})
        if self.horizon in self.outputs.risks:
            return Outputs(horizons={self.horizon: other.column}, **named)
        return Outputs(score=other.column, **named)

    @property
    def truth_column(self) -> str | None:
        return self.duration

    def task_columns(self) -> dict[str | None, str]:
        outcomes: dict[str | None, str] = {self.duration: "duration", self.status: "status"}
        own = outcomes | {self.score: "score"} | dict.fromkeys(self.outputs.risks.values(), "horizons")
        return own if self.strata_column in own else own | {self.strata_column: "censoring_by"}

    def rival_columns(self, rival: Rival) -> list[str]:
        assert isinstance(rival, SurvivalRival)
        return self.outputs_of(rival).columns
