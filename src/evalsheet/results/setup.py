"""How the evaluation was set up."""

from typing import Literal

from evalsheet.results.base import Record

STEADY_CLUSTERS = 30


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
    top: float | None = None
    """In place of a threshold: the share of the cases that each model flags."""
    flags_low_scores: bool = False
    """Higher scores mean negative, so a case is flagged at or under a threshold."""
    thresholds: dict[str, float] = {}
    """Those of the rivals."""
    tuning: Tuning | None = None
    dependence: list[Dependent] = []
    parts: dict[str, int] = {}
    """The rows that are not scored, under "training" and "validation"."""
    shifted: int = 0
    """The rows of the other test sets."""
    subject: str | None = None
    """The test set that is scored, where that is not the reference."""
    reference_was_learned: bool = False
    """The reference is among the training rows, so a fall from it need not be the new rows' doing."""
    last_date: str | None = None
    """Of the scored rows, as 2026-03-31."""
    inverted: list[str] = []
    """The models whose predictions point the wrong way: "model", or a rival's name."""
    trained_baseline: bool = False
    one_origin: bool = False
    """All the predictions were made at one time, so the verdict holds for that one period."""
    rivals: dict[str, str] = {}
    """Each rival, with the metric that its verdict rests on."""
    expects_repeated_ids: bool = False
    """Rows that share an id are tries of one item, so that is no finding."""
    unprinted: list[str] = []
    """Metrics that nobody asked for, and that only results.json holds."""
    streamed: bool = False
    """The rows were read in batches and merged into cells, and were never held all at once."""
    notes: list[str] = []

    @property
    def is_approximate(self) -> bool:
        """Whether the design makes every interval approximate."""
        return self.one_origin or any(each.kind == "time" or each.units < STEADY_CLUSTERS for each in self.dependence)
