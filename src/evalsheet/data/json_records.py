"""JSON Lines, or a table in one JSON value. A dotted path, such as `doc.subject` or `resps.0.0`, reaches into a row."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from evalsheet.card.fields import Pattern
from evalsheet.data.cells import as_column, cell_text
from evalsheet.data.source import Source
from evalsheet.data.table import GLIMPSE_ROWS, Request, Table, Wanted, columns_found, numbered
from evalsheet.errors import InputError, Problem
from evalsheet.text import decode, fold, printable

HEADER_RECORDS, BATCH, MOST_DEPTH = 1000, 5000, 10
Route = tuple[str | int, ...]
_SHAPE = 'Save one object for each row, one to a line or in an array, as pandas does with `orient="records"`.'


def read_json(source: Source, request: Request) -> Table:
    name, (text, encoding) = source.name, decode(source.data, source.name, request.encoding)
    records = _values(text, name)
    first, form, word = list(islice(records, HEADER_RECORDS)), "JSON Lines", "line"
    if len(first) == 1:
        records = enumerate(_rows_in(first[0][1], request.wanted, name), 1)
        first, form, word = list(islice(records, HEADER_RECORDS)), "JSON", "record"
    if not first:
        raise InputError(Problem(name, "the file is empty.", _SHAPE))

    def objects(batch: list[tuple[int, Any]]) -> list[Any]:
        if odd := next((number for number, record in batch if type(record) is not dict), None):
            raise InputError(Problem(f"{name}, {word} {odd}", "this is not a JSON object.", _SHAPE))
        return [record for _, record in batch]

    lists = {fold(column.list_column or "") for column in request.wanted if isinstance(column, Pattern)}
    top = objects(first)
    routes = list(dict.fromkeys(route for record in top for route in _routes(record, (), lists)))
    header = [_dotted(route) for route in routes]
    positions = request.choose(header, lambda i: list(map(cell_text, _reach(top[:GLIMPSE_ROWS], routes[i]))), name)
    cells: dict[str, list[Any]] = {column: [] for column in positions}
    lines: list[int] = []
    records = chain(first, records)
    while batch := list(islice(records, BATCH)):
        lines += [number for number, _ in batch]
        rows = objects(batch)
        for column, position in positions.items():
            cells[column] += _reach(rows, routes[position])
    columns = {column: as_column(values) for column, values in cells.items()}
    return Table(name, columns, f"{form} in {encoding}", numbered(word, lines))


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in the text, with the line that it starts on."""
    parse, find_start = json.JSONDecoder().raw_decode, re.compile(r"\S").search
    line, start, end = 1, 0, 0
    while found := find_start(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = parse(text, start)
        except (ValueError, RecursionError) as error:
            cause = f"the JSON that starts here is not valid: {error}."
            if "\n" not in text[getattr(error, "pos", 0) :].rstrip() and not text.rstrip().endswith(("}", "]")):
                kind = "array" if text[start] == "[" else "object"
                cause = f"this is not a whole JSON {kind}: it is cut short, as when a run is stopped."
            raise InputError(Problem(f"{name}, line {line}", cause, _SHAPE)) from None
        yield line, value


def _rows_in(whole: Any, wanted: Wanted, name: str) -> list[Any]:
    """A list of rows, alone or beside other keys; or a table by column or by index, as pandas can save one."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    parts = list(whole.values())
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        names = list(map(str, whole["columns"]))
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in whole["data"]]
    if all(isinstance(part, dict) for part in parts) and parts:
        if all(map(str.isdigit, whole)) or columns_found([*parts[0]], wanted) > columns_found([*whole], wanted):
            return parts
        index = dict.fromkeys(chain.from_iterable(parts))
        return [{column: part.get(key) for column, part in whole.items()} for key in index]
    if len(parts) > 1 and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
    if wanted and columns_found([key for key in whole if not isinstance(whole[key], list)], wanted) == len(wanted):
        return [whole]
    if len(tables := [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]) != 1:
        cause = f"the whole file is one JSON object, which holds {len(tables) or 'no'} lists of rows."
        raise InputError(Problem(name, cause, _SHAPE))
    return tables[0]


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
