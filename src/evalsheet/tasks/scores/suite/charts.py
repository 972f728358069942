"""A row for each benchmark: every model's score, and the model's gap from each rival."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet

from evalsheet.report.figures.canvas import ACCENT, BASELINE, OTHER_MARKS, WIDE, ends, inches, key_label, place, ticks
from evalsheet.report.figures.comparison import draw_difference
from evalsheet.report.measure import fitted_apart
from evalsheet.report.theme import GREY
from evalsheet.tasks.scores.suite.lines import SCORE, Line

ROW_HEIGHT, TOP, BOTTOM, GUTTER = 0.19, 0.28, 0.42, 0.2


def scores_chart(lines: list[Line], rivals: list[str]) -> Axes:
    (axes,) = _panels(lines, 1)
    rows = np.arange(len(lines))
    low, value, high = np.array([ends(line.score) for line in lines]).T
    axes.hlines(rows, low, high, color=ACCENT, linewidth=1.2)
    axes.plot(value, rows, "o", color=ACCENT, markersize=4.5, mew=0, label="Model", clip_on=False, zorder=3)
    for rival, mark in zip(rivals, OTHER_MARKS, strict=False):
        axes.plot([ends(line.theirs(rival))[1] for line in lines], rows, label=key_label(rival, rivals), **mark)
    if rule := next((line.chance.rule for line in lines if line.chance), None):
        chances, label = [ends(line.chance)[1] for line in lines], "Chance" if rule == "chance" else "Baseline"
        axes.plot(chances, rows, "|", color=GREY, markersize=8, mew=1.4, label=label, clip_on=False)
    axes.set(xlabel="Score")
    if lines[0].is_share:
        axes.set(xlim=(0, 1))
    ticks(axes.xaxis, percent=lines[0].is_share, most=10)
    axes.grid(True)
    return axes


def gaps_chart(lines: list[Line], rivals: list[str]) -> list[Axes]:
    panels, scale = _panels(lines, len(rivals)), 100 if lines[0].is_share else 1
    titles = fitted_apart((f"Against {rival}" for rival in rivals), 340 / len(rivals))
    for axes, rival, title in zip(panels, rivals, titles, strict=True):
        for row, line in enumerate(lines):
            if gap := line.against.get(rival):
                draw_difference(axes, row, gap, scale)
        axes.axvline(0, zorder=1, **BASELINE)
        axes.set_title(title, fontsize="medium", fontweight="bold")
        axes.set(xlabel="Gap, in points" if scale > 1 else "Gap")
        ticks(axes.xaxis, most=8 // len(rivals) + 2)
        axes.grid(True, axis="y")
    limits = [limit for axes in panels for limit in axes.get_xlim()]
    for axes in panels:
        axes.set(xlim=(min(limits), max(limits)))
    return panels


def _panels(lines: list[Line], count: int) -> list[Axes]:
    """Side by side, with the benchmarks' names at the left of the first."""
    is_lower = [line.results.measures[SCORE].better == "lower" for line in lines]
    names = fitted_apart((line.name for line in lines), 110)
    names = [name + " (lower is better)" * lower for name, lower in zip(names, is_lower, strict=True)]
    sheet, left = Sheet((WIDE, TOP + BOTTOM + ROW_HEIGHT * len(lines))), 0.15 + inches(*names)
    step = (WIDE - left) / count
    panels = [place(sheet, left + i * step, BOTTOM, (count - 1 - i) * step + GUTTER, TOP) for i in range(count)]
    for axes in panels:
        axes.set(ylim=(len(lines) - 0.5, -0.5))
        axes.set_yticks(np.arange(len(lines)), names if axes is panels[0] else [""] * len(lines))
        axes.spines["left"].set_visible(False)
    return panels
