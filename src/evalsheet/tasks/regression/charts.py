"""Charts of a regression's errors."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from evalsheet.arrays import Floats
from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import ACCENT, BASELINE, MODEL, OTHER_LINES, TINT, chart, finish, key_label, ticks
from evalsheet.report.figures.histograms import joined_bins_note, steps
from evalsheet.report.theme import ALERT, INK
from evalsheet.results import Results
from evalsheet.tasks.regression.series import (
    ErrorBySize,
    ErrorHistogram,
    ErrorTiles,
    Grid,
    MissCurve,
    PredictedActualGrid,
    ResidualGrid,
)
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import stated

SHADES = 8
_PERFECT: dict[str, Any] = {"color": INK, "linewidth": 0.7}
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def predicted_against_actual(results: Results) -> Figure:
    axes = chart(_in_units(results, "Predicted"), _in_units(results, "Actual"))
    scatter = ErrorTiles.find(results) or PredictedActualGrid.of(results)
    if isinstance(scatter, ErrorTiles):
        predicted, error = _corners(scatter).T
        _shade(axes, np.array([predicted, predicted - error]).T, scatter.share)
        span = min(scatter.least, predicted.min()), max(scatter.most, predicted.max())
        axes.set(xlim=span, ylim=span)
    else:
        _shade_grid(axes, scatter)
    axes.plot(axes.get_xlim(), axes.get_xlim(), label="Perfect prediction", **_PERFECT)
    if scatter.baseline is not None:
        axes.axvline(scatter.baseline, label="Always the mean", **BASELINE)
    caption = "Cases lie thicker in darker tiles. The closer those are to the diagonal, the better."
    return Figure(
        "Predicted against actual", finish(axes), caption, f"Actual against predicted values. {stated(results, 'r2')}"
    )


def residuals(results: Results) -> Figure:
    axes = chart(_in_units(results, "Predicted"), _in_units(results, "Predicted minus actual"))
    if tiles := ErrorTiles.find(results):
        corners = _corners(tiles)
        _shade(axes, corners, tiles.share)
        predicted, error = corners.T
        axes.set(xlim=(predicted.min(), predicted.max()), ylim=(-np.abs(error).max(), np.abs(error).max()))
    else:
        _shade_grid(axes, ResidualGrid.of(results))
    axes.axhline(0, label="No error", **_PERFECT)
    caption = "A level, even band is healthy. A curve means a missed pattern, and a funnel means uneven accuracy."
    return Figure("Residuals", finish(axes), caption, f"Errors against predicted values. {stated(results, 'rmse')}")


def error_distribution(results: Results) -> Figure:
    histogram = ErrorHistogram.of(results)
    axes = chart(_in_units(results, "Predicted minus actual"), "Share of cases")
    axes.stairs(*steps(histogram, histogram.share), fill=True, facecolor=TINT, edgecolor=ACCENT, linewidth=1)
    axes.axvline(0, label="No error", **_PERFECT)
    ticks(axes.yaxis, percent=True)
    caption = "To the right of the line the model predicted too high, and to the left too low."
    caption += joined_bins_note(histogram)
    if histogram.open_ended:
        caption += " The outer bars also hold any larger errors."
    elif histogram.rows_beyond:
        caption += f" Beyond the edges: {count(histogram.rows_beyond, 'row')}."
    return Figure(
        "Distribution of errors", finish(axes), caption, f"A histogram of the errors. {stated(results, 'bias')}"
    )


def error_by_size(results: Results) -> Figure:
    bands = ErrorBySize.of(results)
    axes = chart(_in_units(results, "Predicted"), _in_units(results, "Error"))
    for label, colour, marker, low, value, high in (
        ("Average miss (MAE)", ACCENT, "o-", bands.mae_low, bands.mae, bands.mae_high),
        ("Bias", ALERT, "s--", bands.bias_low, bands.bias, bands.bias_high),
    ):
        axes.vlines(bands.prediction, low, high, color=colour, linewidth=0.9)
        axes.plot(bands.prediction, value, marker, color=colour, linewidth=1, markersize=3.5, label=label)
    axes.axhline(0, **_PERFECT)
    caption = "Cases are split into bands of about equal size, by their prediction. Bars are likely ranges."
    alt = f"The average miss and the bias in {count(len(bands.rows), 'band')} of predictions. {stated(results, 'mae')}"
    return Figure("Error by size of the prediction", finish(axes), caption, alt)


def miss_curves(results: Results, rivals: list[str]) -> list[Figure]:
    if not (own := MissCurve.find(results)):
        return []
    axes = chart(_in_units(results, "Size of miss"), "Share of cases within it", wide=True, height=2.2)
    axes.plot(own.size, own.share, label="Model", **MODEL)
    for name, line in zip(rivals, OTHER_LINES, strict=False):
        if curve := MissCurve.find(results, name):
            axes.plot(curve.size, curve.share, label=key_label(name, rivals), **line)
    axes.set(ylim=(0, 1), xlim=(0, None))
    ticks(axes.yaxis, percent=True)
    caption = "The nearer the top left, the more of a model’s misses are small."
    caption += f" The worst {1 - own.share[-1]:.0%} are not drawn."
    alt = f"The share of misses within each size, for each model. {stated(results, 'median_ae')}"
    return [Figure("How large the misses are, by model", finish(axes), caption, alt, wide=True)]


def _in_units(results: Results, label: str) -> str:
    return f"{label} ({results.setup.unit})" if results.setup.unit else label


def _corners(tiles: ErrorTiles) -> Floats:
    """Each tile's four, as a prediction and an error."""
    start, end = np.column_stack([tiles.left, tiles.low]), np.column_stack([tiles.right, tiles.high])
    return np.where(_CORNERS, end[:, None], start[:, None])


def _shade_grid(axes: Axes, grid: Grid) -> None:
    origin, step = np.array([grid.left, grid.bottom]), np.array([grid.width, grid.height])
    squares = np.column_stack([grid.column, grid.row])
    _shade(axes, origin + (squares[:, None] + _CORNERS) * step, grid.share)
    far = origin + step * grid.size
    axes.set(xlim=(origin[0], far[0]), ylim=(origin[1], far[1]))


def _shade(axes: Axes, corners: Floats, shares: list[float]) -> None:
    """By density. One path for each shade keeps the file small and free of bitmaps."""
    sides = np.abs([corners[:, 1, 0] - corners[:, 0, 0], corners[:, 2, 1] - corners[:, 1, 1]])
    density = shares / np.prod(sides / sides.max(1, keepdims=True), 0)
    shades = np.ceil(np.sqrt(density / density.max()) * SHADES).astype(int)
    for shade in np.unique(shades):
        colour = 1 - (1 - np.array(to_rgb(ACCENT))) * (0.1 + 0.9 * ((shade - 1) / (SHADES - 1)))
        outlines = Path.make_compound_path_from_polys(corners[shades == shade])
        axes.add_artist(PathPatch(outlines, facecolor=colour, linewidth=0))
