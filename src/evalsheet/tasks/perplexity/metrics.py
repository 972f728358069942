"""Metrics of log probabilities."""

from math import inf, log

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import NON_NEGATIVE
from evalsheet.metrics.of_means import mean_metric


def _perplexity(tally: Totals) -> Floats:
    return np.exp(np.where(tally.mean < 700, tally.mean, np.nan))


PERPLEXITY = mean_metric(
    "perplexity", formula=_perplexity, label="Perplexity", plain="Choices it hesitates between", family="Fit",
    meaning="On average the model is as unsure of each token as if it were choosing among this many equally likely "
    "ones. Lower is better.",
    better="lower", unit="number", bounds=(1, inf), undefined="it is too large to hold", exponential=True,
    too_good=1.05,
)  # fmt: skip
BITS_PER_BYTE = mean_metric(
    "bits_per_byte", formula=lambda tally: tally.mean / log(2), label="Bits per byte", family="Fit",
    plain="Bits needed for each byte of text",
    meaning="The bits that the model needs to encode one byte of the text, where plain text takes 8. It does not "
    "depend on the tokenizer. Lower is better.",
    better="lower", unit="index", bounds=NON_NEGATIVE,
)  # fmt: skip
