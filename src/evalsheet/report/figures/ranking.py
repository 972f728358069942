"""How well the scores separate the outcomes."""

import numpy as np
from matplotlib.axes import Axes

from evalsheet.arrays import Floats, ratio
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
    finish,
    key_label,
    ticks,
)
from evalsheet.report.figures.histograms import bars, wide_bars
from evalsheet.report.theme import INK, MUTED, RULE
from evalsheet.results import Results, Series
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import stated

SCORE_LABELS = {"probability": "Predicted probability", "logit": "Score (logit)", "ranking": "Score"}
IN_USE = "In use"
_BAND = " The band is the likely range at each point."


def roc_curve(results: Results) -> Figure:
    curves = results.series["ranking_curves"]
    axes = _square("False alarm rate", "Recall")
    _band(axes, results.series["roc_band"])
    axes.plot(*_roc(results, curves), label="Model", clip_on=False, **MODEL)
    axes.plot([0, 1], [0, 1], label="Guessing", **BASELINE)
    _mark_operating_point(axes, results, "fpr", "recall")
    caption = "Each point is one threshold. The nearer the curve comes to the top left corner, the better."
    return Figure("ROC curve", finish(axes), caption + _BAND, f"The ROC curve. {stated(results, 'roc_auc')}")


def precision_recall_curve(results: Results) -> Figure:
    curves = results.series["ranking_curves"]
    axes = _square("Recall", "Precision")
    _band(axes, results.series["precision_band"])
    axes.plot(*_precision_recall(results, curves), label="Model", clip_on=False, **MODEL)
    axes.axhline(results.value("base_rate") or 0, label="Guessing: the base rate", **BASELINE)
    _mark_operating_point(axes, results, "recall", "precision")
    caption = "How many flags are right as the threshold falls to catch more. The nearer the top right, the better."
    alt = f"The precision-recall curve. {stated(results, 'average_precision')}"
    return Figure("Precision against recall", finish(axes), caption + _BAND, alt)


def overlaid_curves(results: Results, rivals: list[str]) -> list[Figure]:
    """Nothing unless the model and a rival both have scores."""
    theirs = {name: curves for name in rivals if (curves := results.series_of("ranking_curves", name))}
    if not theirs:
        return []
    figures = []
    for title, labels, points, key, corner in (
        ("ROC curves", ("False alarm rate", "Recall"), _roc, "roc_auc", "left"),
        ("Precision against recall", ("Recall", "Precision"), _precision_recall, "average_precision", "right"),
    ):
        axes = _square(*labels)
        axes.plot(*points(results, results.series["ranking_curves"]), label="Model", clip_on=False, **MODEL)
        for (name, curves), line in zip(theirs.items(), OTHER_LINES, strict=False):
            axes.plot(*points(results, curves), label=key_label(name), **line)
        axes.plot([0, 1], [0, 1] if key == "roc_auc" else [results.value("base_rate") or 0] * 2, **BASELINE)
        caption = (
            f"Nearer the top {corner} is better, and the grey line is guessing. Where curves cross, the threshold "
            "decides."
        )
        figures.append(Figure(f"{title}, by model", finish(axes), caption, f"{title}. {stated(results, key)}"))
    return figures


def score_distributions(results: Results) -> Figure:
    histogram = results.series["score_histogram"]
    axes = chart(SCORE_LABELS[results.card["score_type"]], "Share of cases", wide=True, height=2.1)
    (negatives, edges), (positives, _) = bars(histogram, "negatives"), bars(histogram, "positives")
    axes.stairs(negatives, edges, fill=True, facecolor=RULE, edgecolor=MUTED, linewidth=0.5, label="Negative cases")
    axes.stairs(positives, edges, label="Positive cases", **MODEL)
    axes.stairs(positives, edges, fill=True, color=ACCENT, alpha=0.15)
    ticks(axes.yaxis, percent=True, most=4)
    ticks(axes.xaxis, most=10)
    mark_threshold(axes, results.setup.threshold)
    caption = "The less the two shapes overlap, the better any threshold can do. Each outcome sums to 100%."
    caption += wide_bars(histogram)
    alt = f"The scores of positive and of negative cases. {stated(results, 'roc_auc')}"
    return Figure("Scores by outcome", finish(axes), caption, alt, wide=True)


def mark_threshold(axes: Axes, threshold: float | None, label: str = "") -> None:
    """The operating threshold's mark, where the x axis is a threshold."""
    if threshold is not None:
        axes.axvline(threshold, color=INK, linewidth=0.7)
        label = label or f"{IN_USE}: {setting(threshold)}"
        axes.plot(threshold, 1, transform=axes.get_xaxis_transform(), label=label, **OPERATING)


def _roc(_: Results, curves: Series) -> tuple[Floats, Floats]:
    return column(curves, "fpr"), column(curves, "recall")


def _precision_recall(results: Results, curves: Series) -> tuple[Floats, Floats]:
    """Between two thresholds it is the counts that run straight, and not the precision (Davis and Goadrich, 2006)."""
    points, base_rate = len(curves.columns["recall"]), results.value("base_rate") or 0
    steps = np.linspace(0, points - 1, (points - 1) * max(1, 200 // points) + 1)
    fpr, recall = (np.interp(steps, np.arange(points), rates) for rates in _roc(results, curves))
    precision = ratio(base_rate * recall, base_rate * recall + (1 - base_rate) * fpr)
    precision[0] = precision[1]
    return recall, precision


def _band(axes: Axes, band: Series) -> None:
    axes.fill_between(column(band, "x"), column(band, "low"), column(band, "high"), color=TINT, linewidth=0)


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
