"""Calibration in each group, grade or site."""

from math import ceil

import numpy as np
from matplotlib.figure import Figure as Sheet
from matplotlib.ticker import LogLocator, NullLocator

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    MODEL,
    TINT,
    WIDE,
    chart,
    compact,
    ends,
    finish,
    place,
    ticks,
    to_svg,
)
from evalsheet.report.figures.groups import Line, dots
from evalsheet.report.measure import fitted_apart
from evalsheet.report.theme import ALERT, INK
from evalsheet.results import Results, Slice
from evalsheet.results.calibration import AT_A_NEW_SITE, OVER_SITES, SmoothCurve
from evalsheet.wording.calibration import understated_grades
from evalsheet.wording.phrases import group_name

ABREAST, PANEL_HEIGHT = 4, 1.45
_IDEALS = {"observed_expected": 1, "calibration_intercept": 0, "calibration_slope": 1}


def small_curves(results: Results, column: str, curves: list[tuple[Slice, SmoothCurve | None]], alt: str) -> Figure:
    """A panel for each group, all on one scale."""
    lines = ceil(len(curves) / ABREAST)
    sheet, width = Sheet((WIDE, PANEL_HEIGHT * lines)), WIDE / ABREAST
    means = [_rates(results, slice) for slice, _ in curves]
    reached = [max(curve.predicted[-1], *curve.observed) for _, curve in curves if curve]
    top = min(1, 1.05 * np.nanmax([*reached, *np.ravel(means)]))
    names = fitted_apart((group_name(slice) for slice, _ in curves), 72 * (width - 0.5), bold=True)
    for position, ((_, curve), (predicted, low, rate, high)) in enumerate(zip(curves, means, strict=True)):
        line, across = divmod(position, ABREAST)
        left, below = across * width, (lines - 1 - line) * PANEL_HEIGHT
        axes = place(sheet, left + 0.36, below + 0.2, WIDE - left - width + 0.16, line * PANEL_HEIGHT + 0.24)
        axes.plot([0, top], [0, top], **BASELINE)
        if curve:
            axes.fill_between(curve.predicted, curve.low, curve.high, color=TINT, linewidth=0)
            axes.plot(curve.predicted, curve.observed, **MODEL)
        axes.vlines(predicted, low, high, color=INK, linewidth=0.8)
        axes.plot(predicted, rate, "o", color=INK, markersize=3)
        axes.text(0, 1.06, names[position], transform=axes.transAxes, fontweight="bold")
        axes.set(xlim=(0, top), ylim=(0, top))
        for axis in (axes.xaxis, axes.yaxis):
            ticks(axis, percent=True, most=3)
    caption = (
        "The predicted probability runs across, and the true rate up. Above the dashed line, the model understates the "
        "chance. The dot is the whole group, and a group with enough events has a curve, with its likely range."
    )
    return Figure(f"Calibration curves, by {column}", to_svg(sheet), caption, alt, wide=True)


def grade_ladder(results: Results, column: str, grades: list[Slice], alt: str) -> Figure:
    """On a log scale, since a good grade's risk can be a thousandth of a bad one's."""
    axes, places = chart(column, "Rate, on a log scale", wide=True), np.arange(len(grades))
    predicted, low, rate, high = np.array([_rates(results, slice) for slice in grades]).T
    floor = min(value for value in (*predicted, *rate, *high) if value > 0) / 3
    axes.set_yscale("log")
    axes.plot(places, np.maximum(predicted, floor), label="Predicted", marker="_", markersize=9, **BASELINE)
    is_marked = np.array([slice in understated_grades(results) for slice in grades])
    for chosen, label, colour, marker, size in (
        (~is_marked, "True rate", ACCENT, "o", 4.2),
        (is_marked, "More than predicted", ALERT, "X", 6.5),
    ):
        if chosen.any():
            axes.vlines(places[chosen], np.maximum(low, floor)[chosen], high[chosen], color=colour, linewidth=1.1)
            shown = np.maximum(rate, floor)[chosen]
            axes.plot(places[chosen], shown, marker, color=colour, markersize=size, mew=0, label=label, clip_on=False)
    axes.set(xlim=(-0.5, len(grades) - 0.5), ylim=(floor, min(1, 1.3 * np.nanmax([*predicted, *rate, *high]))))
    axes.yaxis.set_major_locator(LogLocator(subs=(1,) if floor < 0.001 else (1, 2, 5)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(lambda value, _: f"{compact(100 * value)}%")
    axes.set_xticks(places, fitted_apart(map(group_name, grades), 420 / len(grades) + 6))
    axes.grid(False, axis="x")
    caption = "Bars are likely ranges. A dot on the bottom edge stands for no events at all."
    return Figure(f"Predicted and true rates, by {column}", finish(axes), caption, alt, wide=True)


def forest(results: Results, column: str, sites: list[Slice], alt: str) -> Figure:
    lines = []
    for slice in sites:
        found = [results.estimate(key, slice=slice) for key in _IDEALS]
        lines.append(Line(group_name(slice), found[0].n if found[0] else 0, found))
    for name, at in (("Pooled", OVER_SITES), ("A new site", AT_A_NEW_SITE)):
        found = [results.estimate(key, at=at) for key in _IDEALS]
        if first := next(filter(None, found), None):
            lines.append(Line(name, first.n, found, ["differs"] * len(found)))
    caption = (
        "Bars are likely ranges, and the dashed line is perfect calibration. The squares are the mean over the sites, "
        "and the range in which one more would probably fall."
    )
    svg = dots(results, lines, list(_IDEALS), list(_IDEALS.values()))
    return Figure(f"Calibration at each {column}, and pooled", svg, caption, alt, wide=True)


def _rates(results: Results, slice: Slice) -> list[float]:
    """The mean prediction, and then the true rate's low end, value and high end."""
    predicted, true = (ends(results.estimate(key, slice=slice)) for key in ("mean_prediction", "base_rate"))
    return [predicted[1], *true]
