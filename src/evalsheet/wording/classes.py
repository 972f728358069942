"""What a model of several classes or labels does, in plain words."""

from evalsheet.results import Estimate, Results, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import show
from evalsheet.wording.phrases import in_words, likely, quantity
from evalsheet.wording.summary import summarise

FEWEST_ROWS = 10


def multiclass_summary(results: Results) -> Summary:
    accuracy, setup = results.estimate("accuracy"), results.setup
    assert accuracy
    right = accuracy.value or 0
    opening = (
        f"The model puts {quantity(results, accuracy, bare=True)} of {setup.cases} in the right "
        f"class{likely(results, accuracy)}."
    )
    parts: dict[str, tuple[float, Style]] = {
        "in the right class": (right, "good"),
        "in a wrong one": (1 - right, "bad"),
    }
    present = sum(rows > 0 for rows in results.series["class_sizes"].numbers("rows"))
    classes = f"one of {in_words(present)} classes" if present > 1 else "the same class"
    detail = f"Each is in {classes}, by “{results.card['truth']}”."
    weakest = weakest_class(results, "class", "It")
    return summarise(
        results, f"{opening} {weakest}".strip(), detail, out_of_every(setup.cases, parts, commonest_mistake(results))
    )


def multilabel_summary(results: Results) -> Summary:
    setup, recall, precision = results.setup, results.estimate("micro_recall"), results.estimate("micro_precision")
    detail = f"Each can have any of {in_words(len(setup.classes))} labels."
    if not recall or not precision:
        return summarise(
            results, "The model ranks cases for each label. No threshold is set, so it gives none.", detail, None
        )
    if recall.value is None or precision.value is None:
        opening = (
            "No label truly applies in these rows." if recall.value is None else "The model gives no label at all."
        )
    else:
        found, given = (quantity(results, estimate, bare=True) for estimate in (recall, precision))
        opening = (
            f"The model finds {found} of the labels that apply{likely(results, recall)}, and {given} of those it "
            "gives are right."
        )
    exact = results.value("accuracy") or 0
    parts: dict[str, tuple[float, Style]] = {
        "have every label right": (exact, "good"),
        "have at least one wrong or missing": (1 - exact, "bad"),
    }
    return summarise(
        results, f"{opening} {weakest_class(results, 'label', 'It')}".strip(), detail, out_of_every(setup.cases, parts)
    )


def recalls(results: Results) -> list[Estimate]:
    """Of the classes with enough rows to judge, the lowest first."""
    sizes = zip(results.setup.classes, results.series["class_sizes"].numbers("rows"), strict=True)
    found = (results.estimate("recall", at={"class": name}) for name, rows in sizes if rows >= FEWEST_ROWS)
    return sorted(
        (estimate for estimate in found if estimate and estimate.value is not None), key=lambda e: e.value or 0
    )


def weakest_class(results: Results, kind: str, subject: str = "The model") -> str:
    ranked = recalls(results)
    if len(ranked) < 2 or ranked[0].value == ranked[-1].value:
        return ""
    found = show(results, ranked[0]).value
    return f"{subject} misses the {kind} “{ranked[0].at['class']}” most often, and finds {found} of those cases."


def commonest_mistake(results: Results) -> str:
    pairs, names = results.series["confusions"], results.setup.classes
    true, said = (int(pairs.numbers(side)[0]) for side in ("truth", "predicted"))
    return f"No mistake is commoner than taking “{names[true]}” for “{names[said]}”." if true != said else ""
