"""The series that several kinds of classifier share."""

from evalsheet.results.shapes import Column, Shape


class ClassSizes(Shape):
    name = "class_sizes"
    rows: Column
    """How many rows truly have each of `setup.classes`."""


class ReliabilityCurve(Shape):
    """The points of a reliability diagram. A recalibrated model has only these, on the bins of the model itself."""

    name = "reliability"
    predicted: Column
    """Each bin's mean probability."""
    observed: Column


class ReliabilityBand(ReliabilityCurve):
    """With each bin's interval and size."""

    low: Column
    high: Column
    rows: Column


class ReliabilityBins(ReliabilityBand):
    """The model's own diagram."""

    bins: int | None = None
    """How many the calibration error uses. Fewer may be drawn."""
    moved: bool = False
    """Whether the drawn edges were moved from the calibration error's, for privacy."""
    chance_ece: float
    """The error that a perfectly calibrated model could reach by chance."""
    chance_mce: float
    mean_predicted: float
    mean_observed: float
    certain_misses: int
    """The rows whose true outcome was given a probability of 0."""


class RecalibrationMap(Shape):
    """A fitted map to better probabilities: either a line in the log odds, or the corners of isotonic steps."""

    name = "recalibration"
    cross_fitted: bool
    """Whether it was scored by cross-fitting on the test rows, for want of validation rows."""
    rows: int
    """How many it was fitted to."""
    nearest_to_certain: float | None = None
    """How far inwards a probability of exactly 0 or 1 was moved, if there were any."""
    intercept: float | None = None
    slope: float | None = None
    given: Column | None = None
    corrected: Column | None = None
    bands: bool | None = None
    """Whether the steps were fitted to bands of scores, for privacy."""
