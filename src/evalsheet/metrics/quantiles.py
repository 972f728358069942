"""Proper scores for quantiles and for prediction intervals (Gneiting and Raftery, 2007)."""

from collections.abc import Mapping

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.metrics.means import Proportion, Totals, mean
from evalsheet.metrics.metric import NON_NEGATIVE, Catalogue


def pinball(truth: Floats, quantile: Floats, level: float) -> Floats:
    miss = truth - quantile
    return np.asarray(np.maximum(level * miss, (level - 1) * miss))


def mean_pinball(truth: Floats, quantiles: Mapping[float, Floats]) -> Floats:
    return np.asarray(sum(pinball(truth, each, level) for level, each in quantiles.items()) / len(quantiles))


def interval_score(truth: Floats, low: Floats, high: Floats, level: float) -> Floats:
    outside = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return np.asarray(high - low + 2 / (1 - level) * outside)


_score = Catalogue(
    formula=mean, tally=Totals, family="Quantiles", better="lower", unit="target", bounds=NON_NEGATIVE,
    undefined="these rows have no quantiles or ranges",
)  # fmt: skip

MEAN_PINBALL = _score(
    "mean_pinball", label="Mean pinball loss", plain="Error score of its high and low estimates",
    meaning="A penalty for how far the model’s quantiles miss. A high quantile pays most for being too low, and a low "
    "one for being too high, so honest ones score best. Lower is better.",
    per_row=lambda rows: mean_pinball(rows.truth, rows.quantiles), applies=lambda model: bool(model.quantiles),
)  # fmt: skip
PINBALL = _score(
    "pinball", label="Pinball loss", plain="Error score of one quantile",
    meaning="A penalty for how far one quantile misses. At the 90% level, being too low counts 0.9 of the miss, "
    "and being too high 0.1.",
)  # fmt: skip
QUANTILE_COVERAGE = _score(
    "quantile_coverage", label="Quantile coverage", plain="Truths at or under the quantile",
    meaning="The share of true values at or under the model’s quantile. It should match the quantile’s level.",
    tally=Proportion, better=None, unit="share", bounds=(0, 1),
)  # fmt: skip
INTERVAL_SCORE = _score(
    "interval_score", label="Interval score", plain="Width of the range, plus a penalty for misses",
    meaning="The width of the predicted range, plus a penalty for how far the truth falls outside it. It rewards "
    "ranges that are narrow and honest. Lower is better.",
)  # fmt: skip

METRICS = _score.metrics
