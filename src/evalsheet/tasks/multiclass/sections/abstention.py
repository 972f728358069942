"""Selective classification: answering only when sure."""

from evalsheet.report.blocks import Block, Figure, Figures, Section, lead
from evalsheet.report.cells import Head, measure_cell, table_of
from evalsheet.report.figures.canvas import BASELINE, MODEL, chart, ends, finish, ticks
from evalsheet.results import Results
from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.multiclass.series import CutoffCurve, CutoffTable
from evalsheet.wording.classes import PICKED_FROM_A_TABLE
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import quantity


def abstention(results: Results[MulticlassCard]) -> Section | None:
    table, overall = CutoffTable.find(results), results.estimate("accuracy")
    if not table or not overall:
        return None
    pairs = {
        t: [results.estimate(key, at={"threshold": t}) for key in ("answered_rate", "accuracy")]
        for t in table.threshold
    }
    # The lead quotes the cut-off that answers nearest to three cases in four.
    cutoff = min(pairs, key=lambda t: abs(ends(pairs[t][0])[1] - 0.75))
    answered, accuracy = pairs[cutoff]
    assert answered
    assert accuracy
    conclusion = "The confidence hardly varies, so no cut-off on it would help."
    if cutoff and accuracy.value is not None and answered.value != 1:
        share, right, always = (quantity(results, e, bare=True) for e in (answered, accuracy, overall))
        conclusion = (
            f"Answering only at a confidence of {setting(cutoff)} or more, the model covers {share} of cases and is "
            f"right on {right} of those, against {always} when it answers them all."
        )
    head: Head = ["Least confidence", measure_cell(results, "answered_rate"), "Accuracy on those"]
    rows = ([setting(t), *pair] for t, pair in pairs.items())
    blocks: list[Block] = [
        lead(conclusion),
        table_of(results, "What each cut-off would do", head, rows, PICKED_FROM_A_TABLE, style="inline"),
        Figures([accuracy_by_coverage(results, conclusion)]),
    ]
    return Section("thresholds", "Answering only when sure", blocks)


def accuracy_by_coverage(results: Results[MulticlassCard], alt: str) -> Figure:
    curve = CutoffCurve.of(results)
    axes = chart("Share of cases answered, the surest first", "Accuracy on those", wide=True, height=2.1)
    axes.plot(curve.answered, curve.accuracy, label="Model", clip_on=False, **MODEL)
    axes.axhline(results.value("accuracy") or 0, label="Answering as many at random", **BASELINE)
    axes.set(xlim=(0, 1), ylim=(None, min(1, axes.get_ylim()[1])))
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    caption = "The further the line rises to the left, the better the model knows when it is right."
    return Figure("Accuracy against the share answered", finish(axes), caption, alt, wide=True)
