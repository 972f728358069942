"""The rows, with what every task needs from them: weights, groups, parts, and what ties them together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints
from evalsheet.data.columns import TRAINING, VALIDATION, Columns
from evalsheet.data.groups import Group, bin_numbers, name_blanks, split_into_groups
from evalsheet.data.keys import NONE, read_keys, repeats
from evalsheet.data.labels import Labels
from evalsheet.data.order import canonical_order
from evalsheet.data.timeline import Timeline, read_timelines
from evalsheet.errors import InputError, Problem


@dataclass(frozen=True)
class Part:
    """The training or the validation rows."""

    name: str
    index: Ints
    has_truth: bool
    has_predictions: bool


@dataclass(frozen=True)
class Dataset:
    order: Ints
    """The table's rows, with the scored ones first, in the order that every other array here uses."""
    scored: int
    weights: Floats | None
    groupings: dict[tuple[str, ...], list[Group]]
    dropped: int
    training: Part | None
    validation: Part | None
    ids: Ints | None
    clusters: Ints | None
    timelines: list[Timeline]
    folds: Labels | None
    runs: Labels | None


def build_dataset(columns: Columns, sort_by: NDArray[Any], values: list[NDArray[Any]]) -> Dataset:
    """Read the shared columns, stop on any fault so far, and sort the rows. The task's `values` break ties."""
    card = columns.card
    weights = _read_weights(columns, card.weight) if card.weight else None
    labels = {name: _read_group(columns, name) for name in {p.column: 0 for parts in card.groups for p in parts}}
    ids = read_keys(columns.table.columns[card.id])[0] if card.id else None
    clusters = _read_clusters(columns, card.cluster) if card.cluster else None
    folds, runs = (_read_repetition(columns, name) if name else None for name in (card.fold, card.run))
    timelines = read_timelines(columns)
    columns.raise_problems()

    design = [weights, clusters, ids if ids is not None and repeats(ids) else None]
    design += [*(labels.codes for labels in (folds, runs) if labels), *(line.values for line in timelines)]
    ties_by = values + [array for array in design if array is not None]
    order = canonical_order(sort_by, ties_by, [column.codes for column in labels.values()])
    order = order[~columns.dropped[order]]
    if card.split:
        order = order[np.argsort(columns.roles[order], kind="stable")]
    scored = int(np.count_nonzero(columns.scored & ~columns.dropped))
    weights = None if weights is None else weights[order]
    sizes = np.ones(scored) if weights is None else weights[:scored]
    if not sizes.any():
        cause = "no row is left to score: each one has a blank or a weight of zero."
        raise InputError(Problem(columns.table.name, cause, "Check that the card names the right columns."))
    return Dataset(
        order=order,
        scored=scored,
        weights=weights,
        groupings=_group(columns, {name: column.take(order[:scored]) for name, column in labels.items()}, sizes),
        dropped=int(columns.dropped.sum()),
        training=_part(columns, TRAINING, order, weights),
        validation=_part(columns, VALIDATION, order, weights),
        ids=None if ids is None else ids[order],
        clusters=None if clusters is None else clusters[order],
        timelines=[timeline.take(order) for timeline in timelines],
        folds=folds and folds.take(order),
        runs=runs and runs.take(order),
    )


def _group(columns: Columns, labels: dict[str, Labels], weights: Floats) -> dict[tuple[str, ...], list[Group]]:
    groupings: dict[tuple[str, ...], list[Group]] = {}
    for parts in columns.card.groups:
        crossed = {part.column: labels[part.column] for part in parts}
        if set(crossed) not in map(set, groupings):
            others = [column for name, column in labels.items() if name not in crossed]
            groupings[tuple(crossed)] = split_into_groups(crossed, others, weights, columns.card.min_group)
    return groupings


def _part(columns: Columns, role: int, order: Ints, weights: Floats | None) -> Part | None:
    if not columns.part_names.get(role) or not len(index := np.flatnonzero(columns.roles[order] == role)):
        return None
    has_truth = (role, "truth") not in columns.unfilled and (weights is None or bool(weights[index].any()))
    has_predictions = has_truth and not {(role, "score"), (role, "prediction")} & columns.unfilled
    return Part(columns.part_names[role], index, has_truth, has_predictions)


def _read_weights(columns: Columns, name: str) -> Floats:
    weights = columns.numbers(name)
    columns.reject(name, weights < 0, "the weight {} is negative", "Use weights of zero or more.")
    extreme = (weights > 1e30) | ((weights > 0) & (weights < 1e-30))
    columns.reject(name, extreme, "the weight {} is outside 1e-30 to 1e30", "Rescale the weights, or use zero.")
    return np.nan_to_num(weights, nan=1)


def _read_group(columns: Columns, name: str) -> Labels:
    if edges := columns.card.bins.get(name):
        return name_blanks(bin_numbers(columns.numbers(name, required=False), edges))
    labels = columns.labels(name, "An id belongs under `id`. Group a number with {column: ..., bins: [...]}.")
    if labels.merged:
        columns.notes.append(f"In “{name}”, names that differ only by letter case or spacing were merged.")
    return name_blanks(labels)


def _read_clusters(columns: Columns, name: str) -> Ints:
    codes = read_keys(columns.table.columns[name], any_case=True, blanks=("",))[0]
    columns.require(name, codes == NONE)
    return codes


def _read_repetition(columns: Columns, name: str) -> Labels:
    labels = columns.labels(name, "With so many, leave the key out: the pooled results are the same.")
    columns.require(name, labels.where([not label for label in labels.names]))
    return labels
