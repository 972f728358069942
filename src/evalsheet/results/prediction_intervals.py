"""The series of a model's own prediction intervals."""

from typing import ClassVar

from evalsheet.results.shapes import Column, Shape


class PredictionIntervals(Shape):
    """Each claimed level, with its intervals' mean width."""

    name: ClassVar[str] = "prediction_intervals"
    level: Column
    width: Column
