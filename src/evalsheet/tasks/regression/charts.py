"""The errors of numeric predictions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from evalsheet.arrays import Floats
from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import ACCENT, BASELINE, TINT, chart, column, finish, ticks
from evalsheet.report.figures.histograms import bars, wide_bars
from evalsheet.report.theme import ALERT, INK
from evalsheet.results import Results, Series
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import stated

SHADES = 8
_PERFECT: dict[str, Any] = {"color": INK, "linewidth": 0.7}
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def predicted_against_actual(results: Results) -> Figure:
    axes = chart(_in_units(results, "Predicted"), _in_units(results, "Actual"))
    if tiles := results.series.get("error_tiles"):
        predicted, error = _tiles(tiles).T
        _shade(axes, np.array([predicted, predicted - error]).T, column(tiles, "share"))
        span = min(tiles.facts["least"], predicted.min()), max(tiles.facts["most"], predicted.max())
        axes.set(xlim=span, ylim=span)
    else:
        _shade_grid(axes, tiles := results.series["predicted_actual"])
    axes.plot(axes.get_xlim(), axes.get_xlim(), label="Perfect prediction", **_PERFECT)
    if (constant := tiles.facts.get("baseline")) is not None:
        axes.axvline(constant, label="Always the mean", **BASELINE)
    caption = "Cases lie thicker in darker tiles. The closer those are to the diagonal, the better."
    return Figure(
        "Predicted against actual", finish(axes), caption, f"Actual against predicted values. {stated(results, 'r2')}"
    )


def residuals(results: Results) -> Figure:
    axes = chart(_in_units(results, "Predicted"), _in_units(results, "Predicted minus actual"))
    if tiles := results.series.get("error_tiles"):
        _shade(axes, corners := _tiles(tiles), column(tiles, "share"))
        predicted, error = corners.T
        axes.set(xlim=(predicted.min(), predicted.max()), ylim=(-np.abs(error).max(), np.abs(error).max()))
    else:
        _shade_grid(axes, results.series["residuals"])
    axes.axhline(0, label="No error", **_PERFECT)
    caption = "A level, even band is healthy. A curve means a missed pattern, and a funnel means uneven accuracy."
    return Figure("Residuals", finish(axes), caption, f"Errors against predicted values. {stated(results, 'rmse')}")


def error_distribution(results: Results) -> Figure:
    histogram = results.series["error_histogram"]
    axes = chart(_in_units(results, "Predicted minus actual"), "Share of cases")
    axes.stairs(*bars(histogram, "share"), fill=True, facecolor=TINT, edgecolor=ACCENT, linewidth=1)
    axes.axvline(0, label="No error", **_PERFECT)
    ticks(axes.yaxis, percent=True)
    caption = "To the right of the line the model predicted too high, and to the left too low."
    caption += wide_bars(histogram)
    if histogram.facts.get("open_ended"):
        caption += " The outer bars also hold any larger errors."
    elif beyond := histogram.facts.get("rows_beyond"):
        caption += f" Beyond the edges: {count(beyond, 'row')}."
    return Figure(
        "Distribution of errors", finish(axes), caption, f"A histogram of the errors. {stated(results, 'bias')}"
    )


def error_by_size(results: Results) -> Figure:
    bands = results.series["error_by_size"]
    centres = column(bands, "prediction")
    axes = chart(_in_units(results, "Predicted"), _in_units(results, "Error"))
    for key, label, colour, marker in (("mae", "Average miss (MAE)", ACCENT, "o-"), ("bias", "Bias", ALERT, "s--")):
        axes.vlines(centres, column(bands, f"{key}_low"), column(bands, f"{key}_high"), color=colour, linewidth=0.9)
        axes.plot(centres, column(bands, key), marker, color=colour, linewidth=1, markersize=3.5, label=label)
    axes.axhline(0, **_PERFECT)
    caption = "Cases are split into bands of about equal size, by their prediction. Bars are likely ranges."
    alt = f"The average miss and the bias in {count(len(centres), 'band')} of predictions. {stated(results, 'mae')}"
    return Figure("Error by size of the prediction", finish(axes), caption, alt)


def _in_units(results: Results, label: str) -> str:
    return f"{label} ({results.setup.unit})" if results.setup.unit else label


def _tiles(tiles: Series) -> Floats:
    """Each tile's four corners, as a prediction and an error."""
    start, end = (
        np.column_stack([column(tiles, x), column(tiles, y)]) for x, y in (("left", "low"), ("right", "high"))
    )
    return np.where(_CORNERS, end[:, None], start[:, None])


def _shade_grid(axes: Axes, grid: Series) -> None:
    """Stored results may hold a grid of equal squares for each chart, in place of the tiles."""
    origin = np.array([grid.facts["left"], grid.facts["bottom"]])
    step = np.array([grid.facts["width"], grid.facts["height"]])
    squares = np.column_stack([column(grid, "column"), column(grid, "row")])
    _shade(axes, origin + (squares[:, None] + _CORNERS) * step, column(grid, "share"))
    far = origin + step * grid.facts["size"]
    axes.set(xlim=(origin[0], far[0]), ylim=(origin[1], far[1]))


def _shade(axes: Axes, corners: Floats, shares: Floats) -> None:
    """By density. One path for each shade keeps the file small and free of bitmaps."""
    sides = np.abs([corners[:, 1, 0] - corners[:, 0, 0], corners[:, 2, 1] - corners[:, 1, 1]])
    density = shares / np.prod(sides / sides.max(1, keepdims=True), 0)
    shades = np.ceil(np.sqrt(density / density.max()) * SHADES).astype(int)
    for shade in np.unique(shades):
        colour = 1 - (1 - np.array(to_rgb(ACCENT))) * (0.1 + 0.9 * ((shade - 1) / (SHADES - 1)))
        outlines = Path.make_compound_path_from_polys(corners[shades == shade])
        axes.add_artist(PathPatch(outlines, facecolor=colour, linewidth=0))
