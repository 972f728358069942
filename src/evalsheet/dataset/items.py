"""What rows that share an id are: different items, one item under different prompts, or different models."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.schema import Card
from evalsheet.dataset import harness
from evalsheet.dataset.harness import codes_of, differs_within, document_columns, placing_columns, prompt_columns
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.reading.keys import NONE, combine, read_keys, repeats, set_apart
from evalsheet.reading.labels import as_text, is_blank
from evalsheet.reading.numbers import parse_numbers
from evalsheet.reading.table import Table

LONGEST_LABEL = 200


def name_pattern(words: str) -> re.Pattern[str]:
    """A pattern for a column's whole name, or the last step of a dotted path."""
    return re.compile(rf"(.*\.)?({words.replace('_', '[ _-]?')})", re.IGNORECASE)


_BENCHMARK = name_pattern("(task|subtask|benchmark|bench|dataset|subset|suite|subject|eval)(_name)?")
_MODEL = name_pattern("(model|llm)(_name|_id|_version|_path)?")
_SYSTEM = name_pattern("(system|checkpoint|ckpt|generator|engine|agent)(_name|_id)?")
_TEMPLATE = name_pattern("(prompt_)?(template|variant)(_name|_id)?|prompt_(name|id|version|style|format)")
QUESTION = name_pattern("question|problem|prompt|input|instruction|target|reference|doc_hash")
_NOT_A_LABEL = re.compile(r"""[\[{(]|b['"]""")


@dataclass(frozen=True)
class Repeats:
    keys: Ints
    """Rows that share a code are of one item, one model and one prompt."""
    other_columns: list[str]
    """Those that are neither outputs nor a part of the design that the card declares."""


@dataclass(frozen=True)
class Items:
    ids: Ints | None = None
    """A code for each case, or NONE. Ids that restart have a code for each time that they do."""
    restart_in: tuple[str, ...] = ()
    """The columns that name a case together with the id."""
    prompts: tuple[str, ...] = ()
    """The columns that tell apart the ways in which one item was put."""
    repeats: Repeats | None = None
    """Where ids repeat and the task allows tries, which it must then tell from other causes."""

    @property
    def notes(self) -> list[str]:
        note = "The ids start again: rows with one id that differ in “{}” are different items."
        return [note.format(name) for name in self.restart_in]


def tells_items_apart(card: Card, name: str, top: list[str]) -> bool:
    """Whether a column is worth reading though the card does not name it, from its name and its first values."""
    if name in harness.HARNESS_COLUMNS:
        return True
    if not card.is_benchmark:
        return False
    if any(
        part.fullmatch(name) for part in (harness.DOCUMENT, harness.PROMPT, harness.ANSWER, harness.FILTERED_ANSWER)
    ):
        return True
    if not top or _NOT_A_LABEL.match(top[0]):
        return False
    if _MODEL.fullmatch(name) or (card.id and (_BENCHMARK.fullmatch(name) or _SYSTEM.fullmatch(name))):
        return True
    is_label = len(set(top)) <= max(2, len(top) // 2) and max(map(len, top)) <= LONGEST_LABEL
    is_telling = is_label or any(kind.fullmatch(name) for kind in (_TEMPLATE, QUESTION))
    return card.possible_tries is not None and bool(card.id) and is_telling


def may_name_models(card: Card, name: str) -> bool:
    return card.is_one_model_to_a_row and bool(_MODEL.fullmatch(name))


def identify(table: Table, card: Card, id_columns: list[str]) -> Items:
    """Stops where the file holds several models, or cannot show what the rows of one id are."""
    outputs = {*card.task_columns(), card.baseline.column, card.weight, card.count, *id_columns}
    outputs |= {name for name, key in card.columns().items() if key == "measures"}
    outputs |= {name for rival in card.compare.values() for name in card.rival_columns(rival)}
    placing = placing_columns(table, card)
    others = [name for name in table.columns if name not in outputs and name not in placing]
    if card.is_one_model_to_a_row:
        _refuse_pooled_models(table, [name for name in others if name not in card.columns()], placing)
    if not id_columns:
        return Items()
    (ids,) = read_ids([table.columns[name] for name in id_columns])
    if not (card.is_benchmark or "doc_id" in id_columns) or not repeats(ids):
        return Items(ids)

    declared, keys = _split(table, set_apart(ids), [name for name in others if name == card.benchmark_column])
    keys = combine(keys, codes_of(table, placing)) if placing else keys
    documents = document_columns(table)
    benchmarks = called(others, _BENCHMARK) if card.is_benchmark else []
    # One question can be in two benchmarks, so a file that identifies its questions is trusted before any name.
    identifies_questions = "doc_hash" in documents or "doc_hash" in id_columns
    naming = [*(documents if "doc_id" in id_columns else []), *([] if identifies_questions else benchmarks)]
    found, keys = _split(table, keys, naming)
    if restart_in := declared + found:
        ids = np.where(ids == NONE, NONE, combine(ids, codes_of(table, restart_in)))
    if card.is_benchmark:
        _refuse_several_models(table, keys, others)
    if not card.possible_tries:
        return Items(ids, restart_in)
    prompts, keys = _split(table, keys, [*prompt_columns(table), *benchmarks, *called(others, _TEMPLATE)])
    return Items(ids, restart_in, prompts, Repeats(keys, others))


def read_ids(*files: list[pa.ChunkedArray]) -> list[Ints]:
    """One code for each case across the files, from each one's id columns. An id with a blank part is NONE."""
    parts = [np.concatenate(read_keys(*column)) for column in zip(*files, strict=True)]
    codes = np.where(np.equal(parts, NONE).any(0), NONE, combine(*parts))
    return np.split(codes, np.cumsum([len(file[0]) for file in files])[:-1])


def _split(table: Table, keys: Ints, names: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """Those of the columns that tell apart rows of one key, and the keys once they have."""
    used = []
    for name in names:
        if differs_within(keys, values := codes_of(table, [name])):
            used.append(name)
            keys = combine(keys, values)
    return tuple(used), keys


def _refuse_pooled_models(table: Table, unnamed: list[str], placing: list[str]) -> None:
    """With or without ids, a mean over several models is the score of none of them."""
    for name in called(unnamed, _MODEL):
        is_text = parse_numbers(table.columns[name][:1], "point")[1].any()
        if is_text and differs_where_filled(table, codes_of(table, placing), name):
            _choose_a_model(table, name, f" If they are parts of one system, add `groups: [{name}]`.")


def _refuse_several_models(table: Table, keys: Ints, others: list[str]) -> None:
    for name in [*called(others, _MODEL), *called(others, _SYSTEM)]:
        if differs_where_filled(table, keys, name):
            _choose_a_model(table, name, " If they are training runs of one model, name the column under `run`.")


def _choose_a_model(table: Table, name: str, otherwise: str) -> NoReturn:
    models = as_text(table.columns[name]).unique().to_pylist()
    cause = f"the rows are of several models, {quote_all(models)}, and a report is about one."
    chosen = quote(models[0])
    fix = (
        f"Choose it, as in `where: {{{name}: {chosen}}}`; or `systems: {{column: {name}, ours: {chosen}}}`, which "
        f"keeps the others as rivals.{otherwise}"
    )
    raise InputError(Problem(f"{table.name}, column {quote(name)}", cause, fix))


def differs_where_filled(table: Table, keys: Ints, name: str) -> bool:
    filled = ~is_blank(table.columns[name])
    return differs_within(keys[filled], codes_of(table, [name])[filled])


def called(names: Iterable[str], kind: re.Pattern[str]) -> list[str]:
    return [name for name in names if kind.fullmatch(name)]
