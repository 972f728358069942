"""The jackknife's units, for rows that each stand for many and so cannot be left out whole."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evalsheet.arrays import Floats, Ints, effective_size, sum_by
from evalsheet.dataset.merged import Merged
from evalsheet.estimators.dependence import Clustering, Dependence, intraclass_correlation
from evalsheet.metrics.tally import Among, Units
from evalsheet.results import Dependent


@dataclass(frozen=True, eq=False)
class PartUnits(Units):
    """Random buckets. Of n equal rows, √n go to one bucket and the rest evenly to all, so it varies as n rows do."""

    shares: Floats

    def take(self, places: Ints) -> Self:
        return replace(self, codes=self.codes[places], shares=self.shares[places])

    def sum(self, per_row: Floats) -> Floats:
        return self.sum_by(np.zeros(len(per_row), np.int8), 1, per_row)[:, 0]

    def sum_by(self, cells: Ints, size: int, values: Floats | None, among: Among = slice(None)) -> Floats:
        assert values is not None
        own = super().sum_by(cells, size, values * self.shares[among], among)
        return np.asarray(own + (sum_by(cells, values, size) - own.sum(0)) / self.count)


@dataclass(frozen=True, eq=False)
class SharedUnits(Units):
    """Buckets of clusters. `codes` has each row's kind, and each kind is shared out among the buckets."""

    shares: Floats

    @property
    def present(self) -> int:
        return int(np.count_nonzero(self.sum(np.ones(len(self.codes)))))

    def sum(self, per_row: Floats) -> Floats:
        return np.asarray(sum_by(self.codes, per_row, len(self.shares)) @ self.shares)

    def sum_by(self, cells: Ints, size: int, values: Floats | None, among: Among = slice(None)) -> Floats:
        from scipy.sparse import csr_array

        return np.asarray(csr_array((values, (cells, self.codes[among])), (size, len(self.shares))) @ self.shares).T


@dataclass(frozen=True, eq=False)
class MergedDependence(Dependence):
    """Its `codes` are kinds of row, and its neighbourhoods the buckets."""

    shared: SharedUnits
    is_dealt: bool
    """Whether a bucket holds several clusters."""

    @classmethod
    def of(cls, record: Dependent, merged: Merged, key: str, scored: Ints, errors: list[Floats]) -> "MergedDependence":
        kinds, shares, count = merged.clusters[key]
        is_dealt = count > shares.shape[1]
        found = cls(record, kinds, kinds, 0, SharedUnits(kinds, shares.shape[1], shares), is_dealt, merged=merged)
        counts = merged.counts[scored] * 1.0
        company = max(found._squared_totals(scored, counts) / float(counts.sum()) - 1, 0)
        correlation, effect = intraclass_correlation(company, [found.effect_of(signal, scored) for signal in errors])
        facts = {"units": count if is_dealt else found._units(scored).present, "design_effect": effect}
        return replace(found, record=record.model_copy(update=facts), correlation=correlation)

    def clustering(self, index: Ints, weights: Floats, rng: np.random.Generator) -> Clustering:
        return _MergedClustering(self, self._units(index), index, weights)

    def effect_of(self, values: Floats, index: Ints) -> float:
        counts, units = self.counts(index), self._units(index)
        assert counts is not None
        centred = values - np.average(values, weights=counts)
        by_unit = units.sum(centred * counts)
        return float(by_unit @ by_unit / (centred**2 @ counts) * units.present / max(units.present - 1, 1))

    def _squared_totals(self, index: Ints, values: Floats) -> float:
        """Buckets that were dealt at random vary by as much as their clusters' squares add up to."""
        totals = self._units(index).sum(values)
        return float(totals.var(ddof=1) * len(totals) if self.is_dealt else totals @ totals)

    def _units(self, index: Ints) -> SharedUnits:
        return replace(self.shared, codes=self.codes[index])


class _MergedClustering(Clustering):
    def __init__(self, dependence: MergedDependence, shared: SharedUnits, index: Ints, weights: Floats) -> None:
        self.dependence, self._index, self._weights, self.shared = dependence, index, weights, shared
        self.in_time, self.method, self.times = False, "cluster_jackknife", 0
        is_present = shared.sum(weights) > 0
        own = shared.shares[:, is_present] if not is_present.all() else shared.shares
        self.units = SharedUnits(shared.codes, own.shape[1], own)

    @cached_property
    def effective_units(self) -> float:
        return effective_size(self.units.sum(self._weights))
