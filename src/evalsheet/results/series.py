"""The shapes of series that shared code reads."""

from typing import ClassVar

from evalsheet.results.shapes import Column, Shape


class Agreement(Shape):
    """The 2 × 2 table of rows that the model and a rival each get right. It is stored under the rival's name."""

    name: ClassVar[str] = "agreement"
    both_wrong: float
    broken: float
    """Only the rival is right."""
    fixed: float
    """Only the model is right."""
    both_right: float
    labels: list[str]
    """The key of the one metric that says what is right."""


class Histogram(Shape):
    """The bins alone, of which some may be joined. A subclass gives its name and adds the shares."""

    left: Column
    right: Column
    width: float | None = None
    """Of a bin that was not joined."""
