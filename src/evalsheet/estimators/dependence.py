"""Rows that are not independent: how strongly, and the clusters or blocks of time that they form in a slice."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from evalsheet.arrays import Floats, Ints, effective_size, even_blocks, ratio, renumber, sum_by
from evalsheet.dataset.merged import Merged
from evalsheet.metrics.tally import Units
from evalsheet.results import STEADY_CLUSTERS, Dependent
from evalsheet.stats.serial import design_effect

TIME_BLOCKS = 80


@dataclass(frozen=True, eq=False)
class Dependence:
    """Rows that share a cluster, or lie near in time. Every array here covers the whole dataset."""

    record: Dependent
    codes: Ints
    """Each row's cluster, or its step in time."""
    neighbourhoods: Ints
    """Its cluster, or its tenth of the scored time."""
    correlation: float
    """Between the errors of two rows in one neighbourhood, measured once on all the scored rows."""
    shared: Units
    """Units that are the same for every slice, so that a group and the rest can be left out together."""
    merged: Merged | None = field(default=None, kw_only=True)

    @classmethod
    def measure(
        cls, record: Dependent, codes: Ints, scored: Ints, errors: list[Floats], seed: int, merged: Merged | None = None
    ) -> "Dependence":
        if record.kind == "time":
            fine = np.zeros(codes.max() + 1, int)
            fine[codes[scored]] = even_blocks(codes[scored], TIME_BLOCKS)
            shared = Units(fine[codes], int(fine.max()) + 1)
            neighbourhoods = shared.codes * min(10, shared.count) // shared.count
        else:
            shared, neighbourhoods = Units.of(renumber(codes), np.random.default_rng(seed)), codes
        found = cls(record, codes, neighbourhoods, 0, shared, merged=merged)
        correlation, effect = _correlation(neighbourhoods[scored], errors, found.counts(scored))
        facts = {"units": found.times_in(int(np.count_nonzero(np.bincount(codes[scored])))), "design_effect": effect}
        return replace(found, record=Dependent.model_validate(record.model_dump() | facts), correlation=correlation)

    def within(self, groups: Ints, scored: Ints, errors: list[Floats]) -> "Dependence":
        """What binds one group's rows in a stretch of time, beyond what binds them all: a series' own swings."""
        near, counts = renumber(self.neighbourhoods[scored]), self.counts(scored)
        for codes in (groups, near):
            sums = (sum_by(codes, signal if counts is None else signal * counts, 0) for signal in errors)
            sizes = np.bincount(codes, counts)
            errors = [signal - ratio(total, sizes)[codes] for signal, total in zip(errors, sums, strict=True)]
        cells = np.zeros_like(self.neighbourhoods)
        cells[scored] = renumber(near * (int(groups.max()) + 1) + groups)
        count = int(cells.max()) + 1
        freedom = max(count - int(near.max()) - int(groups.max()) - 1, count / 4)
        errors = [signal for signal in errors if signal.any()]
        correlation = _correlation(cells[scored], errors, counts, (count - 1) / freedom)[0] if errors else 0
        return replace(self, neighbourhoods=cells, correlation=correlation)

    def clustering(self, index: Ints, weights: Floats, rng: np.random.Generator) -> "Clustering":
        return Clustering(self, index, weights, rng)

    def counts(self, index: Ints) -> Ints | None:
        return self.merged.counts[index] if self.merged else None

    def times_in(self, steps: int) -> int:
        """Where rows were merged, one step holds several times."""
        return round(steps * self.merged.times.per_step) if self.merged and self.merged.times else steps

    def effect_of(self, values: Floats, index: Ints) -> float:
        """The design effect of the mean of these rows' own values."""
        counts = self.counts(index)
        return design_effect(values - np.average(values, weights=counts), self.neighbourhoods[index], counts)

    def design_effect(self, index: Ints, shares: Floats) -> float:
        """For the sum of these rows' values, each times its share."""
        apart = shares @ (shares / self.merged.worth[index] if self.merged else shares)
        return max(1, 1 + self.correlation * (float(self._squared_totals(index, shares) / apart) - 1))

    def _squared_totals(self, index: Ints, values: Floats) -> float:
        """The sum of the squares of each neighbourhood's total."""
        totals = sum_by(self.neighbourhoods[index], values, 0)
        return float(totals @ totals)


def _correlation(near: Ints, errors: list[Floats], counts: Ints | None, correction: float = 1) -> tuple[float, float]:
    sizes, effects = np.bincount(near, counts), [design_effect(signal, near, counts) * correction for signal in errors]
    return intraclass_correlation(float(np.square(sizes).sum() / sizes.sum()) - 1, effects)


def intraclass_correlation(company: float, effects: list[float]) -> tuple[float, float]:
    """Where a row shares its neighbourhood with so many others, and the design effect that it makes (Kish, 1965)."""
    # With no errors to go by, assume the worst: that the rows of a neighbourhood are copies.
    correlation = float(np.clip((max(effects, default=1 + company) - 1) / company, 0, 1)) if company else 0
    return correlation, 1 + correlation * company


class Clustering:
    """The clusters, or the blocks of time, that one dependence makes of the rows of one slice."""

    def __init__(self, dependence: Dependence, index: Ints, weights: Floats, rng: np.random.Generator) -> None:
        self.dependence, self._index, self._weights = dependence, index, weights
        self.in_time = dependence.record.kind == "time"
        self.method = "cosine_jackknife" if self.in_time else "cluster_jackknife"
        self._codes = renumber(dependence.codes[index])
        self.times = dependence.times_in(int(self._codes.max()) + 1) if self.in_time else 0
        self.units = Units.of(even_blocks(self._codes, TIME_BLOCKS) if self.in_time else self._codes, rng)

    @cached_property
    def design_effect(self) -> float:
        return self.dependence.design_effect(self._index, self._weights)

    @cached_property
    def shared(self) -> Units:
        return Units(self.dependence.shared.codes[self._index], self.dependence.shared.count)

    @cached_property
    def is_brief(self) -> bool:
        """In a short stretch of time, the blocks are too short to show how long errors persist."""
        return self.in_time and int(np.ptp(self.shared.codes)) < (self.shared.count - 1) / 2

    @cached_property
    def is_approximate(self) -> bool:
        if self.in_time or self.dependence.record.source == "runs" or self.units.count < STEADY_CLUSTERS:
            return True
        return self.effective_units < STEADY_CLUSTERS / 2

    @cached_property
    def effective_units(self) -> float:
        return effective_size(sum_by(self._codes, self._weights, 0))

    @cached_property
    def fifths(self) -> int:
        """In how many fifths of the scored time these rows lie."""
        return int(np.count_nonzero(np.bincount(self.shared.codes * min(5, self.shared.count) // self.shared.count)))
