"""Small charts that several tasks share: metrics along a setting, and a value across many cases."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evalsheet.report.figures.canvas import BASELINE, MODEL, OTHER_LINES, TINT, chart, ends, key_label, ticks
from evalsheet.results import Estimate


def with_band(axes: Axes, x: ArrayLike, estimates: Sequence[Estimate | None], label: str = "Model") -> None:
    low, value, high = np.array([ends(estimate) for estimate in estimates]).T
    axes.fill_between(np.asarray(x, float), low, high, color=TINT, linewidth=0)
    axes.plot(x, value, marker="o", markersize=3, label=label, clip_on=False, **MODEL)


def other_lines(axes: Axes, x: ArrayLike, lines: Mapping[str, ArrayLike]) -> None:
    """The baseline in its usual style, and the others in theirs."""
    styles = iter(OTHER_LINES)
    for name, y in lines.items():
        if np.isfinite(np.asarray(y, float)).any() and (
            style := BASELINE if name == "baseline" else next(styles, None)
        ):
            axes.plot(x, y, label="Baseline" if name == "baseline" else key_label(name, lines), **style)


def quantile_chart(
    x_label: str, y_label: str, shares: ArrayLike, own: ArrayLike, others: Mapping[str, ArrayLike]
) -> Axes:
    axes = chart(x_label, y_label, wide=True, height=2.1)
    axes.plot(shares, own, label="Model", **MODEL)
    other_lines(axes, shares, others)
    axes.set(xlim=(0, 1), ylim=(0, None))
    ticks(axes.xaxis, percent=True)
    return axes
