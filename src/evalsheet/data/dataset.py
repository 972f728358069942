"""The rows to be scored, with what every task needs from them: weights and groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints
from evalsheet.data.columns import Columns
from evalsheet.data.groups import Group, bin_numbers, name_blanks, split_into_groups
from evalsheet.data.labels import Labels, as_text
from evalsheet.errors import InputError, Problem


@dataclass(frozen=True)
class Dataset:
    order: Ints
    """The table's rows that are scored, in the order that every other array here uses."""
    weights: Floats | None
    groupings: dict[tuple[str, ...], list[Group]]
    dropped: int

    def __len__(self) -> int:
        return len(self.order)


def build_dataset(columns: Columns, sort_by: list[NDArray[Any]]) -> Dataset:
    """Read the shared columns, stop on any fault so far, and put the rows in an order set by their values."""
    card = columns.card
    weights = _read_weights(columns, card.weight) if card.weight else None
    labels = {name: _read_group(columns, name) for name in {p.column: 0 for parts in card.groups for p in parts}}
    if card.id:
        _refuse_repeated_ids(columns, card.id)
    columns.raise_problems()

    order = np.argsort(
        sort_by[0] if len(sort_by) == 1 else _hash_rows(sort_by + ([] if weights is None else [weights]))
    )
    order = order[~columns.dropped[order]]
    sizes = np.ones(len(order)) if weights is None else weights[order]
    if not sizes.any():
        cause = "no row is left to score: each one has a blank or a weight of zero."
        raise InputError(Problem(columns.table.name, cause, "Check that the card names the right columns."))
    labels = {name: Labels(column.codes[order], column.names) for name, column in labels.items()}
    groupings: dict[tuple[str, ...], list[Group]] = {}
    for parts in card.groups:
        crossed = {part.column: labels[part.column] for part in parts}
        if set(crossed) not in map(set, groupings):
            others = [column for name, column in labels.items() if name not in crossed]
            groupings[tuple(crossed)] = split_into_groups(crossed, others, sizes, card.min_group)
    return Dataset(order, None if weights is None else sizes, groupings, int(columns.dropped.sum()))


def _read_weights(columns: Columns, name: str) -> Floats:
    weights = columns.numbers(name)
    columns.reject(name, weights < 0, "the weight {} is negative", "Use weights of zero or more.")
    extreme = (weights > 1e30) | ((weights > 0) & (weights < 1e-30))
    columns.reject(name, extreme, "the weight {} is outside 1e-30 to 1e30", "Rescale the weights, or use zero.")
    return weights


def _read_group(columns: Columns, name: str) -> Labels:
    if edges := columns.card.bins.get(name):
        return name_blanks(bin_numbers(columns.numbers(name, required=False), edges))
    labels = columns.labels(name, "An id belongs under `id`. Group a number with {column: ..., bins: [...]}.")
    if labels.merged:
        columns.notes.append(f"In “{name}”, names that differ only by letter case or spacing were merged.")
    return name_blanks(labels)


def _refuse_repeated_ids(columns: Columns, name: str) -> None:
    ids = pc.utf8_trim_whitespace(as_text(columns.table.columns[name])).combine_chunks()
    codes = np.asarray(ids.dictionary_encode().indices)
    # Codes count up in order of first appearance, so a repeat is one that sets no new record.
    repeated = np.append(False, codes[1:] <= np.maximum.accumulate(codes)[:-1]) & (
        np.asarray(pc.binary_length(ids)) > 0
    )
    fix = "Keep one row for each id. The intervals need independent rows, and would be too narrow with repeats."
    columns.reject(name, repeated, "the id {} is on an earlier row too", fix)


def _hash_rows(arrays: list[NDArray[Any]]) -> NDArray[np.uint64]:
    """One key from several columns, because sorting it is many times quicker than sorting by each in turn."""
    key = np.zeros(len(arrays[0]), np.uint64)
    for values in arrays:
        key = (key ^ (values + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(32)
    return key
