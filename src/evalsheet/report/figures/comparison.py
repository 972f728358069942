"""The model beside its rivals."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    WIDE,
    ends,
    inches,
    place,
    ticks,
    to_svg,
)
from evalsheet.report.figures.groups import ROW_HEIGHT
from evalsheet.report.measure import fitted_apart
from evalsheet.report.theme import ALERT, MUTED
from evalsheet.results import Difference, Results
from evalsheet.wording.phrases import label_with_unit, lower

_MARKS = {"better": (ACCENT, "o"), "worse": (ALERT, "X")}


def draw_difference(axes: Axes, row: int, difference: Difference, scale: float) -> str:
    """Gives the colour of its verdict."""
    low, value, high = ends(difference) * scale
    colour, marker = _MARKS.get(difference.verdict or "", (MUTED, "s"))
    axes.hlines(row, low, high, color=colour, linewidth=1.2)
    axes.plot(value, row, marker, color=colour, markersize=5, mew=0)
    return colour


def differences_from_rivals(results: Results, differences: list[Difference], alt: str) -> Figure:
    """All of one metric."""
    measure, names = results.measures[differences[0].metric], fitted_apart((d.against for d in differences), 130)
    sheet = Sheet((WIDE, 0.55 + ROW_HEIGHT * len(names)))
    axes = place(sheet, 0.2 + inches(*names), 0.42, 0.9, 0.08)
    scale = 100 if measure.unit == "share" else 1
    for row, difference in enumerate(differences):
        colour = draw_difference(axes, row, difference, scale)
        verdict = (difference.verdict or "").capitalize()
        axes.text(1.02, row, verdict, transform=axes.get_yaxis_transform(), va="center", color=colour)
    axes.axvline(0, zorder=1, **BASELINE)
    label = lower(label_with_unit(results, measure))
    if scale > 1:
        label += ", in percentage points"
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"Model minus rival: {label}")
    axes.set_yticks(np.arange(len(names)), names)
    axes.spines["left"].set_visible(False)
    ticks(axes.xaxis, most=7)
    side = "right" if measure.better == "higher" else "left"
    caption = f"Bars are likely ranges. To the {side} of the dashed line, the model is ahead."
    return Figure("The model against each rival", to_svg(sheet), caption, alt, wide=True)
