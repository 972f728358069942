"""From a source to its columns: read it, keep the rows that the card asks for, and give each its role."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools
from evalsheet.card.protocol import File
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.harness import columns_to_find, number_filters, refuse_mixed_filters
from evalsheet.dataset.items import tells_items_apart
from evalsheet.dataset.splits import read_shift, read_split
from evalsheet.dataset.summaries import refuse_summary_rows
from evalsheet.dataset.systems import split_systems
from evalsheet.dataset.timeline import could_be_time
from evalsheet.dataset.undeclared import could_matter, refuse_undeclared_split
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.reading.keys import read_keys
from evalsheet.reading.labels import as_text, meaning, parse_labels, twin_codes
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import Request, Table, Wanted, Worthwhile
from evalsheet.text import fold, tidy
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import listing


def open_predictions(predictions: PredictionsSource, card: Card, source: CardSource) -> Columns:
    request, listed = request_for(card), dict.fromkeys([] if card.explores_all else card.explore, "explore")
    whole = read_table(predictions, replace(request, wanted={**listed, **request.wanted}))
    columns = select_rows(whole, card, source)
    assign_roles(columns)
    return columns


def request_for(card: Card) -> Request:
    """The card's columns, and any other that could change the result."""

    def also(name: str, values: list[str]) -> bool:
        is_time = not card.time and could_be_time(name, values)
        return (
            is_time
            or card.explores(name)
            or card.may_have_overlooked(name)
            or could_matter(card, name, values)
            or tells_items_apart(card, name, values)
        )

    return Request(columns_to_find(card), also, card.sheet, card.encoding)


def select_rows(whole: Table, card: Card, source: CardSource) -> Columns:
    columns = Columns(selected(whole, card, every_value=True), card, source)
    columns.inputs["predictions"] = whole
    if card.where:
        columns.notes.append(where_note(card, len(columns.table), len(whole)))
    if card.where and card.benchmark_column:
        columns.notes += _emptied(whole, columns.table, card.benchmark_column)
    return split_systems(columns) if card.systems else columns


def where_note(card: Card, kept: int, rows: int) -> str:
    rule = listing(f"“{name}” is {' or '.join(f'“{v}”' for v in values)}" for name, values in card.where.items())
    return f"Only rows where {rule} are used: {kept:,} of {rows:,}."


def _emptied(whole: Table, kept: Table, column: str) -> Iterator[str]:
    before, after = (set(as_text(table.columns[column]).unique().to_pylist()) for table in (whole, kept))
    if lost := len(before - after):
        yield f"That leaves out {count(lost, 'whole benchmark')} of {len(before):,}."


def assign_roles(columns: Columns) -> None:
    """Say which rows are for training and which are scored, and refuse any that are no cases at all."""
    card = columns.card
    refuse_mixed_filters(columns.table, card)
    if not columns.merged:
        refuse_summary_rows(columns)
    refuse_undeclared_split(columns)
    if card.split:
        read_split(columns, card.split)
    if card.shift:
        read_shift(columns, card.shift)


def open_other(
    columns: Columns,
    role: str,
    file: File,
    wanted: Wanted,
    shared: Iterable[str | None] = (),
    also: Worthwhile | None = None,
) -> Table:
    """Another file of the card's. Where it has them, the `shared` columns and those of `where` are read too."""
    shared = (*shared, *columns.card.where_columns, columns.card.benchmark_column)
    spelling = {fold(name): name for name in shared if name}
    assert file.file

    def is_worthwhile(name: str, top: list[str]) -> bool:
        return fold(name) in spelling or bool(also and also(name, top))

    request = Request(wanted, is_worthwhile, file.sheet, file.encoding or columns.card.encoding)
    table = columns.inputs[role] = read_table(columns.source.folder / file.file, request)
    spelt = {name if name in wanted else spelling.get(fold(name), name): each for name, each in table.columns.items()}
    return selected(replace(table, columns=spelt), columns.card, every_value=False)


def selected(table: Table, card: Card, *, every_value: bool) -> Table:
    """The rows that meet the card's `where`, in those of its columns that the table has."""
    table = number_filters(table, card)
    for name in dict.fromkeys(card.where_columns):
        if name in table.columns:
            is_kept = np.ones(len(table), bool)
            for rows, values, whose in _rules(table, card, name):
                place = f"{table.name}, column {quote(name)}{whose}"
                is_kept[rows] = _has(table.columns[name].filter(rows), values, place, every_value=every_value)
            table = table.take(np.flatnonzero(is_kept))
    return table


def _rules(table: Table, card: Card, name: str) -> Iterator[tuple[Bools, list[str], str]]:
    """For one column: some rows, the values that they may have, and which rows those are in words."""
    others = np.ones(len(table), bool)
    own = {benchmark: where[name] for benchmark, where in card.benchmark_filters.items() if name in where}
    if own and card.benchmark_column in table.columns:
        labels = parse_labels(as_text(table.columns[card.benchmark_column]).combine_chunks().dictionary_encode())
        for benchmark, values in own.items():
            if (rows := labels.where([fold(label) == fold(benchmark) for label in labels.names])).any():
                others &= ~rows
                yield rows, values, f", benchmark {quote(benchmark)}"
    if name in card.where and others.any():
        yield others, card.where[name], ""


def _has(cells: pa.ChunkedArray, values: list[str], place: str, *, every_value: bool) -> Bools:
    encoded = as_text(cells).combine_chunks().dictionary_encode()
    names = encoded.dictionary.to_pylist()
    found, wanted = read_keys(*map(_comparable, (names, values)), any_case=True, blanks=())
    absent = [value for value, code in zip(values, wanted, strict=True) if code not in found]
    if len(absent) == len(values) or (absent and every_value):
        cause = f"no row has {quote_all(absent)}, which `where` asks for."
        raise InputError(Problem(place, cause, suggest("".join(absent[:1]), names[:1000])))
    is_kept = np.isin(found, wanted) & ~_other_codes(names, values)
    return np.asarray(is_kept[np.asarray(encoded.indices)])


def _other_codes(names: list[str], asked: list[str]) -> Bools:
    """Where a column that is no flag has both `250` and `250.0`, asking for one does not bring the other."""
    is_flag = set(map(meaning, names)) <= {"0", "1", ""}
    twins = set() if is_flag else set(twin_codes(names))
    settled = {meaning(value) for value in asked if tidy(value) in twins}
    others = {twin for twin in twins - set(map(tidy, asked)) if meaning(twin) in settled}
    return np.array([tidy(name) in others for name in names], bool)


def _comparable(names: list[str]) -> pa.ChunkedArray:
    return pa.chunked_array([[meaning(name) for name in names]], pa.string())
