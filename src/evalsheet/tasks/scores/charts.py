"""The histogram of scores, and pass@k against k."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from evalsheet.report.figures.canvas import ACCENT, TINT, chart, ends, ticks
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.results import Estimate
from evalsheet.tasks.scores.series import ItemScores
from evalsheet.wording.numbers import setting


def score_histogram(spread: ItemScores) -> Axes:
    scores = np.array(spread.score)
    spans = np.array(spread.span) if spread.span else np.zeros(len(scores))
    gaps = np.diff(scores) - (spans[1:] + spans[:-1]) / 2
    widths = spans + 0.8 * gaps.min(initial=np.ptp(scores) / 4 or 1)
    axes = chart("An item’s mean score" if spread.has_tries else "Score", "Share of items", wide=True, height=1.9)
    axes.bar(scores, spread.share, widths, color=TINT, edgecolor=ACCENT, linewidth=0.6)
    ticks(axes.yaxis, percent=True, most=4)
    ticks(axes.xaxis, most=10)
    if len(scores) <= 3 and not spans.any():
        axes.set_xticks(scores)
    return axes


def pass_at_k_curve(ks: list[float], by_model: Mapping[str, Sequence[Estimate | None]], y_label: str) -> Axes:
    axes = chart("Tries", y_label, wide=True, height=2)
    with_band(axes, ks, by_model["model"])
    others = {name: [ends(each)[1] for each in estimates] for name, estimates in by_model.items() if name != "model"}
    other_lines(axes, ks, others)
    axes.set(ylim=(0, 1), xscale="log", xticks=ks)
    axes.xaxis.set_major_formatter(lambda value, _: setting(value))
    axes.minorticks_off()
    ticks(axes.yaxis, percent=True)
    return axes
