"""From the card's files to lines of a query, an item and a number: each model's results, and the judgments."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Floats
from evalsheet.card.fields import as_list
from evalsheet.card.protocol import File
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.harness import codes_of
from evalsheet.dataset.list_cells import as_lists, with_whole_lists
from evalsheet.dataset.opening import open_other
from evalsheet.dataset.units import read_headerless
from evalsheet.errors import InputError, Problem, quote
from evalsheet.guessing.glimpse import GLIMPSE_BYTES, first_lines
from evalsheet.reading.keys import repeated
from evalsheet.reading.labels import YES_OR_NO, as_text, is_blank
from evalsheet.reading.read import PredictionsSource
from evalsheet.reading.source import Source, open_source
from evalsheet.reading.table import Request, Table
from evalsheet.tasks.ranking import trec
from evalsheet.tasks.ranking.card import Qrels, RankingCard
from evalsheet.tasks.ranking.trec import BEIR_HEADER, ITEM, QUERY, RANK, RELEVANCE, SCORE
from evalsheet.text import fold, read_bytes

_AS_A_TABLE = "If it is a table, give it a header, and name its columns under `query`, `item` and `score`."
GRADE_NAMES = "relevance relevant is_relevant rel label grade rating judgment judgement score click clicked"


class Lines(NamedTuple):
    table: Table
    query: list[str]
    """The table's columns that name the query."""
    items: pa.ChunkedArray
    values: Floats
    """Scores or grades, with NaN for a blank."""
    listed_in: Table | None = None
    """The rows whose lists these lines were."""

    @property
    def rows(self) -> Table:
        return self.listed_in or self.table


def read_run(predictions: PredictionsSource, encoding: str | None) -> Table:
    return read_headerless(predictions, encoding, _read_run_file, _AS_A_TABLE)


def _read_run_file(path: Path, request: Request) -> Table:
    if trec.layout_of(first_lines(read_bytes(path, GLIMPSE_BYTES))) is trec.RUN:
        with path.open("rb") as file:  # A plain run need never be in memory as a whole.
            if table := trec.read_evenly_spaced(str(path), file, trec.RUN):
                return table
    source = open_source(path)
    if trec.is_nested_json(start := first_lines(source.data)):
        return trec.read_nested_json(source, SCORE, request.encoding)
    if (layout := trec.layout_of(start)) is trec.QRELS:
        cause = "its lines have four fields, as qrels do, and a run's have six."
        raise InputError(Problem(source.name, cause, "Name the run under `predictions`, and this file under `qrels`."))
    if not layout:
        cause = f"this does not start as a TREC run does, with `{' '.join(trec.RUN.fields)}` and no header."
        raise InputError(Problem(source.name, cause if source.data.strip() else "the file is empty.", _AS_A_TABLE))
    return trec.read_lines(source, layout, request.encoding)


def results_in_run(columns: Columns, table: Table) -> Lines:
    name = SCORE if SCORE in table.columns else RANK
    # trec_eval 9 and pytrec_eval hold a score in single precision, which decides what is a tie.
    scores = np.asarray(_on_every_line(columns, table, name).cast(pa.float32(), safe=False))
    return Lines(table, [QUERY], table.columns[ITEM], scores if name == SCORE else -scores)


def _on_every_line(columns: Columns, table: Table, name: str) -> pa.ChunkedArray:
    """The numbers of a file with no header, where none may be blank. The fast reader has checked its own."""
    if pa.types.is_floating(table.columns[name].type):
        return table.columns[name]
    values = _numbers(columns, table, name)
    columns.apart(table, {}).reject(name, is_blank(table.columns[name]), "{} is not a number", "Correct it.")
    return pa.chunked_array([values])


def results_in_table(card: RankingCard, columns: Columns, table: Table, query: list[str], name: str) -> Lines:
    if card.has_lists:
        return unlisted(card, table, query, name)
    values = _numbers(columns, table, name)
    return Lines(table, query, _items(columns, table, card.item), -values if card.rank else values)


def unlisted(card: RankingCard, table: Table, query: list[str], name: str) -> Lines:
    """A line for each item in each row's list, with a score that keeps their order."""
    placing = [
        each for each, key in card.columns().items() if key in ("run", "shift", "split") and each in table.columns
    ]
    if (again := repeated(codes_of(table, [*query, *placing]))).any():
        place = f"{table.name}, {table.locate(int(again.argmax()))}, column {quote(query[0])}"
        fix = "List a query's results in one row. If each row is one result, add `score` or `rank`."
        raise InputError(Problem(place, "this query is on an earlier row too.", fix))
    lists = as_lists(table.columns[name])
    items = pc.list_flatten(lists)
    if pa.types.is_nested(items.type) or not len(items):
        raise InputError(Problem(f"{table.name}, column {quote(name)}", "it lists no items.", "List the items' ids."))
    rows = np.repeat(np.arange(len(table)), pc.list_value_length(lists).fill_null(0))
    lines = replace(table, columns={each: table.columns[each] for each in (*query, *placing)}).take(rows)
    return Lines(lines, query, pc.utf8_trim_whitespace(as_text(items)), -np.arange(len(rows), dtype=float), table)


def grades_in_table(columns: Columns, table: Table, query: list[str], item: str | None, name: str | None) -> Lines:
    """With no column of grades, each line is a relevant item."""
    return Lines(
        table, query, _items(columns, table, item), _grades(columns, table, name) if name else np.ones(len(table))
    )


def read_rival(card: RankingCard, columns: Columns, name: str, placing: list[str]) -> Lines:
    """Its file has the form that the model's has. In a table, the `placing` columns are read if they are there."""
    rival, role = card.compare[name], f"rival {name}"
    if not card.query:
        table = columns.inputs[role] = read_run(_path(columns, rival), rival.encoding or card.encoding)
        return results_in_run(columns, table)
    query, (column,) = as_list(rival.id or card.query), card.rival_columns(rival)
    if not rival.file:
        return results_in_table(card, columns, columns.table, card.query, column)
    wanted = dict.fromkeys(query, "query") | ({card.item: "item"} if card.item and card.order else {})
    wanted |= dict.fromkeys([column, *rival.measures.values()], "compare")
    asked = with_whole_lists(wanted, [column] if card.has_lists else [])
    shared = (card.relevance, *placing, *card.measure_columns.values())
    table = columns.systems.get(name) or open_other(columns, role, rival, asked, shared)
    return results_in_table(card, columns, table, query, column)


def read_qrels(card: RankingCard, columns: Columns, qrels: Qrels) -> Lines:
    path, encoding = _path(columns, qrels), qrels.encoding or card.encoding
    if qrels.query or qrels.item or qrels.relevance or path.is_dir():
        return _qrels_in_table(card, columns, qrels)
    source = open_source(path)
    if trec.is_beir(first_lines(source.data)):
        names = {"query": BEIR_HEADER[:1], "item": BEIR_HEADER[1], "relevance": BEIR_HEADER[2]}
        return _qrels_in_table(card, columns, qrels.model_copy(update=names))
    if not (table := _headerless_qrels(source, encoding)):
        return _qrels_in_table(card, columns, qrels)
    if len(card.query) > 1:
        cause = "it names a query by one field, and the predictions by several columns."
        raise InputError(Problem(source.name, cause, "Save the judgments as a table with the same columns."))
    columns.inputs["qrels"] = table
    return Lines(table, [QUERY], table.columns[ITEM], np.asarray(_on_every_line(columns, table, RELEVANCE)))


def _headerless_qrels(source: Source, encoding: str | None) -> Table | None:
    if trec.is_nested_json(start := first_lines(source.data)):
        return trec.read_nested_json(source, RELEVANCE, encoding)
    if (layout := trec.layout_of(start)) and layout is not trec.QRELS:
        cause = f"its lines have {len(layout.fields)} fields and no header."
        fix = f"Write TREC qrels, with `{' '.join(trec.QRELS.fields)}` on each line, or a table with a header."
        raise InputError(Problem(source.name, cause, fix))
    return layout and trec.read_lines(source, layout, encoding)


def _qrels_in_table(card: RankingCard, columns: Columns, qrels: Qrels) -> Lines:
    query, item = qrels.query or card.query or [QUERY], qrels.item or card.item or ITEM
    graded = None if fold(qrels.relevance or "none") == "none" else qrels.relevance
    wanted = (
        dict.fromkeys(query, "qrels.query") | {item: "qrels.item"} | ({graded: "qrels.relevance"} if graded else {})
    )
    table = open_other(columns, "qrels", qrels, wanted, [RELEVANCE], also=lambda *_: not qrels.relevance)
    others = [name for name in table.columns if name not in wanted and name not in card.where]
    if not qrels.relevance and RELEVANCE in others:
        graded = RELEVANCE
    elif not qrels.relevance and others:
        likeliest = next((name for name in others if fold(name) in GRADE_NAMES.split()), others[0])
        cause = f"the card does not say whether a column such as {quote(likeliest)} holds the grades."
        fix = f"Write `qrels: {{file: ..., relevance: {likeliest}}}`, or `relevance: none` if every row is relevant."
        raise InputError(Problem(table.name, cause, fix))
    return grades_in_table(columns, table, query, item, graded)


def _path(columns: Columns, file: File) -> Path:
    assert file.file
    return columns.source.folder / file.file


def _items(columns: Columns, table: Table, name: str | None) -> pa.ChunkedArray:
    if not name:
        return as_text(pa.chunked_array([np.arange(len(table))]))
    items = pc.utf8_trim_whitespace(as_text(table.columns[name]))
    blank = np.asarray(pc.equal(items, ""))
    columns.apart(table, {}).reject(name, blank, "the value is blank", "Name the item, or remove the row.")
    return items


def _numbers(columns: Columns, table: Table, name: str) -> Floats:
    own = columns.apart(table, {})
    own.settle_decimal([name])
    return own.numbers(name, required=False)


def _grades(columns: Columns, table: Table, name: str) -> Floats:
    blank = is_blank(table.columns[name])
    first = as_text(table.columns[name].filter(~blank)[:1]).to_pylist()
    if first and first[0].isalpha() and fold(first[0]) in YES_OR_NO:
        return np.where(blank, np.nan, columns.apart(table, {}).ignoring(blank).flags(name))
    return _numbers(columns, table, name)
