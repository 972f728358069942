"""Shaded grids. They are drawn as vectors, because a bitmap would fail PDF/A."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Sheet
from numpy.typing import NDArray

from evalsheet.report.figures.canvas import PHONE, WIDE, inches, place, to_svg
from evalsheet.report.measure import fitted_apart
from evalsheet.report.theme import INK, MUTED, POINTS, WASH

CELL_HEIGHT, LEAST_PHONE_CELL = 0.24, 0.29
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - 0.5


def grid(
    rows: Sequence[str], columns: Sequence[str], shades: NDArray[np.float64], texts: Sequence[Sequence[str]],
    colours: NDArray[np.str_], titles: tuple[str, str],
) -> str:  # fmt: skip
    """`shades` run from 0 to 1. `titles` are those of the rows and of the columns."""
    rows, columns, cells = fitted_apart(rows, 100), fitted_apart(columns, 100), np.array(texts)

    def in_bands() -> list[Sheet]:
        """As many columns at a time as a phone has room for."""
        least = max(LEAST_PHONE_CELL, inches(*cells.ravel()))
        most = max(1, int((PHONE - _margin(rows)) / least))
        bands = np.array_split(np.arange(len(columns)), ceil(len(columns) / most))
        return [
            _sheet(rows, [columns[at] for at in band], shades[:, band], cells[:, band], colours[:, band], titles, PHONE)
            for band in bands
        ]

    drawing = to_svg(_sheet(rows, columns, shades, cells, colours, titles, WIDE))
    drawing.redraw = in_bands
    return drawing


def _margin(rows: Sequence[str]) -> float:
    return 0.35 + inches(*rows)


def _sheet(
    rows: Sequence[str], columns: Sequence[str], shades: NDArray[np.float64], texts: NDArray[np.str_],
    colours: NDArray[np.str_], titles: tuple[str, str], across: float,
) -> Sheet:  # fmt: skip
    # A phone has no room at the right for names to lean into, so there they stand upright.
    left, (right, slant, rise) = _margin(rows), (0.5, 45, 0.72) if across == WIDE else (0, 90, 1)
    width, longest = min(1.4, (across - left - right) / len(columns)), 0.08 + inches(*columns)
    is_slanted = longest > width
    top = 0.42 + rise * longest if is_slanted else 0.42
    sheet = Sheet((across, top + 0.05 + CELL_HEIGHT * len(rows)))
    axes = place(sheet, left, 0.05, across - left - width * len(columns), top)
    places = np.argwhere(np.ones(shades.shape))[:, ::-1]
    strength = np.nan_to_num(shades).reshape(-1, 1)
    faces = (1 - strength) * to_rgb(WASH) + strength * np.array([to_rgb(colour) for colour in colours.ravel()])
    axes.add_collection(
        PolyCollection(list(places[:, None] + _CORNERS), facecolors=faces, edgecolors="white", linewidths=1)
    )
    for (x, y), shade in zip(places, strength.ravel(), strict=True):
        if texts[y][x]:
            axes.text(
                x,
                y,
                texts[y][x],
                ha="center",
                va="center",
                color="white" if shade > 0.6 else INK,
                fontsize=POINTS["fine"] * min(1, 0.95 * width / inches(texts[y][x])),
            )
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.tick_top()
    axes.set_xticks(
        range(len(columns)),
        columns,
        rotation=slant if is_slanted else 0,
        ha="left" if is_slanted else "center",
        va="center" if is_slanted and slant == 90 else "bottom",
        rotation_mode="anchor",
        color=INK,
    )
    axes.set_yticks(range(len(rows)), rows, color=INK)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    sheet.text(0, 0.5 * (1 - top / sheet.get_figheight()), titles[0], rotation=90, va="center", color=MUTED)
    middle = min(left + width * len(columns) / 2, across - inches(titles[1]) / 2)
    sheet.text(middle / across, 0.995, titles[1], ha="center", va="top", color=MUTED)
    return sheet
