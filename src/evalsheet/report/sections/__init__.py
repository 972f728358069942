"""The sections that every task has. Each gives None if the results hold nothing for it."""

from collections.abc import Callable
from functools import partial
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
    previous,
    protocol,
    shift,
    slices,
    subgroups,
    weak_spots,
)
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results

Sections = dict[str, Callable[[Results[Any]], Section | None]]
"""By id, in order."""


def shared_sections(additions: Additions) -> Sections:
    return {
        "gates": gates.gates,
        "findings": findings.findings,
        "measures": partial(measures.measures, additions=additions),
        "comparison": partial(comparison.comparison, additions=additions),
        "previous": partial(previous.previous, additions=additions),
        "subgroups": partial(subgroups.subgroups, additions=additions),
        "weak-spots": weak_spots.weak_spots,
        "shift": shift.shift,
        "periods": slices.periods,
        "folds": slices.folds,
        "runs": slices.runs,
        "protocol": protocol.protocol,
        "card": card.model_card,
        "methods": partial(audit.methods, additions=additions),
        "not-assessed": audit.not_assessed,
        "provenance": audit.provenance,
        "glossary": partial(audit.glossary, additions=additions),
        "by-group": partial(appendix.every_measure_by_group, additions=additions),
    }
