"""From lines of results and judgments to a row for each query."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import TRAINING, VALIDATION, Columns
from evalsheet.dataset.list_cells import with_whole_lists
from evalsheet.dataset.opening import request_for, select_rows, selected
from evalsheet.dataset.units import Gathered, open_lines
from evalsheet.predictions.protocol import Models
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import Table
from evalsheet.tasks.ranking import files
from evalsheet.tasks.ranking.card import Queries, RankingCard
from evalsheet.tasks.ranking.cases import Passes, cases_in_run, cases_in_table, varies
from evalsheet.tasks.ranking.files import Lines
from evalsheet.tasks.ranking.judging import pool_judgments, refuse_unknown_items
from evalsheet.tasks.ranking.lists import Judgments
from evalsheet.tasks.ranking.predictions import Rankings
from evalsheet.tasks.ranking.queries import Named, Numbering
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
    lines, design, own = (_open_table if card.query else _open_run)(predictions, card, source)
    assert isinstance(lines.card, RankingCard)
    card, results = lines.card, {"model": own}  # Under `systems`, the card now has its rivals.
    if column := card.baseline.column:
        results["baseline"] = files.results_in_table(card, lines, lines.table, card.query, column)
    placing = [*design.restarting, *design.passes]
    results |= {name: files.read_rival(card, lines, name, placing) for name in card.compare}
    graded = [files.read_qrels(card, lines, card.qrels)] if card.qrels else _graded(card, lines, results)
    described = _read_queries(card, lines, card.queries) if card.queries else None
    lines.raise_problems()

    unwanted = [Named(table, described.query if described else card.query) for table in _not_chosen(card, lines)]
    rows = [Named(each.rows, each.query) for each in results.values()]
    numbering = Numbering([*results.values(), *rows, *filter(None, [described])], graded, unwanted, design.restarting)
    if card.relevance:
        numbering.require_grades(lines, card.query[0])
    for each in results.values():
        numbering.refuse_strangers(each, graded[0])
    judgments, passes = pool_judgments(graded, numbering, card.relevant_from), Passes(lines.table, design.passes)
    models = {name: _rankings(card, each, numbering, passes, judgments) for name, each in results.items()}
    for name, each in results.items():
        refuse_unknown_items(each, models[name].runs, graded[0].table.name)

    found = Found(Models.named(models), numbering.never_judged(lines.table))
    if card.query:
        columns = Gathered(lines, cases_in_table(card, lines.table, numbering, passes), found)
        for name in (name for name, rival in card.compare.items() if rival.file):
            columns.add_rival(name, cases_in_table(card, results[name].rows, numbering, passes))
    else:
        columns = Gathered(lines, cases_in_run(card, described, graded[0], numbering), found)
    unscored = (role for role in (TRAINING, VALIDATION) if not models["model"].lengths[columns.roles == role].any())
    columns.unfilled |= {(role, "truth") for role in unscored}
    return columns


def _open_run(predictions: PredictionsSource, card: RankingCard, source: CardSource) -> tuple[Columns, Design, Lines]:
    lines = Columns(files.read_run(predictions, card.encoding), card, source)
    lines.inputs["predictions"] = lines.table
    return lines, Design([], []), files.results_in_run(lines, lines.table)


def _open_table(predictions: PredictionsSource, card: RankingCard, source: CardSource) -> tuple[Columns, Design, Lines]:
    assert card.output
    request = request_for(card)
    if card.has_lists:
        listing = [name for name, key in request.wanted.items() if key in ("item", "relevance", "baseline")]
        listing += [rival.column for rival in card.compare.values() if rival.column and not rival.file]
        request = replace(request, wanted=with_whole_lists(request.wanted, listing))
    lines = open_lines(predictions, request, card, source)

    def varying(*keys: str) -> list[str]:
        return [name for name, key in card.columns().items() if key in keys and varies(lines.table, card, name)]

    design = Design([], varying("run", "shift")) if card.qrels else Design(varying("split", "shift"), varying("run"))
    return lines, design, files.results_in_table(card, lines, lines.table, card.query, card.output)


def _graded(card: RankingCard, lines: Columns, results: dict[str, Lines]) -> list[Lines]:
    """Every model is scored on one truth, so the judgments in all their rows are pooled."""
    assert card.relevance
    own = {id(each.rows): each for each in results.values() if card.relevance in each.rows.columns}
    if len(own) > 1:
        lines.notes.append("The judgments in the rows of all the models were pooled.")
    if card.has_lists:
        listed = (files.unlisted(card, each.rows, each.query, card.relevance) for each in own.values())
        return [each._replace(values=np.ones(len(each.table))) for each in listed]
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
        if card.queries or not varies(whole, card, name):
            rows = np.arange(len(whole))
            numbered = replace(whole, columns={name: whole.columns[name], "": pa.chunked_array([rows])})
            kept = selected(numbered, card.model_copy(update={"where": {name: values}}), every_value=True)
            tables.append(whole.take(np.delete(rows, np.asarray(kept.columns[""]))))
    return tables


def _rankings(card: RankingCard, lines: Lines, numbering: Numbering, passes: Passes, judgments: Judgments) -> Rankings:
    queries, cases = numbering.of(lines.table), np.arange(numbering.size * passes.count)
    own = passes.of(lines.table)
    chosen = [None] if own is None else [np.flatnonzero(own == each) for each in range(passes.count)]
    runs = [sort_results(lines, queries, judgments, rows) for rows in chosen]
    rankings = Rankings(runs, cases % (numbering.size * len(runs)), card.main_k)
    return rankings if card.names_items else rankings.reordered(lambda run: run.unbroken)
