"""Where a series may cut the rows along a number.

Two points of a curve differ by the rows between them, and so do points of two different curves. So all that is cut
along one score shares one set of cuts, with at least `min_group` rows between neighbours. Where the cuts lie never
depends on single outcomes, since a cut at each positive case would itself show which they are.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by
from evalsheet.dataset.dataset import Dataset
from evalsheet.dataset.groups import group_of_row
from evalsheet.estimators.rows import Rows
from evalsheet.results import Skipped
from evalsheet.stats.rounding import roundest


@dataclass(frozen=True)
class Cuts:
    ascending: Floats
    """Every row's value."""
    ranks: Ints
    """How many rows lie under each cut, from none to all."""

    @cached_property
    def thresholds(self) -> Floats:
        """A round value at each cut that has rows on both sides."""
        return np.array([roundest(*self.ascending[rank - 1 : rank + 1].tolist()) for rank in self.ranks[1:-1]])

    def rank(self, thresholds: ArrayLike) -> Ints:
        """How many rows lie under each."""
        return np.asarray(np.searchsorted(self.ascending, thresholds))

    def allows(self, thresholds: ArrayLike) -> Bools:
        return np.isin(self.rank(thresholds), self.ranks)

    def snap(self, thresholds: Floats) -> Floats:
        """In rising order. One that is not allowed moves to the nearest cut, or is left out if that is an end."""
        ranks, is_allowed = self.rank(thresholds), self.allows(thresholds)
        nearest = np.abs(ranks[:, None] - self.ranks).argmin(1)
        moved = np.setdiff1d(nearest[~is_allowed], [0, *nearest[is_allowed], len(self.ranks) - 1])
        return np.union1d(thresholds[is_allowed], self.thresholds[moved - 1])

    def bands(self, values: Floats) -> Ints:
        """How many cuts lie at or under each value."""
        return np.searchsorted(self.thresholds, values, "right")


def choose_cuts(
    values: Floats, min_group: int, wanted: ArrayLike, published: ArrayLike = (), beside: Iterable[Ints] = ()
) -> Cuts:
    """As many of the `wanted` thresholds as fit, the earlier ones first.

    They keep their distance from the thresholds at which estimates are `published` in any case, and from the cuts of
    other orderings of these rows. Each array in `beside` holds every row's band in one of those.
    """
    ascending = np.sort(values)
    settled, candidates = (np.searchsorted(ascending, thresholds) for thresholds in (published, wanted))
    if others := list(beside):
        ranks = np.unique(candidates[candidates < len(values)])
        own = np.searchsorted(ascending[ranks], values, "right")
        for bands in others:
            candidates = candidates[~np.isin(candidates, ranks[_nearly_matched(own, len(ranks), bands, min_group)])]
    distances = np.abs(candidates[:, None] - settled)
    candidates = candidates[((distances == 0) | (distances >= min_group)).all(1)]
    chosen = [0, len(values)]
    for rank in [*settled.tolist(), *candidates.tolist()]:
        above = bisect_left(chosen, rank)
        if min(chosen[above] - rank, rank - chosen[above - 1]) >= min_group:
            insort(chosen, rank)
    return Cuts(ascending, np.array(chosen))


def _nearly_matched(ours: Ints, cuts: int, theirs: Ints, min_group: int) -> Bools:
    """For each cut between our bands, whether a cut between theirs puts only a few rows on the other side."""
    size = int(theirs.max()) + 1
    under_both = np.bincount(ours * size + theirs, minlength=(cuts + 1) * size).reshape(-1, size).cumsum(0).cumsum(1)
    differing = under_both[:-1, -1:] + under_both[-1] - 2 * under_both[:-1]
    return np.asarray(((differing > 0) & (differing < min_group)).any(1))


def along_a_curve(scores: Floats) -> Floats:
    """Thresholds enough for a smooth curve: even in rows, even in score, and closer towards the ends."""
    ascending, size = np.sort(scores), len(scores)
    from_top, from_bottom = (np.geomspace(1, size, steps) for steps in (72, 20))
    ranks = np.concatenate([np.linspace(0, size - 1, 50), size - from_top, from_bottom - 1]).astype(int)
    return np.union1d(ascending[ranks], np.linspace(ascending[0], ascending[-1], 51))


def slices_as_bands(dataset: Dataset, rows: Rows, values: Floats) -> list[Ints]:
    """Each division of the scored rows, in order of its mean value. Groups that were cut from it are cuts too."""
    found: list[Ints] = []
    for groups in dataset.divisions:
        codes = rows.of(group_of_row(groups, dataset.scored))
        found.append(ratio(sum_by(codes, values, 0), np.bincount(codes)).argsort().argsort()[codes])
    return found


def blurred(marks: Floats, scores: Floats, min_group: int) -> Floats:
    """Marks that were read off the outcomes, each moved down to the start of its run of `min_group` rows."""
    ascending = np.sort(scores)
    return ascending[np.searchsorted(ascending, marks) // min_group * min_group]


def too_few_rows(topic: str, min_group: int) -> Skipped:
    return Skipped(topic=topic, reason=f"The rows are too few to draw in parts of {min_group:,}, as `min_group` asks.")


def spaced_shares(shares: Floats, rows: int, min_group: int) -> Floats:
    """Those of the shares whose quantiles have `min_group` rows between them, and beyond them."""
    kept, last = [], 0
    for share in shares:
        if min((rank := round(share * rows)) - last, rows - rank) >= min_group:
            kept.append(share)
            last = rank
    return np.array(kept)


def joined_edges(values: Floats, edges: Floats, min_group: int) -> Floats:
    """Those of these edges that leave each bin empty or with `min_group` rows. The outer two lie beyond all values."""
    # From both ends inwards, so that the two tails are treated alike.
    under = np.searchsorted(np.sort(values), edges)
    inwards = edges[np.argsort(np.minimum(under, len(values) - under), kind="stable")]
    return edges[choose_cuts(values, min_group, inwards).allows(edges)]
