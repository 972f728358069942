"""One set of judgments, from every file that has some."""

import numpy as np
import pyarrow as pa

from evalsheet.errors import InputError, Problem, quote
from evalsheet.tasks.ranking.files import Lines
from evalsheet.tasks.ranking.lists import Judgments, stretches
from evalsheet.tasks.ranking.queries import Numbering
from evalsheet.tasks.ranking.sorting import Run


def pool_judgments(graded: list[Lines], numbering: Numbering, relevant_from: float | None) -> Judgments:
    """A judgment may be given twice, if both give it the same grade."""
    queries = np.concatenate([numbering.of(each.table) for each in graded], dtype=np.int64)
    grades = np.concatenate([each.values for each in graded])
    rows = np.flatnonzero((queries < numbering.size) & ~np.isnan(grades))
    names = pa.chunked_array([chunk for each in graded for chunk in each.items.chunks], pa.string())
    encoded = names.take(rows).combine_chunks().dictionary_encode()
    order = np.argsort(queries[rows] * len(encoded.dictionary) + np.asarray(encoded.indices), kind="stable")
    rows, items = rows[order], np.asarray(encoded.indices, np.int64)[order]
    starts, sizes = stretches(queries[rows], items)
    if len(differing := np.flatnonzero(grades[rows] != np.repeat(grades[rows[starts]], sizes))):
        here, there = (_place(graded, int(rows[differing[0] - step])) for step in (0, 1))
        cause = f"this query and item have another grade in {there}."
        raise InputError(Problem(here, cause, "Give each pair one grade, as by taking the judges' majority."))
    rows = rows[starts]
    judgments = Judgments(queries[rows], items[starts], grades[rows], encoded.dictionary, numbering.size, relevant_from)
    if not judgments.relevant.any():
        least = "above 0" if relevant_from is None else f"of {relevant_from:g} or more"
        fix = "Check the column of grades, and any `relevant_from`."
        raise InputError(Problem(graded[0].table.name, f"no item has a grade {least}, so none is relevant.", fix))
    return judgments


def _place(graded: list[Lines], row: int) -> str:
    starts = np.cumsum([0, *(len(each.table) for each in graded)])
    file = int(np.searchsorted(starts, row, "right")) - 1
    return f"{graded[file].table.name}, {graded[file].table.locate(row - int(starts[file]))}"


def refuse_unknown_items(results: Lines, runs: list[Run], judged_in: str) -> None:
    """With no name in common, every score would be 0 for a reason that is not the model's."""
    if any(len(queries) for queries, _ in (run.known for run in runs)):
        return
    ours, theirs = quote(results.items[0].as_py()), quote(runs[0].lists.judgments.names[0].as_py())
    cause = f"none of its results, such as {ours}, is among the items judged in {judged_in}, such as {theirs}."
    fix = "Name the items alike in both. If it returns passages, and documents were judged, give each its document."
    if np.isnan(results.values).all():
        cause, fix = "no item has a score.", "Check that the card names the right column."
    raise InputError(Problem(results.table.name, cause, fix))
