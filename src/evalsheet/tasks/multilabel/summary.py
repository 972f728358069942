"""What a model of several labels does, in plain words."""

from evalsheet.results import Results, Summary
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.series import MeasuredRows
from evalsheet.wording.breakdown import Style, how_often_wrong, out_of_every
from evalsheet.wording.classes import Noun, ranking_opening, weakest_class
from evalsheet.wording.phrases import in_words, likely, quantity
from evalsheet.wording.summary import summarise

LABEL = Noun("label", "labels", pair="with a label and one without")


def multilabel_summary(results: Results[MultilabelCard]) -> Summary:
    setup, recall, precision = results.setup, results.estimate("micro_recall"), results.estimate("micro_precision")
    detail = f"Each can have any of {in_words(len(setup.classes))} labels."
    if sizes := MeasuredRows.find(results):
        fewest, most = min(sizes.rows), max(sizes.rows)
        span = f"{most:,.0f}" if fewest == most else f"{fewest:,.0f} to {most:,.0f}"
        detail += f" Each label is scored on the rows where it was measured: {span}."
    weakest = weakest_class(results, LABEL, "It")
    if setup.default_threshold or not recall or not precision:
        then = ["No cut-off for giving a label is set, so it is judged on that ranking.", weakest]
        return summarise(results, ranking_opening(results, LABEL), detail, None, then=then)
    if recall.value is None or precision.value is None:
        labels = "No label truly applies in these rows." if recall.value is None else "The model gives no label at all."
    else:
        found, given = (quantity(results, estimate, bare=True) for estimate in (recall, precision))
        labels = (
            f"It finds {found} of the labels that apply{likely(results, recall)}, and {given} of those it "
            "gives are right."
        )
    exact = results.value("accuracy") or 0
    parts: dict[str, tuple[float, Style]] = {
        "have every label right": (exact, "good"),
        "have at least one wrong or missing": (1 - exact, "bad"),
    }
    breakdown = out_of_every(setup.cases, parts)
    wrong = how_often_wrong(results, breakdown, setup.cases, results.estimate("accuracy"))
    opening = f"The model gets at least one label wrong on {wrong}."
    return summarise(results, opening, detail, breakdown, then=[labels, weakest])
