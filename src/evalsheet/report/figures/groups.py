"""Subgroups as dots and intervals."""

import numpy as np
from matplotlib.figure import Figure as Sheet

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import BASELINE, WIDE, ends, place, shorten, ticks, to_svg
from evalsheet.report.groups import Grouping
from evalsheet.report.theme import ACCENT, ALERT, MUTED
from evalsheet.results import Results
from evalsheet.wording.phrases import group_name, label_with_unit, listing

ROW_HEIGHT, TOP, BOTTOM, GUTTER = 0.2, 0.24, 0.22, 0.3
INCHES_A_LETTER = 0.062


def dots_and_intervals(results: Results, grouping: Grouping) -> Figure:
    groups, metrics = grouping.shown, results.setup.group_metrics
    names = [
        shorten(group_name(group.slice), 28 if max(group_name(group.slice)) < "\u2e80" else 15) for group in groups
    ]
    letters = max(sum(1 + (letter >= "\u2e80") for letter in name) for name in names)
    names_width = max(0.6, INCHES_A_LETTER * letters)
    left = names_width + INCHES_A_LETTER * max(len(f"{group.n:,}") for group in groups) + 0.35
    width = (WIDE - left) / len(metrics)
    sheet = Sheet((WIDE, TOP + BOTTOM + ROW_HEIGHT * len(groups)))
    rows = np.arange(len(groups))
    for position, key in enumerate(metrics):
        start, measure = left + position * width, results.measures[key]
        axes = place(sheet, start, BOTTOM, WIDE - start - width + GUTTER, TOP)
        low, value, high = np.array([ends(results.estimate(key, slice=group.slice)) for group in groups]).T
        flagged = np.array([group.gaps[key].flagged for group in groups])
        worse = np.array([group.gaps[key].worse for group in groups])
        for chosen, colour, marker in ((~flagged, ACCENT, "o"), (flagged & ~worse, ACCENT, "s"), (worse, ALERT, "X")):
            axes.hlines(rows[chosen], low[chosen], high[chosen], color=colour, linewidth=1.1)
            axes.plot(
                value[chosen],
                rows[chosen],
                marker,
                color=colour,
                markersize=6.5 if marker == "X" else 4.2,
                markeredgewidth=0,
                clip_on=False,
            )
        for row in rows[np.isnan(value)].tolist():
            axes.text(
                0.5,
                row,
                "undefined",
                transform=axes.get_yaxis_transform(),
                ha="center",
                va="center",
                color=MUTED,
                fontsize=6.5,
            )
        if (overall := results.value(key)) is not None:
            axes.axvline(overall, zorder=1, **BASELINE)
        if measure.unit == "share":
            axes.set(xlim=np.clip(axes.get_xlim(), 0, 1) if np.isfinite(value).any() else (0, 1))
        axes.set(ylim=(len(groups) - 0.5, -0.5), yticks=[])
        axes.text(
            0,
            -0.6,
            shorten(label_with_unit(results, measure), int(width / INCHES_A_LETTER) + 4),
            transform=axes.get_yaxis_transform(),
            va="bottom",
            fontweight="bold",
        )
        axes.spines["left"].set_visible(False)
        axes.grid(True, axis="x")
        ticks(axes.xaxis, percent=measure.unit == "share", most=2 if width < 1.15 else 3 if width < 2 else 5)

    margin = place(sheet, 0, BOTTOM, WIDE - left + 0.2, TOP)
    margin.set(ylim=(len(groups) - 0.5, -0.5))
    margin.set_axis_off()
    margin.text(1, -0.6, "Rows", ha="right", va="bottom", fontweight="bold")
    for row, (name, group) in enumerate(zip(names, groups, strict=True)):
        margin.text(0, row, name, va="center")
        margin.text(1, row, f"{group.n:,}", ha="right", va="center", color=MUTED)
    differing = [group_name(group.slice) for group in groups if group.differs]
    alt = f"Each group’s results. Those that differ from the rest: {listing(differing) if differing else 'none'}."
    caption = (
        "Bars are likely ranges, and the dashed line is all rows. A cross marks a group that does worse than the rest, "
        "beyond chance. A square marks any other gap beyond chance."
    )
    return Figure(f"Results by {grouping.title}", to_svg(sheet), caption, alt, wide=True)
