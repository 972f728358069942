"""From a source to its columns: read it, keep the rows that the card asks for, and give each its role."""

from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from evalsheet.card.load import CardSource
from evalsheet.card.schema import Card
from evalsheet.data.columns import Columns
from evalsheet.data.labels import as_text, spell
from evalsheet.data.read import read_table
from evalsheet.data.splits import read_shift, read_split
from evalsheet.data.table import Table
from evalsheet.data.timeline import could_be_time
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.wording.phrases import listing

if TYPE_CHECKING:
    import pandas as pd

HARNESS_COLUMNS = ("filter", "doc_id")


def open_predictions(predictions: "str | PathLike[str] | pd.DataFrame", card: Card, source: CardSource) -> Columns:
    def also(name: str, values: list[str]) -> bool:
        return name in HARNESS_COLUMNS or (not card.time and could_be_time(name, values))

    whole = read_table(predictions, card.columns(), also)
    columns = Columns(selected(whole, card), card, source)
    columns.inputs["predictions"] = whole
    if card.where:
        rule = listing(f"“{name}” is {' or '.join(f'“{v}”' for v in values)}" for name, values in card.where.items())
        columns.notes.append(f"Only rows where {rule} are used: {len(columns.table):,} of {len(whole):,}.")
    _refuse_mixed_filters(columns.table, card)
    if card.split:
        read_split(columns, card.split)
    if card.shift:
        read_shift(columns, card.shift)
    return columns


def selected(table: Table, card: Card) -> Table:
    """The rows that meet the card's `where`, in those of its columns that the table has."""
    for name, values in card.where.items():
        if name in table.columns:
            encoded = as_text(table.columns[name]).combine_chunks().dictionary_encode()
            names, wanted = encoded.dictionary.to_pylist(), {spell(value).casefold() for value in values}
            chosen = np.array([spell(each).casefold() in wanted for each in names])
            if not chosen.any():
                cause = f"no row has {quote_all(values)}, which `where` asks for."
                raise InputError(
                    Problem(f"{table.name}, column {quote(name)}", cause, suggest("".join(values[:1]), names[:1000]))
                )
            table = table.take(np.flatnonzero(chosen[np.asarray(encoded.indices)]))
    return table


def _refuse_mixed_filters(table: Table, card: Card) -> None:
    """lm-evaluation-harness writes each item once for each way of reading its answer, and their mean is no score."""
    if card.columns().get("filter") not in (None, "where") or not set(HARNESS_COLUMNS) <= set(table.columns):
        return
    if len(filters := as_text(table.columns["filter"]).unique().to_pylist()) > 1:
        cause = f"each item is scored under {len(filters)} filters, {quote_all(filters)}."
        fix = f"Choose one, as in `where: {{filter: {filters[0]}}}`."
        raise InputError(Problem(f"{table.name}, column 'filter'", cause, fix))
