"""The sections that every task has. Each gives None if the results hold nothing for it."""

from collections.abc import Callable
from typing import Any

from evalsheet.report.blocks import Section
from evalsheet.report.sections import (
    appendix,
    audit,
    card,
    comparison,
    findings,
    gates,
    measures,
    protocol,
    shift,
    slices,
    subgroups,
)
from evalsheet.results import Results

Sections = dict[str, Callable[[Results[Any]], Section | None]]
"""By id, in order."""

SHARED_SECTIONS: Sections = {
    "gates": gates.gates,
    "findings": findings.findings,
    "measures": measures.measures,
    "comparison": comparison.comparison,
    "subgroups": subgroups.subgroups,
    "shift": shift.shift,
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
