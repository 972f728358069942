"""Metrics of text. Each is a function of statistics summed over the corpus, and never a mean of the rows' own."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.metrics.means import Proportion, mean
from evalsheet.metrics.metric import NON_NEGATIVE, Catalogue
from evalsheet.metrics.tally import Additive, Units

HITS, SUBSTITUTIONS, DELETIONS, INSERTIONS = range(4)
BLEU_ORDERS, CHRF_BETA = 4, 2


@dataclass(frozen=True)
class Statistics(Additive):
    counts: Floats
    """jiwer's or sacreBLEU's, along the last axis and in their order."""

    def weighted(self, weights: Floats | None) -> Self:
        """BLEU's smoothing is in counts, so the weights are first brought to a mean of 1."""
        return super().weighted(None if weights is None else weights[:, None] / weights.mean())

    def summed(self, units: Units | None = None) -> Self:
        return self.map(lambda counts: np.stack([*map(units.sum, counts.T)], -1)) if units else super().summed()


def edit_count(counts: Floats) -> Floats:
    return np.asarray(counts[..., SUBSTITUTIONS:].sum(-1))


def reference_length(counts: Floats) -> Floats:
    return np.asarray(counts[..., :INSERTIONS].sum(-1))


def _error_rate(tally: Statistics) -> Floats:
    return ratio(edit_count(tally.counts), reference_length(tally.counts))


def _rate_of(edit: int, tally: Statistics) -> Floats:
    return ratio(tally.counts[..., edit], reference_length(tally.counts))


class BleuParts(NamedTuple):
    length: Floats
    reference_length: Floats
    matches: Floats
    """For runs of one to four tokens, along the last axis."""
    totals: Floats

    @classmethod
    def of(cls, counts: Floats) -> "BleuParts":
        return cls(counts[..., 0], counts[..., 1], *np.split(counts[..., 2:], 2, -1))

    @property
    def brevity_penalty(self) -> Floats:
        return np.nan_to_num(np.exp(np.minimum(0, 1 - ratio(self.reference_length, self.length))))


def _bleu(tally: Statistics) -> Floats:
    """With sacreBLEU's default smoothing: the first order with no match gets half of one, the next a quarter."""
    parts = BleuParts.of(tally.counts)
    smoothed = np.where(parts.matches > 0, parts.matches, 0.5 ** (parts.matches == 0).cumsum(-1))
    precision = np.nan_to_num(ratio(smoothed, parts.totals)).prod(-1) ** (1 / BLEU_ORDERS)
    return np.asarray(100 * parts.brevity_penalty * precision * parts.matches.any(-1))


def _length_ratio(tally: Statistics) -> Floats:
    parts = BleuParts.of(tally.counts)
    return ratio(parts.length, parts.reference_length)


def _chrf(tally: Statistics) -> Floats:
    """Precision and recall are averaged over the orders that both texts are long enough to have."""
    written, wanted, matches = (tally.counts[..., start::3] for start in range(3))
    is_used = (written > 0) & (wanted > 0)
    precision, recall = (
        ratio(np.where(is_used, ratio(matches, side), 0).sum(-1), is_used.sum(-1)) for side in (written, wanted)
    )
    return 100 * np.nan_to_num(ratio((1 + CHRF_BETA**2) * precision * recall, CHRF_BETA**2 * precision + recall))


_metric = Catalogue(
    tally=Statistics, family="Errors", better="lower", undefined="the references are empty",
    applies=lambda model: model.edits is not None,
)  # fmt: skip
# Recognisers differ by a point or two, which whole percentages would blur.
_rate = partial(_metric, decimals=1)

WER = _rate(
    "wer", _error_rate, "Word error rate", "Errors for every 100 words",
    "The words that were replaced, left out or added, as a share of all the words in the references. Added words can "
    "take it over 100%. Lower is better.",
    bounds=NON_NEGATIVE, counterparts=("lenient_error_rate", "cer"),
    per_row=lambda model: model.words, applies=lambda model: model.words is not None,
)  # fmt: skip
CER = _rate(
    "cer", _error_rate, "Character error rate", "Errors for every 100 characters",
    "The characters that were replaced, left out or added, as a share of all those in the references. Lower is better.",
    bounds=NON_NEGATIVE, counterparts=("wer", "lenient_error_rate"), per_row=lambda model: model.characters,
)  # fmt: skip
LENIENT_ERROR_RATE = _rate(
    "lenient_error_rate", _error_rate, "Lenient error rate", "Errors, ignoring capitals and punctuation",
    "The error rate once capitals and punctuation are ignored. It counts words or, in a script without spaces, "
    "characters.",
    bounds=NON_NEGATIVE, counterparts=("wer", "cer"),
    per_row=lambda model: model.lenient_edits, applies=lambda model: model.lenient_edits is not None,
)  # fmt: skip
SUBSTITUTION_RATE = _rate(
    "substitution_rate", lambda tally: _rate_of(SUBSTITUTIONS, tally), "Substitutions", "Replaced by something else",
    "The share of the references’ words, or characters in a script without spaces, that the model replaced.",
    per_row=lambda model: model.edits,
)  # fmt: skip
DELETION_RATE = _rate(
    "deletion_rate", lambda tally: _rate_of(DELETIONS, tally), "Deletions", "Left out",
    "The share of the references’ words, or characters in a script without spaces, that the model left out.",
    per_row=lambda model: model.edits,
)  # fmt: skip
INSERTION_RATE = _rate(
    "insertion_rate", lambda tally: _rate_of(INSERTIONS, tally), "Insertions", "Added",
    "The words, or characters in a script without spaces, that the model added, as a share of the references’.",
    bounds=NON_NEGATIVE, per_row=lambda model: model.edits,
)  # fmt: skip
BLEU = _metric(
    "bleu", _bleu, "BLEU", "Wording shared with the reference",
    "How many of its runs of one to four words are also in the reference, from 0 to 100, with a penalty for "
    "writing too little. Higher is better.",
    family="Overlap", better="higher", unit="number", bounds=(0, 100), counterparts=("chrf",), too_good=95,
    full_marks=100, per_row=lambda model: model.word_ngrams, applies=lambda model: model.word_ngrams is not None,
)  # fmt: skip
CHRF = _metric(
    "chrf", _chrf, "chrF", "Letters shared with the reference",
    "The overlap with the reference in runs of one to six characters, from 0 to 100, so that a word in another form "
    "earns part of the credit. Higher is better.",
    family="Overlap", better="higher", unit="number", bounds=(0, 100), counterparts=("bleu",), too_good=98,
    full_marks=100, per_row=lambda model: model.character_ngrams,
    applies=lambda model: model.character_ngrams is not None,
)  # fmt: skip
LENGTH_RATIO = _metric(
    "length_ratio", _length_ratio, "Length ratio", "Length against the reference’s",
    "The length of the outputs over that of the references, in BLEU’s tokens. Under 1, BLEU is cut for brevity.",
    family="Overlap", better=None, unit="index", bounds=NON_NEGATIVE, per_row=BLEU.per_row, applies=BLEU.applies,
)  # fmt: skip
EXACT_MATCH = _metric(
    "exact_match", mean, "Exact match", "Exactly the same as the reference",
    "The share of outputs that are the same as a reference, character for character.",
    tally=Proportion, family="Whole outputs", better="higher", counterparts=("lenient_match",), too_good=0.99,
    per_row=lambda model: model.is_exact, applies=lambda _: True,
)  # fmt: skip
LENIENT_MATCH = _metric(
    "lenient_match", mean, "Lenient match", "The same, apart from how it is written",
    "The share of outputs that match a reference once capitals, punctuation, “a”, “an” and “the” are ignored, and "
    "1,000.0 is read as 1000.",
    tally=Proportion, family="Whole outputs", better="higher", counterparts=("exact_match",),
    per_row=lambda model: model.is_alike, applies=lambda model: model.is_alike is not None,
)  # fmt: skip
EMPTY_RATE = _metric(
    "empty_rate", mean, "Empty outputs", "Gave nothing",
    "The share of rows where the model wrote nothing, though the reference is not empty.",
    tally=Proportion, family="Whole outputs", better=None, per_row=lambda model: model.is_empty, applies=lambda _: True,
)  # fmt: skip

METRICS = _metric.metrics
# A translation that differs from its reference is not wrong for that, so there the share gets no verdict.
OF_TRANSLATIONS = tuple(replace(m, better=None, too_good=None) if m is EXACT_MATCH else m for m in METRICS)
