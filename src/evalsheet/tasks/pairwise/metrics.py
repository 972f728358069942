"""Metrics of a judge's verdicts."""

from dataclasses import replace
from functools import partial

from evalsheet.metrics import classes
from evalsheet.metrics.of_means import mean_metric

_win = partial(mean_metric, family="Wins")
_judge = partial(mean_metric, family="The judge")
_NO_LABELS = "no pair has a human label"
WIN_RATE = _win(
    "win_rate", label="Win rate", plain="Comparisons won",
    meaning="The share of comparisons that the judge gives to the model. A tie counts as half a win.",
    too_good=0.99,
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
KAPPA = replace(
    classes.KAPPA, family="The judge", plain="Agreement with the human labels, beyond chance", needs_threshold=False
)
OF_PAIRS = (
    WIN_RATE, LENGTH_ADJUSTED, HUMAN_WIN_RATE, TIE_RATE, CONSISTENCY, FIRST_POSITION, LONGER_WINS, VERBOSITY_BIAS,
    HUMAN_AGREEMENT, KAPPA,
)  # fmt: skip
