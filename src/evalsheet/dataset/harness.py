"""What lm-evaluation-harness's logs say about their rows, beyond the columns that a card names.

It numbers each task's items from 0, and writes each item once for each filter, or way of reading the answer. The mean
over filters is no score. Older versions do not say which filter a row is of.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Ints
from evalsheet.card.schema import Card
from evalsheet.errors import InputError, Problem, quote_all
from evalsheet.reading.keys import combine, occurrence, read_keys, repeats
from evalsheet.reading.labels import as_text
from evalsheet.reading.table import Table

HARNESS_COLUMNS = ("filter", "doc_id", "doc_hash", "prompt_hash")
DOCUMENT = re.compile(r"doc\..+")
PROMPT = re.compile(r"arguments\.(gen_args_0\.arg_0|0\.0)")
ANSWER = re.compile(r"resps\.0(\.\d+)*")
FILTERED_ANSWER = re.compile(r"filtered_resps\.0(\.\d+)*")


def document_columns(table: Table) -> list[str]:
    """Those that say which question a row is of."""
    return ["doc_hash"] if "doc_hash" in table.columns else _named(table, DOCUMENT)


def prompt_columns(table: Table) -> list[str]:
    return ["prompt_hash"] if "prompt_hash" in table.columns else _named(table, PROMPT)


def codes_of(table: Table, names: Iterable[str]) -> Ints:
    """One code for each combination of these columns' values, of which a blank is one."""
    codes = [read_keys(table.columns[name], blanks=())[0] for name in names]
    return combine(*codes) if codes else np.zeros(len(table), np.int64)


def differs_within(keys: Ints, values: Ints) -> bool:
    """Whether some rows with one key have different values. Both are codes from 0."""
    last = np.zeros(keys.max(initial=0) + 1, values.dtype)
    last[keys] = values
    return bool((last[keys] != values).any())


def placing_columns(table: Table, card: Card) -> list[str]:
    """Those by which the card expects an item to be on several rows, none of them another try."""
    names = (card.run, card.fold, *(part.column for part in (card.shift, card.split) if part))
    return [name for name in names if name and name in table.columns]


def columns_to_find(card: Card) -> dict[str, str]:
    """A filter that is chosen by its number needs no column."""
    return {name: key for name, key in card.columns().items() if not (name == "filter" and _filter_number(card))}


def number_filters(table: Table, card: Card) -> Table:
    """Where the card asks for an unnamed filter, number each item's rows in the order that they were written."""
    if not (chosen := _filter_number(card)) or "filter" in table.columns:
        return table
    if "doc_id" not in table.columns:
        cause = "there is no column 'filter', and no 'doc_id' by which to number each item's filters."
        raise InputError(Problem(table.name, cause, "Remove `filter` from `where`."))
    items = _items(table, card)
    # A task with only one filter has nothing to choose from, so its rows stay.
    numbers = np.where(np.bincount(items)[items] > 1, occurrence(items) + 1, chosen)
    return replace(table, columns=table.columns | {"filter": pa.chunked_array([numbers])})


def refuse_mixed_filters(table: Table, card: Card) -> None:
    if "doc_id" not in table.columns or not repeats(items := _items(table, card)):
        return
    if "filter" not in table.columns:
        if _repeats_for_filters(table, card, items):
            cause = (
                "items are on several rows, as where the harness scores one answer under several filters, but no "
                "column names the filters."
            )
            fix = "Choose one by its place in the task's `filter_list`, as in `where: {filter: 1}`."
            if tries := card.possible_tries:
                fix += f" {tries.how_to_declare}"
            raise InputError(Problem(f"{table.name}, column 'doc_id'", cause, fix))
    elif differs_within(items, codes_of(table, ["filter"])):
        _refuse_named_filters(table, items)


def _refuse_named_filters(table: Table, items: Ints) -> None:
    """The choice that is offered keeps a filter for every task in the file."""
    encoded = as_text(table.columns["filter"]).combine_chunks().dictionary_encode()
    names, codes = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    kept, is_covered = [], np.zeros(items.max() + 1, bool)
    for code, name in enumerate(names):
        if not is_covered[own := items[codes == code]].any():
            kept.append(name)
            is_covered[own] = True
    cause = f"items are scored under more than one of the filters {quote_all(names)}."
    choice = kept[0] if len(kept) == 1 else f"[{', '.join(kept)}]"
    fix = f"Choose one for each item, as in `where: {{filter: {choice}}}`."
    raise InputError(Problem(f"{table.name}, column 'filter'", cause, fix))


def _repeats_for_filters(table: Table, card: Card, items: Ints) -> bool:
    """Filters share one answer and read it differently. Tries have answers of their own."""
    tries = card.possible_tries
    is_declared = tries is not None and tries.are_declared
    if not (names := _named(table, ANSWER)):
        return "doc_hash" in table.columns and tries is not None and not is_declared
    answers = codes_of(table, names)
    is_read_two_ways = differs_within(combine(items, answers), codes_of(table, _named(table, FILTERED_ANSWER)))
    return is_read_two_ways or not (is_declared or differs_within(items, answers))


def _items(table: Table, card: Card) -> Ints:
    return codes_of(table, ["doc_id", *document_columns(table), *prompt_columns(table), *placing_columns(table, card)])


def _filter_number(card: Card) -> int | None:
    chosen = card.where.get("filter", [])
    return int(chosen[0]) if len(chosen) == 1 and chosen[0].isdecimal() else None


def _named(table: Table, pattern: re.Pattern[str]) -> list[str]:
    return [name for name in table.columns if pattern.fullmatch(name)]
