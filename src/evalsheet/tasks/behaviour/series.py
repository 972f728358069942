"""What the results hold about a suite, beside its failure rates."""

from enum import StrEnum

from evalsheet.results.shapes import Shape


class SuiteFacts(Shape):
    name = "behaviour"
    acceptable: float
    """The failure rate above which a test is a finding."""
    constant: bool = False
    """The model's output is the same on every case."""
    capabilities: int = 0
    tests: int = 0


class View(StrEnum):
    """A way to slice the suite, by its name in `Results.slicings`."""

    CAPABILITIES = "capabilities"
    TESTS = "tests"
    """By capability and test."""
    TEST_NAMES = "test names"
    """By test alone, for a gate on each."""
    TYPES = "types"
    CELLS = "cells"
    """By capability and type."""

    @property
    def slice_kind(self) -> str:
        return _SLICE_KINDS[self]


_SLICE_KINDS = {
    View.CAPABILITIES: "capability",
    View.TESTS: "test",
    View.TEST_NAMES: "test",
    View.TYPES: "type",
    View.CELLS: "cell",
}
