"""What is kept of an earlier report."""

from evalsheet.results.base import Record

PREVIOUS = "previous"
"""The `model` of an earlier report's estimates, and what the changes since are `against`."""


class Previous(Record):
    """The earlier report that these results are set against."""

    title: str
    period: str | None
    created: str
    fingerprint: str
    n: int
    clusters: int | None = None
    """How many its rows came from, if they were not independent."""
    not_compared: dict[str, str] = {}
    """Each metric that means something else there, with the reason."""
    cautions: list[str] = []
    """Other ways in which the two evaluations are unlike, or too alike."""
