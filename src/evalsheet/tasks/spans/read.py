"""From files of tags to a row for each sentence."""

from dataclasses import replace

import numpy as np

from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.opening import request_for
from evalsheet.dataset.units import Gathered, describing, first_lines, gather, open_lines
from evalsheet.errors import InputError, Problem, quote_all
from evalsheet.predictions.protocol import Models
from evalsheet.reading.keys import NONE
from evalsheet.reading.labels import natural_order
from evalsheet.reading.read import PredictionsSource
from evalsheet.tasks.spans.card import DOCUMENT, SpansCard
from evalsheet.tasks.spans.conll import PREDICTION, TRUTH, read_conll
from evalsheet.tasks.spans.predictions import Taggings
from evalsheet.tasks.spans.rivals import SAME_TEXT, Source, read_rival
from evalsheet.tasks.spans.sentences import Sentences, as_asked, in_conll, in_table
from evalsheet.tasks.spans.tagging import NO_TYPE, Spans, count_spans, find_spans
from evalsheet.tasks.spans.tags import Column, TagReader
from evalsheet.wording.numbers import count

FEWEST_DOCUMENTS = 10
"""With fewer, they are parts of a corpus, and too few to draw a range from."""


def open_sentences(predictions: PredictionsSource, card: SpansCard, source: CardSource) -> Gathered[Models[Taggings]]:
    lines, text = (_open_table if card.truth else _open_conll)(predictions, card, source)
    assert isinstance(lines.card, SpansCard)
    card, truth = lines.card, card.truth or TRUTH  # Under `systems`, the card now has its rivals.
    sources = {"model": Source(text.tokens, card.prediction or PREDICTION)}
    if card.baseline.column:
        sources["baseline"] = Source(text.tokens, card.baseline.column)
    sources |= {name: read_rival(card, lines, text, name) for name in card.compare}

    reader = TagReader(card.tags)
    true = reader.read(lines.apart(text.tokens, {}), truth)
    said = {name: reader.read(lines.apart(each.tokens, {}), each.column) for name, each in sources.items()}
    for name, each in sources.items():
        own = lines.apart(each.tokens, {})
        own.reject(each.column, said[name].is_padding & ~true.is_padding, "{} is not a tag", "Tag every scored token.")
        if each.cases and truth in each.tokens.columns:
            differs = np.asarray(np.not_equal(reader.read(own, truth).tags, true.tags).any(0))
            own.reject(truth, differs, "the true tag here, {}, is not the one that the model's file has", SAME_TEXT)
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
    tagged = list(filter(None, [card.truth, card.prediction, card.baseline.column, *beside]))
    request = request_for(card)
    lines = open_lines(predictions, replace(request, wanted=as_asked(card, request.wanted, tagged)), card, source)
    return lines, in_table(card, lines.table, card.sentence, tagged)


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
