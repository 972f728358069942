"""Columns to break the results down by. One that restates the outcome would only show a gap that it made itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Ints
from evalsheet.guessing import names
from evalsheet.guessing.guess import Guess
from evalsheet.guessing.restating import RESTATED, goodman_kruskal, has_few_runs
from evalsheet.guessing.survey import Column, Survey

MOST_GROUPINGS = 6
MOST_LEVELS, MOST_NUMBERED_LEVELS = 60, 12
LONGEST_NAME = 60


def guess_groups(guesses: list[Guess], file: Survey) -> tuple[list[str | dict[str, Any]], list[str]]:
    """The groups, and the names of the columns that are passed over because they restate the outcome."""
    found = {column: group for column in file.columns if (group := _as_group(column))}
    # That a model decides by sex alone is for the report to show.
    suspects = [column for column in found if not column.is_named(names.PERSONAL)]
    restating = [column for column in suspects if any(_restates(column, guess) for guess in guesses)]
    groups = [group for column, group in found.items() if column not in restating]
    return groups[:MOST_GROUPINGS], [column.name for column in restating]


def _as_group(column: Column) -> str | dict[str, Any] | None:
    if names.as_truth(column) > 1.5 or names.as_output(column) == 2 or column.is_date:
        return None
    if column.is_named(f"{names.GRADE} {names.RESIDUAL} label outcome answer incorrect wrong filter epoch repeat"):
        return None
    most = min(MOST_NUMBERED_LEVELS if column.is_numeric else MOST_LEVELS, len(column.values) // 10)
    if 2 <= len(column.levels) <= most and not column.has_fractions:
        return column.name if max(map(len, column.levels)) <= LONGEST_NAME else None
    if column.is_named("age") and column.is_numeric and np.nanmax(column.numbers) > 20:
        edges = np.unique((np.nanquantile(column.numbers, [0.25, 0.5, 0.75]) / 5).round() * 5)
        return {"column": column.name, "bins": [int(edge) for edge in edges]}
    return None


def _restates(group: Column, guess: Guess) -> bool:
    if any(_follows_from(group.codes, order) for order in _orders(guess)):
        return True
    outcomes = [column.codes for column in guess.outcomes if len(column.levels) <= MOST_LEVELS]
    if guess.truth and guess.output:
        outcomes.append((guess.truth.labels == guess.output.labels).astype(np.int64))
    return len(group.levels) <= MOST_LEVELS and any(goodman_kruskal(group.codes, each) > RESTATED for each in outcomes)


def _orders(guess: Guess) -> Iterator[list[NDArray[Any]]]:
    """Ways to sort the rows by their outcome: by the truth, the prediction, both, and the error."""
    columns = filter(None, (guess.output, guess.truth))
    both: list[NDArray[Any]] = [column.numbers if column.is_numeric else column.codes for column in columns]
    yield from ([each] for each in both)
    if len(both) == 2:
        yield from (both, [both[0] - both[1]], [np.abs(both[0] - both[1])])


def _follows_from(group: Ints, keys: list[NDArray[Any]]) -> bool:
    """In that order the group falls into a few runs, as bands of a score do, or TP, FP, TN and FN."""
    shuffle = np.random.default_rng(0).random(len(group))
    return has_few_runs(group[np.lexsort([shuffle, *keys])], group[np.argsort(shuffle)])
