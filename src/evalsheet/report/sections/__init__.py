"""The report's sections. Each looks for its records, and gives None if there are none."""

from collections.abc import Callable

from evalsheet.report.blocks import Section
from evalsheet.report.sections import (
    appendix,
    audit,
    base_rates,
    behaviour,
    calibration,
    card,
    classes,
    comparison,
    cutoffs,
    errors,
    findings,
    forecasts,
    gates,
    generative,
    judge,
    label_calibration,
    measures,
    protocol,
    ranking,
    shift,
    slices,
    subgroups,
    thresholds,
)
from evalsheet.results import SECTION_IDS, Results

SECTIONS: dict[str, Callable[[Results], Section | None]] = {
    "gates": gates.gates,
    "findings": findings.findings,
    "measures": measures.measures,
    "comparison": comparison.comparison,
    "classes": classes.classes,
    "forecasts": forecasts.forecasts,
    "items": generative.items,
    "documents": generative.documents,
    "judge": judge.judge,
    "thresholds": lambda r: thresholds.thresholds(r) or cutoffs.abstention(r) or cutoffs.label_thresholds(r),
    "ranking": ranking.ranking,
    "calibration": lambda r: calibration.calibration(r) or label_calibration.label_calibration(r),
    "base-rates": base_rates.base_rates,
    "errors": errors.errors,
    "prediction-intervals": errors.prediction_intervals,
    "subgroups": subgroups.subgroups,
    "shift": shift.shift,
    "behaviour": behaviour.behaviour,
    "periods": slices.periods,
    "folds": slices.folds,
    "runs": slices.runs,
    "protocol": protocol.protocol,
    "card": card.model_card,
    "methods": audit.methods,
    "not-assessed": audit.not_assessed,
    "provenance": audit.provenance,
    "glossary": audit.glossary,
    "by-group": appendix.every_measure_by_group,
}


def chosen_sections(results: Results) -> list[Section]:
    look = results.card["report"]
    names = [name for name in look["sections"] or SECTION_IDS if name not in look["omit"]]
    return [section for name in names if (section := SECTIONS[name](results))]
