"""Folds and runs, in parts whose values, mean and spread give away no small one."""

from collections import Counter

import numpy as np

from evalsheet.arrays import Bools, Ints
from evalsheet.dataset.groups import Group, divide, split_by
from evalsheet.reading.keys import combine, set_apart
from evalsheet.reading.labels import Labels

FEWEST_HIDDEN = 3
"""A mean and a spread would give the values of two."""


def divide_repetitions(
    runs: dict[str, Labels], folds: dict[str, Labels], counted: Bools, min_group: int
) -> dict[str, list[Group]]:
    """Under "runs" and "folds", where there are any, with the small ones pooled. Those of no weight are left out."""
    views = {"runs": runs} if runs else {}
    if folds:
        views["folds"] = runs | folds
    if not views:
        return {}
    kept = np.sort(np.concatenate([part.index for part in split_by(runs | folds) if counted[part.index].any()]))
    views = {over: _take(columns, kept) for over, columns in views.items()}
    divided = divide(views, [], counted[kept], min_group, min_group)
    return {over: [Group(part.slice, kept[part.index]) for part in parts] for over, parts in divided.items()}


def copies_of_a_case(runs: Ints, ids: Ints | None) -> int:
    """How many runs score the usual case among the scored rows. With no id, each is taken to score them all."""
    if ids is None:
        return int(np.count_nonzero(np.bincount(runs)))
    cases = set_apart(ids[: len(runs)])
    return round(len(np.unique(combine(cases, runs))) / len(np.unique(cases)))


def to_average(parts: list[Group], columns: dict[str, Labels], counted: Bools, min_group: int) -> list[Group]:
    """The pool counts as one part, unless its members can be averaged unseen. Those are given no slice.

    The mean weighs parts alike and the pooled value by their rows, so the two together tell parts of different sizes
    apart. Each size must therefore hold enough rows.
    """
    *named, last = parts
    members = [last.index[part.index] for part in split_by(_take(columns, last.index))]
    sizes = Counter(np.count_nonzero(counted[index]) for index in members)
    if len(members) < FEWEST_HIDDEN or any(size * number < min_group for size, number in sizes.items()):
        return parts
    return [*named, *(Group({}, index) for index in members)]


def _take(columns: dict[str, Labels], index: Ints) -> dict[str, Labels]:
    return {name: labels.take(index) for name, labels in columns.items()}
