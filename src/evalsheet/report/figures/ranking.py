"""How well the scores separate the outcomes."""

import numpy as np
from matplotlib.axes import Axes

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import BASELINE, MODEL, OPERATING, chart, column, finish, ticks
from evalsheet.report.theme import ACCENT, INK, MUTED, RULE
from evalsheet.results import Results
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import stated

SCORE_LABELS = {"probability": "Predicted probability", "logit": "Score (logit)", "ranking": "Score"}
IN_USE = "In use"


def roc_curve(results: Results) -> Figure:
    curves = results.series["ranking_curves"]
    axes = _square("False alarm rate", "Recall")
    axes.plot(column(curves, "fpr"), column(curves, "recall"), label="Model", clip_on=False, **MODEL)
    axes.plot([0, 1], [0, 1], label="Guessing", **BASELINE)
    _mark_operating_point(axes, results, "fpr", "recall")
    caption = "Each point is one threshold. The nearer the curve comes to the top left corner, the better."
    return Figure("ROC curve", finish(axes), caption, f"The ROC curve. {stated(results, 'roc_auc')}")


def precision_recall_curve(results: Results) -> Figure:
    curves = results.series["ranking_curves"]
    axes = _square("Recall", "Precision")
    recall, precision = column(curves, "recall"), column(curves, "precision")
    precision[0] = precision[1]
    axes.plot(recall, precision, drawstyle="steps-pre", label="Model", clip_on=False, **MODEL)
    axes.axhline(results.value("base_rate") or 0, label="Guessing: the base rate", **BASELINE)
    _mark_operating_point(axes, results, "recall", "precision")
    caption = "How many flags are right as the threshold falls to catch more. The nearer the top right, the better."
    alt = f"The precision-recall curve. {stated(results, 'average_precision')}"
    return Figure("Precision against recall", finish(axes), caption, alt)


def score_distributions(results: Results) -> Figure:
    histogram = results.series["score_histogram"]
    edges = np.append(column(histogram, "left"), column(histogram, "right")[-1])
    axes = chart(SCORE_LABELS[results.card["score_type"]], "Share of cases", wide=True, height=2.1)
    negatives, positives = (np.nan_to_num(column(histogram, name)) for name in ("negatives", "positives"))
    axes.stairs(negatives, edges, fill=True, facecolor=RULE, edgecolor=MUTED, linewidth=0.5, label="Negative cases")
    axes.stairs(positives, edges, label="Positive cases", **MODEL)
    axes.stairs(positives, edges, fill=True, color=ACCENT, alpha=0.15)
    ticks(axes.yaxis, percent=True, most=4)
    ticks(axes.xaxis, most=10)
    mark_threshold(axes, results.setup.threshold)
    caption = "The less the two shapes overlap, the better any threshold can do. Each outcome sums to 100%."
    alt = f"The scores of positive and of negative cases. {stated(results, 'roc_auc')}"
    return Figure("Scores by outcome", finish(axes), caption, alt, wide=True)


def mark_threshold(axes: Axes, threshold: float | None, label: str = "") -> None:
    """The operating threshold's mark, where the x axis is a threshold."""
    if threshold is not None:
        axes.axvline(threshold, color=INK, linewidth=0.7)
        label = label or f"{IN_USE}: {setting(threshold)}"
        axes.plot(threshold, 1, transform=axes.get_xaxis_transform(), label=label, **OPERATING)


def _square(x_label: str, y_label: str) -> Axes:
    axes = chart(x_label, y_label)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    return axes


def _mark_operating_point(axes: Axes, results: Results, x_metric: str, y_metric: str) -> None:
    x, y = results.value(x_metric), results.value(y_metric)
    if x is not None and y is not None:
        axes.plot(x, y, label=IN_USE, **OPERATING)
