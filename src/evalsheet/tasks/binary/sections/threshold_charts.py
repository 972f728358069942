"""The confusion matrix, and the curves against the threshold."""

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
    finish,
    place,
    ticks,
    to_svg,
)
from evalsheet.report.figures.decisions import mark_threshold, net_benefit_chart
from evalsheet.report.theme import ALERT, ALERT_TINT, MUTED, POINTS
from evalsheet.results import Results
from evalsheet.results.decisions import DecisionCurve
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.sections.ranking_charts import SCORE_LABELS, threshold_in_use
from evalsheet.tasks.binary.series import ThresholdCurves, ThresholdTable
from evalsheet.wording.numbers import number, setting, show
from evalsheet.wording.phrases import stated


def confusion_matrix(results: Results[BinaryCard]) -> Figure:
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


def rates_by_threshold(results: Results[BinaryCard]) -> Figure:
    curves = ThresholdCurves.of(results)
    axes = chart(_threshold_label(results), "Rate")
    marker = "o" if len(curves.threshold) < 30 else ""
    for key, rates, colour, line in (
        ("recall", curves.recall, ACCENT, "-"),
        ("precision", curves.precision, ALERT, (0, (5, 1.5))),
        ("fpr", curves.fpr, MUTED, (0, (1, 1.2))),
    ):
        label = results.measures[key].label
        axes.plot(
            curves.threshold,
            rates,
            color=colour,
            linestyle=line,
            marker=marker,
            markersize=2.5,
            label=label,
            clip_on=False,
        )
    axes.set_ylim(0, 1)
    ticks(axes.yaxis, percent=True)
    mark_threshold(axes, threshold_in_use(results))
    side, moves = ("left", "falls") if results.setup.flags_low_scores else ("right", "rises")
    caption = f"Moving the threshold to the {side} raises fewer false alarms, and catches fewer positive cases."
    in_use = [stated(results, key) for key in ("recall", "precision") if results.estimate(key)]
    alt = " ".join([f"Recall and false alarms both fall as the threshold {moves}.", *in_use])
    return Figure("Rates against the threshold", finish(axes), caption, alt)


def cost_by_threshold(results: Results[BinaryCard]) -> Figure | None:
    """None unless the card gives costs."""
    curves, table = ThresholdCurves.of(results), ThresholdTable.of(results)
    if curves.cost is None or curves.never is None or curves.always is None or table.cheapest is None:
        return None
    axes = chart(_threshold_label(results), "Cost per 1,000 cases")
    axes.plot(curves.threshold, curves.cost, label="Model", **MODEL)
    baseline = min(curves.never, curves.always)
    axes.axhline(baseline, label="Never flagging" if baseline == curves.never else "Flagging everything", **BASELINE)
    cheapest, least = table.cheapest, results.value("cost", at={"threshold": table.cheapest}) or 0
    if table.cheapest_unlisted is not None and table.cheapest_unlisted_cost is not None:
        cheapest, least = table.cheapest_unlisted, table.cheapest_unlisted_cost
    label = f"{'Best in validation' if table.on_validation else 'Cheapest'}: {setting(cheapest)}"
    axes.plot(cheapest, least, "o", color=ACCENT, markerfacecolor="white", label=label, zorder=4, clip_on=False)
    # Costs far above the baseline's would flatten the part of the curve that matters.
    top = max(baseline, *curves.cost)
    if baseline:
        top = min(top, 2.5 * baseline)
    axes.set_ylim(0, 1.08 * top or 1)
    mark_threshold(axes, threshold_in_use(results))
    caption = "Lower is better. The model costs less than the baseline wherever it is below the dashed line."
    alt = f"Cost at each threshold. At {setting(cheapest)} it is {number(least)} per 1,000 cases."
    return Figure("Cost against the threshold", finish(axes), caption, alt)


def decision_curve(results: Results[BinaryCard]) -> Figure:
    alt = "Net benefit at each risk. " + (stated(results, "net_benefit") if results.estimate("net_benefit") else "")
    theirs = {name: curve for name in results.setup.rivals if (curve := DecisionCurve.find(results, name))}
    return net_benefit_chart(DecisionCurve.of(results), results.value("base_rate") or 0, theirs, alt)


def _threshold_label(results: Results[BinaryCard]) -> str:
    return f"Threshold on the {SCORE_LABELS[results.settings.score_type].lower()}"
