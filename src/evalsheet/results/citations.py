"""From a finding to the records that are its evidence, and back."""

from typing import Any

from evalsheet.results.base import Record
from evalsheet.results.conclusions import Check, Citation, Finding
from evalsheet.results.measurements import Contrast, Difference, Estimate, Gap, Miscalibration, Series, Shortcut
from evalsheet.results.shapes import Shape
from evalsheet.results.weak_spots import WeakSpot
from evalsheet.results.whole import Results

_MEASURED = {"metric", "model", "slice", "at"}
_TABLES: dict[type[Record], tuple[str, set[str]]] = {
    Estimate: ("estimates", _MEASURED),
    Difference: ("differences", _MEASURED | {"against"}),
    Gap: ("gaps", _MEASURED),
    Contrast: ("contrasts", _MEASURED | {"reference"}),
    Shortcut: ("shortcuts", {"columns"}),
    Check: ("checks", {"key"}),
    Miscalibration: ("miscalibrations", {"slice"}),
    WeakSpot: ("weak_spots", {"slice"}),
    Series: ("series", {"name", "model"}),
}


def cite(*records: Record | None) -> list[Citation]:
    """Any that is None is passed over."""
    return [_citation(record.stored() if isinstance(record, Shape) else record) for record in records if record]


def _citation(record: Record) -> Citation:
    table, fields = _TABLES[type(record)]
    return Citation.model_validate({"table": table, "key": record.model_dump(include=fields)})


def cite_setup(field: str) -> list[Citation]:
    return [Citation(table="setup", key={"field": field})]


def cited(results: Results, citation: Citation) -> Record:
    if not (found := _find(results, citation)):
        raise LookupError(citation)
    return found


def evidence_for(results: Results, finding: Finding) -> list[Record]:
    """Those of its records that the results hold, the chief one first."""
    return [found for citation in finding.records if (found := _find(results, citation))]


def _find(results: Results, citation: Citation) -> Record | None:
    key: dict[str, Any] = citation.key
    if citation.table == "setup":
        return results.setup
    if citation.table == "estimates":
        return results.estimate(**key)
    records = results.series.values() if citation.table == "series" else getattr(results, citation.table)
    return next((each for each in records if all(getattr(each, k) == v for k, v in key.items())), None)
