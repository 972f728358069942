"""A language model's log probabilities for whole documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.errors import InputError, quote
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Baseline, Baselines, Distribution, Models, PerRow, Skill, fixed_baselines
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.metrics import BITS_PER_BYTE, PERPLEXITY
from evalsheet.wording.numbers import setting


@dataclass(frozen=True)
class PerplexityPredictions(PerRow):
    surprise: Floats
    """Minus the log probability, in nats."""
    tokens: Floats | None
    """None for a model whose tokens are not those of the model under test."""
    bytes: Floats | None

    @property
    def skill(self) -> Skill:
        return Skill(PERPLEXITY if self.bytes is None else BITS_PER_BYTE, 0)

    def on(self, rows: Rows) -> Scorecard:
        sizes = {PERPLEXITY: self.tokens, BITS_PER_BYTE: self.bytes}
        return {metric: self._pooled(rows, rows.of(size)) for metric, size in sizes.items() if size is not None}

    def errors(self, rows: Rows) -> list[Floats]:
        assert self.tokens is not None
        return [rows.of(self.surprise) / rows.of(self.tokens)]

    def distributions(self) -> list[Distribution]:
        assert self.tokens is not None
        return [Distribution("The documents’ length in tokens", self.tokens)]

    def _pooled(self, rows: Rows, sizes: Floats) -> Means:
        return Means(rows, lambda: rows.of(self.surprise) / sizes, sizes)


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


def blind_guess(
    model: PerplexityPredictions, scored: Scorecard, choices: float | None
) -> Callable[[Scorecard], Baselines]:
    """Guessing each token among so many choices.

    A token spans several bytes, so even an untrained model beats guessing each byte. That is therefore the baseline
    only of a model that fails to.
    """
    if choices is not None and model.tokens is not None:
        rule, fixed = f"a blind guess among {setting(choices)} tokens", {PERPLEXITY: choices}
        guesser = replace(model, surprise=model.tokens * log(choices))
    elif model.bytes is not None and scored[BITS_PER_BYTE].value(BITS_PER_BYTE) >= 8:
        rule, fixed = "guessing each byte at random", {BITS_PER_BYTE: 8.0}
        guesser = replace(model, surprise=model.bytes * log(256))
    else:
        return lambda _: {}

    def baselines(scorecard: Scorecard) -> Baselines:
        guessed = guesser.on(scorecard[PERPLEXITY].rows)
        found = {metric: Baseline(rule, estimator) for metric, estimator in guessed.items()}
        return found | fixed_baselines(scorecard, rule, fixed)

    return baselines
