"""Figures that rest on exactly where the rows are cut. Merged rows are looked at more closely in those places."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evalsheet.analysis.periods import period_subsets
from evalsheet.analysis.stability import DECILES
from evalsheet.analysis.study import Study
from evalsheet.arrays import Bools, Floats, Ints, positions, ratio
from evalsheet.card.decisions import Calibration
from evalsheet.estimators.rows import Rest, Rows
from evalsheet.metrics.calibration import ECE
from evalsheet.metrics.metric import Metric

MOST_GAPS = 150
_NEIGHBOURS = np.array([[-1], [0], [1]])

Find = Callable[[Floats, Floats], Ints]
"""From rising values, and the weights of the negatives and the positives at each, to the places that matter."""


class Cut(NamedTuple):
    column: str
    rows: Rows
    find: Find
    truth: Bools | None = None
    """For the whole dataset. Without it, every row is a negative."""
    is_shared: bool = False
    """Every row's cell is then divided, since the value is used as a threshold."""


def measured_slices(study: Study[Any, Any], metric: Metric[Any], model: str) -> list[Rows]:
    """Those on which the report may give this metric for this model."""
    dataset, is_tested = study.dataset, metric in (*study.group_metrics, *study.judged_on)
    parts = (*dataset.sets[1:], dataset.reference, dataset.training, dataset.validation)
    slices = [study.rows, *(study.rows.other(part.index) for part in parts if part)]
    groups = [study.rows.other(group.index) for group in chain(*dataset.groupings.values())]
    if is_tested or model == "model":
        slices += groups
    if is_tested:
        slices += (period.rows for period in period_subsets(study))
    if is_tested and model == "model":
        others = (each for each in (*dataset.sets[1:], dataset.reference) if each)
        slices += (study.rows.other(group.index) for each in others for group in chain(*each.groupings.values()))
        slices += (Rest(study.rows, group) for group in groups)
    return slices


def at_shares(column: str, rows: Rows, shares: ArrayLike, *, is_shared: bool = False) -> Cut:
    """A row to either side as well, since quantiles have several definitions."""
    near = np.ravel(shares + _NEIGHBOURS / rows.n)
    return Cut(column, rows, lambda _, weights: positions(weights.sum(0), near), is_shared=is_shared)


def at_median_distance(column: str, rows: Rows, centre: float) -> Cut:
    near = 0.5 + _NEIGHBOURS / rows.n

    def find(values: Floats, weights: Floats) -> Ints:
        order = np.argsort(np.abs(values - centre))
        middle = positions(weights.sum(0)[order], near)
        # The cells on the two sides do not line up, so those that come next in distance may hold it too.
        distances = np.abs(values[order.take(middle.T + _NEIGHBOURS, mode="clip")] - centre)
        return around(values, np.append(centre - distances, centre + distances))

    return Cut(column, rows, find)


def at_widest_gap(column: str, rows: Rows, truth: Bools, *, is_turned: bool) -> Cut:
    """Chance moves the widest gap over a share of the rows that shrinks with their cube root."""
    positives = rows.count(rows.of(truth))
    tried = min(round(2500 / max(min(positives, rows.n - positives), 1) ** (1 / 3)), MOST_GAPS)

    def find(_: Floats, weights: Floats) -> Ints:
        negatives, positives = ratio(weights.cumsum(1), weights.sum(1, keepdims=True))
        widest = np.argsort(positives - negatives if is_turned else negatives - positives)[-tried:]
        return np.append(widest, widest + 1)

    return Cut(column, rows, find, truth)


def at_telling_rows(column: str, rows: Rows, truth: Bools, most: int, *, is_turned: bool) -> Cut:
    """The first positives, and any negatives that are few. Two rows that swap places there move a ranking metric."""
    count = rows.count(rows.of(truth))
    has_few_negatives = rows.n - count <= most

    def find(_: Floats, weights: Floats) -> Ints:
        negatives, positives = weights
        ahead = positives.cumsum() - positives if is_turned else positives.sum() - positives.cumsum()
        is_first = (positives > 0) & (ahead * count < most * positives.sum())
        return np.flatnonzero(is_first | (negatives > 0) & has_few_negatives)

    return Cut(column, rows, find, truth)


def around(ascending: Floats, values: ArrayLike) -> Ints:
    above = np.searchsorted(ascending, values)
    return np.append(above - 1, above)


def calibration_bins(study: Study[Any, Any], scheme: Calibration, columns: dict[str, str]) -> Iterator[Cut]:
    for model, column in columns.items() if scheme.strategy == "quantile" else ():
        at_bins = partial(at_shares, column, shares=np.arange(1, scheme.bins) / scheme.bins)
        yield from map(at_bins, measured_slices(study, ECE, model))


def score_deciles(study: Study[Any, Any], columns: dict[str, str]) -> Iterator[Cut]:
    """The model's are stored for a later report, and a reference's are the bins of PSI."""
    if "model" in columns:
        yield at_shares(columns["model"], study.rows, DECILES)
    if reference := study.dataset.reference:
        rows = study.rows.other(reference.index)
        yield from (at_shares(column, rows, DECILES, is_shared=True) for column in columns.values())
