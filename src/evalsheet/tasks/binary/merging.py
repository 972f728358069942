"""What must be kept of rows that are too many to hold."""

import numpy as np
from scipy.special import expit, logit

from evalsheet.dataset.merged import Merging, Number
from evalsheet.tasks.binary.card import BinaryBaseline, BinaryCard, BinaryRival
from evalsheet.tasks.binary.plan import ROUND_PROBABILITIES, USUAL_SHARES


def merging(card: BinaryCard) -> Merging:
    others: list[BinaryBaseline | BinaryRival] = [card.baseline, *card.compare.values()]
    at_gates = (gate.at.get("threshold") for gate in card.gates)
    named = [card.threshold.value, *card.threshold.table, *at_gates, *(other.threshold for other in others)]
    cuts = np.array([0, 0.5, *(each for each in named if isinstance(each, float))])
    names = dict.fromkeys(filter(None, [card.score, *(other.column for other in others)]))
    # A rival on another scale is cut at the same probability.
    edges = [*cuts, *expit(cuts), *logit(cuts[(cuts > 0) & (cuts < 1)])] if len(names) > 1 else [*cuts]
    bins = np.arange(card.calibration.bins + 1) / card.calibration.bins
    fine = np.concatenate([ROUND_PROBABILITIES, np.round(1 - ROUND_PROBABILITIES, 15), bins, logit(bins[1:-1])])
    tops = np.array([*card.top_shares, *USUAL_SHARES])
    shares = np.concatenate([tops if card.higher_means == "negative" else 1 - tops, bins[1:-1]])
    numbers = [Number(name, edges, fine.tolist(), shares.tolist(), is_ranked=True) for name in names]
    return Merging(numbers, card.truth, ["score_of"] if card.score_of == "predicted" else [])
