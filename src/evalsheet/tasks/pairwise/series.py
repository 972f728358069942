"""The numbers behind the charts and findings about the judge."""

from evalsheet.results.shapes import Column, Shape


class Verdicts(Shape):
    """The joint distribution of a pair's verdicts in the two orders."""

    name = "verdicts"
    share: Column
    """A 3 × 3 table, row by row: loss, tie and win when the model is first, against the same when it is second."""
    labelled: float | None = None
    """How many pairs have a human label."""


class WinsByLength(Shape):
    """The win rate and its interval in bands of relative length."""

    name = "wins_by_length"
    longer: Column
    """The band's mean of (a − b) / (a + b), for the model's length a and the other side's b."""
    low: Column
    win_rate: Column
    high: Column
    human: Column
    """The win rate by the human labels."""


class LengthLean(Shape):
    """With one order: the interval of the judge's liking for length, once its liking for a position has cancelled."""

    name = "length_lean"
    low: float | None = None
    high: float | None = None
