"""Reliability diagrams."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    MODEL,
    OTHER_LINES,
    TINT,
    chart,
    finish,
    key_label,
    ticks,
)
from evalsheet.results import Results
from evalsheet.results.calibration import SmoothCurve
from evalsheet.results.classifiers import ReliabilityBand, ReliabilityBins, ReliabilityCurve
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.phrases import stated
from evalsheet.wording.recalibration import METHOD_NAMES, best_recalibration

MOST_RIVALS = 3


class AxisTitles(NamedTuple):
    predicted: str
    observed: str


def reliability_diagram(results: Results, titles: AxisTitles) -> Figure:
    bins = ReliabilityBins.of(results)
    alt = f"Observed against predicted rates. {stated(results, 'ece')}"
    if not (curve := SmoothCurve.find(results)):
        return Figure("Reliability", draw_reliability(bins, titles), f"{bins_caption(bins)} {_bin_sizes(bins)}", alt)
    theirs = {name: found for name in results.setup.rivals if (found := SmoothCurve.find(results, name))}
    caption = bins_caption(bins, "The curve is a smooth fit, with its likely range, and each dot is a bin.")
    return Figure("Reliability", _draw_smooth(bins, curve, theirs, titles), f"{caption} {_bin_sizes(bins)}", alt)


def _draw_smooth(bins: ReliabilityBins, curve: SmoothCurve, theirs: dict[str, SmoothCurve], titles: AxisTitles) -> str:
    highest = np.nanmax([*bins.predicted, *bins.observed, *bins.high, *curve.predicted, *curve.observed])
    axes = _against_the_diagonal(titles, highest, label="" if theirs else "Perfectly calibrated")
    axes.fill_between(curve.predicted, curve.low, curve.high, color=TINT, linewidth=0)
    axes.vlines(bins.predicted, bins.low, bins.high, color=ACCENT, linewidth=0.6)
    axes.plot(bins.predicted, bins.observed, "o", color=ACCENT, markersize=3.5, label="Model", clip_on=False)
    axes.plot(curve.predicted, curve.observed, color=ACCENT, linewidth=1.1)
    for (name, other), style in zip(theirs.items(), OTHER_LINES[:MOST_RIVALS], strict=False):
        axes.plot(other.predicted, other.observed, label=key_label(name, theirs), **style)
    return finish(axes)


def bins_caption(bins: ReliabilityBins, marks: str = "Each dot is a bin, and the band is its likely range.") -> str:
    caption = f"{marks} Below the diagonal, the model overstates the chance."
    return f"{caption} For privacy, the bins’ edges differ a little from ECE’s." if bins.moved else caption


def draw_reliability(bins: ReliabilityBand, titles: AxisTitles) -> str:
    axes = _against_the_diagonal(titles, np.nanmax([*bins.predicted, *bins.observed, *bins.high]))
    axes.fill_between(bins.predicted, bins.low, bins.high, color=TINT, linewidth=0)
    axes.vlines(bins.predicted, bins.low, bins.high, color=ACCENT, linewidth=0.6)
    axes.plot(bins.predicted, bins.observed, "o", color=ACCENT, markersize=3.5, label="Model", clip_on=False)
    return finish(axes)


def rows_by_bin(bins: ReliabilityBins) -> Figure | None:
    """None for bins of about one size, which the reliability diagram's caption covers."""
    if max(bins.rows) <= 1.25 * min(bins.rows):
        return None
    axes, places = chart("Mean predicted probability of the bin", "Rows"), np.arange(len(bins.rows))
    axes.bar(places, bins.rows, color=TINT, edgecolor=ACCENT, linewidth=0.5)
    named = places[:: ceil(len(places) / 4)]
    axes.set_xticks(named, [percent(bins.predicted[place]) for place in named])
    axes.grid(False, axis="x")
    caption = "One bar for each dot of the reliability diagram, in the same order. Fewer rows make a wider range."
    return Figure("Rows in each bin", finish(axes), caption, _bin_sizes(bins))


def _bin_sizes(bins: ReliabilityBins) -> str:
    fewest, most = min(bins.rows), max(bins.rows)
    sizes = count(most, "row") if fewest == most else f"{fewest:,.0f} to {count(most, 'row')}"
    return f"Each bin holds {sizes}."


def before_and_after(results: Results, titles: AxisTitles) -> Figure | None:
    """Only the methods that are shown to help are drawn."""
    lines: list[tuple[str, ReliabilityCurve, dict[str, Any]]] = [("As it is", ReliabilityBins.of(results), MODEL)]
    for (name, method), style in zip(METHOD_NAMES.items(), OTHER_LINES, strict=False):
        change = results.difference("brier", model=name, against="model")
        if change and change.verdict == "better" and (curve := ReliabilityCurve.find(results, name)):
            lines.append((method.split()[0], curve, style))
    if len(lines) == 1:
        return None
    highest = max(max(*curve.predicted, *curve.observed) for _, curve, _ in lines)
    axes = _against_the_diagonal(titles, highest, label="")
    for label, curve, style in lines:
        axes.plot(curve.predicted, curve.observed, label=label, **style)
    caption = "The nearer a line keeps to the grey diagonal, the better it is calibrated."
    return Figure("Reliability, after recalibration", finish(axes), caption, best_recalibration(results))


def _against_the_diagonal(titles: AxisTitles, highest: float, label: str = "Perfectly calibrated") -> Axes:
    axes, top = chart(*titles), min(1, 1.1 * highest) or 1
    axes.plot([0, top], [0, top], label=label, **BASELINE)
    axes.set(xlim=(0, top), ylim=(0, top))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    return axes
