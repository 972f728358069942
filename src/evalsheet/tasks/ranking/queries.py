"""One number for each query in all the files, and which of the queries count."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import NONE, combine, read_keys
from evalsheet.reading.table import Table
from evalsheet.tasks.ranking.files import Lines


class Named(NamedTuple):
    table: Table
    query: list[str]
    """The columns that name a query together."""


class Stretches(NamedTuple):
    """A query's lines are nearly always together, so only the first of each stretch is read as a name."""

    codes: Ints
    lengths: Ints


class Numbering:
    """As with trec_eval's -c, a query counts if it has a judgment, whether or not it has results.

    Those that count have the numbers under `size`, in the order of their names.
    """

    def __init__(
        self, others: Iterable[Lines | Named], graded: list[Lines], unwanted: list[Named], restarting: list[str]
    ) -> None:
        """The ids start again with each value of the `restarting` columns."""
        every: list[Lines | Named] = [*others, *graded, *unwanted]
        files = {id(each.table): Named(each.table, [*each.query, *restarting]) for each in every}
        self._stretches = dict(zip(files, _read_names(list(files.values())), strict=True))
        self._is_judged = np.zeros(max(each.codes.max(initial=0) for each in self._stretches.values()) + 1, bool)
        for each in graded:
            self._is_judged[np.repeat(*self._stretches[id(each.table)])[~np.isnan(each.values)]] = True
        counts = self._is_judged.copy()
        for table, _ in unwanted:
            counts[self._stretches[id(table)].codes] = False
        self._numbers = np.argsort(np.argsort(~counts, kind="stable")).astype(np.int32)
        self.size = int(counts.sum())

    def of(self, table: Table) -> Ints:
        """Each line's query."""
        codes, lengths = self._stretches[id(table)]
        return np.repeat(self._numbers[codes], lengths)

    def never_judged(self, table: Table) -> int:
        codes = self._stretches[id(table)].codes
        return len(np.unique(codes[~self._is_judged[codes]]))

    def refuse_strangers(self, results: Lines, graded: Lines) -> None:
        if not (self._numbers[self._stretches[id(results.table)].codes] < self.size).any():
            ours, theirs = (quote(each.table.columns[each.query[0]][0].as_py()) for each in (results, graded))
            cause = f"none of its queries, such as {ours}, has a judgment in {graded.table.name}, such as {theirs}."
            raise InputError(Problem(results.table.name, cause, "Check that both are of one test set, with ids alike."))

    def require_grades(self, lines: Columns, column: str) -> None:
        """If only hits were marked, then leaving out the queries with no mark would leave out the failures."""
        if lines.card.missing != "drop":
            fix = "Write 0 for an item that is not relevant, or add `missing: drop` to leave out unjudged queries."
            lines.reject(column, self.of(lines.table) >= self.size, "no item of this query has a grade", fix)
            lines.raise_problems()


def _read_names(files: list[Named]) -> list[Stretches]:
    marked = [(each, _are_starts(each)) for each in files]
    heads = [[file.table.columns[name].filter(at) for name in file.query] for file, at in marked]
    starts = [np.flatnonzero(at) for _, at in marked]
    parts = [read_keys(*column, blanks=("",)) for column in zip(*heads, strict=True)]
    for place, (table, query) in enumerate(files):
        for name, part in zip(query, parts, strict=True):
            if len(blank := starts[place][part[place] == NONE]):
                where = f"{table.name}, {table.locate(int(blank[0]))}, column {quote(name)}"
                raise InputError(Problem(where, "the query is blank.", "Name it on every row."))
    codes = np.split(combine(*map(np.concatenate, parts)), np.cumsum([*map(len, starts)])[:-1])
    lengths = (np.diff(at, append=len(each.table)) for each, at in zip(files, starts, strict=True))
    return [Stretches(*pair) for pair in zip(codes, lengths, strict=True)]


def _are_starts(file: Named) -> Bools:
    table, query = file
    if lacking := [name for name in query if name not in table.columns]:
        cause = f"there is no column {quote(lacking[0])}, but the model's queries start again with each of its values."
        raise InputError(Problem(table.name, cause, "Add it, so that the queries can be matched."))
    is_start = np.zeros(len(table), bool)
    is_start[:1] = True
    for values in (table.columns[name] for name in query):
        is_start[1:] |= np.asarray(pc.not_equal(values[1:], values[:-1]).fill_null(True), bool)
    return is_start
