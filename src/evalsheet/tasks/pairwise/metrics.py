"""Metrics of a judge's verdicts."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.estimators.fits import merge_cells
from evalsheet.metrics import classes
from evalsheet.metrics.means import Proportion, Totals, mean
from evalsheet.metrics.metric import Catalogue
from evalsheet.stats.logistic import fit_line


@dataclass(frozen=True)
class Pairs:
    """Some rows, as a metric's `per_row` takes them. NaN stands for a label or a length that is not given."""

    verdicts: Floats
    """By order, and then by row."""
    wins: Floats
    human: Floats
    longer: Floats
    weights: Floats

    @cached_property
    def is_labelled(self) -> Floats:
        return np.isfinite(self.human).astype(float)

    @cached_property
    def sign(self) -> Floats:
        """1 where the model's answer is the longer, and -1 where it is the shorter."""
        return np.asarray(np.sign(self.longer))

    def wins_at_equal_length(self) -> Floats:
        """The pseudo-values of the win rate that a logistic regression on length gives at no difference."""
        wins = self.wins
        if not self.longer.any():
            return wins
        distinct, cells = np.unique(self.longer, return_inverse=True)
        outcomes = np.stack([np.bincount(cells, side * self.weights) for side in (1 - wins, wins)]).astype(float)
        if not (line := fit_line(*merge_cells(distinct, outcomes)[0])):
            return wins if not np.ptp(wins) else wins * np.nan
        intercept = line.linearised_intercept(self.longer, wins, self.weights)
        rate = float(line.chance(np.zeros(1))[0])
        return intercept.transformed(rate, rate * (1 - rate)).pseudo_values


def _has_both_orders(model: Any) -> bool:
    return model.second is not None


def _has_lengths(model: Any) -> bool:
    return model.longer is not None


def _has_labels(model: Any) -> bool:
    return model.human is not None


_pairs = Catalogue(formula=mean, tally=Totals, better="higher")
_win = partial(_pairs, family="Wins")
_judge = partial(_pairs, family="The judge")
_NO_LABELS = "no pair has a human label"
WIN_RATE = _win(
    "win_rate", label="Win rate", plain="Comparisons won",
    meaning="The share of comparisons that the judge gives to the model. A tie counts as half a win.",
    too_good=0.99, per_row=lambda pairs: pairs.wins,
)  # fmt: skip
LENGTH_ADJUSTED = _win(
    "length_adjusted_win_rate", label="Length-adjusted win rate", plain="Won, allowing for length",
    meaning="The win rate that a logistic fit on the answers’ relative length gives where they are equally long.",
    undefined="length decides every verdict, or never varies",
    per_row=Pairs.wins_at_equal_length, applies=_has_lengths,
)  # fmt: skip
HUMAN_WIN_RATE = _win(
    "human_win_rate", label="Win rate by human labels", plain="Won, by the human labels", undefined=_NO_LABELS,
    meaning="The win rate with the human label in place of the judge’s verdict, on the pairs that have one.",
    per_row=lambda pairs: pairs.human, share=lambda pairs: pairs.is_labelled, applies=_has_labels,
)  # fmt: skip
TIE_RATE = _win(
    "tie_rate", label="Tie rate", plain="Comparisons tied", meaning="The share of verdicts that are ties.", better=None,
    per_row=lambda pairs: (pairs.verdicts == 0.5).mean(0),
)  # fmt: skip
CONSISTENCY = _judge(
    "position_consistency", label="Position consistency", plain="Same verdict in both orders",
    meaning="The share of pairs on which the judge gives the same verdict whichever answer is shown first.",
    tally=Proportion, per_row=lambda pairs: pairs.verdicts[0] == pairs.verdicts[1], applies=_has_both_orders,
)  # fmt: skip
FIRST_POSITION = _judge(
    "first_position_rate", label="First-position rate", plain="Wins for the answer shown first", better=None,
    meaning=(
        "The share of verdicts, over both orders, for the answer that was shown first. An unbiased judge gives "
        "50%."
    ),
    per_row=lambda pairs: (pairs.verdicts[0] + 1 - pairs.verdicts[1]) / 2, applies=_has_both_orders,
)  # fmt: skip
LONGER_WINS = _judge(
    "longer_wins_rate", label="Longer-wins rate", plain="Wins for the longer answer", better=None,
    meaning="The share of verdicts for the longer answer, among pairs of unequal length.",
    undefined="every pair is of equal length", applies=_has_lengths,
    per_row=lambda pairs: 0.5 + pairs.sign * (pairs.wins - 0.5), share=lambda pairs: np.abs(pairs.sign),
)  # fmt: skip
VERBOSITY_BIAS = _judge(
    "verbosity_bias", label="Verbosity bias", plain="Extra wins for length, beyond the human labels",
    meaning="How much more often the judge prefers the longer answer than the human labels do on the same pairs.",
    better="nearer zero", bounds=(-1, 1), undefined="no pair of unequal length has a human label",
    per_row=lambda pairs: pairs.sign * (pairs.wins - pairs.human),
    share=lambda pairs: np.abs(pairs.sign) * pairs.is_labelled,
    applies=lambda model: _has_lengths(model) and _has_labels(model),
)  # fmt: skip
HUMAN_AGREEMENT = _judge(
    "human_agreement", label="Agreement with human labels", plain="Verdicts that match the human label",
    undefined=_NO_LABELS,
    meaning="The share of the judge’s verdicts, over both orders, that match the human label.",
    per_row=lambda pairs: (pairs.verdicts == pairs.human).mean(0), share=lambda pairs: pairs.is_labelled,
    applies=_has_labels,
)  # fmt: skip
KAPPA = _pairs.add(
    classes.KAPPA, family="The judge", plain="Agreement with the human labels, beyond chance", needs_threshold=False,
    applies=_has_labels,
)  # fmt: skip

OF_PAIRS = _pairs.metrics
SWAYED_BY_ORDER = (WIN_RATE, LENGTH_ADJUSTED, LONGER_WINS, VERBOSITY_BIAS)
"""Those that a judge's lean to one position moves, if it sees each pair in one order only."""
