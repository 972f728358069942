"""What happens at the operating threshold, and at the others."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure as Sheet
from matplotlib.patches import Rectangle

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import (
    ACCENT,
    BASELINE,
    HEIGHT,
    MODEL,
    NARROW,
    TINT,
    chart,
    column,
    finish,
    place,
    ticks,
    to_svg,
)
from evalsheet.report.figures.ranking import IN_USE, SCORE_LABELS, mark_threshold
from evalsheet.report.theme import ALERT, ALERT_TINT, MUTED, POINTS
from evalsheet.results import Results
from evalsheet.wording.numbers import number, setting, show
from evalsheet.wording.phrases import stated

_DOTTED: dict[str, Any] = BASELINE | {"linestyle": (0, (1, 1.5))}


def confusion_matrix(results: Results) -> Figure:
    axes = place(Sheet((NARROW, HEIGHT)), 0.72, 0.1, 0.05, 0.3)
    axes.set(xlim=(0, 2), ylim=(2, 0))
    axes.set_axis_off()
    described = []
    for key, x, y in (("tp", 0, 0), ("fn", 1, 0), ("fp", 0, 1), ("tn", 1, 1)):
        measure, estimate = results.measures[key], results.estimate(key)
        assert estimate
        value = show(results, estimate).value
        axes.add_patch(
            Rectangle((x, y), 1, 1, facecolor=TINT if x == y else ALERT_TINT, edgecolor="white", linewidth=3)
        )
        axes.text(
            x + 0.5, y + 0.5, value, ha="center", fontsize=min(POINTS["display"], 130 / len(value)), fontweight="bold"
        )
        axes.text(x + 0.5, y + 0.7, measure.label, ha="center", fontsize=POINTS["table"])
        described.append(f"{measure.label}: {value}")
    for position, (decision, outcome) in enumerate((("Flagged", "positive"), ("Not flagged", "negative"))):
        axes.text(position + 0.5, -0.06, decision, ha="center", color=MUTED, fontsize=POINTS["table"])
        axes.text(
            -0.05, position + 0.5, f"Really\n{outcome}", ha="right", va="center", color=MUTED, fontsize=POINTS["table"]
        )
    caption = "Each case falls in one box. The top left and the bottom right are the right decisions."
    weighted = " The counts are sums of weights." if results.setup.effective_n else ""
    return Figure("Confusion matrix", to_svg(axes.figure), caption + weighted, "; ".join(described))


def rates_by_threshold(results: Results) -> Figure:
    curves = results.series["threshold_curves"]
    thresholds = column(curves, "threshold")
    axes = chart(_threshold_label(results), "Rate")
    marker = "o" if len(thresholds) < 30 else ""
    for key, colour, line in (
        ("recall", ACCENT, "-"),
        ("precision", ALERT, (0, (5, 1.5))),
        ("fpr", MUTED, (0, (1, 1.2))),
    ):
        label = results.measures[key].label
        axes.plot(
            thresholds,
            column(curves, key),
            color=colour,
            linestyle=line,
            marker=marker,
            markersize=2.5,
            label=label,
            clip_on=False,
        )
    axes.set_ylim(0, 1)
    ticks(axes.yaxis, percent=True)
    mark_threshold(axes, results.setup.threshold)
    caption = "Moving the threshold to the right raises fewer false alarms, and catches fewer positive cases."
    in_use = [stated(results, key) for key in ("recall", "precision") if results.estimate(key)]
    alt = " ".join(["Recall and false alarms both fall as the threshold rises.", *in_use])
    return Figure("Rates against the threshold", finish(axes), caption, alt)


def cost_by_threshold(results: Results) -> Figure:
    curves, table = results.series["threshold_curves"], results.series["threshold_table"]
    thresholds, costs = column(curves, "threshold"), column(curves, "cost")
    axes = chart(_threshold_label(results), "Cost per 1,000 cases")
    axes.plot(thresholds, costs, label="Model", **MODEL)
    baseline = min(curves.facts["never"], curves.facts["always"])
    axes.axhline(
        baseline, label="Never flagging" if baseline == curves.facts["never"] else "Flagging everything", **BASELINE
    )
    cheapest = table.facts.get("cheapest_unlisted", table.facts["cheapest"])
    least = table.facts.get("cheapest_unlisted_cost", results.value("cost", at={"threshold": cheapest}) or 0)
    on_validation = "on_validation" in table.facts
    axes.plot(
        cheapest,
        least,
        "o",
        color=ACCENT,
        markerfacecolor="white",
        label=f"{'Best in validation' if on_validation else 'Cheapest'}: {setting(cheapest)}",
        zorder=4,
        clip_on=False,
    )
    axes.set_ylim(
        0, min(costs.max(), 2.5 * baseline or np.inf) * 1.08 if costs.max() > baseline else baseline * 1.08 or 1
    )
    mark_threshold(axes, results.setup.threshold)
    caption = "Lower is better. The model costs less than the baseline wherever it is below the dashed line."
    alt = f"Cost at each threshold. At {setting(cheapest)} it is {number(least)} per 1,000 cases."
    return Figure("Cost against the threshold", finish(axes), caption, alt)


def decision_curve(results: Results) -> Figure:
    curve = results.series["decision_curve"]
    risks, benefit = column(curve, "risk"), column(curve, "model")
    axes = chart("Risk at which a case is worth flagging", "Net benefit")
    axes.plot(risks, benefit, label="Model", **MODEL)
    # This line needs no cuts, so it is drawn smoothly however few there are.
    every_risk, base_rate = np.linspace(0, risks[-1], 100), results.value("base_rate") or 0
    axes.plot(every_risk, (base_rate - every_risk) / (1 - every_risk), label="Flagging everything", **BASELINE)
    axes.axhline(0, label="Never flagging", **_DOTTED)
    top = 1.1 * (base_rate or 0.1)
    axes.set(xlim=(0, risks[-1]), ylim=(np.clip(1.1 * benefit.min(), -top, -top / 4), top))
    ticks(axes.xaxis, percent=True)
    mark_threshold(axes, curve.facts.get("operating"), IN_USE)
    caption = "Pick the risk at which you would act. The model is worth using if it is above both grey lines there."
    alt = "Net benefit at each risk. " + (stated(results, "net_benefit") if results.estimate("net_benefit") else "")
    return Figure("Decision curve", finish(axes), caption, alt)


def _threshold_label(results: Results) -> str:
    return f"Threshold on the {SCORE_LABELS[results.card['score_type']].lower()}"
