"""Metrics of graded items."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import gammaln

from evalsheet.arrays import Floats
from evalsheet.metrics.means import Totals, mean
from evalsheet.metrics.metric import UNBOUNDED, Catalogue, Metric
from evalsheet.results import Better


class Tries(NamedTuple):
    """For each item, or for each row's item."""

    samples: Floats
    failures: Floats

    def pass_chance(self, k: int) -> Floats:
        """Chen et al. (2021): one, less the chance that k samples drawn without replacement all fail."""
        ways = [gammaln(each + 1) - gammaln(np.maximum(each - k, 0) + 1) for each in (self.failures, self.samples)]
        return np.where(self.samples < k, np.nan, np.where(self.failures < k, 1, -np.expm1(ways[0] - ways[1])))


_scores = Catalogue(formula=mean, tally=Totals, family="Scores", better="higher")

MEAN_SCORE = _scores(
    "mean_score", label="Mean score", plain="Average score", unit="target", bounds=UNBOUNDED,
    meaning="The mean of the items’ scores. An item with several samples counts once, at their mean.",
    counterparts=("pass_at_k",),
)  # fmt: skip
PASS_AT_K = _scores(
    "pass_at_k", label="pass@k", plain="Items solved in several tries",
    meaning=(
        "The chance that at least one of k samples of an item is right, estimated without bias from all its "
        "samples."
    ),
    undefined="some item has fewer than k samples", counterparts=("mean_score",),
)  # fmt: skip
METRICS = _scores.metrics
_SHARES = {"pass": "Share that pass", "fault": "Share that are marked", "unnamed": "Share that score 1"}


def mean_score(better: Better, mark: str | None) -> Metric[Any]:
    """`mark` says what a 1 is, for scores that are all 0 or 1."""
    metric = replace(MEAN_SCORE, better=better, too_good=0.99 if better == "higher" else None)
    if mark is None:
        return metric
    meaning = "How often a single try at an item scores 1. Each item counts the same, however many tries it has."
    return replace(metric, plain=_SHARES[mark], meaning=meaning, unit="share", bounds=(0, 1))


def pass_at(k: int, better: Better, mark: str) -> Metric[Any]:
    """For a fault, the same formula gives the chance of meeting it in k tries, which is no pass."""
    tries = "one try" if k == 1 else f"{k} tries"
    if mark != "fault":
        return replace(PASS_AT_K, label=f"pass@{k}", plain=f"Items solved within {tries}")
    meaning = PASS_AT_K.meaning.replace("is right", "is marked")
    return replace(PASS_AT_K, label=f"any@{k}", plain=f"Items marked within {tries}", meaning=meaning, better=better)
