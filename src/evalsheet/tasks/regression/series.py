"""The numbers behind a regression's charts and sentences. An error is the prediction minus the truth."""

from typing import ClassVar

from evalsheet.results import Column, Histogram, Shape


class ErrorTiles(Shape):
    """Rectangles from `left` to `right` in the prediction and from `low` to `high` in the error."""

    name: ClassVar[str] = "error_tiles"
    left: Column
    right: Column
    low: Column
    high: Column
    share: Column
    least: float
    most: float
    """Round numbers on either side of all the truths."""
    baseline: float | None = None
    """The mean that the baseline predicts."""


class Grid(Shape):
    """A square of `size` × `size` equal cells. Version 1 has one for each scatter, in place of the tiles."""

    column: Column
    row: Column
    share: Column
    left: float
    bottom: float
    width: float
    height: float
    """Of one cell."""
    size: int
    baseline: float | None = None


class PredictedActualGrid(Grid):
    name: ClassVar[str] = "predicted_actual"


class ResidualGrid(Grid):
    name: ClassVar[str] = "residuals"


class ErrorHistogram(Histogram):
    name: ClassVar[str] = "error_histogram"
    share: Column
    open_ended: bool = False
    """The outer bins also hold any larger errors."""
    rows_beyond: int | None = None
    """In version 1, which leaves those errors out and counts them."""


class TruthRange(Shape):
    """Two quantiles of the truth. With few rows their values are withheld."""

    name: ClassVar[str] = "truth_range"
    share: Column
    value: Column


class MissSizes(Shape):
    """The median and one higher quantile of the absolute error, and the part that the worst rows play."""

    name: ClassVar[str] = "miss_sizes"
    share: Column
    size: Column
    worst_rows: int
    worst_share_of_rows: float
    worst_share_of_squares: float


class MissCurve(Shape):
    """The distribution function of the absolute error, for the model and for each rival."""

    name: ClassVar[str] = "miss_curve"
    share: Column
    size: Column


class ErrorBySize(Shape):
    """Bands of the prediction, each with its mean, and its MAE and bias with their intervals."""

    name: ClassVar[str] = "error_by_size"
    rows: Column
    prediction: Column
    mae: Column
    mae_low: Column
    mae_high: Column
    bias: Column
    bias_low: Column
    bias_high: Column
