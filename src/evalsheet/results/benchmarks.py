"""What is known of each benchmark of a suite, beside its estimates."""

from evalsheet.results.base import Record
from evalsheet.results.measurements import Measure


class Benchmark(Record):
    name: str
    scored_by: str
    """Its column, its scale and its filters, in a few words."""
    items: int
    most_samples: int
    """Of any one item."""
    is_averaged: bool
    """Whether it counts in the overall score."""
    measures: dict[str, Measure]
    """What each metric's key means here, where the unit and the direction may be its own."""
