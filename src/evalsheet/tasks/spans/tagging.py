"""From tags to spans, by conlleval's rules, and how the predicted spans meet the true ones."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from evalsheet.arrays import Bools, Floats, Ints, ratio

NO_TYPE = -1


class Tags(NamedTuple):
    """For each token."""

    types: Ints
    opens: Bools
    """Its tag says that a span starts here, as B does."""
    closes: Bools
    """Or that one ends here, as E does."""

    def take(self, tokens: Ints | Bools) -> "Tags":
        return Tags(self.types[tokens], self.opens[tokens], self.closes[tokens])


class Spans(NamedTuple):
    """In order. No two overlap."""

    first: Ints
    last: Ints
    types: Ints


class Kind(IntEnum):
    """What is counted for each sentence and type. The first four divide the true spans."""

    EXACT = 0
    WRONG_TYPE = 1
    WRONG_EDGES = 2
    MISSED = 3
    TRUE = 4
    PREDICTED = 5
    INVENTED = 6
    """Predicted where no true span is."""
    BY_CHANCE = 7
    """The exact matches to expect, if the predicted spans were put at random places."""


def find_spans(tags: Tags, sentences: Ints) -> Spans:
    """A tag such as I-PER that continues nothing starts a span, so IOB1, IOB2 and IOBES all read alike."""
    is_inside = tags.types != NO_TYPE
    is_cut = np.ones(len(sentences) + 1, bool)
    is_cut[1:-1] = (np.diff(tags.types) != 0) | (np.diff(sentences) != 0) | tags.opens[1:] | tags.closes[:-1]
    first = np.flatnonzero(is_inside & is_cut[:-1])
    return Spans(first, np.flatnonzero(is_inside & is_cut[1:]), tags.types[first])


def count_spans(true: Spans, predicted: Spans, sentences: Ints, size: int, types: int) -> csr_array:
    """A row for each sentence, and a column for each kind and type."""
    other = _first_overlap(true, predicted)
    first, last, their_types = (np.append(each, NO_TYPE)[other] for each in predicted)
    same_edges = (first == true.first) & (last == true.last)
    outcomes = np.select(
        [same_edges & (their_types == true.types), same_edges, other >= 0],
        [Kind.EXACT, Kind.WRONG_TYPE, Kind.WRONG_EDGES],
        Kind.MISSED,
    )
    entries: list[tuple[Spans, Ints | int, Floats | Bools | int]] = [
        (true, outcomes, 1),
        (true, Kind.TRUE, 1),
        (true, Kind.BY_CHANCE, _chances(true, predicted, np.bincount(sentences), types)),
        (predicted, Kind.PREDICTED, 1),
        (predicted, Kind.INVENTED, _first_overlap(predicted, true) < 0),
    ]
    rows = np.concatenate([sentences[spans.first] for spans, _, _ in entries])
    columns = np.concatenate([kind * types + spans.types for spans, kind, _ in entries])
    values = np.concatenate([np.ones(len(spans.first)) * value for spans, _, value in entries])
    return csr_array((values, (rows, columns)), shape=(size, len(Kind) * types))


def _first_overlap(spans: Spans, others: Spans) -> Ints:
    """For each span, the first of the others that shares a token with it, or -1."""
    nearest = np.searchsorted(others.last, spans.first)
    return np.where(np.append(others.first, np.inf)[nearest] <= spans.last, nearest, -1)


def _chances(true: Spans, predicted: Spans, lengths: Ints, types: int) -> Floats:
    """For each true span: the predicted spans of its type and length, over the places where one that long would fit."""
    ours, theirs = ((each.last - each.first) * types + each.types for each in (true, predicted))
    at_least = np.bincount(lengths)[::-1].cumsum()
    places = at_least.cumsum()[::-1][true.last - true.first + 1]
    theirs = np.sort(theirs)
    return ratio(np.searchsorted(theirs, ours, "right") - np.searchsorted(theirs, ours), places)
