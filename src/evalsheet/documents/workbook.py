"""Every table as a spreadsheet. Numbers are numbers, and text is never a formula or a link."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from evalsheet.report.sections.audit import origin_facts
from evalsheet.results import Citation, Estimate, Record, Results
from evalsheet.wording.phrases import capital, title_of

Sheet = list[list[Any]]
MOST_ROWS = 1_048_576
_TITLES = {
    "threshold": "Thresholds",
    "prevalence": "Base rates",
    "class": "Classes",
    "k": "By k",
    "level": "Levels",
    "over": "Means",
}
"""Of the sheets for some settings. Any other is named for its key."""


def render_workbook(results: Results) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        created = datetime.fromisoformat(results.provenance.created).replace(tzinfo=None)
        book.set_properties({"title": title_of(results)[:255], "created": created})
        heading, wrapped = (
            book.add_format({"bold": True, "bottom": 1}),
            book.add_format({"text_wrap": True, "valign": "top"}),
        )
        for name, table in _sheets(results):
            for page, start in enumerate(range(1, len(table), MOST_ROWS - 1)):
                sheet, rows = (
                    book.add_worksheet(f"{name} {page + 1}" if page else name),
                    [table[0], *table[start : start + MOST_ROWS - 1]],
                )
                sheet.freeze_panes(1, 0)
                sheet.autofilter(0, 0, len(rows) - 1, len(table[0]) - 1)
                for column, cells in enumerate(zip(*rows, strict=True)):
                    width = max(len(cell) if isinstance(cell, str) else 8 for cell in cells)
                    sheet.set_column(column, column, min(width + 4, 80), wrapped if width > 80 else None)
                    for row, cell in enumerate(cells):
                        _write(sheet, row, column, cell, None if row else heading)
    return file.getvalue()


def _write(sheet: Any, row: int, column: int, cell: Any, style: Any) -> None:
    """By type, because a plain `write` would take text that starts with = for a formula."""
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, int | float):
        sheet.write_number(row, column, cell)
    elif cell:
        sheet.write_string(row, column, cell, style)


def _sheets(results: Results) -> Iterator[tuple[str, Sheet]]:
    summary = results.summary
    answers = {
        "Marking": results.settings.report.marking,
        "Model": title_of(results),
        "Verdict": summary.verdict,
        "Which rows": summary.rows,
        "Which measure": summary.measure,
        "Compared with what": summary.baseline,
        "Caveat": summary.caveat,
        "Footer": results.settings.report.footer,
    }
    yield "Summary", [["Item", "Text"], *(list(pair) for pair in (*answers.items(), *origin_facts(results)) if pair[1])]
    yield "Gates", _listed(results.gates)
    yield "Findings", _listed(results.findings)
    yield "Overall", _listed([estimate for estimate in results.estimates if not estimate.at and not estimate.slice])
    by_sheet = defaultdict(list)
    for estimate in results.estimates:
        if estimate.at or estimate.slice:
            by_sheet[_sheet_for(estimate)].append(estimate)
    yield from ((name, _side_by_side(estimates)) for name, estimates in by_sheet.items())
    for field in ("estimates", "differences", "gaps", "contrasts", "drifts", "shortcuts", "checks", "skipped"):
        yield capital(field), _listed(getattr(results, field))
    if results.weak_spots:
        yield (
            "Weak spots",
            _listed([spot.model_copy(update={"conditions": [], "estimates": []}) for spot in results.weak_spots]),
        )
        yield "In the weak spots", _side_by_side([each for spot in results.weak_spots for each in spot.estimates])
    yield "Figures", [["series", "model", "name", "position", "value"], *_points(results)]
    yield "Glossary", _listed(list(results.measures.values()))


def _sheet_for(estimate: Estimate) -> str:
    if not estimate.at:
        return "Slices"
    keys = " and ".join(estimate.at)
    # A sheet's name has at most 31 characters, which must leave room for a page number.
    return _TITLES.get(keys) or re.sub(r"\W+", " ", f"By {keys.lower()}")[:28]


def _flat(record: Record) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for field, value in record:
        if isinstance(value, Estimate):
            cells |= {f"{field} {end}": getattr(value, end) for end in ("value", "low", "high")}
        else:
            cells[field] = _as_cell(value)
    return cells


def _as_cell(value: Any) -> Any:
    if isinstance(value, Citation):
        return f"{value.table} ({_as_cell({key: part for key, part in value.key.items() if part})})"
    if isinstance(value, dict):
        return "; ".join(f"{key} = {_as_cell(item)}" for key, item in value.items())
    return ", ".join(map(_as_cell, value)) if isinstance(value, list | tuple) else value


def _listed(records: Sequence[Record]) -> Sheet:
    """One row for each record, without the columns that none of them fills."""
    rows = [_flat(record) for record in records]
    head = [field for field in (rows[0] if rows else ()) if any(row[field] not in (None, "") for row in rows)]
    return [head, *([row[field] for field in head] for row in rows)]


def _side_by_side(estimates: list[Estimate]) -> Sheet:
    """One row for each slice, setting and model, and three columns for each metric."""
    metrics = list(dict.fromkeys(estimate.metric for estimate in estimates))
    settings = list(dict.fromkeys(key for estimate in estimates for key in estimate.at))
    rows: dict[tuple[Any, ...], dict[str, Estimate]] = defaultdict(dict)
    for each in estimates:
        where = " and ".join(each.slice), " · ".join(each.slice.values())
        rows[*where, *map(each.at.get, settings), each.model, each.n][each.metric] = each
    head = ["by", "slice", *settings, "model", "n", *(f"{m}{end}" for m in metrics for end in ("", " low", " high"))]
    table = [
        head,
        *(
            [*key, *(getattr(found.get(m), end, None) for m in metrics for end in ("value", "low", "high"))]
            for key, found in rows.items()
        ),
    ]
    kept = [column for column in zip(*table, strict=True) if any(cell not in (None, "") for cell in column[1:])]
    return [list(row) for row in zip(*kept, strict=True)]


def _points(results: Results) -> Iterator[list[Any]]:
    for series in results.series.values():
        yield from ([series.name, series.model, name, None, value] for name, value in series.facts.items())
        for name, values in series.columns.items():
            yield from ([series.name, series.model, name, position, value] for position, value in enumerate(values, 1))
