"""What a model of several labels does, in plain words."""

from evalsheet.results import Estimate, Results, Series, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.classes import ranking_opening, weakest_class
from evalsheet.wording.phrases import in_words, likely, quantity
from evalsheet.wording.summary import summarise


def multilabel_summary(results: Results) -> Summary:
    setup, recall, precision = results.setup, results.estimate("micro_recall"), results.estimate("micro_precision")
    detail = f"Each can have any of {in_words(len(setup.classes))} labels."
    if sizes := results.series.get("measured_rows"):
        fewest, most = min(sizes.numbers("rows")), max(sizes.numbers("rows"))
        span = f"{most:,.0f}" if fewest == most else f"{fewest:,.0f} to {most:,.0f}"
        detail += f" Each label is scored on the rows where it was measured: {span}."
    if setup.default_threshold or not recall or not precision:
        opening = f"{ranking_opening(results, 'label')} No threshold is set, so it is judged on that ranking."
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
