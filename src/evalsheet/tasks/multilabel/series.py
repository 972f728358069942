"""The series that this task's analyses write and its sections read."""

from typing import Any, Self

from evalsheet.results import Column, Results, Series, Shape
from evalsheet.results.classifiers import ReliabilityBins

EVEN_ODDS_FOR_ALL = "even odds for every label"
"""What the thresholds in use are set against, in a difference that is stored at that common threshold."""


class MeasuredRows(Shape):
    """Absent when every label was measured on every row."""

    name = "measured_rows"
    rows: Column
    """How many rows have the truth for each of `setup.classes`."""


class ThresholdsInUse(Shape):
    name = "label_thresholds"
    threshold: Column
    """For each of `setup.classes`, or NaN where it has none."""


class CommonThresholds(Shape):
    """The thresholds that have estimates, each applied to every label at once."""

    name = "common_thresholds"
    threshold: Column


class LabelBins(ReliabilityBins):
    """One label's reliability diagram. Each is stored under a name that ends with its label."""

    chance_among_labels: float
    """As `chance_ece`, with Bonferroni's correction for the number of labels."""
    material_error: float
    """The least calibration error that matters at this label's base rate."""

    def stored_for(self, label: str) -> Series:
        return self.stored().model_copy(update={"name": self._name_for(label)})

    @classmethod
    def of_label(cls, results: Results[Any], label: str) -> Self:
        return cls.read(results.series[cls._name_for(label)])

    @classmethod
    def _name_for(cls, label: str) -> str:
        return f"{cls.name} of {label}"
