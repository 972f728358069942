"""The report's sections, in order. Each looks for its records, and gives None if there are none."""

from collections.abc import Callable

from evalsheet.report.blocks import Section
from evalsheet.report.sections import (
    appendix,
    audit,
    base_rates,
    calibration,
    card,
    comparison,
    errors,
    findings,
    measures,
    protocol,
    ranking,
    slices,
    subgroups,
    thresholds,
)
from evalsheet.results import Results

SECTIONS: tuple[Callable[[Results], Section | None], ...] = (
    findings.findings,
    measures.measures,
    comparison.comparison,
    thresholds.thresholds,
    ranking.ranking,
    calibration.calibration,
    base_rates.base_rates,
    errors.errors,
    errors.prediction_intervals,
    subgroups.subgroups,
    slices.periods,
    slices.folds,
    slices.runs,
    protocol.protocol,
    card.model_card,
    audit.methods,
    audit.not_assessed,
    audit.provenance,
    audit.glossary,
    appendix.every_measure_by_group,
)
