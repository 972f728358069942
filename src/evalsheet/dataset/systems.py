"""A long table, with one row for each model and case, taken apart into a table for each model."""

from dataclasses import replace

import numpy as np

from evalsheet.card.schema import Card, is_reserved
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, Problem, quote, suggest
from evalsheet.reading.labels import Labels, is_blank, parse_labels, spell
from evalsheet.reading.table import Table

MOST_SYSTEMS = 50


def split_systems(whole: Columns) -> Columns:
    """The model's own rows, under a card in which each other system is a rival with a file of its own."""
    card, table = whole.card, whole.table
    assert card.systems
    column = card.systems.column
    fix = "Name the column that says which model a row is of, and choose some of them with `where`."
    labels = parse_labels(whole.encoded(column, fix, MOST_SYSTEMS), are_codes=True)
    whole.reject(column, is_blank(table.columns[column]), "the value is blank", "Say which model each row is of.")
    whole.raise_problems()
    ours = _find(labels, card.systems.ours, whole.source, ("systems", "ours"))
    names = {code: f"{name} system" if is_reserved(name) else name for code, name in enumerate(labels.names)}
    elsewhere = {name for name, rival in card.compare.items() if rival.has_a_source}
    for name in (name for name in card.compare if name not in elsewhere):
        names[_find(labels, name, whole.source, ("compare", name))] = name
    del names[ours]
    if both := sorted(elsewhere & set(names.values())):
        cause = f"{quote(both[0])} is a rival under `compare`, and a value of this column too."
        raise InputError(Problem(f"{table.name}, column {quote(column)}", cause, "Rename the one under `compare`."))

    columns = Columns(table.take(np.flatnonzero(labels.codes == ours)), _with_rivals(card, table, names), whole.source)
    columns.inputs, columns.notes = whole.inputs, whole.notes
    for code, name in names.items():
        rows = table.take(np.flatnonzero(labels.codes == code))
        columns.systems[name] = replace(rows, name=f"{table.name} (the rows of {quote(labels.names[code])})")
    columns.notes.append(f"The model is the rows in which “{column}” is “{labels.names[ours]}”.")
    return columns


def _find(labels: Labels, name: str, source: CardSource, keys: tuple[str, str]) -> int:
    for spelling in (str, lambda text: spell(text).casefold()):
        if len(found := [code for code, each in enumerate(labels.names) if spelling(each) == spelling(name)]) == 1:
            return found[0]
    raise InputError(source.problem(keys, f"no row is of the system {quote(name)}.", suggest(name, labels.names)))


def _with_rivals(card: Card, table: Table, names: dict[int, str]) -> Card:
    keys = card.model_dump(exclude_unset=True)
    declared = keys.get("compare", {})
    systems = {name: declared.get(name, {}) | {"file": table.name} for name in names.values()}
    return type(card).model_validate(keys | {"compare": declared | systems})
