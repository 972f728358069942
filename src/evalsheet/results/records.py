"""What an evaluation found: frozen records, and their form in results.json."""

from collections.abc import Mapping
from functools import cached_property
from math import nan
from typing import Annotated, Any, Generic, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation
from typing_extensions import TypeVar

from evalsheet.card.schema import Card

FORMAT_VERSION = 1
FORMATS = ("html", "pdf", "json")
"""Those that are written unless others are asked for."""
STEADY_CLUSTERS = 30
POOL = "(small groups)"
CROSS_FITTED = "model+cross-fitted"
RECALIBRATIONS = ("model+temperature", "model+platt", "model+isotonic")

Slice = dict[str, str]
Setting = dict[str, float | str]
Better = Literal["higher", "lower", "nearer zero"]
Unit = Literal["share", "index", "number", "count", "cost", "percent", "target", "target squared"]
Verdict = Literal["better", "worse", "cannot tell"]
Status = Literal["pass", "inconclusive", "fail"]
Severity = Literal["critical", "warning", "note"]
Explanation = Literal["base rate", "scale"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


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

    @property
    def identity(self) -> tuple[object, ...]:
        return _identity(self.metric, self.model, self.slice, self.at)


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


class Check(Record):
    """One item of the fair-comparison checklist."""

    key: str
    item: str
    status: Literal["checked", "declared", "unknown"]
    holds: bool | None = None
    detail: str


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
        return _series_key(self.name, self.model)

    def numbers(self, column: str) -> list[float]:
        """With NaN for an undefined point."""
        return [nan if value is None else value for value in self.columns[column]]


class Citation(Record):
    """Points to one record of the results, by its table and by the fields that tell it from the others there."""

    table: Literal[
        "estimates", "differences", "gaps", "contrasts", "shortcuts", "checks", "miscalibrations", "series", "setup"
    ]
    key: dict[str, str | list[str] | Slice | Setting]


class Finding(Record):
    code: str
    severity: Severity
    slice: Slice = {}
    message: str
    advice: str
    evidence: str
    """The id of the report section that shows it."""
    records: list[Citation] = []
    """What it rests on."""
    brief: str = ""
    """A sentence for page one's verdict, if it is grave enough for one."""


class Gate(Record):
    """One condition for a release. The figures are of `slice`, which for a gate on each group is the deciding one."""

    rule: str
    status: Status
    severity: Literal["block", "warn"]
    title: str
    observed: str
    reason: str = ""
    metric: str
    slice: Slice = {}
    value: float | None = None
    low: float | None = None
    high: float | None = None
    more_rows: int | None = None
    """When inconclusive: about how many more rows, in that slice, would decide it."""

    @property
    def blocks(self) -> bool:
        return self.status != "pass" and self.severity == "block"


class Skipped(Record):
    topic: str
    reason: str


class Measure(Record):
    """What a metric key means."""

    key: str
    label: str
    plain: str
    meaning: str
    family: str
    better: Better | None
    unit: Unit
    needs_threshold: bool = False
    """Whether it measures decisions, and so moves with the threshold where a threshold makes them."""
    counterparts: tuple[str, ...] = ()
    """The keys of other usual metrics that can reverse its verdict, the most telling first."""
    too_good: float | None = None
    """At this value or a better one, the truth has probably leaked into the model's inputs."""


class Dependent(Record):
    """One way in which the rows are not independent."""

    kind: Literal["cluster", "time"]
    column: str
    source: Literal["card", "ids", "dates", "runs", "copies", "people"]
    """Declared by the card, or found: repeated ids, errors that follow dates, runs with no id, identical rows, or
    errors that are alike within a column such as a patient's id."""
    units: int
    """How many clusters, or distinct times."""
    design_effect: float
    """About how many rows are worth one independent row."""


class Tuning(Record):
    """How the operating threshold was chosen from the data."""

    metric: str
    at_least: float | None
    on: Literal["validation", "test"]


class Setup(Record):
    """The choices in force, whether the card made them or left them to a default."""

    n: int
    dropped: int
    ignored: int = 0
    """Rows left out because their truth is one that the card says to ignore."""
    effective_n: float | None
    columns: dict[str, str]
    """The task's own columns, by the card's key."""
    metrics: list[str]
    """Those that every slice and every model is scored on."""
    headline: str
    judged_on: list[str]
    """The metrics on which failing to beat the baseline is a finding."""
    key_metrics: list[str]
    group_metrics: list[str]
    cases: str = "cases"
    unit: str | None = None
    event: str | None = None
    positive: str | None = None
    classes: list[str] = []
    threshold: float | None = None
    default_threshold: bool = False
    """Nobody chose the threshold, so nothing that rests on it opens page one or counts against the model."""
    logit_threshold: bool = False
    """The threshold is on the scale of log odds."""
    thresholds: dict[str, float] = {}
    """Those of the rivals."""
    tuning: Tuning | None = None
    dependence: list[Dependent] = []
    parts: dict[str, int] = {}
    """The rows that are not scored, under "training" and "validation"."""
    shifted: int = 0
    """The rows of the other test sets."""
    inverted: list[str] = []
    """The models whose predictions point the wrong way: "model", or a rival's name."""
    trained_baseline: bool = False
    one_origin: bool = False
    """All the predictions were made at one time, so the verdict holds for that one period."""
    rivals: dict[str, str] = {}
    """Each rival, with the metric that its verdict rests on."""
    expects_repeated_ids: bool = False
    """Rows that share an id are tries of one item, so that is no finding."""
    notes: list[str] = []

    @property
    def is_approximate(self) -> bool:
        """Whether the design makes every interval approximate."""
        return self.one_origin or any(each.kind == "time" or each.units < STEADY_CLUSTERS for each in self.dependence)


class Portion(Record):
    number: str
    label: str
    share: float
    style: Literal["good", "fair", "poor", "bad"]


class Breakdown(Record):
    """A whole split into parts, such as what happens to every 100 cases."""

    title: str
    parts: list[Portion]
    note: str = ""


class Summary(Record):
    """The words of page one."""

    verdict: str = ""
    opening: str = ""
    """The verdict's first sentence."""
    rows: str = ""
    measure: str = ""
    baseline: str = ""
    caveat: str = ""
    breakdown: Breakdown | None = None


class Input(Record):
    role: str
    name: str
    sha256: str
    rows: int | None = None
    form: str | None = None


class Provenance(Record):
    fingerprint: Annotated[str, Field(pattern="^[0-9a-f]{10}$")]
    created: str
    seed: int
    approvals: list[dict[str, str | None]]
    rows: dict[str, str]
    """Digests of the scored rows' ids and truths, by which reports on the same rows can be matched."""
    inputs: list[Input]
    versions: dict[str, str]


TaskCard = TypeVar("TaskCard", bound=Card, default=Card, covariant=True)


class Results(Record, Generic[TaskCard]):
    """Everything that the documents are built from."""

    format_version: int = FORMAT_VERSION
    provenance: Provenance
    card: dict[str, Any]
    """As it was stored and fingerprinted. Code reads `settings`."""
    settings: Annotated[SkipValidation[TaskCard], Field(exclude=True)]
    """The same card, typed by its task."""
    setup: Setup
    summary: Summary = Summary()
    gates: list[Gate] = []
    findings: list[Finding] = []
    measures: dict[str, Measure]
    estimates: list[Estimate]
    differences: list[Difference]
    gaps: list[Gap]
    contrasts: list[Contrast] = []
    drifts: list[Drift] = []
    miscalibrations: list[Miscalibration] = []
    shortcuts: list[Shortcut] = []
    checks: list[Check] = []
    slicings: dict[str, list[Slice]] = {}
    series: dict[str, Series]
    skipped: list[Skipped]
    logo: Annotated[str, Field(pattern=r"^data:image/(png|svg\+xml);base64,[A-Za-z0-9+/=]+$")] | None = None

    @property
    def blocked(self) -> bool:
        """Whether a gate stands in the way of a release."""
        return any(gate.blocks for gate in self.gates)

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"

    def estimate(
        self, metric: str, *, model: str = "model", slice: Slice | None = None, at: Setting | None = None
    ) -> Estimate | None:
        """One estimate, or None if there is no such record."""
        return self._estimates.get(_identity(metric, model, slice or {}, at or {}))

    def value(self, metric: str, *, model: str = "model", at: Setting | None = None) -> float | None:
        """A metric on all the rows, or None if it is absent or undefined."""
        estimate = self.estimate(metric, model=model, at=at)
        return None if estimate is None else estimate.value

    def difference(
        self,
        metric: str,
        *,
        model: str = "model",
        against: str = "baseline",
        slice: Slice | None = None,
        at: Setting | None = None,
    ) -> Difference | None:
        return self._differences.get((against, _identity(metric, model, slice or {}, at or {})))

    def series_of(self, name: str, model: str) -> Series | None:
        return self.series.get(_series_key(name, model))

    def check(self, key: str) -> Check | None:
        return next((check for check in self.checks if check.key == key), None)

    def __repr__(self) -> str:
        return f"<Results for {self.settings.name!r}: {self.summary.verdict}>"

    def __str__(self) -> str:
        return self.summary.verdict

    @cached_property
    def _estimates(self) -> dict[tuple[object, ...], Estimate]:
        return {estimate.identity: estimate for estimate in self.estimates}

    @cached_property
    def _differences(self) -> dict[tuple[object, ...], Difference]:
        return {(difference.against, difference.identity): difference for difference in self.differences}


def _series_key(name: str, model: str) -> str:
    return name if model == "model" else f"{name}/{model}"


def _identity(metric: str, model: str, *mappings: Mapping[str, object]) -> tuple[object, ...]:
    return metric, model, *(frozenset(mapping.items()) for mapping in mappings)
