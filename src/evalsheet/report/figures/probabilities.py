"""What a probability, or a flag, can be trusted to mean."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    MODEL,
    OPERATING,
    OTHER_LINES,
    TINT,
    chart,
    column,
    compact,
    ends,
    finish,
    ticks,
)
from evalsheet.results import Results, Series
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.phrases import stated
from evalsheet.wording.recalibration import METHOD_NAMES, best_recalibration


def reliability_diagram(results: Results) -> Figure:
    bins = results.series["reliability"]
    alt = f"Observed against predicted rates. {stated(results, 'ece')}"
    return Figure(
        "Reliability", draw_reliability(bins, _titles(results)), f"{bins_caption(bins)} {_bin_sizes(results)}", alt
    )


def bins_caption(bins: Series) -> str:
    caption = "Each dot is a bin, and the band is its likely range. Below the line, the model overstates the chance."
    return f"{caption} For privacy, the bins’ edges differ a little from ECE’s." if bins.facts.get("moved") else caption


def draw_reliability(bins: Series, titles: tuple[str, str]) -> str:
    predicted, observed, low, high = (column(bins, name) for name in ("predicted", "observed", "low", "high"))
    axes = _against_the_diagonal(titles, np.nanmax([*predicted, *observed, *high]))
    axes.fill_between(predicted, low, high, color=TINT, linewidth=0)
    axes.vlines(predicted, low, high, color=ACCENT, linewidth=0.6)
    axes.plot(predicted, observed, "o", color=ACCENT, markersize=3.5, label="Model", clip_on=False)
    return finish(axes)


def rows_by_bin(results: Results) -> Figure | None:
    """None for bins of about one size, which the reliability diagram's caption covers."""
    bins = results.series["reliability"]
    predicted, rows = column(bins, "predicted"), column(bins, "rows")
    if rows.max() <= 1.25 * rows.min():
        return None
    axes = chart("Mean predicted probability of the bin", "Rows")
    axes.bar(np.arange(len(rows)), rows, color=TINT, edgecolor=ACCENT, linewidth=0.5)
    named = np.arange(len(rows))[:: ceil(len(rows) / 4)]
    axes.set_xticks(named, [percent(predicted[position]) for position in named])
    axes.grid(False, axis="x")
    caption = "One bar for each dot of the reliability diagram, in the same order. Fewer rows make a wider range."
    return Figure("Rows in each bin", finish(axes), caption, _bin_sizes(results))


def _bin_sizes(results: Results) -> str:
    rows = results.series["reliability"].numbers("rows")
    return f"Each bin holds {f'{min(rows):,.0f} to ' * (min(rows) < max(rows))}{count(max(rows), 'row')}."


def before_and_after(results: Results) -> Figure | None:
    """Only the methods that are shown to help are drawn."""
    lines = {"As it is": (results.series["reliability"], MODEL)}
    for (name, method), line in zip(METHOD_NAMES.items(), OTHER_LINES, strict=False):
        change = results.difference("brier", model=name, against="model")
        if change and change.verdict == "better" and (bins := results.series_of("reliability", name)):
            lines[method.split()[0]] = bins, line
    if len(lines) == 1:
        return None
    points = {label: (column(bins, "predicted"), column(bins, "observed")) for label, (bins, _) in lines.items()}
    axes = _against_the_diagonal(_titles(results), max(np.max(xy) for xy in points.values()), label="")
    for label, (_, line) in lines.items():
        axes.plot(*points[label], label=label, **line)
    caption = "The nearer a line keeps to the grey diagonal, the better it is calibrated."
    return Figure("Reliability, after recalibration", finish(axes), caption, best_recalibration(results))


def _titles(results: Results) -> tuple[str, str]:
    if results.setup.classes:
        return "Confidence", "Share that were right"
    return "Predicted probability", "Share that were positive"


def _against_the_diagonal(titles: tuple[str, str], highest: float, label: str = "Perfectly calibrated") -> Axes:
    axes, top = chart(*titles), min(1, 1.1 * highest) or 1
    axes.plot([0, top], [0, top], label=label, **BASELINE)
    axes.set(xlim=(0, top), ylim=(0, top))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    return axes


def precision_by_prevalence(results: Results, alt: str) -> Figure:
    curve = results.series["prevalence_curve"]
    rates = column(curve, "prevalence")
    axes = chart("Base rate (log scale)", "Precision", wide=True, height=2.3)
    axes.fill_between(rates, column(curve, "low"), column(curve, "high"), color=TINT, linewidth=0)
    axes.plot(rates, column(curve, "precision"), label="Model, with its likely range", **MODEL)
    axes.plot(rates, rates, label="Flagging at random", **BASELINE)
    deployed = sorted(set(results.card["prevalence"]))
    precisions = [ends(results.estimate("precision", at={"prevalence": rate}))[1] for rate in deployed]
    axes.plot(
        deployed, precisions, "o", color=ACCENT, markerfacecolor="white", label="The card’s base rates", clip_on=False
    )
    if (precision := results.value("precision")) is not None:
        axes.plot(results.value("base_rate") or 0, precision, label="These rows", **OPERATING)
    axes.set(xscale="log", xlim=(rates[0], rates[-1]), ylim=(0, 1))
    span = rates[-1] / rates[0]
    steps = (1, 1.5, 2, 3, 4, 5, 6, 8) if span < 20 else (1, 2, 5) if span < 3000 else (1,)
    axes.set_xticks(
        [x for power in range(-30, 1) for step in steps if rates[0] <= (x := step * 10.0**power) <= rates[-1]]
    )
    axes.xaxis.set_major_formatter(lambda value, _: compact(100 * value) + "%")
    axes.xaxis.set_minor_locator(NullLocator())
    ticks(axes.yaxis, percent=True)
    caption = "The rarer the positive cases, the more of the flags are false alarms, though the model is the same."
    return Figure("Precision against the base rate", finish(axes), caption, alt, wide=True)
