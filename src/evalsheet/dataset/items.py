"""What rows that share an id are: different items, one item under different prompts, different models, or tries."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.card.schema import Card
from evalsheet.dataset import harness
from evalsheet.dataset.harness import codes_of, differs_within, document_columns, placing_columns, prompt_columns
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.reading.keys import NONE, combine, read_keys, repeats, set_apart
from evalsheet.reading.labels import as_text, is_blank
from evalsheet.reading.numbers import parse_numbers
from evalsheet.reading.table import Table
from evalsheet.tasks.scores.card import ScoresCard

BENCHMARK_TASKS = ("scores", "pairwise", "perplexity", "behaviour")
LONGEST_LABEL = 200


def _names(words: str) -> re.Pattern[str]:
    """For a whole name, or the last step of a dotted path."""
    return re.compile(rf"(.*\.)?({words.replace('_', '[ _-]?')})", re.IGNORECASE)


_BENCHMARK = _names("(task|subtask|benchmark|bench|dataset|subset|suite|subject|eval)(_name)?")
_MODEL = _names("(model|llm)(_name|_id|_version|_path)?")
_SYSTEM = _names("(system|checkpoint|ckpt|generator|engine|agent)(_name|_id)?")
_TEMPLATE = _names("(prompt_)?(template|variant)(_name|_id)?|prompt_(name|id|version|style|format)")
_QUESTION = _names("question|problem|prompt|input|instruction|target|reference|doc_hash")
_TRY = _names(
    "((n|num)_)?(sample|epoch|try|attempt|trial|seed|rep|repeat|repetition|replicate|completion|generation|gen|rollout|"
    "draw|run|iteration|iter|response|candidate|solution)(_(id|idx|index|no|num|number))?|index|idx|i|j|k|n"
)
_NOT_A_LABEL = re.compile(r"""[\[{(]|b['"]""")


@dataclass(frozen=True)
class Items:
    ids: Ints | None = None
    """A code for each case, or NONE. Ids that restart have a code for each time that they do."""
    restart_in: tuple[str, ...] = ()
    """The columns that name a case together with the id."""
    prompts: tuple[str, ...] = ()
    """The columns that tell apart the ways in which one item was put."""
    tries: Ints | None = None
    """For scores. Rows that share a code are samples of one item, from one model and one prompt."""

    @property
    def notes(self) -> list[str]:
        note = "The ids start again: rows with one id that differ in “{}” are different items."
        return [note.format(name) for name in self.restart_in]


def tells_items_apart(card: Card, name: str, top: list[str]) -> bool:
    """Whether a column is worth reading though the card does not name it, from its name and its first values."""
    if name in harness.HARNESS_COLUMNS:
        return True
    if card.task not in BENCHMARK_TASKS:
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
    is_telling = is_label or any(kind.fullmatch(name) for kind in (_TEMPLATE, _QUESTION))
    return card.task == "scores" and bool(card.id) and is_telling


def identify(table: Table, card: Card, id_column: str | None) -> Items:
    """Stops where the file holds several models, or cannot show what the rows of one id are."""
    outputs = {*card.task_columns(), card.baseline.column, card.weight, card.count, id_column}
    outputs |= {name for rival in card.compare.values() for name in card.rival_columns(rival)}
    placing = placing_columns(table, card)
    others = [name for name in table.columns if name not in outputs and name not in placing]
    if card.task in ("scores", "perplexity"):
        _refuse_pooled_models(table, [name for name in others if name not in card.columns()], placing)
    if not id_column:
        return Items()
    ids = read_keys(table.columns[id_column])[0]
    is_benchmark = card.task in BENCHMARK_TASKS
    if not (is_benchmark or id_column == "doc_id") or not repeats(ids):
        return Items(ids, tries=set_apart(ids) if card.task == "scores" else None)

    keys = combine(set_apart(ids), codes_of(table, placing)) if placing else set_apart(ids)
    documents = document_columns(table)
    benchmarks = _called(others, _BENCHMARK) if is_benchmark else []
    # One question can be in two benchmarks, so a file that identifies its questions is trusted before any name.
    identifies_questions = "doc_hash" in documents or id_column == "doc_hash"
    naming = [*(documents if id_column == "doc_id" else []), *([] if identifies_questions else benchmarks)]
    restart_in, keys = _split(table, keys, naming)
    if restart_in:
        ids = np.where(ids == NONE, NONE, combine(ids, codes_of(table, restart_in)))
    if is_benchmark:
        _refuse_several_models(table, keys, others)
    if not isinstance(card, ScoresCard):
        return Items(ids, restart_in)
    prompts, keys = _split(table, keys, [*prompt_columns(table), *benchmarks, *_called(others, _TEMPLATE)])
    return Items(ids, restart_in, prompts, _tries(table, card, id_column, keys, others))


def _split(table: Table, keys: Ints, names: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """Those of the columns that tell apart rows of one key, and the keys once they have."""
    used = []
    for name in names:
        if differs_within(keys, values := codes_of(table, [name])):
            used.append(name)
            keys = combine(keys, values)
    return tuple(used), keys


def _tries(table: Table, card: ScoresCard, id_column: str, keys: Ints, others: list[str]) -> Ints:
    """Rows of one key are tries, unless something else that the file holds could be why there are several."""
    for name in _called(others, _QUESTION):
        if _differs_where_filled(table, keys, name):
            _ask(table, id_column, name)
    numbering = [card.tries] if card.tries and card.tries in table.columns else _called(others, _TRY)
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


def _refuse_pooled_models(table: Table, unnamed: list[str], placing: list[str]) -> None:
    """With or without ids, a mean over several models is the score of none of them."""
    for name in _called(unnamed, _MODEL):
        is_text = parse_numbers(table.columns[name][:1], "point")[1].any()
        if is_text and _differs_where_filled(table, codes_of(table, placing), name):
            _choose_a_model(table, name, f" If they are parts of one system, add `groups: [{name}]`.")


def _refuse_several_models(table: Table, keys: Ints, others: list[str]) -> None:
    for name in [*_called(others, _MODEL), *_called(others, _SYSTEM)]:
        if _differs_where_filled(table, keys, name):
            _choose_a_model(table, name, " If they are training runs of one model, name the column under `run`.")


def _choose_a_model(table: Table, name: str, otherwise: str) -> NoReturn:
    models = as_text(table.columns[name]).unique().to_pylist()
    cause = f"the rows are of several models, {quote_all(models)}, and a report is about one."
    fix = f"Choose it, as in `where: {{{name}: {quote(models[0])}}}`.{otherwise}"
    raise InputError(Problem(f"{table.name}, column {quote(name)}", cause, fix))


def _ask(table: Table, id_column: str, name: str) -> NoReturn:
    cause = f"rows with one {quote(id_column)} differ in this column, so they may not be tries at one item."
    fix = (
        f"If they are tries, add `tries: {name}`. If they are different items, remove `id` or give each its own. If "
        "they are different models or settings, choose one with `where`. If they are one item put in different ways, "
        f"write `cluster: {id_column}` in place of `id`."
    )
    raise InputError(Problem(f"{table.name}, column {quote(name)}", cause, fix))


def _differs_where_filled(table: Table, keys: Ints, name: str) -> bool:
    filled = ~is_blank(table.columns[name])
    return differs_within(keys[filled], codes_of(table, [name])[filled])


def _called(names: Iterable[str], kind: re.Pattern[str]) -> list[str]:
    return [name for name in names if kind.fullmatch(name)]
