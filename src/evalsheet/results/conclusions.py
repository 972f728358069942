"""What is concluded from the numbers: checks, findings, gates, and the words of page one."""

from typing import Literal

from evalsheet.results.base import Record, Setting, Slice

Status = Literal["pass", "inconclusive", "fail"]
Severity = Literal["critical", "warning", "note"]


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
