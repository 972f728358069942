"""Whether a column follows from what happened. Any slice of it would show a fault that the column itself made."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.exploring.features import FEW_NUMBERS, Feature
from evalsheet.guessing.restating import RESTATED, goodman_kruskal, has_few_runs
from evalsheet.predictions.losses import Amounts, Events, Grades, Outcomes, RowLosses

CLOSE, ALMOST_EXACT = 0.8, 0.98
"""Correlations. A real input can come as close as the first to an outcome, but not to the model's errors."""
BLUR = 0.3
FEWEST_FORETOLD = 20


class Quantity(NamedTuple):
    values: Floats
    codes: Ints
    ranks: Floats
    order: Ints
    limit: float
    """The rank correlation past which a column is taken to restate it."""

    @classmethod
    def of(cls, values: NDArray[Any], limit: float) -> "Quantity":
        _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
        return cls(values, codes, (counts.cumsum() - counts / 2)[codes], np.argsort(codes, kind="stable"), limit)


class Happenings:
    """The outcomes and the errors of some rows, which are in a random order."""

    def __init__(self, losses: RowLosses, classes: Ints | None) -> None:
        self._losses, quantities = losses, [Quantity.of(*each) for each in _quantities(losses)]
        self._amounts = [each for each in quantities if each.codes.max() >= FEW_NUMBERS]
        self._kinds = [each for each in quantities if each.codes.max() < FEW_NUMBERS]
        self._kinds += [] if classes is None else [Quantity.of(classes, 1)]
        self._truth_and_prediction = [each.ranks for each in quantities[:2]] if isinstance(losses, Amounts) else []

    def are_restated_by(self, feature: Feature) -> bool:
        codes = feature.codes.astype(np.intp)
        if any(goodman_kruskal(codes, k.codes) > RESTATED or has_few_runs(codes[k.order], codes) for k in self._kinds):
            return True
        if feature.edges is None or len(feature.edges) < FEW_NUMBERS:
            return any(_is_cut_from(codes, amount) for amount in self._amounts)
        place = feature.ranks()[codes]
        if any(abs(_correlation(place, amount.ranks)) > amount.limit for amount in self._amounts):
            return True
        return bool(self._truth_and_prediction) and _knows_the_truth(place, *self._truth_and_prediction)

    def are_foretold_by(self, feature: Feature) -> bool:
        """Some value is all but certain of an outcome that the model is not, as money recovered is of a default."""
        losses = self._losses
        if not isinstance(losses, Outcomes | Events) or (isinstance(losses, Outcomes) and losses.of_being_right):
            return False
        rarer = losses.happened == (losses.happened.mean() < 0.5)
        sizes, hits = (sum_by(feature.codes, each, len(feature.names)) for each in (np.ones(len(rarer)), rarer))
        certain = hits >= 0.99 * sizes
        rows = certain[feature.codes]
        # The score is not surprised if those rows lie at one end of it.
        rank = np.argsort(np.argsort(losses.score, kind="stable")) / len(rows)
        return bool(rows.sum() >= FEWEST_FORETOLD and abs(rank[rows].mean() - 0.5) < 0.45 - rows.mean() / 2)


def _quantities(losses: RowLosses) -> Iterator[tuple[NDArray[Any], float]]:
    """Each with its `limit`."""
    if isinstance(losses, Grades):
        yield losses.loss, 0.9
    elif isinstance(losses, Amounts):
        errors = losses.truth - losses.prediction
        yield from ((losses.truth, ALMOST_EXACT), (losses.prediction, ALMOST_EXACT))
        for each in (errors, *(np.nan_to_num(ratio(errors, size)) for size in (losses.truth, losses.prediction))):
            yield from ((each, CLOSE), (np.abs(each), CLOSE))
    else:
        yield from ((losses.happened, CLOSE), (losses.score, ALMOST_EXACT))
        if isinstance(losses, Events):
            yield losses.exposure, CLOSE
        elif losses.is_probability:
            errors = losses.happened - losses.score
            yield from ((errors, 0.9), (np.abs(errors), ALMOST_EXACT))


def _is_cut_from(codes: Ints, amount: Quantity) -> bool:
    """Bands of a quantity meet exactly, so a slight blur mixes them. Groups that are far apart stay so."""
    if not has_few_runs(codes[amount.order], codes):
        return False
    means = ratio(sum_by(codes, amount.values, 0), np.bincount(codes))
    blurred = np.random.default_rng(0).normal(amount.values, BLUR * np.std(amount.values - means[codes]))
    return has_few_runs(codes[amount.order], codes[np.argsort(blurred)])


def _knows_the_truth(place: Floats, truth: Floats, prediction: Floats) -> bool:
    """By their partial correlation, given the prediction."""
    with_truth, with_prediction = _correlation(place, truth), _correlation(place, prediction)
    between = _correlation(truth, prediction)
    left = np.sqrt(max((1 - with_prediction**2) * (1 - between**2), 0))
    return bool(abs(with_truth - with_prediction * between) > CLOSE * left)


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float(np.nan_to_num(ratio(first @ second, np.sqrt((first @ first) * (second @ second)))))
