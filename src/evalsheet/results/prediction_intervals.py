"""The series of a model's own prediction intervals."""

from typing import ClassVar

from evalsheet.results.shapes import Column, Shape


class PredictionIntervals(Shape):
    """Each claimed level, with its intervals' mean width."""

    name: ClassVar[str] = "prediction_intervals"
    level: Column
    width: Column


class QuantileLevels(Shape):
    name: ClassVar[str] = "quantile_levels"
    level: Column
    lean: Column
    """1 where the quantile is clearly too high, -1 where it is too low, and otherwise 0."""
