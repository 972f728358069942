"""Subgroups, classes or test sets as dots and intervals."""

from collections.abc import Sequence
from math import ceil
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.ticker import MaxNLocator

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import ACCENT, BASELINE, WIDE, RowNames, ends, inches, place, ticks, to_svg
from evalsheet.report.groups import Grouping
from evalsheet.report.measure import fitted_apart
from evalsheet.report.theme import ALERT, MUTED, POINTS
from evalsheet.results import Estimate, Results
from evalsheet.wording.phrases import group_name, label_with_unit, listing

ROW_HEIGHT, TOP, BOTTOM, GUTTER = 0.2, 0.24, 0.22, 0.3
_MARKS = {"": (ACCENT, "o", 4.2), "differs": (ACCENT, "s", 4.2), "worse": (ALERT, "X", 6.5)}


class Line(NamedTuple):
    """One row of dots."""

    name: str
    n: int
    estimates: Sequence[Estimate | None]
    marks: Sequence[Literal["worse", "differs", ""]] = ()


def dots(
    results: Results,
    lines: list[Line],
    metrics: Sequence[str],
    references: Sequence[float | None],
    counted: str = "Rows",
) -> str:
    """One panel for each metric, each with a dashed line at its reference."""
    sheet = Sheet((WIDE, TOP + BOTTOM + ROW_HEIGHT * len(lines)))
    rows = RowNames(fitted_apart((line.name for line in lines), 130), [f"{line.n:,}" for line in lines], counted)
    left = _names_and_counts(sheet, rows)
    width = (WIDE - left) / len(metrics)
    titles = fitted_apart((label_with_unit(results, results.measures[k]) for k in metrics), 72 * width - 4, bold=True)
    for position, (key, reference) in enumerate(zip(metrics, references, strict=True)):
        start = left + position * width
        axes = place(sheet, start, BOTTOM, WIDE - start - width + GUTTER, TOP)
        if reference is not None:
            axes.axvline(reference, zorder=1, **BASELINE)
        _panel(axes, results, lines, position, key, width)
        axes.text(0, -0.6, titles[position], transform=axes.get_yaxis_transform(), va="bottom", fontweight="bold")
    drawing = to_svg(sheet)
    drawing.rows = rows
    return drawing


def dots_and_intervals(results: Results, grouping: Grouping) -> Figure:
    groups, metrics = grouping.shown, results.setup.group_metrics
    lines = [
        Line(
            group_name(group.slice),
            group.n,
            [results.estimate(key, slice=group.slice) for key in metrics],
            ["worse" if group.gaps[key].worse else "differs" if group.gaps[key].flagged else "" for key in metrics],
        )
        for group in groups
    ]
    svg = dots(results, lines, metrics, [results.value(key) for key in metrics])
    differing = [group_name(group.slice) for group in groups if group.differs]
    alt = f"Each group’s results. Those that differ from the rest: {listing(differing) if differing else 'none'}."
    caption = (
        "Bars are likely ranges, and the dashed line is all rows. A cross marks a group that does worse than the rest, "
        "beyond chance. A square marks any other gap beyond chance."
    )
    return Figure(f"Results by {grouping.title}", svg, caption, alt, wide=True)


def _names_and_counts(sheet: Sheet, rows: RowNames) -> float:
    """Draw the left margin, and give its width."""
    names, counts, counted = rows
    width = max(0.5, inches(*names)) + 0.2 + inches(*counts)
    top, at = sheet.get_figheight() - TOP, sheet.dpi_scale_trans
    sheet.text(width, top + 0.1 * ROW_HEIGHT, counted, transform=at, ha="right", va="bottom", fontweight="bold")
    for row, (name, count) in enumerate(zip(names, counts, strict=True)):
        middle = top - (row + 0.5) * ROW_HEIGHT
        sheet.text(0, middle, name, transform=at, va="center")
        sheet.text(width, middle, count, transform=at, ha="right", va="center", color=MUTED)
    return width + 0.2


def _panel(axes: Axes, results: Results, lines: list[Line], position: int, key: str, width: float) -> None:
    measure, rows, across = results.measures[key], np.arange(len(lines)), axes.get_yaxis_transform()
    low, value, high = np.array([ends(line.estimates[position]) for line in lines]).T
    marks = np.array([line.marks[position] if line.marks else "" for line in lines])
    for mark, (colour, marker, size) in _MARKS.items():
        if (chosen := marks == mark).any():
            axes.hlines(rows[chosen], low[chosen], high[chosen], color=colour, linewidth=1.1)
            axes.plot(value[chosen], rows[chosen], marker, color=colour, markersize=size, mew=0, clip_on=False)
    for row in rows[np.isnan(value)].tolist():
        axes.text(
            0.5, row, "undefined", transform=across, ha="center", va="center", color=MUTED, fontsize=POINTS["fine"]
        )

    if measure.unit == "share":
        axes.set(xlim=np.clip(axes.get_xlim(), 0, 1) if np.isfinite(value).any() else (0, 1))
    axes.set_ylim(len(lines) - 0.5, -0.5)
    axes.yaxis.set_visible(False)
    axes.xaxis.set_label_coords(0, 0)
    axes.spines["left"].set_visible(False)
    axes.grid(True, axis="x")
    ticks(axes.xaxis, percent=measure.unit == "share", most=3 if width < 2 else 5)
    _thin_ticks(axes, width - GUTTER)


def _thin_ticks(axes: Axes, width: float) -> None:
    """Drop ticks until their labels cannot touch. One alone gives no scale, so two are then put near the ends."""
    low, high = axes.get_xlim()
    shown = [tick for tick in axes.get_xticks() if low <= tick <= high]
    if len(shown) > 1:
        label_width = 0.09 + inches(*axes.xaxis.get_major_formatter().format_ticks(shown))
        spacing = width * (shown[1] - shown[0]) / (high - low)
        shown = shown[:: ceil(label_width / spacing)]
    if len(shown) < 2:
        finer = [tick for tick in MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low, high) if low <= tick <= high]
        shown = finer[:1] + finer[-1:]
    axes.set_xticks(shown)
