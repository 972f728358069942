"""JSON Lines, or a JSON array of objects. A dotted path, such as `doc.subject` or `resps.0.0`, reaches inside them."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from evalsheet.card.fields import Pattern
from evalsheet.data.cells import as_column, cell_text
from evalsheet.data.source import Source
from evalsheet.data.table import GLIMPSE_ROWS, Request, Table, choose_columns
from evalsheet.errors import InputError, Problem
from evalsheet.text import decode, fold, printable

HEADER_RECORDS = 1000
BATCH = 5000
MOST_DEPTH = 10
Route = tuple[str | int, ...]
Records = Iterator[tuple[int, dict[str, Any]]]
_SHAPE = 'Save one object for each row, one to a line or in an array, as pandas does with `orient="records"`.'


def read_json(source: Source, request: Request) -> Table:
    text, encoding = decode(source.data, source.name)
    is_array = bool(re.match(r"\s*\[", text))
    records = _in_array(text, source.name) if is_array else _on_lines(text, source.name)
    first = list(islice(records, HEADER_RECORDS))
    if not first:
        raise InputError(Problem(source.name, "the file is empty.", _SHAPE))
    if len(first) == 1 and not is_array and all(isinstance(value, dict | list) for value in first[0][1].values()):
        raise InputError(Problem(source.name, "the whole file is one JSON object.", _SHAPE))

    lists = {fold(column.list_column or "") for column in request.wanted if isinstance(column, Pattern)}
    routes = list(dict.fromkeys(route for _, record in first for route in _routes(record, (), lists)))
    top = [record for _, record in first[:GLIMPSE_ROWS]]
    glimpses = ((i, [cell_text(value) or "" for value in _reach(top, route)]) for i, route in enumerate(routes))
    positions = choose_columns([_dotted(route) for route in routes], glimpses, request, source.name)

    cells: dict[str, list[Any]] = {column: [] for column in positions}
    lines: list[int] = []
    records = chain(first, records)
    while batch := dict(islice(records, BATCH)):
        lines += batch
        for column, position in positions.items():
            cells[column] += _reach(batch.values(), routes[position])
    columns = {column: as_column(values) for column, values in cells.items()}
    form, word = ("a JSON array", "record") if is_array else ("JSON Lines", "line")
    return Table(source.name, columns, source.sha256, f"{form} in {encoding}", lines, line_word=word)


def _on_lines(text: str, name: str) -> Records:
    parse = json.JSONDecoder().raw_decode
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line := line.strip():
            try:
                record, end = parse(line)
            except (ValueError, RecursionError):
                record, end = None, 0
            if end < len(line) or not isinstance(record, dict):
                fix = f"{_SHAPE} A run that was stopped can leave half of one."
                raise InputError(Problem(f"{name}, line {number}", "this is not a whole JSON object.", fix))
            yield number, record


def _in_array(text: str, name: str) -> Records:
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = f"{name}, line {getattr(error, 'lineno', 1)}"
        raise InputError(Problem(place, "the JSON array is broken or cut short here.", _SHAPE)) from None
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(Problem(f"{name}, record {number}", "this is not a JSON object.", _SHAPE))
        yield number, record


def _dotted(route: Route) -> str:
    return printable(".".join(map(str, route)))


def _routes(value: Any, route: Route, whole_lists: Collection[str]) -> Iterator[Route]:
    if not isinstance(value, dict | list) or (isinstance(value, list) and fold(_dotted(route)) in whole_lists):
        yield route
    elif len(route) < MOST_DEPTH:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _routes(item, (*route, key), whole_lists)


def _reach(records: Collection[Any], route: Route) -> list[Any]:
    values = list(records)
    for key in route:
        if isinstance(key, str):
            values = [value.get(key) if type(value) is dict else None for value in values]
        else:
            values = [value[key] if type(value) is list and key < len(value) else None for value in values]
    return values
