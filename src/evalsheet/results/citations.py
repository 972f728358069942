"""From a finding to the records that are its evidence, and back."""

from evalsheet.results.records import (
    Check,
    Citation,
    Contrast,
    Difference,
    Estimate,
    Gap,
    Miscalibration,
    Record,
    Results,
    Series,
    Shortcut,
)
from evalsheet.results.shapes import Shape

_MEASURED = {"metric", "model", "slice", "at"}
_TABLES: dict[type[Record], tuple[str, set[str]]] = {
    Estimate: ("estimates", _MEASURED),
    Difference: ("differences", _MEASURED | {"against"}),
    Gap: ("gaps", _MEASURED),
    Contrast: ("contrasts", _MEASURED | {"reference"}),
    Shortcut: ("shortcuts", {"columns"}),
    Check: ("checks", {"key"}),
    Miscalibration: ("miscalibrations", {"slice"}),
    Series: ("series", {"name", "model"}),
}


def cite(*records: Record | None) -> list[Citation]:
    stored = (record.stored() if isinstance(record, Shape) else record for record in records if record)
    return [
        Citation.model_validate({"table": table, "key": record.model_dump(include=fields)})
        for record in stored
        for table, fields in [_TABLES[type(record)]]
    ]


def cite_setup(field: str) -> list[Citation]:
    return [Citation(table="setup", key={"field": field})]


def cited(results: Results, citation: Citation) -> Record:
    if citation.table == "setup":
        return results.setup
    records = results.series.values() if citation.table == "series" else getattr(results, citation.table)
    found: Record = next(each for each in records if all(getattr(each, k) == v for k, v in citation.key.items()))
    return found
