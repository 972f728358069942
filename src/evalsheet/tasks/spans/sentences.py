"""A file's tokens, and the sentence that each is in."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Ints
from evalsheet.dataset.harness import codes_of
from evalsheet.dataset.list_cells import as_lists, with_whole_lists
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import repeated
from evalsheet.reading.labels import is_blank
from evalsheet.reading.table import Table, Wanted
from evalsheet.tasks.spans.card import DOCUMENT, SpansCard
from evalsheet.tasks.spans.conll import STARTS_DOCUMENT, STARTS_SENTENCE
from evalsheet.wording.numbers import count


class Sentences(NamedTuple):
    rows: Table
    of_row: Ints
    tokens: Table
    """The columns of tags, with a row for each token."""
    of_token: Ints

    @property
    def size(self) -> int:
        return int(self.of_row[-1]) + 1

    @property
    def lengths(self) -> Ints:
        return np.bincount(self.of_token, minlength=self.size)

    @property
    def heads(self) -> Table:
        """Each sentence's first row."""
        return self.rows.take(np.searchsorted(self.of_row, np.arange(self.size)))


def in_conll(table: Table) -> Sentences:
    sentences, documents = (np.asarray(table.columns[name]).cumsum() for name in (STARTS_SENTENCE, STARTS_DOCUMENT))
    if sentences[-1] == 1 and len(table) > 1000:
        cause = "no blank line ends a sentence, so there is no telling how far the results vary."
        raise InputError(Problem(table.name, cause, "Put a blank line after each sentence."))
    return Sentences(
        replace(table, columns={DOCUMENT: pa.chunked_array([documents])}), sentences - 1, table, sentences - 1
    )


def as_asked(card: SpansCard, wanted: Wanted, tagged: list[str]) -> Wanted:
    """Where a row is a sentence, the reader has to leave its lists whole."""
    return wanted if card.sentence else with_whole_lists(wanted, tagged)


def placing(card: SpansCard, table: Table) -> list[str]:
    """The columns with whose values the same sentences may come again, or their numbers start again."""
    names = card.run, card.fold, card.split and card.split.column, card.shift and card.shift.column
    return [name for name in names if name and name in table.columns]


def in_table(card: SpansCard, table: Table, naming: list[str], tagged: list[str]) -> Sentences:
    if card.sentence:
        return _in_token_rows(table, naming, placing(card, table))
    return _in_lists(table, [name for name in dict.fromkeys(tagged) if name in table.columns])


def _in_token_rows(table: Table, naming: list[str], restarting: list[str]) -> Sentences:
    """The `naming` columns tell sentences apart, and they may start again with each value of those in `restarting`."""
    table = replace(table, columns=table.columns | {name: _filled_down(table, name) for name in naming})
    codes = codes_of(table, [*naming, *restarting])
    is_start = np.diff(codes, prepend=-2) != 0
    if (again := repeated(codes[is_start])).any():
        row = int(np.flatnonzero(is_start)[again.argmax()])
        cause = f"the sentence {quote(table.columns[naming[-1]][row].as_py())} comes back after others."
        fix = (
            "Keep each sentence's tokens together and in order. If the numbers start again in each document, name both "
            "columns, as in `sentence: [document, sentence]`."
        )
        raise InputError(Problem(f"{table.name}, {table.locate(row)}, column {quote(naming[-1])}", cause, fix))
    if is_start.all() and len(table) > 20:
        cause = "every row has a value of its own, so no sentence has two tokens."
        fix = "Name the column that a sentence's tokens share. If each cell lists a sentence's tags, remove `sentence`."
        raise InputError(Problem(f"{table.name}, column {quote(naming[-1])}", cause, fix))
    sentences = is_start.cumsum() - 1
    return Sentences(table, sentences, table, sentences)


def _filled_down(table: Table, name: str) -> pa.ChunkedArray:
    """Many files name a sentence only on its first token."""
    values, blank = table.columns[name], is_blank(table.columns[name])
    if not blank.any():
        return values
    if blank[0] or len(values.filter(~blank).unique()) < np.count_nonzero(~blank):
        place = f"{table.name}, {table.locate(int(blank.argmax()))}, column {quote(name)}"
        raise InputError(
            Problem(place, "the value is blank.", "Name the sentence on every token, or only on its first.")
        )
    return pc.fill_null_forward(pc.if_else(blank, None, values))


def _in_lists(table: Table, names: list[str]) -> Sentences:
    """A blank cell stands for a blank tag on each token."""
    lists = {name: as_lists(table.columns[name]) for name in names}
    sizes = {name: np.asarray(pc.list_value_length(each).fill_null(0)) for name, each in lists.items()}
    lengths = np.max(list(sizes.values()), 0)
    if lengths.max() <= 1:
        fix = "Add `sentence`, the column that says which sentence each token is in."
        raise InputError(Problem(f"{table.name}, column {quote(names[0])}", "no cell holds more than one tag.", fix))
    rows, columns = np.repeat(np.arange(len(table)), lengths), {}
    for name, own in sizes.items():
        if len(odd := np.flatnonzero((own != lengths) & (own > 0))):
            cause = (
                f"this holds {count(own[odd[0]], 'tag')}, and the sentence has {lengths[odd[0]]:,} in another column."
            )
            fix = "Give a tag for each token. If the model saw only the start, fill the rest with O."
            raise InputError(Problem(f"{table.name}, {table.locate(int(odd[0]))}, column {quote(name)}", cause, fix))
        is_filled = own[rows] > 0
        columns[name] = pc.list_flatten(lists[name]).take(pa.array(is_filled.cumsum() - 1, mask=~is_filled))
    tokens = Table(table.name, columns, locate=lambda token: table.locate(int(rows[token])))
    return Sentences(table, np.arange(len(table)), tokens, rows)
