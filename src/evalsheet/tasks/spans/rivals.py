"""A rival's tags, matched token for token to the model's."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.card.fields import as_list
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.items import read_ids
from evalsheet.dataset.opening import open_other
from evalsheet.dataset.units import gather
from evalsheet.errors import InputError, Problem
from evalsheet.reading.keys import repeated
from evalsheet.reading.table import Table
from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.spans.conll import PREDICTION, read_conll
from evalsheet.tasks.spans.sentences import Sentences, as_asked, in_conll, in_table, placing
from evalsheet.wording.numbers import count

SAME_TEXT = "Run both models on the same sentences, cut into the same tokens."


class Source(NamedTuple):
    """Where one model's tags are, with a row for each of the model's own tokens."""

    tokens: Table
    column: str
    cases: Table | None = None
    """For a rival with rows of its own: a row for each sentence."""


def read_rival(card: SpansCard, lines: Columns, ours: Sentences, name: str) -> Source:
    rival, role = card.compare[name], f"rival {name}"
    column = rival.column or card.prediction or PREDICTION
    if not rival.file:
        return Source(ours.tokens, column)
    our_names = card.sentence or card.id_columns
    their_names = as_list(rival.id) if rival.id and our_names else our_names
    if card.truth:
        wanted = dict.fromkeys([column, *rival.measures.values()], "compare") | dict.fromkeys(their_names, "compare")
        shared = card.truth, *placing(card, ours.rows), *card.measure_columns.values()
        table = lines.systems.get(name) or open_other(lines, role, rival, as_asked(card, wanted, [column]), shared)
        theirs = in_table(card, table, their_names, [card.truth, column])
    else:
        table = lines.inputs[role] = read_conll(lines.source.folder / rival.file, rival.encoding or card.encoding)
        theirs = in_conll(table)
    match = _match(card, ours, theirs, our_names, their_names)
    if len(odd := np.flatnonzero(theirs.lengths[match] != ours.lengths)):
        own, other = int(odd[0]), int(match[odd[0]])
        cause = (
            f"this sentence has {count(theirs.lengths[other], 'token')}, but it has {ours.lengths[own]:,} in "
            f"{ours.rows.name}, {ours.heads.locate(own)}."
        )
        raise InputError(Problem(f"{table.name}, {theirs.heads.locate(other)}", cause, SAME_TEXT))
    shifts = theirs.lengths.cumsum()[match] - ours.lengths.cumsum()
    tokens = theirs.tokens.take(np.arange(len(ours.of_token)) + shifts[ours.of_token])
    measured = theirs.rows.columns.keys() & {*card.measure_columns.values(), *rival.measures.values()}
    return Source(
        tokens, column, gather(theirs.rows, measured, theirs.of_row, theirs.size, card, "sentence").take(match)
    )


def _match(card: SpansCard, ours: Sentences, theirs: Sentences, our_names: list[str], their_names: list[str]) -> Ints:
    """For each of the model's sentences, the rival's. With nothing to name them, they are in the same order."""
    match, shared = np.arange(ours.size), placing(card, theirs.rows)
    if our_names and len(our_names) == len(their_names):
        sides = (ours.heads, our_names), (theirs.heads, their_names)
        own, other = read_ids(*([heads.columns[name] for name in (*names, *shared)] for heads, names in sides))
        faults = (
            (theirs, repeated(other), "has the id of an earlier one"),
            (ours, ~np.isin(own, other), f"is not in {theirs.rows.name}"),
        )
        for text, faulty, fault in (*faults, (theirs, ~np.isin(other, own), f"is not in {ours.rows.name}")):
            if faulty.any():
                place = f"{text.rows.name}, {text.heads.locate(int(faulty.argmax()))}"
                raise InputError(Problem(place, f"this sentence {fault}.", SAME_TEXT))
        order = np.argsort(other)
        match = order[np.searchsorted(other, own, sorter=order)]
    elif theirs.size != ours.size:
        cause = f"it has {count(theirs.size, 'sentence')}, and {ours.rows.name} has {ours.size:,}."
        raise InputError(Problem(theirs.rows.name, cause, SAME_TEXT))
    return match
