"""Where each judged item stands in its query's list, and what the lists score."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools, Floats, Ints, ratio, sum_by


class Places(NamedTuple):
    """For each judged item in some lists. It is as likely to be at any of the `tied` places after those `above`."""

    lists: Ints
    grades: Floats
    above: Ints
    tied: Ints

    def take(self, chosen: Ints | Bools) -> "Places":
        return Places(self.lists[chosen], self.grades[chosen], self.above[chosen], self.tied[chosen])

    def within(self, k: int) -> Ints:
        """How many of its places are among the first k."""
        return np.asarray(np.clip(k - self.above, 0, self.tied))

    def gain(self, k: int, size: int) -> Floats:
        """Each list's discounted cumulative gain (Järvelin and Kekäläinen), with the grade as the gain."""
        running, start = np.append(0, np.cumsum(1 / np.log2(np.arange(k) + 2))), np.minimum(self.above, k)
        return sum_by(self.lists, self.grades * (running[start + self.within(k)] - running[start]) / self.tied, size)

    def found(self, k: int, size: int) -> Floats:
        return sum_by(self.lists, self.within(k) / self.tied, size)


def ordered(lists: Ints, grades: Floats, scores: Floats | Ints) -> Places:
    """The places of items that are ordered by these scores, the highest first, with ties left open."""
    order = np.lexsort((-scores, lists))
    lists, scores = lists[order], scores[order]
    starts, sizes = stretches(lists, scores)
    return Places(
        lists, grades[order], np.repeat(starts, sizes) - np.searchsorted(lists, lists), np.repeat(sizes, sizes)
    )


def stretches(*keys: Floats | Ints) -> tuple[Ints, Ints]:
    """The starts and the lengths of the runs of neighbours that are equal in every key."""
    is_start = np.zeros(len(keys[0]), bool)
    is_start[:1] = True
    for key in keys:
        is_start[1:] |= key[1:] != key[:-1]
    starts = np.flatnonzero(is_start)
    return starts, np.diff(starts, append=len(is_start))


@dataclass(frozen=True)
class Judgments:
    """One entry for each judged pair, in order of query and then of item."""

    queries: Ints
    items: Ints
    grades: Floats
    names: pa.Array
    """Of the items."""
    size: int
    """How many queries there are."""
    relevant_from: float | None

    def are_relevant(self, grades: Floats) -> Bools:
        return grades > 0 if self.relevant_from is None else grades >= self.relevant_from

    @cached_property
    def relevant(self) -> Ints:
        """How many relevant items each query has."""
        return np.bincount(self.queries[self.are_relevant(self.grades)], minlength=self.size)

    @cached_property
    def ideal(self) -> Places:
        return ordered(self.queries, self.grades, self.grades)

    def grades_of(self, queries: Ints, items: Ints) -> Floats:
        """NaN for a pair that was not judged."""
        keys, asked = (
            q.astype(np.int64) * len(self.names) + i for q, i in ((self.queries, self.items), (queries, items))
        )
        nearest = np.minimum(np.searchsorted(keys, asked), len(keys) - 1)
        return np.where(keys[nearest] == asked, self.grades[nearest], np.nan)


@dataclass(frozen=True)
class Lists:
    """One list for each query. Where places are left open, each measure is its mean over every order of them.

    For those means, see McSherry and Najork (2008).
    """

    judgments: Judgments
    places: Places
    lengths: Ints

    def ndcg(self, k: int) -> Floats:
        ideal = self.judgments.ideal.gain(k, self._size)
        return np.minimum(np.nan_to_num(ratio(self.places.gain(self._cut(k), self._size), ideal)), 1)

    def precision(self, k: int) -> Floats:
        return self._relevant.found(self._cut(k), self._size) / k

    def recall(self, k: int) -> Floats:
        return np.nan_to_num(ratio(self._relevant.found(self._cut(k), self._size), self.judgments.relevant))

    def unjudged(self, k: int) -> Floats:
        return 1 - ratio(self.places.found(self._cut(k), self._size), np.minimum(self.lengths, k))

    def hit(self, k: int) -> Floats:
        return self._at_the_first(self._cut(k), np.ones_like)

    def reciprocal_rank(self) -> Floats:
        return self._at_the_first(self.longest, np.reciprocal)

    def average_precision(self) -> Floats:
        ties, alike, before = self._ties
        start, shown = np.minimum(ties.above, self.longest), ties.within(self.longest)
        harmonic = np.append(0, np.cumsum(1 / np.arange(1, self.longest + 1)))
        reciprocals = harmonic[start + shown] - harmonic[start]
        # Each earlier place in its tie holds another relevant item with this chance.
        chance = (alike - 1) / np.maximum(ties.tied - 1, 1)
        precisions = ((before + 1) * reciprocals + chance * (shown - (start + 1) * reciprocals)) * alike / ties.tied
        return np.minimum(np.nan_to_num(ratio(sum_by(ties.lists, precisions, self._size), self.judgments.relevant)), 1)

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max())

    @cached_property
    def is_settled(self) -> bool:
        """Whether every item has one place."""
        return bool((self.places.tied == 1).all())

    @property
    def _size(self) -> int:
        return len(self.lengths)

    def _cut(self, k: int) -> int:
        return min(k, self.longest)

    @cached_property
    def _relevant(self) -> Places:
        places = self.places.take(self.judgments.are_relevant(self.places.grades))
        return places.take(np.lexsort((places.above, places.lists)))

    @cached_property
    def _ties(self) -> tuple[Places, Ints, Ints]:
        """One relevant item from each tie, with how many are in that tie and how many are above it."""
        places = self._relevant
        starts, sizes = stretches(places.lists, places.above)
        return places.take(starts), sizes, starts - np.searchsorted(places.lists, places.lists[starts])

    def _at_the_first(self, k: int, reward: Callable[[Floats], Floats]) -> Floats:
        """The reward for the rank of each list's first relevant item, if that is among the first k."""
        ties, alike, before = self._ties
        first = np.flatnonzero((before == 0) & (ties.above < k))
        first = first[np.lexsort((ties.above[first], ties.tied[first], alike[first]))]
        starts, sizes = stretches(ties.above[first], ties.tied[first], alike[first])
        rewards, values = [], np.zeros(self._size)
        for each in first[starts]:
            above, tied, relevant = ties.above[each], ties.tied[each], alike[each]
            steps = np.arange(min(k - above, tied - relevant + 1))
            none_yet = np.append(1, np.cumprod(1 - relevant / (tied - steps)))
            rewards.append(-np.diff(none_yet) @ reward(above + steps + 1.0))
        values[ties.lists[first]] = np.repeat(rewards, sizes)
        return np.minimum(values, 1)
