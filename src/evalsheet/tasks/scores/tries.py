"""Whether rows that share an id are tries at one item. Where the file cannot show that, the user is asked."""

from typing import NoReturn

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.dataset.harness import codes_of, differs_within
from evalsheet.dataset.items import QUESTION, Items, called, differs_where_filled, name_pattern
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import combine, set_apart
from evalsheet.reading.numbers import parse_numbers
from evalsheet.reading.table import Table
from evalsheet.tasks.scores.card import ScoresCard

_TRY = name_pattern(
    "((n|num)_)?(sample|epoch|try|attempt|trial|seed|rep|repeat|repetition|replicate|completion|generation|gen|rollout|"
    "draw|run|iteration|iter|response|candidate|solution)(_(id|idx|index|no|num|number))?|index|idx|i|j|k|n"
)


def find_tries(card: ScoresCard, table: Table, id_column: str, items: Items) -> Ints:
    """Rows that share a code are samples of one item, from one model and one prompt."""
    assert items.ids is not None
    if not items.repeats:
        return set_apart(items.ids)
    return _tries(table, card, id_column, items.repeats.keys, items.repeats.other_columns)


def _tries(table: Table, card: ScoresCard, id_column: str, keys: Ints, others: list[str]) -> Ints:
    """Rows of one key are tries, unless something else that the file holds could be why there are several."""
    for name in called(others, QUESTION):
        if differs_where_filled(table, keys, name):
            _ask(table, id_column, name)
    numbering = [card.tries] if card.tries and card.tries in table.columns else called(others, _TRY)
    numbered = [name for name in numbering if name == card.tries or _is_crossed(keys, codes_of(table, [name]))]
    left = combine(keys, codes_of(table, numbered)) if numbered else keys
    for name in others:
        if name not in numbering and _is_crossed(left, values := codes_of(table, [name])):
            if name != card.time_column:
                _ask(table, id_column, name)
            keys, left = combine(keys, values), combine(left, values)
    if not (numbered or card.k) and _thins_out(table, id_column, keys):
        cause = "low ids are on more rows than high ones, as where several benchmarks each number their own items."
        fix = "Add a column `benchmark` that says which, or remove `id`. If the rows are tries, give `k`."
        raise InputError(Problem(f"{table.name}, column {quote(id_column)}", cause, fix))
    return keys


def _is_crossed(keys: Ints, values: Ints) -> bool:
    """Whether the column was laid out before the run, as models or benchmarks are, and is no outcome of it.

    Then some key has all of its values, and each value is on equally many rows of every key that has it.
    """
    if not differs_within(keys, values) or (kinds := int(values.max()) + 1) > np.bincount(keys).max():
        return False
    cells, sizes = np.unique(keys * kinds + values, return_counts=True)
    values_of_key = np.bincount(cells // kinds)
    # One odd answer among samples that otherwise agree is no design.
    is_common = np.count_nonzero(values_of_key > 1) > 1 or len(values_of_key) == 1
    return bool(is_common and values_of_key.max() == kinds and not differs_within(cells % kinds, sizes))


def _thins_out(table: Table, id_column: str, keys: Ints) -> bool:
    """Whether the ids are numbers whose rows get fewer as they rise, by more than one unfinished item explains."""
    sizes = np.bincount(keys)
    if np.count_nonzero(sizes[sizes > 0] < sizes.max()) < 5:
        return False
    numbers = parse_numbers(table.columns[id_column], "point")[0]
    return bool(np.isfinite(numbers).all() and (np.diff(sizes[keys[np.argsort(numbers)]]) <= 0).all())


def _ask(table: Table, id_column: str, name: str) -> NoReturn:
    cause = f"rows with one {quote(id_column)} differ in this column, so they may not be tries at one item."
    fix = (
        f"If they are tries, add `tries: {name}`. If they are different items, remove `id` or give each its own. If "
        "they are different models or settings, choose one with `where`. If they are one item put in different ways, "
        f"write `cluster: {id_column}` in place of `id`."
    )
    raise InputError(Problem(f"{table.name}, column {quote(name)}", cause, fix))
