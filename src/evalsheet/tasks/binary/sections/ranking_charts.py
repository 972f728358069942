"""The ROC and precision-recall curves, and the scores by outcome."""

from typing import Any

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
    finish,
    key_label,
    ticks,
)
from evalsheet.report.figures.decisions import IN_USE, mark_threshold
from evalsheet.report.figures.histograms import joined_bins_note, steps
from evalsheet.report.theme import MUTED, RULE
from evalsheet.results import Results
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.series import CurveBand, GainsTable, PrecisionBand, RankingCurves, RocBand, ScoreHistogram
from evalsheet.wording.phrases import stated

SCORE_LABELS = {"probability": "Predicted probability", "logit": "Score (logit)", "ranking": "Score"}
_BAND = " The band is the likely range at each point."


def roc_curve(results: Results[BinaryCard]) -> Figure:
    curves = RankingCurves.of(results)
    axes = square("False alarm rate", "Recall")
    _band(axes, RocBand.of(results))
    axes.plot(curves.fpr, curves.recall, label="Model", clip_on=False, **MODEL)
    axes.plot([0, 1], [0, 1], label="Guessing", **BASELINE)
    mark_operating_point(axes, results, "fpr", "recall")
    caption = "Each point is one threshold. The nearer the curve comes to the top left corner, the better."
    return Figure("ROC curve", finish(axes), caption + _BAND, f"The ROC curve. {stated(results, 'roc_auc')}")


def precision_recall_curve(results: Results[BinaryCard]) -> Figure:
    curves = RankingCurves.of(results)
    axes = square("Recall", "Precision")
    _band(axes, PrecisionBand.of(results))
    axes.plot(*_precision_recall(results, curves), label="Model", clip_on=False, **MODEL)
    axes.axhline(results.value("base_rate") or 0, label="Guessing: the base rate", **BASELINE)
    mark_operating_point(axes, results, "recall", "precision")
    caption = "How many flags are right as the threshold moves to catch more. The nearer the top right, the better."
    alt = f"The precision-recall curve. {stated(results, 'average_precision')}"
    return Figure("Precision against recall", finish(axes), caption + _BAND, alt)


def overlaid_curves(results: Results[BinaryCard], rivals: list[str]) -> list[Figure]:
    """Both curves, with the rivals' beside the model's. Nothing unless the model and a rival both have scores."""
    theirs = {name: curves for name in rivals if (curves := RankingCurves.find(results, name))}
    if not theirs:
        return []
    roc, precision_recall = square("False alarm rate", "Recall"), square("Recall", "Precision")
    lines: list[tuple[str, RankingCurves, dict[str, Any]]] = [
        ("Model", RankingCurves.of(results), MODEL | {"clip_on": False})
    ]
    lines += zip((key_label(name, theirs) for name in theirs), theirs.values(), OTHER_LINES, strict=False)
    for label, curves, style in lines:
        roc.plot(curves.fpr, curves.recall, label=label, **style)
        precision_recall.plot(*_precision_recall(results, curves), label=label, **style)
    base_rate = results.value("base_rate") or 0
    roc.plot([0, 1], [0, 1], **BASELINE)
    precision_recall.plot([0, 1], [base_rate, base_rate], **BASELINE)
    caption = "Nearer the top {} is better, and the grey line is guessing. Where curves cross, the threshold decides."
    return [
        Figure(f"{title}, by model", finish(axes), caption.format(corner), f"{title}. {stated(results, area)}")
        for title, axes, corner, area in (
            ("ROC curves", roc, "left", "roc_auc"),
            ("Precision against recall", precision_recall, "right", "average_precision"),
        )
    ]


def score_distributions(results: Results[BinaryCard]) -> Figure:
    histogram = ScoreHistogram.of(results)
    axes = chart(SCORE_LABELS[results.settings.score_type], "Share of cases", wide=True, height=2.1)
    (negatives, edges), (positives, _) = steps(histogram, histogram.negatives), steps(histogram, histogram.positives)
    axes.stairs(negatives, edges, fill=True, facecolor=RULE, edgecolor=MUTED, linewidth=0.5, label="Negative cases")
    axes.stairs(positives, edges, label="Positive cases", **MODEL)
    axes.stairs(positives, edges, fill=True, color=ACCENT, alpha=0.15)
    ticks(axes.yaxis, percent=True, most=4)
    ticks(axes.xaxis, most=10)
    mark_threshold(axes, threshold_in_use(results))
    caption = "The less the two shapes overlap, the better any threshold can do. Each outcome sums to 100%."
    caption += joined_bins_note(histogram)
    alt = f"The scores of positive and of negative cases. {stated(results, 'roc_auc')}"
    return Figure("Scores by outcome", finish(axes), caption, alt, wide=True)


def threshold_in_use(results: Results[BinaryCard]) -> float | None:
    """With a capacity, that is where these rows put the cut."""
    if (top := results.setup.top) and (table := GainsTable.find(results)):
        return table.threshold[table.top.index(top)]
    return results.setup.threshold


def _precision_recall(results: Results[BinaryCard], curves: RankingCurves) -> tuple[Floats, Floats]:
    """Between two thresholds it is the counts that run straight, and not the precision (Davis and Goadrich, 2006)."""
    points, base_rate = len(curves.recall), results.value("base_rate") or 0
    places = np.linspace(0, points - 1, (points - 1) * max(1, 200 // points) + 1)
    fpr, recall = (np.interp(places, np.arange(points), rates) for rates in (curves.fpr, curves.recall))
    precision = ratio(base_rate * recall, base_rate * recall + (1 - base_rate) * fpr)
    precision[0] = precision[1]
    return recall, precision


def _band(axes: Axes, band: CurveBand) -> None:
    axes.fill_between(band.x, band.low, band.high, color=TINT, linewidth=0)


def square(x_label: str, y_label: str) -> Axes:
    axes = chart(x_label, y_label)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    return axes


def mark_operating_point(axes: Axes, results: Results[BinaryCard], x_metric: str, y_metric: str) -> None:
    x, y = results.value(x_metric), results.value(y_metric)
    if x is not None and y is not None:
        axes.plot(x, y, label=IN_USE, **OPERATING)
