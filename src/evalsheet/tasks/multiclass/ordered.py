"""Metrics for classes that have an order, so that a mistake can be near or far. Neighbours are one step apart."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio, subtract
from evalsheet.estimators.counts import Proportions
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.means import Proportion, Totals, mean
from evalsheet.metrics.metric import Catalogue, Metric
from evalsheet.metrics.tally import Additive

STEADY_OUTSIDE, FEWEST_FAR_MISSES = 100, 10


@dataclass(frozen=True)
class Steps(Additive):
    """Weighted sums of the true and the predicted class's places in the order."""

    weight: Floats
    truth: Floats
    predicted: Floats
    squares: Floats
    """Of both."""
    products: Floats

    @classmethod
    def of_rows(cls, truth: Ints, predicted: Ints) -> Self:
        true, said = truth.astype(float), predicted.astype(float)
        return cls(np.ones(len(true)), true, said, true**2 + said**2, true * said)


class Agreement(Sums[Steps]):
    def __init__(self, rows: Rows, truth: Ints, predicted: Ints) -> None:
        """The arrays are for these rows alone."""
        super().__init__(rows, lambda: Steps.of_rows(truth, predicted))
        self._sides = truth, predicted

    def is_approximate(self, metric: Metric[Steps]) -> bool:
        """Kappa rests on the rows that either side puts outside its commonest class."""
        outside = min(1 - (sizes := self.rows.count_by(side, 0)).max() / sizes.sum() for side in self._sides)
        is_few = outside * self.rows.effective_n / self.rows.design_effect < STEADY_OUTSIDE
        return is_few or super().is_approximate(metric)


class Nearness(Proportions):
    def is_approximate(self, metric: Metric[Proportion]) -> bool:
        """Exact intervals from a handful of far misses are much wider than they need be."""
        is_few = (1 - self.value(metric)) * self.rows.effective_n < FEWEST_FAR_MISSES
        return is_few or super().is_approximate(metric)


def _quadratic_kappa(tally: Steps) -> Floats:
    """One less the squared distance over that expected by chance, which comes to this in the sums."""
    by_chance = ratio(tally.truth * tally.predicted, tally.weight)
    return ratio(2 * subtract(tally.products, by_chance), subtract(tally.squares, 2 * by_chance))


def ranked_probability_scores(truth: Ints, chances: Floats) -> Floats:
    """`chances` are by class, and then by row or the same for all."""
    total, up_to = np.zeros(len(truth)), np.zeros(1)
    for code, chance in enumerate(chances[:-1]):
        up_to = up_to + chance
        total += (up_to - (truth <= code)) ** 2
    return total / max(len(chances) - 1, 1)


_ordered = Catalogue(family="Order", better="higher", unit="index")

QUADRATIC_KAPPA = _ordered(
    "quadratic_kappa", _quadratic_kappa, "Quadratic kappa", "Score for coming close to the right class",
    "Agreement with the truth beyond chance, where a miss of two steps counts four times a miss of one. 1 is perfect, "
    "and guessing scores 0.",
    tally=Steps, bounds=(-1, 1), undefined="every case and every prediction is in one class",
    counterparts=("ranked_probability_score",), too_good=0.995,
)  # fmt: skip
RANKED_PROBABILITY_SCORE = _ordered(
    "ranked_probability_score", mean, "Ranked probability score", "Error of its probabilities, far ones weighing more",
    "The squared error of the chance that a case is in each class or a lower one, averaged over the classes but the "
    "last. 0 is perfect.",
    tally=Totals, better="lower", counterparts=("quadratic_kappa",), applies=lambda model: model.has_probabilities,
)  # fmt: skip
WITHIN_ONE = _ordered(
    "within_one", mean, "Within one step", "In the right class or the next",
    "The share of cases that are put in the right class, or in one next to it.",
    tally=Proportion, unit="share",
)  # fmt: skip

METRICS = _ordered.metrics
