"""What is concluded from the numbers: checks, findings, gates, and the words of page one."""

from typing import Literal

from evalsheet.results.base import Record, Setting, Slice

Status = Literal["pass", "inconclusive", "fail"]
Severity = Literal["critical", "warning", "note"]
Outcome = Literal[
    "passes its checks",
    "passes, with warnings",
    "passes its checks, but has a serious fault",
    "does not pass",
    "not yet shown to pass",
    "no checks were set",
]


class Check(Record):
    """One item of the fair-comparison checklist."""

    key: str
    item: str
    status: Literal["checked", "declared", "unknown"]
    holds: bool | None = None
    detail: str


class Citation(Record):
    """Points to one record of the results, by its table and by the fields that tell it from the others there."""

    table: Literal[
        "estimates",
        "differences",
        "gaps",
        "contrasts",
        "shortcuts",
        "checks",
        "miscalibrations",
        "weak_spots",
        "series",
        "setup",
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
    """As page one says it, with no term of art. Empty where the message will do, or where the page says it anyway."""


class Gate(Record):
    """One condition for a release. The figures are of `slice`, which for a gate on each group is the deciding one."""

    rule: str
    status: Status
    severity: Literal["block", "warn"]
    title: str
    observed: str
    reason: str = ""
    brief: str = ""
    """What it needed and what it got, as page one says it."""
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


class Point(Record):
    """One thing that page one says. It has a severity if it is a finding or a doubt."""

    text: str
    severity: Severity | None = None
    evidence: str = ""
    slice: Slice = {}


class Summary(Record):
    """The words of page one."""

    verdict: str = ""
    """Its top half as one paragraph, without the caveats."""
    status: Outcome | None = None
    """None in a report of format version 1, which has none of the fields from here to `doubts`, except `opening`."""
    reason: str = ""
    release: str = ""
    """How the checks came out, where the reason does not say it all."""
    opening: str = ""
    """How often the model is wrong, in one sentence."""
    detail: str = ""
    comparison: list[Point] = []
    served_worse: list[Point] = []
    doubts: list[Point] = []
    rows: str = ""
    measure: str = ""
    baseline: str = ""
    caveat: str = ""
    breakdown: Breakdown | None = None
