"""From files of tags to a row for each sentence."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.card.fields import LabelsPattern, as_list
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.items import identify, read_ids
from evalsheet.dataset.opening import open_other, request_for, select_rows
from evalsheet.dataset.undeclared import refuse_undeclared_split
from evalsheet.dataset.units import Gathered, describing, first_lines, gather
from evalsheet.errors import InputError, Problem, quote_all
from evalsheet.predictions.protocol import Models
from evalsheet.reading.keys import NONE, repeated
from evalsheet.reading.labels import natural_order
from evalsheet.reading.read import PredictionsSource, read_table
from evalsheet.reading.table import Table, Wanted
from evalsheet.tasks.spans.card import DOCUMENT, SpansCard
from evalsheet.tasks.spans.conll import PREDICTION, TRUTH, read_conll
from evalsheet.tasks.spans.predictions import Taggings
from evalsheet.tasks.spans.sentences import Sentences, in_conll, in_lists, in_token_rows
from evalsheet.tasks.spans.tagging import NO_TYPE, Spans, count_spans, find_spans
from evalsheet.tasks.spans.tags import Column, TagReader
from evalsheet.wording.numbers import count

FEWEST_DOCUMENTS = 10
"""With fewer, they are parts of a corpus, and too few to draw a range from."""
_SAME_TEXT = "Run both models on the same sentences, cut into the same tokens."


class Source(NamedTuple):
    """Where one model's tags are, with a row for each of the model's own tokens."""

    tokens: Table
    column: str
    cases: Table | None = None
    """For a rival with rows of its own: a row for each sentence."""


def open_sentences(predictions: PredictionsSource, card: SpansCard, source: CardSource) -> Gathered[Models[Taggings]]:
    lines, text = (_open_table if card.truth else _open_conll)(predictions, card, source)
    assert isinstance(lines.card, SpansCard)
    card, truth = lines.card, card.truth or TRUTH  # Under `systems`, the card now has its rivals.
    sources = {"model": Source(text.tokens, card.prediction or PREDICTION)}
    if card.baseline.column:
        sources["baseline"] = Source(text.tokens, card.baseline.column)
    sources |= {name: _rival(card, lines, text, name) for name in card.compare}

    reader = TagReader(card.tags)
    true = reader.read(lines.apart(text.tokens, {}), truth)
    said = {name: reader.read(lines.apart(each.tokens, {}), each.column) for name, each in sources.items()}
    for name, each in sources.items():
        own = lines.apart(each.tokens, {})
        own.reject(each.column, said[name].is_padding & ~true.is_padding, "{} is not a tag", "Tag every scored token.")
        if each.cases and truth in each.tokens.columns:
            differs = np.asarray(np.not_equal(reader.read(own, truth).tags, true.tags).any(0))
            own.reject(truth, differs, "the true tag here, {}, is not the one that the model's file has", _SAME_TEXT)
    lines.raise_problems()
    if padded := int(true.is_padding.sum()):
        lines.notes.append(f"Passed over, as their truth is -100: {count(padded, 'token')}.")

    cases = gather(text.rows, describing(text.rows, card), text.of_row, text.size, card, "sentence")
    columns = Gathered(lines, cases, _count(text, true, said, reader.types, sources))
    for each, column in [(Source(text.tokens, truth), true), *zip(sources.values(), said.values(), strict=True)]:
        blank = first_lines(text.of_token, text.size, np.flatnonzero(column.is_blank & ~true.is_padding))
        columns.beside(each.tokens.take(blank), card.columns()).require(each.column, blank != NONE)
    for name, each in sources.items():
        if each.cases:
            columns.add_rival(name, each.cases)
    return columns


def _open_conll(predictions: PredictionsSource, card: SpansCard, source: CardSource) -> tuple[Columns, Sentences]:
    table = read_conll(predictions, card.encoding)
    text = in_conll(table)
    # A name that the model misses once, it tends to miss throughout its document.
    if len(text.rows.columns[DOCUMENT].unique()) >= FEWEST_DOCUMENTS:
        card = card.model_copy(update={"cluster": DOCUMENT})
    lines = Columns(table, card, source)
    lines.inputs["predictions"] = table
    return lines, text


def _open_table(predictions: PredictionsSource, card: SpansCard, source: CardSource) -> tuple[Columns, Sentences]:
    beside = [name for rival in card.compare.values() if not rival.file for name in card.rival_columns(rival)]
    tagged, request = (
        list(filter(None, [card.truth, card.prediction, card.baseline.column, *beside])),
        request_for(card),
    )
    table = read_table(predictions, replace(request, wanted=_as_asked(card, request.wanted, tagged)))
    lines = select_rows(table, card, source)
    refuse_undeclared_split(lines)
    identify(lines.table, card, [])
    return lines, _sentences(card, lines.table, card.sentence, tagged)


def _as_asked(card: SpansCard, wanted: Wanted, tagged: list[str]) -> Wanted:
    """Where a row is a sentence, the reader has to leave its lists whole."""
    return {
        LabelsPattern(f"{name}.*") if name in tagged and not card.sentence else name: key
        for name, key in wanted.items()
    }


def _placing(card: SpansCard, table: Table) -> list[str]:
    """The columns with whose values the same sentences may come again, or their numbers start again."""
    names = card.run, card.fold, card.split and card.split.column, card.shift and card.shift.column
    return [name for name in names if name and name in table.columns]


def _sentences(card: SpansCard, table: Table, naming: list[str], tagged: list[str]) -> Sentences:
    if card.sentence:
        return in_token_rows(table, naming, _placing(card, table))
    return in_lists(table, [name for name in dict.fromkeys(tagged) if name in table.columns])


def _rival(card: SpansCard, lines: Columns, ours: Sentences, name: str) -> Source:
    rival, role = card.compare[name], f"rival {name}"
    column = rival.column or card.prediction or PREDICTION
    if not rival.file:
        return Source(ours.tokens, column)
    our_names = card.sentence or card.id_columns
    their_names = as_list(rival.id) if rival.id and our_names else our_names
    if card.truth:
        wanted = dict.fromkeys([column, *rival.measures.values()], "compare") | dict.fromkeys(their_names, "compare")
        shared = card.truth, *_placing(card, ours.rows), *card.measure_columns.values()
        table = lines.systems.get(name) or open_other(lines, role, rival, _as_asked(card, wanted, [column]), shared)
        theirs = _sentences(card, table, their_names, [card.truth, column])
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
        raise InputError(Problem(f"{table.name}, {theirs.heads.locate(other)}", cause, _SAME_TEXT))
    shifts = theirs.lengths.cumsum()[match] - ours.lengths.cumsum()
    tokens = theirs.tokens.take(np.arange(len(ours.of_token)) + shifts[ours.of_token])
    measured = theirs.rows.columns.keys() & {*card.measure_columns.values(), *rival.measures.values()}
    return Source(
        tokens, column, gather(theirs.rows, measured, theirs.of_row, theirs.size, card, "sentence").take(match)
    )


def _match(card: SpansCard, ours: Sentences, theirs: Sentences, our_names: list[str], their_names: list[str]) -> Ints:
    """For each of the model's sentences, the rival's. With nothing to name them, they are in the same order."""
    match, placing = np.arange(ours.size), _placing(card, theirs.rows)
    if our_names and len(our_names) == len(their_names):
        sides = (ours.heads, our_names), (theirs.heads, their_names)
        own, other = read_ids(*([heads.columns[name] for name in (*names, *placing)] for heads, names in sides))
        faults = (
            (theirs, repeated(other), "has the id of an earlier one"),
            (ours, ~np.isin(own, other), f"is not in {theirs.rows.name}"),
        )
        for text, faulty, fault in (*faults, (theirs, ~np.isin(other, own), f"is not in {ours.rows.name}")):
            if faulty.any():
                place = f"{text.rows.name}, {text.heads.locate(int(faulty.argmax()))}"
                raise InputError(Problem(place, f"this sentence {fault}.", _SAME_TEXT))
        order = np.argsort(other)
        match = order[np.searchsorted(other, own, sorter=order)]
    elif theirs.size != ours.size:
        cause = f"it has {count(theirs.size, 'sentence')}, and {ours.rows.name} has {ours.size:,}."
        raise InputError(Problem(theirs.rows.name, cause, _SAME_TEXT))
    return match


def _count(
    text: Sentences, true: Column, said: dict[str, Column], types: list[str], sources: dict[str, Source]
) -> Models[Taggings]:
    kept = ~true.is_padding
    sentences, truth = text.of_token[kept], true.tags.take(kept)
    tags = {name: column.tags.take(kept) for name, column in said.items()}
    names = sorted(types, key=natural_order)
    in_order = np.array([names.index(name) for name in types], np.int64)
    true_spans, *predicted = (find_spans(each, sentences) for each in (truth, *tags.values()))
    if not len(true_spans.types):
        raise InputError(
            Problem(text.rows.name, "the truth marks no span.", "Check that this is the column of true tags.")
        )
    lengths, models = np.bincount(sentences, minlength=text.size), {}
    outside = np.bincount(sentences[truth.types == NO_TYPE], minlength=text.size)
    for (name, own), spans in zip(tags.items(), predicted, strict=True):
        _refuse_other_types(sources[name].tokens.name, true_spans, spans, types)
        ours, theirs = (each._replace(types=in_order[each.types]) for each in (true_spans, spans))
        counts = count_spans(ours, theirs, sentences, text.size, len(names))
        right = np.bincount(sentences[np.equal(own, truth).all(0)], minlength=text.size)
        models[name] = Taggings(names, counts, lengths, outside, right)
    return Models.named(models)


def _refuse_other_types(place: str, true: Spans, predicted: Spans, types: list[str]) -> None:
    if len(predicted.types) and not np.isin(predicted.types, true.types).any():
        ours, theirs = (quote_all((types[code] for code in np.unique(each.types)), 5) for each in (true, predicted))
        cause = f"the true types, {ours}, and the predicted ones, {theirs}, have none in common."
        fix = "Name the types alike. In a CoNLL file, the last two fields must be the truth and the prediction."
        raise InputError(Problem(place, cause, fix))
