"""Metrics of graded items, of log probabilities, of a judge's verdicts, and of behavioural tests."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf, log
from typing import Any

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.metrics import classes
from evalsheet.metrics.means import MEAN, Totals
from evalsheet.metrics.metric import NON_NEGATIVE, UNBOUNDED, Metric
from evalsheet.results import Better

_mean: Callable[..., Metric[Any]] = partial(Metric, formula=MEAN, better="higher")


def _perplexity(tally: Totals) -> Floats:
    return np.exp(np.where(tally.mean < 700, tally.mean, np.nan))


MEAN_SCORE = _mean(
    "mean_score", label="Mean score", plain="Average score", family="Scores", unit="target", bounds=UNBOUNDED,
    meaning="The mean of the items’ scores. An item with several samples counts once, at their mean.",
)  # fmt: skip
PASS_AT_K = _mean(
    "pass_at_k", label="pass@k", plain="Items solved in several tries", family="Scores",
    meaning=(
        "The chance that at least one of k samples of an item is right, estimated without bias from all its "
        "samples."
    ),
    undefined="some item has fewer than k samples",
)  # fmt: skip
_SHARES = {"pass": "Share that pass", "fault": "Share that are marked", "unnamed": "Share that score 1"}


def mean_score(better: Better, mark: str | None) -> Metric[Any]:
    """`mark` says what a 1 is, for scores that are all 0 or 1."""
    if mark is None:
        return replace(MEAN_SCORE, better=better)
    meaning = "The share of items that score 1. An item with several samples counts once, at their mean."
    return replace(MEAN_SCORE, plain=_SHARES[mark], meaning=meaning, better=better, unit="share", bounds=(0, 1))


def pass_at(k: int, better: Better, mark: str) -> Metric[Any]:
    """For a fault, the same formula gives the chance of meeting it in k tries, which is no pass."""
    tries = "one try" if k == 1 else f"{k} tries"
    if mark != "fault":
        return replace(PASS_AT_K, label=f"pass@{k}", plain=f"Items solved within {tries}")
    meaning = PASS_AT_K.meaning.replace("is right", "is marked")
    return replace(PASS_AT_K, label=f"any@{k}", plain=f"Items marked within {tries}", meaning=meaning, better=better)


PERPLEXITY = _mean(
    "perplexity", formula=_perplexity, label="Perplexity", plain="Choices it hesitates between", family="Fit",
    meaning="On average the model is as unsure of each token as if it were choosing among this many equally likely "
    "ones. Lower is better.",
    better="lower", unit="number", bounds=(1, inf), undefined="it is too large to hold", exponential=True,
)  # fmt: skip
BITS_PER_BYTE = _mean(
    "bits_per_byte", formula=lambda tally: tally.mean / log(2), label="Bits per byte", family="Fit",
    plain="Bits needed for each byte of text",
    meaning="The bits that the model needs to encode one byte of the text, where plain text takes 8. It does not "
    "depend on the tokenizer. Lower is better.",
    better="lower", unit="index", bounds=NON_NEGATIVE,
)  # fmt: skip

_win = partial(_mean, family="Wins")
_judge = partial(_mean, family="The judge")
_NO_LABELS = "no pair has a human label"
WIN_RATE = _win(
    "win_rate", label="Win rate", plain="Comparisons won",
    meaning="The share of comparisons that the judge gives to the model. A tie counts as half a win.",
)  # fmt: skip
LENGTH_ADJUSTED = _win(
    "length_adjusted_win_rate", label="Length-adjusted win rate", plain="Won, allowing for length",
    meaning="The win rate that a logistic fit on the answers’ relative length gives where they are equally long.",
    undefined="length decides every verdict, or never varies",
)  # fmt: skip
HUMAN_WIN_RATE = _win(
    "human_win_rate", label="Human win rate", plain="Won, by the human labels", undefined=_NO_LABELS,
    meaning="The win rate by the human labels, on the pairs that have one.",
)  # fmt: skip
TIE_RATE = _win(
    "tie_rate", label="Tie rate", plain="Comparisons tied", meaning="The share of verdicts that are ties.", better=None
)
CONSISTENCY = _judge(
    "position_consistency", label="Position consistency", plain="Same verdict in both orders",
    meaning="The share of pairs on which the judge gives the same verdict whichever answer is shown first.",
)  # fmt: skip
FIRST_POSITION = _judge(
    "first_position_rate", label="First-position rate", plain="Wins for the answer shown first", better=None,
    meaning=(
        "The share of verdicts, over both orders, for the answer that was shown first. An unbiased judge gives "
        "50%."
    ),
)  # fmt: skip
LONGER_WINS = _judge(
    "longer_wins_rate", label="Longer-wins rate", plain="Wins for the longer answer", better=None,
    meaning="The share of verdicts for the longer answer, among pairs of unequal length.",
    undefined="every pair is of equal length",
)  # fmt: skip
VERBOSITY_BIAS = _judge(
    "verbosity_bias", label="Verbosity bias", plain="Extra wins for length, beyond the human labels",
    meaning="How much more often the judge prefers the longer answer than the human labels do on the same pairs.",
    better="nearer zero", bounds=(-1, 1), undefined="no pair of unequal length has a human label",
)  # fmt: skip
HUMAN_AGREEMENT = _judge(
    "human_agreement", label="Human agreement", plain="Verdicts that match the human label", undefined=_NO_LABELS,
    meaning="The share of the judge’s verdicts, over both orders, that match the human label.",
)  # fmt: skip
KAPPA = replace(classes.KAPPA, family="The judge", plain="Agreement with the human labels, beyond chance")
OF_PAIRS = (
    WIN_RATE, LENGTH_ADJUSTED, HUMAN_WIN_RATE, TIE_RATE, CONSISTENCY, FIRST_POSITION, LONGER_WINS, VERBOSITY_BIAS,
    HUMAN_AGREEMENT, KAPPA,
)  # fmt: skip

FAILURE_RATE = _mean(
    "failure_rate", label="Failure rate", plain="Test cases failed", family="Behaviour", better="lower",
    meaning="The share of behavioural test cases that the model fails.",
)  # fmt: skip
