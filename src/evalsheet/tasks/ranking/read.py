"""From lines of results and judgments to a row for each query."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import TRAINING, VALIDATION, Columns
from evalsheet.dataset.harness import codes_of, differs_within
from evalsheet.dataset.items import identify
from evalsheet.dataset.opening import request_for, select_rows, selected
from evalsheet.dataset.undeclared import refuse_undeclared_split
from evalsheet.dataset.units import Gathered, describing, gather
from evalsheet.errors import InputError, Problem, quote
from evalsheet.predictions.protocol import Models
from evalsheet.reading.keys import repeated
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import Table
from evalsheet.tasks.ranking import files
from evalsheet.tasks.ranking.card import Queries, RankingCard
from evalsheet.tasks.ranking.files import Lines
from evalsheet.tasks.ranking.judging import Named, number_queries, pool_judgments, refuse_unknown_items
from evalsheet.tasks.ranking.lists import Judgments
from evalsheet.tasks.ranking.predictions import Rankings
from evalsheet.tasks.ranking.sorting import sort_results


class Found(NamedTuple):
    models: Models[Rankings]
    never_judged: int
    """How many of the model's queries have no judgment, and so are left out."""


class Design(NamedTuple):
    """The card's columns that differ among the lines of one query."""

    restarting: list[str]
    """With each value, the ids start again and have judgments of their own."""
    passes: list[str]
    """With each value, the same queries are put again."""


def open_queries(predictions: PredictionsSource, card: RankingCard, source: CardSource) -> Gathered[Found]:
    lines, design, own = (_open_table if card.item else _open_run)(predictions, card, source)
    assert isinstance(lines.card, RankingCard)
    card, results = lines.card, {"model": own}  # Under `systems`, the card now has its rivals.
    if column := card.baseline.column:
        results["baseline"] = files.results_in_table(card, lines, lines.table, card.query, column)
    results |= {
        name: files.read_rival(card, lines, name, [*design.restarting, *design.passes]) for name in card.compare
    }
    graded = [files.read_qrels(card, lines, card.qrels)] if card.qrels else _graded(card, lines, results)
    described = _read_queries(card, lines, card.queries) if card.queries else None
    lines.raise_problems()

    def named(each: Lines) -> Named:
        return Named(each.table, [*each.query, *design.restarting])

    unwanted = [Named(table, described.columns if described else card.query) for table in _not_chosen(card, lines)]
    of_results, of_grades, of_described, size, never_judged = number_queries(
        lines, [*map(named, results.values())], [(named(each), each.values) for each in graded], described, unwanted
    )
    judgments = pool_judgments(graded, of_grades, size, card.relevant_from)
    queries, passes = dict(zip(results, of_results, strict=True)), _number_passes(lines.table, design.passes, results)
    total = size * (int(passes["model"].max()) + 1 if passes else 1)
    models = {
        name: _rankings(card, each, queries[name], passes.get(name), judgments, total) for name, each in results.items()
    }
    for name, each in results.items():
        refuse_unknown_items(each, judgments, graded[0].table.name, sum(len(run.known[0]) for run in models[name].runs))

    def cases(name: str) -> Table:
        return _cases(card, results[name].table, queries[name], size, passes.get(name), design.passes, total)

    table = (
        _described_cases(card, described, of_described, graded[0], of_grades[0], size) if described else cases("model")
    )
    columns = Gathered(lines, table, Found(Models.named(models), never_judged))
    for name in (name for name, rival in card.compare.items() if rival.file and card.item):
        columns.add_rival(name, cases(name))
    for role in (TRAINING, VALIDATION):
        if not models["model"].lengths[columns.roles == role].any():
            columns.unfilled.add((role, "truth"))
    return columns


def _open_run(predictions: PredictionsSource, card: RankingCard, source: CardSource) -> tuple[Columns, Design, Lines]:
    lines = Columns(files.read_run(predictions, card.encoding), card, source)
    lines.inputs["predictions"] = lines.table
    return lines, Design([], []), files.results_in_run(lines, lines.table)


def _open_table(predictions: PredictionsSource, card: RankingCard, source: CardSource) -> tuple[Columns, Design, Lines]:
    assert card.order
    lines = select_rows(read_table(predictions, request_for(card)), card, source)
    table, split, shift = lines.table, card.split and card.split.column, card.shift and card.shift.column
    refuse_undeclared_split(lines)
    identify(table, card, [])

    def varying(*names: str | None) -> list[str]:
        return [name for name in names if name and _varies(table, card, name)]

    design = Design([], varying(card.run, shift)) if card.qrels else Design(varying(split, shift), varying(card.run))
    return lines, design, files.results_in_table(card, lines, table, card.query, card.order)


def _varies(table: Table, card: RankingCard, name: str) -> bool:
    return differs_within(codes_of(table, card.query), codes_of(table, [name]))


def _graded(card: RankingCard, lines: Columns, results: dict[str, Lines]) -> list[Lines]:
    """Every model is scored on one truth, so the judgments in all their rows are pooled."""
    assert card.item
    own = {id(each.table): each for each in results.values() if card.relevance in each.table.columns}
    if len(own) > 1:
        lines.notes.append("The judgments in the rows of all the models were pooled.")
    return [files.grades_in_table(lines, each.table, each.query, card.item, card.relevance) for each in own.values()]


def _read_queries(card: RankingCard, lines: Columns, file: Queries) -> Named:
    request = request_for(card)
    theirs = {name: "compare" for rival in card.compare.values() for name in rival.measures.values()}
    wanted = {**request.wanted, **theirs, file.query: "queries.query"}
    request = replace(request, wanted=wanted, sheet=file.sheet, encoding=file.encoding or card.encoding)
    chosen = select_rows(read_table(lines.source.folder / file.file, request), card, lines.source)
    lines.inputs["queries"] = chosen.inputs["predictions"]
    lines.notes += chosen.notes
    return Named(chosen.table, [file.query])


def _not_chosen(card: RankingCard, lines: Columns) -> list[Table]:
    """The rows of whole queries that `where` leaves out. They must not come back as queries with no results."""
    whole, tables = lines.inputs["queries" if card.queries else "predictions"], []
    for name, values in card.where.items():
        if card.queries or not _varies(whole, card, name):
            numbered = replace(
                whole, columns={name: whole.columns[name], "": pa.chunked_array([np.arange(len(whole))])}
            )
            kept = selected(numbered, card.model_copy(update={"where": {name: values}}), every_value=True).columns[""]
            tables.append(whole.take(np.delete(np.arange(len(whole)), np.asarray(kept))))
    return tables


def _number_passes(table: Table, names: list[str], results: dict[str, Lines]) -> dict[str, Ints]:
    """Each line's pass, for the models that have these columns. The one list of any other serves every pass."""
    having = {key: each.table for key, each in results.items() if names and set(names) <= each.table.columns.keys()}
    if not having:
        return {}
    joined = {name: pa.chunked_array([key for t in having.values() for key in _text(t, name).chunks]) for name in names}
    codes = codes_of(Table(table.name, joined), names)
    passes = dict(zip(having, np.split(codes, np.cumsum([len(each) for each in having.values()])[:-1]), strict=True))
    ours = np.unique(passes["model"])
    for key, theirs in passes.items():
        if not np.array_equal(np.unique(theirs), ours):
            cause = "its values are not those that the model's rows have."
            raise InputError(
                Problem(f"{having[key].name}, column {quote(names[0])}", cause, "Give both the same ones.")
            )
    return {key: np.searchsorted(ours, theirs) for key, theirs in passes.items()}


def _text(table: Table, name: str) -> pa.ChunkedArray:
    return table.columns[name].cast(pa.string())


def _rankings(
    card: RankingCard, lines: Lines, queries: Ints, passes: Ints | None, judgments: Judgments, total: int
) -> Rankings:
    size = judgments.size
    if passes is None:
        return Rankings([sort_results(lines, queries, judgments)], np.arange(total) % size, card.main_k)
    runs = [sort_results(lines, queries, judgments, np.flatnonzero(passes == each)) for each in range(total // size)]
    return Rankings(runs, np.arange(total), card.main_k)


def _cases(
    card: RankingCard, table: Table, queries: Ints, size: int, passes: Ints | None, passing: list[str], total: int
) -> Table:
    names = describing(table, card) if card.item else []
    if passes is None:
        cases = gather(table, names, queries, size, card, "query")
        return cases.take(np.arange(total) % size)
    cases = gather(table, names, np.where(queries < size, passes * size + queries, total), total, card, "query")
    # A query that one pass did not answer is still in that pass, and in its own groups.
    steady = [name for name in names if name not in card.measure_columns.values() and not _varies(table, card, name)]
    by_query = gather(table, steady, queries, size, card, "query").take(np.arange(total) % size)
    by_pass = gather(table, passing, passes, total // size, card, "pass").take(np.arange(total) // size)
    return replace(cases, columns=cases.columns | by_query.columns | by_pass.columns)


def _described_cases(
    card: RankingCard, described: Named, queries: Ints, graded: Lines, judged: Ints, size: int
) -> Table:
    table, (column,) = described
    place = f"{table.name}, {{}}, column {quote(column)}"
    if (again := repeated(queries) & (queries < size)).any():
        cause = "this query is on an earlier row too."
        raise InputError(
            Problem(place.replace("{}", table.locate(int(again.argmax()))), cause, "Keep one row for each.")
        )
    if len(lacking := np.setdiff1d(np.arange(size), queries)):
        first = graded.table.columns[graded.query[0]][int(np.argmax(judged == lacking[0]))].as_py()
        cause = f"it has no row for {len(lacking):,} of the {size:,} judged queries, first {quote(first)}."
        raise InputError(Problem(table.name, cause, "Add them. To score only some queries, choose them with `where`."))
    names = [name for name in table.columns if name != column or name in card.columns()]
    return gather(table, names, queries, size, card, "query")
