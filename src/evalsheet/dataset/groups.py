"""Subgroups, their intersections, and the pool that hides the small ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from typing import TypeVar

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, renumber, rows_by_code, sum_by
from evalsheet.dataset.overlaps import small_cuts
from evalsheet.reading.labels import Labels
from evalsheet.results import POOL

MISSING = "(missing)"
Key = TypeVar("Key")
Counted = Bools | Ints
"""Whether each row counts towards `min_group` or, for merged rows, how many times."""


@dataclass(frozen=True)
class Group:
    slice: dict[str, str]
    index: Ints

    @property
    def is_pool(self) -> bool:
        return set(self.slice.values()) == {POOL}


def bin_numbers(values: Floats, edges: list[float]) -> Labels:
    """Bins hold their lower edge, as ages do."""
    texts = [f"{edge:.15g}" for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(texts)]
    names = [f"under {texts[0]}", *between, f"{texts[-1]} and over", ""]
    return Labels(np.where(np.isnan(values), len(names) - 1, np.searchsorted(edges, values, "right")), names)


def name_blanks(labels: Labels) -> Labels:
    """Give blanks a group of their own, so that the groups' rows add up."""
    names = [name or MISSING for name in labels.names]
    first = {name: code for code, name in reversed(list(enumerate(names)))}
    return Labels(np.array([first[name] for name in names], np.int32)[labels.codes], names)


def divide(
    views: dict[Key, dict[str, Labels]], settled: Iterable[list[Group]], counted: Counted, min_group: int, fewest: int
) -> dict[Key, list[Group]]:
    """For each view's crossed columns, the groups that may be shown and then the pool of the others.

    Subtracting one view from another, or from a division that is `settled` already, never leaves under `min_group`
    rows. Rows of no weight hide nobody, so are not `counted`. The views' own groups have at least `fewest` rows,
    which is more where runs repeat each case.
    """
    columns = {name: labels for view in views.values() for name, labels in view.items()}
    divided = {
        key: _split(view, [labels for name, labels in columns.items() if name not in view], counted, fewest)
        for key, view in views.items()
    }
    for other in settled:
        divided = {key: _apart(groups, other, counted, min_group) for key, groups in divided.items()}
    for pair in combinations(divided, 2):
        # The finer one loses less by pooling two of its groups. Of two alike, the one listed later gives way.
        coarser, finer = sorted(pair, key=lambda key: len(divided[key]))
        divided[finer] = _apart(divided[finer], divided[coarser], counted, fewest)
    return divided


def group_of_row(groups: Sequence[Group], rows: int) -> Ints:
    codes = np.zeros(rows, np.int32)
    for code, group in enumerate(groups):
        codes[group.index] = code
    return codes


def _apart(groups: list[Group], other: list[Group], counted: Counted, min_group: int) -> list[Group]:
    """These groups, with as many more of them pooled as it takes to keep them from nearly matching the other's."""
    is_counted = counted.astype(bool, copy=False)
    theirs = group_of_row(other, len(counted))[is_counted]
    counts = None if counted.dtype == bool else counted[is_counted].astype(int)
    while cuts := small_cuts(group_of_row(groups, len(counted))[is_counted], theirs, min_group, counts):
        pooled = np.array([group.is_pool for group in groups])
        sizes = np.array([len(group.index) if counts is None else counted[group.index].sum() for group in groups])
        for side in (side for cut in cuts for side in cut):
            if not pooled[side].any():
                pooled[side[sizes[side].argmin()]] = True
        pool = np.sort(np.concatenate([groups[code].index for code in np.flatnonzero(pooled)]))
        groups = [
            *(groups[code] for code in np.flatnonzero(~pooled)),
            Group(dict.fromkeys(groups[0].slice, POOL), pool),
        ]
    return groups


def _split(columns: dict[str, Labels], others: list[Labels], counted: Counted, min_group: int) -> list[Group]:
    """The groups that are large enough, then the pool.

    `others` are the other views' columns. One that these nest in, as sites do in regions, is a parent too.
    """
    cell_of_row, levels = _cross(list(columns.values()))
    sizes = np.bincount(cell_of_row, counted, len(levels)).astype(float)
    names = [[labels.names[code] for code, labels in zip(cell, columns.values(), strict=True)] for cell in levels]
    named_as_pool = np.array([set(cell) == {POOL} for cell in names])

    enclosing = [outer for labels in others if (outer := _one_code_each(cell_of_row, labels.codes)) is not None]

    @cache
    def shown_as(axes: tuple[int, ...]) -> Ints:
        """Each cell's group when only these columns are crossed, with -1 for the pool."""
        if not axes:
            return np.zeros(len(levels), int)
        _, first, group = np.unique(levels[:, axes], axis=0, return_index=True, return_inverse=True)
        parents = [shown_as(fewer)[first] for count in range(len(axes)) for fewer in combinations(axes, count)]
        parents += [outer for by_cell in enclosing if (outer := _one_code_each(group, by_cell)) is not None]
        group_sizes = sum_by(group, sizes, len(first))
        hidden = _hide(group_sizes, (group_sizes < min_group) | named_as_pool[first], parents, min_group)
        return np.where(hidden[group], -1, group)

    shown = shown_as(tuple(range(len(columns))))
    slices = [dict(zip(columns, names[cell], strict=True)) for cell in np.flatnonzero(shown >= 0)]
    position = np.where(shown < 0, len(slices), np.cumsum(shown >= 0) - 1)
    indexes = rows_by_code(position.astype(np.min_scalar_type(len(slices)))[cell_of_row])
    return [Group(*group) for group in zip([*slices, dict.fromkeys(columns, POOL)], indexes, strict=False)]


def split_by(columns: dict[str, Labels]) -> list[Group]:
    """Every combination that occurs, however small."""
    cell_of_row, levels = _cross(list(columns.values()))
    slices = [{name: columns[name].names[code] for name, code in zip(columns, cell, strict=True)} for cell in levels]
    return [Group(*group) for group in zip(slices, rows_by_code(cell_of_row), strict=True)]


def _cross(columns: list[Labels]) -> tuple[Ints, Ints]:
    """Each row's cell among the combinations that occur, and each cell's code in every column."""
    shape = [len(labels.names) for labels in columns]
    combined = np.ravel_multi_index([labels.codes for labels in columns], shape)
    if np.prod(shape) <= len(combined):
        cells, cell_of_row = np.flatnonzero(np.bincount(combined)), renumber(combined)
    else:
        cells, cell_of_row = np.unique(combined, return_inverse=True)
    return cell_of_row, np.column_stack(np.unravel_index(cells, shape))


def _one_code_each(groups: Ints, codes: Ints) -> Ints | None:
    """The code that each group's members share, or None if some group's differ."""
    shared = np.zeros(groups.max() + 1, codes.dtype)
    shared[groups] = codes
    return shared if (shared[groups] == codes).all() else None


def _hide(sizes: Floats, hidden: Bools, parents: list[Ints], min_group: int) -> Bools:
    """Hide more groups until what is hidden in each parent is too large to reveal anyone by subtraction."""
    while True:
        before = hidden.sum()
        for parent in parents:
            parent = parent + 1
            concealed = sum_by(parent, np.where(hidden, sizes, 0), 0)
            has_hidden = sum_by(parent, hidden.astype(float), 0) > 0
            for code in np.flatnonzero(has_hidden & (concealed < min_group)):
                candidates = np.flatnonzero((parent == code) & ~hidden)
                if len(candidates):
                    hidden[candidates[np.argmin(sizes[candidates])]] = True
        if hidden.sum() == before:
            return hidden
