"""From columns of log probabilities and sizes to each model's predictions."""

from dataclasses import replace

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.errors import InputError, quote
from evalsheet.predictions.protocol import Models
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.predictions import PerplexityPredictions


def read_perplexity(card: PerplexityCard, columns: Columns) -> Models[PerplexityPredictions]:
    columns.settle_decimal([card.logprob, card.tokens, card.bytes])
    model = PerplexityPredictions(
        _surprise(columns, card.logprob),
        _size(columns, card.tokens),
        _size(columns, card.bytes) if card.bytes else None,
    )
    read = {"model": model}
    if card.baseline.column:
        read["baseline"] = replace(model, surprise=_surprise(columns, card.baseline.column))
    for name, rival in card.compare.items():
        source, (logprob, tokens) = find_rival(columns, name), card.rival_columns(rival)
        source.settle_decimal([logprob, tokens])
        read[name] = replace(model, surprise=_surprise(source, logprob))
        if source is not columns and card.bytes and card.bytes in source.table.columns:
            source.require_same_truth(source.numbers(card.bytes, required=False) != model.bytes)
        if (_size(source, tokens) != model.tokens)[columns.scored & ~columns.dropped].any() and not columns.problems:
            if not card.bytes:
                cause = f"{quote(name)} counts other tokens than the model, so their perplexities cannot be compared."
                raise InputError(
                    columns.source.problem(("compare", name), cause, "Add `bytes`, to compare bits per byte.")
                )
            read[name] = replace(read[name], tokens=None)
    return Models.named(read)


def _surprise(columns: Columns, name: str) -> Floats:
    values = columns.numbers(name)
    fix = "Give the natural log of the probability, summed over the row's tokens. If this is a loss, negate it."
    columns.reject(name, values > 1e-6, "the log probability {} is above 0", fix)
    return np.maximum(-values, 0)


def _size(columns: Columns, name: str) -> Floats:
    values = columns.numbers(name)
    columns.reject(
        name,
        np.isfinite(values) & ((values < 1) | (values != values.round())),
        "{} is not a count of one or more",
        "Count the row's tokens or bytes, and remove empty documents.",
    )
    return values
