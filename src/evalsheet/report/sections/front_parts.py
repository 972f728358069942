"""What page one is made of."""

from dataclasses import dataclass

from evalsheet.card.prose import Approval
from evalsheet.report.blocks import Callout, Scoreboard, Table
from evalsheet.results import Breakdown, Gate, Summary


@dataclass(frozen=True)
class Answer:
    question: str
    points: list[Callout]
    passages: list[list[Callout]]
    """Each point again, cut after each finding that has a link of its own."""
    count: int
    """Of all its points, which may be more than are listed."""
    shown: int = 1

    @property
    def left_out(self) -> int:
        return self.count - self.shown


@dataclass(frozen=True)
class Front:
    has_long_title: bool
    purpose: str
    summary: Summary
    decision: str
    weight: str
    """How heavily the status is set: "grave", "wary", "clear" or "open"."""
    breakdown: Breakdown | None
    answers: list[Answer]
    gates: list[Gate]
    evidence: Scoreboard | Table | None
    """The chart, or a task's own table in its place."""
    first_worded: str
    """The verdict of a report of format version 1."""
    approvals: list[Approval]
    holds_contents: bool = False
