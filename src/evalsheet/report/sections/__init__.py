"""The report's sections, in order. Each looks for its records, and gives None if there are none."""

from collections.abc import Callable

from evalsheet.report.blocks import Section
from evalsheet.report.sections import (
    appendix,
    audit,
    card,
    errors,
    findings,
    measures,
    probabilities,
    ranking,
    subgroups,
    thresholds,
)
from evalsheet.results import Results

SECTIONS: tuple[Callable[[Results], Section | None], ...] = (
    findings.findings,
    measures.measures,
    thresholds.thresholds,
    ranking.ranking,
    probabilities.calibration,
    probabilities.base_rates,
    errors.errors,
    errors.prediction_intervals,
    subgroups.subgroups,
    card.model_card,
    audit.methods,
    audit.not_assessed,
    audit.provenance,
    audit.glossary,
    appendix.every_measure_by_group,
)
