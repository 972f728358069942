"""Shaded grids. They are drawn as vectors, because a bitmap would fail PDF/A."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Sheet
from numpy.typing import NDArray

from evalsheet.report.figures.canvas import WIDE, inches, place, to_svg
from evalsheet.report.measure import fitted
from evalsheet.report.theme import INK, MUTED, POINTS, WASH

CELL_HEIGHT = 0.24
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - 0.5


def grid(
    rows: Sequence[str], columns: Sequence[str], shades: NDArray[np.float64], texts: Sequence[Sequence[str]],
    colours: NDArray[np.str_], titles: tuple[str, str],
) -> str:  # fmt: skip
    """`shades` run from 0 to 1. `titles` are those of the rows and of the columns."""
    rows, columns = ([fitted(name, 100) for name in names] for names in (rows, columns))
    left = 0.35 + inches(*rows)
    width, longest = min(1.4, (WIDE - left - 0.5) / len(columns)), 0.08 + inches(*columns)
    is_slanted = longest > width
    top = 0.42 + 0.72 * longest if is_slanted else 0.42
    sheet = Sheet((WIDE, top + 0.05 + CELL_HEIGHT * len(rows)))
    axes = place(sheet, left, 0.05, WIDE - left - width * len(columns), top)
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
        rotation=45 if is_slanted else 0,
        ha="left" if is_slanted else "center",
        rotation_mode="anchor",
        color=INK,
    )
    axes.set_yticks(range(len(rows)), rows, color=INK)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    sheet.text(0, 0.5 * (1 - top / sheet.get_figheight()), titles[0], rotation=90, va="center", color=MUTED)
    sheet.text((left + width * len(columns) / 2) / WIDE, 0.995, titles[1], ha="center", va="top", color=MUTED)
    return to_svg(sheet)
