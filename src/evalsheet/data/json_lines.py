"""JSON Lines: one object to a line. A dotted path, such as `doc.subject` or `resps.0.0`, reaches inside it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from evalsheet.data.table import GLIMPSE_ROWS, Table, Wanted, Worthwhile, find_columns, find_extras
from evalsheet.errors import InputError, Problem
from evalsheet.text import decode, printable, read_bytes

HEADER_RECORDS = 1000
MOST_DEPTH = 10
Route = tuple[str | int, ...]


def read_json_lines(path: Path, wanted: Wanted, also: Worthwhile) -> Table:
    name, data = str(path), read_bytes(path)
    text, encoding = decode(data, name)
    first = [record for _, record in islice(_records(text, name), HEADER_RECORDS)]
    if not first:
        raise InputError(Problem(name, "the file is empty.", "Save one JSON object on each line."))
    routes = list(dict.fromkeys(route for record in first for route in _routes(record, ())))
    header = [printable(".".join(map(str, route))) for route in routes]
    positions = find_columns(header, wanted, name)
    glimpses = ((i, [_as_text(_reach(r, route)) or "" for r in first[:GLIMPSE_ROWS]]) for i, route in enumerate(routes))
    positions |= find_extras(header, glimpses, positions, also)
    cells: dict[str, list[Any]] = {column: [] for column in positions}
    lines = []
    for line, record in _records(text, name):
        lines.append(line)
        for column, position in positions.items():
            cells[column].append(_reach(record, routes[position]))
    columns = {column: _as_column(values) for column, values in cells.items()}
    return Table(name, columns, hashlib.sha256(data).hexdigest(), f"JSON Lines in {encoding}", lines)


def _records(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                fix = "Save one whole JSON object on each line. A run that was stopped can leave half of one."
                raise InputError(Problem(f"{name}, line {number}", "this is not a JSON object.", fix))
            yield number, record


def _routes(value: Any, route: Route) -> Iterator[Route]:
    if not isinstance(value, dict | list):
        yield route
    elif len(route) < MOST_DEPTH:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _routes(item, (*route, key))


def _reach(value: Any, route: Route) -> Any:
    for key in route:
        if isinstance(value, dict):
            value = value.get(key)
        else:
            value = value[key] if isinstance(value, list) and isinstance(key, int) and key < len(value) else None
    return value


def _as_text(value: Any) -> str | None:
    return None if value is None else printable(value) if isinstance(value, str) else json.dumps(value)


def _as_column(values: list[Any]) -> pa.ChunkedArray:
    """Numbers stay numbers, out of the reach of any decimal mark."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {int, float}:
        with suppress(pa.ArrowException, OverflowError):
            return pa.chunked_array([values], pa.int64() if kinds == {int} else pa.float64())
    return pa.chunked_array([list(map(_as_text, values))], pa.string())
