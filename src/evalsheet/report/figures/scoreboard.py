"""Page one's figure: the model against the baseline on a few measures."""

import numpy as np
from matplotlib.figure import Figure as Sheet

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import WIDE, ends, place, shorten, to_svg
from evalsheet.report.theme import ACCENT, GREY, MUTED, RULE
from evalsheet.results import Results
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import label_with_unit, plain

ROW_HEIGHT = 0.5
_STANDING = {"better": "Better", "worse": "Worse", "cannot tell": "Cannot tell"}


def scoreboard(results: Results) -> Figure:
    metrics = results.setup.key_metrics
    axes = place(Sheet((WIDE, ROW_HEIGHT * len(metrics) + 0.04)), 2.7, 0.02, 0.95, 0.02)
    axes.set(xlim=(0, 1), ylim=(len(metrics) - 0.5, -0.5))
    axes.set_axis_off()
    described = []
    for row, key in enumerate(metrics):
        measure, difference = results.measures[key], results.difference(key)
        records = {name: results.estimate(key, model=name.lower()) for name in ("Model", "Baseline")}
        extent = np.concatenate([ends(record) for record in records.values()])
        left = np.fmin.reduce([0, *extent])
        span = np.fmax.reduce([measure.unit == "share" or measure.better == "higher", *extent]) - left or 1

        axes.text(-0.84, row - 0.08, shorten(plain(results, key), 44), fontsize=8.5, fontweight="bold")
        axes.text(
            -0.84,
            row + 0.22,
            f"{shorten(label_with_unit(results, measure), 30)}; {measure.better} is better",
            color=MUTED,
        )
        axes.plot([0, 1], [row, row], color=RULE, linewidth=1, clip_on=False)
        for (name, record), colour, side in zip(records.items(), (ACCENT, GREY), (-1, 1), strict=True):
            low, value, high = (ends(record) - left) / span
            text = f"{name} {show(results, record).value or 'undefined'}" if record else ""
            described.append(f"{measure.label}: {text}")
            y = row + 0.04 * side
            axes.plot([low, high], [y, y], color=colour, linewidth=2, solid_capstyle="butt", clip_on=False)
            face = colour if name == "Model" else "white"
            axes.plot(value, y, "o", color=colour, markerfacecolor=face, markersize=4.5, clip_on=False, zorder=4 - side)
            x = 0.5 if np.isnan(value) else float(np.clip(value, 0.08, 0.92))
            axes.text(x, row + 0.26 * side, text, ha="center", va="center", color=colour if side < 0 else MUTED)
        standing = _STANDING.get((difference and difference.verdict) or "", "")
        axes.text(1.295, row, standing, ha="right", va="center", fontsize=8.5, fontweight="bold")
    caption = "Dots are the results on these rows. Bars show where the result on many more such rows is likely to lie."
    return Figure("The model against the baseline", to_svg(axes.figure), caption, "; ".join(described), wide=True)
