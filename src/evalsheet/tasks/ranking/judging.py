"""Which queries count, and one set of judgments for them all."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import NONE, combine, read_keys
from evalsheet.reading.table import Table
from evalsheet.tasks.ranking.files import Lines
from evalsheet.tasks.ranking.lists import Judgments, stretches


class Named(NamedTuple):
    table: Table
    columns: list[str]
    """Those that name a query together."""


class Numbered(NamedTuple):
    """Each line's query, in each file. Those that count have the codes under `size`, in the order of their names."""

    results: list[Ints]
    grades: list[Ints]
    described: Ints
    size: int
    never_judged: int


def number_queries(
    lines: Columns,
    results: list[Named],
    graded: list[tuple[Named, Floats]],
    described: Named | None,
    unwanted: list[Named],
) -> Numbered:
    """As with trec_eval's -c, a query counts if it has a judgment, whether or not it has results."""
    files = [*results, *(named for named, _ in graded), *([described] if described else [])]
    heads, lengths = zip(*(_heads(each) for each in (*files, *unwanted)), strict=True)
    parts = [np.concatenate(read_keys(*column, blanks=("",))) for column in zip(*heads, strict=True)]
    splits = np.cumsum([len(each) for each in lengths])[:-1]
    for (table, names), blank, sizes in zip(
        files, np.split(np.equal(parts, NONE).any(0), splits), lengths, strict=False
    ):
        if blank.any():
            lines.apart(table, {}).reject(
                names[0], np.repeat(blank, sizes), "the query is blank", "Name it on every row."
            )
    lines.raise_problems()
    codes = np.split(combine(*parts), splits)
    is_judged = np.zeros(max(each.max(initial=0) for each in codes) + 1, bool)
    for place, (_, grades) in enumerate(graded, len(results)):
        is_judged[np.repeat(codes[place], lengths[place])[~np.isnan(grades)]] = True
    counts = is_judged.copy()
    counts[np.concatenate([np.arange(0), *codes[len(files) :]])] = False
    for named, own in zip(results, codes, strict=False):
        _refuse_unknown_queries(named, graded[0][0], is_matched=bool(counts[own].any()))
    never_judged = np.unique(codes[0][~is_judged[codes[0]]])
    if len(never_judged) and graded[0][0].table is lines.table and lines.card.missing != "drop":
        cause = "no item of this query has a grade"
        fix = "Write 0 for an item that is not relevant, or add `missing: drop` to leave out unjudged queries."
        lines.reject(results[0].columns[0], np.repeat(~is_judged[codes[0]], lengths[0]), cause, fix)
        lines.raise_problems()
    renumbered = np.argsort(np.argsort(~counts, kind="stable")).astype(np.int32)
    by_line = [np.repeat(renumbered[own], sizes) for own, sizes in zip(codes[: len(files)], lengths, strict=False)]
    grades = by_line[len(results) : len(results) + len(graded)]
    return Numbered(by_line[: len(results)], grades, by_line[-1], int(counts.sum()), len(never_judged))


def _heads(named: Named) -> tuple[list[pa.ChunkedArray], Ints]:
    """A query's lines are nearly always together, so only the first of each stretch is read as a name."""
    table, names = named
    if lacking := [name for name in names if name not in table.columns]:
        cause = f"there is no column {quote(lacking[0])}, but the model's queries start again with each of its values."
        raise InputError(Problem(table.name, cause, "Add it, so that the queries can be matched."))
    is_start = np.arange(len(table), dtype=np.int32) == 0
    for values in (table.columns[name] for name in names):
        is_start[1:] |= np.asarray(pc.not_equal(values[1:], values[:-1]).fill_null(True), bool)
    starts = np.flatnonzero(is_start)
    return [table.columns[name].filter(is_start) for name in names], np.diff(starts, append=len(table))


def _refuse_unknown_queries(results: Named, graded: Named, *, is_matched: bool) -> None:
    if not is_matched:
        ours, theirs = (quote(table.columns[names[0]][0].as_py()) for table, names in (results, graded))
        cause = f"none of its queries, such as {ours}, has a judgment in {graded.table.name}, whose first is {theirs}."
        raise InputError(Problem(results.table.name, cause, "Check that the two are of one test set, with ids alike."))


def pool_judgments(graded: list[Lines], queries: list[Ints], size: int, relevant_from: float | None) -> Judgments:
    """A judgment may be given twice, if both give it the same grade."""
    encoded = pa.chunked_array([chunk for each in graded for chunk in each.items.chunks], pa.string())
    every_query, every_grade = (
        np.concatenate(queries).astype(np.int64),
        np.concatenate([each.values for each in graded]),
    )
    rows = np.flatnonzero((every_query < size) & ~np.isnan(every_grade))
    encoded = encoded.take(rows).combine_chunks().dictionary_encode()
    order = np.argsort(every_query[rows] * len(encoded.dictionary) + np.asarray(encoded.indices), kind="stable")
    rows, items = rows[order], np.asarray(encoded.indices, np.int64)[order]
    starts, sizes = stretches(every_query[rows], items)
    if len(differing := np.flatnonzero(every_grade[rows] != np.repeat(every_grade[rows[starts]], sizes))):
        here, there = (_place(graded, int(rows[differing[0] - step])) for step in (0, 1))
        cause = f"this query and item have another grade in {there}."
        raise InputError(Problem(here, cause, "Give each pair one grade, as by taking the judges' majority."))
    rows = rows[starts]
    judgments = Judgments(every_query[rows], items[starts], every_grade[rows], encoded.dictionary, size, relevant_from)
    if not judgments.relevant.any():
        least = "above 0" if relevant_from is None else f"of {relevant_from:g} or more"
        fix = "Check the column of grades, and any `relevant_from`."
        raise InputError(Problem(graded[0].table.name, f"no item has a grade {least}, so none is relevant.", fix))
    return judgments


def _place(graded: list[Lines], row: int) -> str:
    starts = np.cumsum([0, *(len(each.table) for each in graded)])
    file = int(np.searchsorted(starts, row, "right")) - 1
    return f"{graded[file].table.name}, {graded[file].table.locate(row - int(starts[file]))}"


def refuse_unknown_items(results: Lines, judgments: Judgments, judged_in: str, known: int) -> None:
    """With no name in common, every score would be 0 for a reason that is not the model's."""
    if np.isnan(results.values).all():
        raise InputError(
            Problem(results.table.name, "no item has a score.", "Check that the card names the right column.")
        )
    if not known:
        ours, theirs = quote(results.items[0].as_py()), quote(judgments.names[0].as_py())
        cause = f"none of its results, such as {ours}, is among the items judged in {judged_in}, such as {theirs}."
        fix = "Name the items alike in both. If it returns passages, and documents were judged, give each its document."
        raise InputError(Problem(results.table.name, cause, fix))
