"""What a model of several classes or labels does, in plain words."""

from evalsheet.results import Estimate, Results, Series, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import percent, show
from evalsheet.wording.phrases import in_words, likely, quantity
from evalsheet.wording.summary import summarise

FEWEST_ROWS = 10


def multiclass_summary(results: Results) -> Summary:
    setup, right = results.setup, results.value("accuracy") or 0
    parts: dict[str, tuple[float, Style]] = {
        "in the right class": (right, "good"),
        "in a wrong one": (1 - right, "bad"),
    }
    present = sum(rows > 0 for rows in results.series["class_sizes"].numbers("rows"))
    classes = f"one of {in_words(present)} classes" if present > 1 else "the same class"
    detail = f"Each is in {classes}, by “{results.card['truth']}”."
    opening = f"{_multiclass_opening(results)} {weakest_class(results, 'class', 'It')}"
    return summarise(results, opening.strip(), detail, out_of_every(setup.cases, parts, commonest_mistake(results)))


def _multiclass_opening(results: Results) -> str:
    setup = results.setup
    accuracy, headline = results.estimate("accuracy"), results.estimate(setup.headline)
    assert accuracy
    assert headline
    right = f"puts {quantity(results, accuracy, bare=True)} of {setup.cases} in the right class"
    if setup.headline not in ("balanced_accuracy", "roc_auc"):
        return f"The model {right}{likely(results, accuracy)}."
    shares = {name: results.value("base_rate", at={"class": name}) or 0 for name in setup.classes}
    commonest = max(shares, key=lambda name: shares[name])
    overall = f"It {right}, where {percent(shares[commonest])} are “{commonest}”."
    if setup.headline == "roc_auc":
        return f"{_ranking_opening(results, 'class')} {overall}"
    balanced = f"{quantity(results, headline, bare=True)} of the time{likely(results, headline)}"
    return f"With every class counted equally, the model is right {balanced}. {overall}"


def _ranking_opening(results: Results, kind: str) -> str:
    auc = results.estimate("roc_auc")
    assert auc
    if auc.value is None:
        return f"No {kind} is both present and absent in these rows, so the model’s ranking cannot be judged."
    pair = "in a class and one outside it" if kind == "class" else "with a label and one without"
    return (
        f"Given one case {pair}, the model puts them in the right order "
        f"{show(results, auc, as_share=True).value} of the time{likely(results, auc, as_share=True)}."
    )


def multilabel_summary(results: Results) -> Summary:
    setup, recall, precision = results.setup, results.estimate("micro_recall"), results.estimate("micro_precision")
    detail = f"Each can have any of {in_words(len(setup.classes))} labels."
    if sizes := results.series.get("measured_rows"):
        fewest, most = min(sizes.numbers("rows")), max(sizes.numbers("rows"))
        span = f"{most:,.0f}" if fewest == most else f"{fewest:,.0f} to {most:,.0f}"
        detail += f" Each label is scored on the rows where it was measured: {span}."
    if setup.default_threshold or not recall or not precision:
        opening = f"{_ranking_opening(results, 'label')} No threshold is set, so it is judged on that ranking."
        return summarise(results, f"{opening} {weakest_class(results, 'label', 'It')}".strip(), detail, None)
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


def weakness_metric(results: Results) -> str:
    """What tells a weak class. Recall would blame the model for a threshold that nobody chose."""
    return "roc_auc" if results.setup.default_threshold or "micro_f1" not in results.setup.metrics else "recall"


def weakest_first(results: Results) -> list[Estimate]:
    """Of the classes with enough rows to judge."""
    sizes = zip(results.setup.classes, results.series["class_sizes"].numbers("rows"), strict=True)
    metric = weakness_metric(results)
    found = (results.estimate(metric, at={"class": name}) for name, rows in sizes if rows >= FEWEST_ROWS)
    return sorted(
        (estimate for estimate in found if estimate and estimate.value is not None), key=lambda e: e.value or 0
    )


def weakest_class(results: Results, kind: str, subject: str = "The model") -> str:
    ranked = weakest_first(results)
    if len(ranked) < 2 or ranked[0].value == ranked[-1].value:
        return ""
    name, share = ranked[0].at["class"], show(results, ranked[0], as_share=True).value
    if ranked[0].metric == "roc_auc":
        return f"{subject} ranks cases worst for the {kind} “{name}”, with {share} of pairs in the right order."
    return f"{subject} misses the {kind} “{name}” most often, and finds {share} of those cases."


def label_bins(results: Results, name: str) -> Series:
    return results.series[f"reliability of {name}"]


def calibration_errors(results: Results) -> list[Estimate]:
    """Each label's, the largest first."""
    found = (results.estimate("ece", at={"class": name}) for name in results.setup.classes)
    return sorted(filter(None, found), key=lambda error: -(error.value or 0))


def miscalibrated_labels(results: Results) -> list[Estimate]:
    """Those that are off by more than chance explains among so many labels, and by enough to matter."""

    def is_off(error: Estimate) -> bool:
        facts = label_bins(results, str(error.at["class"])).facts
        return (error.value or 0) > facts["chance_among_labels"] and (error.low or 0) > facts["material_error"]

    return list(filter(is_off, calibration_errors(results)))


def commonest_mistake(results: Results) -> str:
    pairs, names = results.series["confusions"], results.setup.classes
    true, said = (int(pairs.numbers(side)[0]) for side in ("truth", "predicted"))
    return f"No mistake is commoner than taking “{names[true]}” for “{names[said]}”." if true != said else ""
