"""A row for each query in each pass, with the columns that describe it."""

from dataclasses import replace

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.dataset.harness import codes_of, differs_within
from evalsheet.dataset.items import read_ids
from evalsheet.dataset.units import describing, gather
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import NONE, repeated
from evalsheet.reading.table import Table
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.files import Lines
from evalsheet.tasks.ranking.queries import Named, Numbering


def varies(table: Table, card: RankingCard, name: str) -> bool:
    """Whether a column differs among the lines of one query."""
    return differs_within(codes_of(table, card.query), codes_of(table, [name]))


class Passes:
    """The same queries may be put several times, as with each seed. The `columns` tell those times apart."""

    def __init__(self, model: Table, columns: list[str]) -> None:
        self._model, self.columns = model, columns
        self.count = int(ours.max()) + 1 if (ours := self.of(model)) is not None else 1

    def of(self, table: Table) -> Ints | None:
        """Each line's pass. None for a table without those columns, whose one list for a query serves every pass."""
        if not self.columns or not table.columns.keys() >= set(self.columns):
            return None
        ours, theirs = read_ids(*([each.columns[name] for name in self.columns] for each in (self._model, table)))
        if (theirs == NONE).any() or not np.array_equal(known := np.unique(ours), np.unique(theirs)):
            cause = "a value is blank." if (theirs == NONE).any() else "its values are not those of the model's rows."
            fix = "Fill it in on every row, with the same values for every model."
            raise InputError(Problem(f"{table.name}, column {quote(self.columns[0])}", cause, fix))
        return np.searchsorted(known, theirs)


def cases_in_table(card: RankingCard, table: Table, numbering: Numbering, passes: Passes) -> Table:
    names, queries, size = describing(table, card), numbering.of(table), numbering.size
    cases = np.arange(size * passes.count)
    if (own := passes.of(table)) is None:
        return gather(table, names, queries, size, card, "query").take(cases % size)
    found = gather(table, names, np.where(queries < size, own * size + queries, len(cases)), len(cases), card, "query")
    # A query that one pass did not answer is still in that pass, and in its own groups.
    steady = [name for name in names if name not in card.measure_columns.values() and not varies(table, card, name)]
    by_query = gather(table, steady, queries, size, card, "query").take(cases % size)
    by_pass = gather(table, passes.columns, own, passes.count, card, "pass").take(cases // size)
    return replace(found, columns=found.columns | by_query.columns | by_pass.columns)


def cases_in_run(card: RankingCard, described: Named | None, graded: Lines, numbering: Numbering) -> Table:
    """A run has no columns but those in the card's file of queries."""
    if not described:
        return gather(graded.table, [], numbering.of(graded.table), numbering.size, card, "query")
    table, (column,) = described
    queries, size = numbering.of(table), numbering.size
    if (again := repeated(queries) & (queries < size)).any():
        place = f"{table.name}, {table.locate(int(again.argmax()))}, column {quote(column)}"
        raise InputError(Problem(place, "this query is on an earlier row too.", "Keep one row for each."))
    if len(lacking := np.setdiff1d(np.arange(size), queries)):
        first = graded.table.columns[graded.query[0]][int(np.argmax(numbering.of(graded.table) == lacking[0]))].as_py()
        cause = f"it has no row for {len(lacking):,} of the {size:,} judged queries, first {quote(first)}."
        raise InputError(Problem(table.name, cause, "Add them. To score only some queries, choose them with `where`."))
    names = [name for name in table.columns if name != column or name in card.columns()]
    return gather(table, names, queries, size, card, "query")
