"""The numbers behind the charts of spans."""

from evalsheet.results.shapes import Column, Shape


class Outcomes(Shape):
    """What became of the spans of each of `setup.classes`. The first five are weighted, as the estimates are."""

    name = "span_outcomes"
    exact: Column
    wrong_type: Column
    wrong_edges: Column
    missed: Column
    invented: Column
    true: Column
    predicted: Column


class Tokens(Shape):
    name = "tokens"
    count: float
    accuracy: float
    outside: float
    """The accuracy of marking nothing."""
