"""Columns that the card does not name, and that would make the results wrong if they were passed over."""

import re

import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.schema import Card
from evalsheet.dataset.columns import TEST, TRAINING, Columns
from evalsheet.dataset.splits import USUAL_NAMES
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import read_keys, set_apart
from evalsheet.reading.labels import as_text
from evalsheet.text import fold

_PARTS = {name: role for role, names in USUAL_NAMES.items() for name in names}
_PERSON = re.compile(
    r"(patient|participant|person|user|customer|client|speaker|student|member|household|account|applicant|borrower)"
    r"[\W_]?(id|no|number|key)?|subject[\W_]?(id|no|number|key)"
)


def could_matter(card: Card, name: str, first_values: list[str]) -> bool:
    return could_be_split(card, first_values) or (not card.cluster and _names_people(name))


def could_be_split(card: Card, first_values: list[str]) -> bool:
    return not card.split and _are_parts(first_values)


def refuse_undeclared_split(columns: Columns) -> None:
    """Scoring the training rows with the test rows would flatter the model."""
    card, table = columns.card, columns.table
    if card.split:
        return
    for name in _unnamed(columns):
        if not _are_parts(as_text(table.columns[name][:50]).to_pylist()):
            continue
        values = as_text(table.columns[name]).unique().to_pylist()
        if _are_parts(values) and {TRAINING, TEST} <= {_PARTS.get(fold(value)) for value in values}:
            cause = "it marks some rows as training rows, which would be scored with the test rows."
            fix = f"Add `split: {name}` to the card. If it means something else, list it under `groups`."
            raise InputError(Problem(f"{table.name}, column {quote(name)}", cause, fix))


def undeclared_people(columns: Columns) -> dict[str, Ints]:
    """Each column that may say whose row it is, as codes."""
    if columns.card.cluster:
        return {}
    names = filter(_names_people, _unnamed(columns))
    return {name: set_apart(read_keys(columns.table.columns[name], any_case=True)[0]) for name in names}


def _unnamed(columns: Columns) -> list[str]:
    """A column of lists or mappings says nothing about a row's part or person."""
    named, table = columns.card.columns(), columns.table
    return [name for name, values in table.columns.items() if name not in named and not pa.types.is_nested(values.type)]


def _are_parts(values: list[str]) -> bool:
    found = set(map(fold, values)) - {""}
    return bool(found) and found <= _PARTS.keys()


def _names_people(name: str) -> bool:
    return bool(_PERSON.fullmatch(fold(name)))
