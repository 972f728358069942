"""The decision curve, and the mark of the threshold in use."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    BASELINE,
    DOTTED,
    MODEL,
    OPERATING,
    OTHER_LINES,
    chart,
    finish,
    key_label,
    ticks,
)
from evalsheet.report.theme import INK
from evalsheet.results.decisions import DecisionCurve
from evalsheet.wording.numbers import setting

IN_USE = "In use"


def mark_threshold(axes: Axes, threshold: float | None, label: str = "") -> None:
    """The operating threshold's mark, where the x axis is a threshold."""
    if threshold is not None:
        axes.axvline(threshold, color=INK, linewidth=0.7)
        label = label or f"{IN_USE}: {setting(threshold)}"
        axes.plot(threshold, 1, transform=axes.get_xaxis_transform(), label=label, **OPERATING)


def net_benefit_chart(curve: DecisionCurve, base_rate: float, rivals: Mapping[str, DecisionCurve], alt: str) -> Figure:
    risks, benefit = curve.risk, curve.model
    axes = chart("Risk at which a case is worth flagging", "Net benefit")
    axes.plot(risks, benefit, label="Model", **MODEL)
    for (name, theirs), style in zip(rivals.items(), OTHER_LINES, strict=False):
        axes.plot(theirs.risk, theirs.model, label=key_label(name, rivals), **style)
    # This line needs no cuts, so it is drawn smoothly however few there are.
    every_risk = np.linspace(0, risks[-1], 100)
    axes.plot(every_risk, (base_rate - every_risk) / (1 - every_risk), label="Flagging everything", **BASELINE)
    axes.axhline(0, label="Never flagging", **DOTTED)
    top = 1.1 * (base_rate or 0.1)
    axes.set(xlim=(0, risks[-1]), ylim=(np.clip(1.1 * np.min(benefit), -top, -top / 4), top))
    ticks(axes.xaxis, percent=True)
    mark_threshold(axes, curve.operating, IN_USE)
    caption = "Pick the risk at which you would act. The model is worth using if it is above both grey lines there."
    return Figure("Decision curve", finish(axes), caption, alt)
