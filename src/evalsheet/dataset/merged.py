"""A table in which one row stands for many that are alike, as it does for rows that were streamed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.reading.table import Table


class Number(NamedTuple):
    """A column whose values may be merged into cells."""

    name: str
    thresholds: Sequence[float] = ()
    """Those that may be in force. Even the coarse cells, in which columns are crossed, have edges there."""
    edges: Sequence[float] = ()
    """Further values that no cell may straddle."""
    is_ranked: bool = False
    """The rows of one cell must then tie. Otherwise each merged row has its own mean."""
    error_of: tuple[str, str] | None = None
    """For one that is no column of the file's: the prediction and the truth, of which it is the difference."""
    is_incidental: bool = False
    """No interval rests on it, so it need not be crossed with the clusters."""
    is_rough: bool = False
    """Nothing rests on the order of its values, so a large design may make do with a few dozen cells."""


class Reduction(NamedTuple):
    """Columns that could not be merged one at a time are first turned into some that can."""

    card: Card
    """It names the new columns in their place."""
    of_batch: Callable[[Table, CardSource], Table]


class Merging(NamedTuple):
    """What a task needs kept when its rows are merged. Every other column of the card's is kept as it is."""

    numbers: list[Number]
    """The model's own first."""
    scores: dict[str, str]
    """The column that has each model's scores or predictions, by the model's name."""
    outcome: str | None = None
    """A column each of whose values needs cells to suit it, however rare."""
    unfit_keys: Sequence[str] = ()
    """The task's own keys that are set, and that need the rows themselves."""
    needs_single_ids: bool = False
    """Rows that share an id are more to the task than a cluster."""
    reduction: Reduction | None = None


class Within(NamedTuple):
    """What is known of the values that were merged in one column."""

    points: Floats
    """Two for each merged row, with the mean and the variance of its own values."""
    reach: Floats
    """How far to each side its values would lie, if they were evenly spread. None would leave its cell."""
    tied: Floats
    """The chance that two rows of its cell had the same value."""
    edges: Floats
    """Of the cells, rising. A value that equals an edge is in a cell of its own."""

    @classmethod
    def of_exact(cls, values: Floats) -> "Within":
        return cls(np.stack([values] * 2), np.zeros(len(values)), np.ones(len(values)), np.empty(0))

    @property
    def spread(self) -> Floats:
        """The standard deviation."""
        return np.asarray(np.ptp(self.points, axis=0) / 2)

    def quantiles(self, ascending: Floats, weights: Floats, shares: Floats) -> Floats:
        """Of some merged rows' values, interpolated between the edges, at which the shares are exact."""
        running = np.append(0, weights.cumsum()) / weights.sum()
        places = np.column_stack([np.searchsorted(ascending, self.edges, side) for side in ("left", "right")])
        return np.interp(shares, running[places.ravel()], self.edges.repeat(2))

    def take(self, order: Ints) -> "Within":
        return Within(self.points[:, order], self.reach[order], self.tied[order], self.edges)


class ClusterShares(NamedTuple):
    """Merged rows mix clusters. This is how much of the weight of each kind of row lies in each bucket of clusters."""

    kinds: Ints
    """Each merged row's."""
    shares: Floats
    """By kind, and then by bucket."""
    clusters: int


class Misses(NamedTuple):
    """The errors that each merged row stands for."""

    mean: Floats
    spread: Floats
    """Their standard deviation."""
    reach: Floats
    """As in `Within`."""
    relative: Floats
    symmetric: Floats
    """The means that MAPE and sMAPE take. They add up exactly over any group, set, part or period."""
    largest: Floats
    """The largest in size, among all the rows that are in the same groups."""

    def take(self, order: Ints) -> "Misses":
        return Misses(*(each[order] for each in self))


class Times(NamedTuple):
    spans: Floats
    """Each merged row's first time, and then its last."""
    are_dates: bool
    per_step: float
    """How many distinct times were merged into a step, on average."""


@dataclass(frozen=True)
class Merged:
    counts: Ints
    """How many rows each stands for."""
    weights: Floats
    """Their total."""
    worth: Floats
    """How many equally weighted rows they are worth."""
    lightest: Floats
    """The least weight among all the rows that are in the same groups."""
    is_weighted: bool
    pieces_a_row: int
    """With weights, matching several columns can cut one row of the file into about so many merged rows."""
    within: dict[str, Within] = field(default_factory=dict)
    clusters: dict[str, ClusterShares] = field(default_factory=dict)
    """By the card's key: `cluster`, or `id` where ids repeat."""
    times: Times | None = None
    misses: dict[str, Misses] = field(default_factory=dict)
    """By the column of predictions."""

    def take(self, order: Ints) -> "Merged":
        return replace(
            self,
            counts=self.counts[order],
            weights=self.weights[order],
            worth=self.worth[order],
            lightest=self.lightest[order],
            within={name: each.take(order) for name, each in self.within.items()},
            clusters={key: each._replace(kinds=each.kinds[order]) for key, each in self.clusters.items()},
            misses={name: each.take(order) for name, each in self.misses.items()},
            times=self.times and self.times._replace(spans=self.times.spans[:, order]),
        )


def count_rows(merged: Merged | None, index: Ints) -> int:
    """How many rows of the file lie at these places."""
    return len(index) if merged is None else int(np.sum(merged.counts[index]))


def by_model(card: Card, own: str | None) -> dict[str, str]:
    """The column of each model that has one, starting with the model's `own`."""
    rivals = {name: rival.column for name, rival in card.compare.items()}
    return {name: each for name, each in {"model": own, "baseline": card.baseline.column, **rivals}.items() if each}
