"""JSON Lines, or a table in one JSON value. A dotted path, such as `doc.subject` or `resps.0.0`, reaches into a row."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from evalsheet.card.fields import Pattern
from evalsheet.errors import InputError, Problem
from evalsheet.reading.cells import as_column
from evalsheet.reading.source import Source
from evalsheet.reading.table import GLIMPSE_ROWS, Request, Table, Wanted, columns_found
from evalsheet.text import decode, fold, printable

BATCH, MOST_DEPTH = 1000, 10
Route = tuple[str | int, ...]
_SHAPE = 'Save one object for each row, one to a line or in an array, as pandas does with `orient="records"`.'


def read_json(source: Source, request: Request) -> Table:
    name, (text, encoding) = source.name, decode(source.data, source.name, request.encoding)
    if re.match(r"\s*\{.+\n\s*\{", text):
        form, word, records = "JSON Lines", "line", _values(text.split("\n"), name)
    else:
        rows = [row for _, whole in _values([text], name) for row in _rows_in(whole, request.wanted, name)]
        form, word, records = "JSON", "record", enumerate(rows, 1)
    cells: dict[str, list[Any]] = defaultdict(list)
    lines: list[int] = []
    while batch := dict(islice(records, BATCH)):
        if odd := [number for number, record in batch.items() if type(record) is not dict]:
            raise InputError(Problem(f"{name}, {word} {odd[0]}", "this is not a JSON object.", _SHAPE))
        if not lines:
            chosen = _choose([*batch.values()], request, name)
        lines += batch
        for column, route in chosen.items():
            cells[column] += _reach(batch.values(), route)
    if not lines:
        raise InputError(Problem(name, "the file is empty.", _SHAPE))
    columns = {column: as_column(values) for column, values in cells.items()}
    return Table(name, columns, f"{form} in {encoding}", lambda row: f"{word} {lines[row]}")


def _values(texts: list[str], name: str) -> Iterator[tuple[int, Any]]:
    parse = json.JSONDecoder().raw_decode  # A third quicker than `loads`, on short lines.
    for number, text in filter(itemgetter(1), enumerate(map(str.strip, texts), 1)):
        try:
            value, end = parse(text)
            yield number, value if end == len(text) else json.loads(text)
        except (ValueError, RecursionError) as error:
            cause = f"this is not valid JSON, with one value to a line or to the file: {getattr(error, 'msg', error)}."
            if text.startswith(("{", "[")) and not text.rstrip(",").endswith(("}", "]")):
                cause = f"this is not a whole JSON {'array' if text[0] == '[' else 'object'}: it is cut short."
            line = number + getattr(error, "lineno", 1) - 1
            raise InputError(Problem(f"{name}, line {line}", cause, _SHAPE)) from None


def _rows_in(whole: Any, wanted: Wanted, name: str) -> list[Any]:
    """A list of rows, alone or beside other keys; or a table by column, by index or split, as pandas saves one."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    parts, is_split = list(whole.values()), whole.keys() - {"index"} == {"columns", "data"}
    if is_split and all(type(each) is list for each in chain(parts, whole["data"])):
        return [dict(zip(map(str, whole["columns"]), row, strict=False)) for row in whole["data"]]
    if all(isinstance(part, dict) for part in parts):
        if all(map(str.isdigit, whole)) or columns_found([*parts[0]], wanted) > columns_found([*whole], wanted):
            return parts
        return [{column: part.get(key) for column, part in whole.items()} for key in dict.fromkeys(chain(*parts))]
    if len(parts) > 1 and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
    if wanted and columns_found([*map(_dotted, _routes(whole, (), ()))], wanted) == len(wanted):
        return [whole]
    if len(tables := [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]) != 1:
        cause = f"the whole file is one JSON object, which holds {len(tables) or 'no'} lists of rows."
        raise InputError(Problem(name, cause, _SHAPE))
    return tables[0]


def _choose(records: list[Any], request: Request, name: str) -> dict[str, Route]:
    lists = {fold(column.list_column or "") for column in request.wanted if isinstance(column, Pattern)}
    routes = list(dict.fromkeys(route for record in records for route in _routes(record, (), lists)))
    positions = request.choose([*map(_dotted, routes)], lambda i: _reach(records[:GLIMPSE_ROWS], routes[i]), name)
    return {column: routes[position] for column, position in positions.items()}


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
