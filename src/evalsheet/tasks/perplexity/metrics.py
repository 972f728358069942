"""Metrics of log probabilities."""

from math import inf, log

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import NON_NEGATIVE, Catalogue


def _perplexity(tally: Totals) -> Floats:
    return np.exp(np.where(tally.mean < 700, tally.mean, np.nan))


_fit = Catalogue(tally=Totals, family="Fit", better="lower")

PERPLEXITY = _fit(
    "perplexity", formula=_perplexity, label="Perplexity", plain="Choices it hesitates between",
    meaning="On average the model is as unsure of each token as if it were choosing among this many equally likely "
    "ones. Lower is better.",
    unit="number", bounds=(1, inf), undefined="it is too large to hold", exponential=True,
    too_good=1.05, per_row=lambda texts: texts.surprise / texts.tokens, share=lambda texts: texts.tokens,
    applies=lambda model: model.tokens is not None,
)  # fmt: skip
BITS_PER_BYTE = _fit(
    "bits_per_byte", formula=lambda tally: tally.mean / log(2), label="Bits per byte",
    plain="How much the text surprises it",
    meaning="The bits that the model needs to encode one byte of the text, where plain text takes 8. It does not "
    "depend on the tokenizer. Lower is better.",
    unit="index", bounds=NON_NEGATIVE,
    per_row=lambda texts: texts.surprise / texts.bytes, share=lambda texts: texts.bytes,
    applies=lambda model: model.bytes is not None,
)  # fmt: skip

METRICS = _fit.metrics
