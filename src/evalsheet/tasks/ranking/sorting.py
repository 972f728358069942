"""From a model's lines to its lists, in trec_eval's order: by score, and then by the item's name, both falling."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Floats, Ints
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import repeated
from evalsheet.tasks.ranking.files import Lines
from evalsheet.tasks.ranking.lists import Judgments, Lists, Places, stretches

BATCH = 16_384
"""Lines at a time in the search for repeats, so that their table of names stays in the processor's cache."""


class Run(NamedTuple):
    lists: Lists
    unbroken: Lists
    """With its ties left open."""
    known: tuple[Ints, Ints]
    """The query and the item of each result that was judged for any query."""


def sort_results(lines: Lines, queries: Ints, judgments: Judgments, rows: Ints | None = None) -> Run:
    """`queries` has each line's code, which is past the judgments' last if it has none. `rows` chooses some lines."""
    scores, items = lines.values, lines.items
    if (is_blank := np.isnan(scores)).any():
        rows = np.flatnonzero(~is_blank) if rows is None else rows[~is_blank[rows]]
    if rows is not None or not _are_sorted(queries, scores):
        rows = np.arange(len(scores)) if rows is None else rows
        rows = rows[np.lexsort((-scores[rows], queries[rows]))]
        queries, scores, items = queries[rows], scores[rows], items.take(rows)
    starts, lengths = stretches(queries)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        looking_up = pool.submit(_look_up, items, judgments.names)
        cuts = [*starts[stretches(starts // BATCH)[0]], len(queries)]
        repeats = pool.map(partial(_first_repeat, queries, items), cuts, cuts[1:])
        if (repeat := next((line for line in repeats if line is not None), None)) is not None:
            raise _listed_twice(lines, int(repeat if rows is None else rows[repeat]))
    known, codes = looking_up.result()
    known, codes = (each[queries[known] < judgments.size] for each in (known, codes))
    pairs = queries[known], codes
    grades = judgments.grades_of(*pairs)
    # trec_eval takes a negative grade for an item that was not judged.
    judged, grades = known[grades >= 0], grades[grades >= 0]
    own = np.searchsorted(starts, judged, "right") - 1
    top, end = starts[own], starts[own] + lengths[own]
    first, last = (_edge_of_tie(scores, judged, limit) for limit in (top, end - 1))
    all_lengths = np.zeros(max(judgments.size, queries.max(initial=0) + 1), np.int64)
    all_lengths[queries[starts]] = lengths
    unbroken = Places(queries[judged], grades, first - top, last - first + 1)
    broken = unbroken._replace(above=_break_ties(items, judged, first, last) - top, tied=np.ones_like(top))
    settled, left_open = (Lists(judgments, places, all_lengths[: judgments.size]) for places in (broken, unbroken))
    return Run(settled, left_open, pairs)


def _are_sorted(queries: Ints, scores: Floats) -> bool:
    """Whether each query's lines are together, with the highest score first."""
    changes = queries[1:] != queries[:-1]
    heads = np.append(queries[:1], queries[1:][changes])
    return len(np.unique(heads)) == len(heads) and bool((changes | (scores[1:] <= scores[:-1])).all())


def _edge_of_tie(scores: Floats, lines: Ints, limits: Ints) -> Ints:
    """From each line towards its limit, the furthest line that has the same score. It is found by bisection."""
    near, far = lines, limits
    while (near != far).any():
        step = np.sign(far - near)
        middle = near + step * ((np.abs(far - near) + 1) // 2)
        is_same = scores[middle] == scores[lines]
        near, far = np.where(is_same, middle, near), np.where(is_same, far, middle - step)
    return near


def _break_ties(items: pa.ChunkedArray, lines: Ints, first: Ints, last: Ints) -> Ints:
    """Where each of these lines stands once the names in its tie are in falling order."""
    is_tied = last > first
    starts, index = np.unique(first[is_tied], return_index=True)
    sizes = (last - first + 1)[is_tied][index]
    members = np.arange(sizes.sum()) + np.repeat(starts - (sizes.cumsum() - sizes), sizes)
    is_member = np.zeros(len(items), bool)  # Arrow's `take` would first join all the chunks.
    is_member[members] = True
    ties = pa.table({"tie": np.repeat(starts, sizes), "item": items.filter(is_member)})
    moved = np.empty_like(members)
    moved[np.asarray(pc.sort_indices(ties, [("tie", "ascending"), ("item", "descending")]))] = members
    places = lines.copy()
    places[is_tied] = moved[np.searchsorted(members, lines[is_tied])]
    return places


def _look_up(items: pa.ChunkedArray, names: pa.Array) -> tuple[Ints, Ints]:
    """The lines whose items are among these names, and their places there."""
    codes = pc.index_in(items, names)
    return np.flatnonzero(pc.is_valid(codes)), np.asarray(codes.drop_null(), np.int64)


def _first_repeat(queries: Ints, items: pa.ChunkedArray, start: int, end: int) -> int | None:
    """Among some whole queries, a line whose item is on an earlier line of the same query."""
    encoded = items[start:end].combine_chunks().dictionary_encode()
    if len(encoded.dictionary) == end - start:
        return None
    pairs = queries[start:end].astype(np.int64) * len(encoded.dictionary) + np.asarray(encoded.indices)
    return None if np.diff(np.sort(pairs)).all() else int(start + repeated(pairs).argmax())


def _listed_twice(lines: Lines, row: int) -> InputError:
    query = " + ".join(quote(lines.table.columns[name][row].as_py()) for name in lines.query)
    cause = f"the item {quote(lines.items[row].as_py())} is returned twice for the query {query}."
    fix = "Keep the higher one. If the lines are of several models or seeds, name that column under `systems` or `run`."
    return InputError(Problem(f"{lines.table.name}, {lines.table.locate(row)}", cause, fix))
