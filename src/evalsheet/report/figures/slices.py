"""One metric across a row of slices, such as periods, folds or runs."""

from math import ceil

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    OTHER_MARKS,
    TINT,
    WIDE,
    chart,
    ends,
    finish,
    inches,
    key_label,
    ticks,
)
from evalsheet.report.measure import fitted_apart
from evalsheet.results import Estimate, Results, Slice
from evalsheet.wording.phrases import group_name, label_with_unit

MOST_BARS = 60


def across(results: Results, slices: list[Slice], title: str, overall: Estimate, alt: str) -> Figure:
    """`overall` is the pooled value, or the mean over these slices."""
    measure, places = results.measures[overall.metric], np.arange(len(slices))

    def of(model: str) -> Floats:
        return np.array([ends(results.estimate(measure.key, model=model, slice=slice)) for slice in slices]).T

    axes = chart(" · ".join(slices[0]), label_with_unit(results, measure), wide=True, height=2.3)
    low, value, high = of("model")
    if has_bars := len(slices) <= MOST_BARS:
        axes.vlines(places, low, high, color=ACCENT, linewidth=0.9)
    axes.plot(places, value, "o", color=ACCENT, markersize=3.8, label="Model", clip_on=False, zorder=3)
    for name, mark in zip(results.setup.rivals, OTHER_MARKS, strict=False):
        if np.isfinite(theirs := of(name)[1]).any():
            axes.plot(places + 0.18, theirs, label=key_label(name, results.setup.rivals), **mark)
    if overall.value is not None:
        axes.axhline(overall.value, color=TINT, linewidth=2.2, zorder=1, label="Mean" if overall.at else "All rows")
    baseline = of("baseline")[1]
    if np.isfinite(baseline).any():
        axes.plot([-0.5, *places, len(slices) - 0.5], np.pad(baseline, 1, "edge"), label="Baseline", **BASELINE)

    names = fitted_apart(map(group_name, slices), 100)
    every = ceil(len(names) * (inches(*names) + 0.15) / (WIDE - 0.8))
    axes.set_xticks(places[::every], names[::every])
    axes.set_xlim(-0.5, len(slices) - 0.5)
    axes.grid(False, axis="x")
    ticks(axes.yaxis, percent=measure.unit == "share")
    caption = f"{measure.better or ''} is better.".capitalize()
    if has_bars and np.isfinite(low).any():
        caption += " Bars are likely ranges."
    if missing := int(np.isnan(value).sum()):
        caption += f" The measure is undefined in {missing:,} of them."
    return Figure(title, finish(axes), caption, alt, wide=True)
