"""The most suspicious slice of one or two conditions.

Every pair of simple conditions is scored from one table of sums for each pair of columns. The best pair for each
suspicion then has each of its conditions widened or narrowed in turn.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.exploring.features import Feature
from evalsheet.exploring.suspicions import Suspicion

LARGEST_SHARE = 0.7
PENALTY = 0.5
"""Of Bonferroni's. The whole of it would favour one loose condition over the two that are right."""
MOST_NAMES = 4
"""In one condition."""
COUNT, VARIANCE, MARGIN, SIGNS = 0, 1, 2, 3
Slice = dict[int, Bools]
"""For each feature that it rests on, by position: which of its levels are inside."""


class Candidate(NamedTuple):
    score: float
    suspicion: int
    slice: Slice


class Options(NamedTuple):
    """Conditions on one feature."""

    levels: Bools
    """By condition, and then by level."""
    penalties: Floats
    """By the log of how many conditions are as simple, so that a slice pays for the freedom that it took."""


def rows_inside(slice: Slice, features: list[Feature]) -> Bools:
    inside = np.ones(len(features[0].codes), bool)
    for position, levels in slice.items():
        inside &= levels[features[position].codes]
    return inside


class Search:
    def __init__(self, features: list[Feature], suspicions: list[Suspicion], weights: Floats, fewest: int) -> None:
        self._features, self._fewest, self._most = features, fewest, LARGEST_SHARE * len(weights)
        depth = max(len(each.signs) for each in suspicions)
        # By row, what is summed, and suspicion. Single precision halves the time, and only steers the search.
        self._terms = np.stack([_terms(each, weights, depth) for each in suspicions], -1)
        self._for_a_column = PENALTY * np.log(len(features))

    def best(self) -> Candidate | None:
        """None if no slice is at fault by enough to matter."""
        starts: dict[tuple[int, int], Candidate] = {}
        for each in self._scan():
            key = each.suspicion, len(each.slice)
            starts[key] = max(starts.get(key, each), each, key=lambda candidate: candidate.score)
        refined = (self._refine(each) for each in starts.values() if each.score > -np.inf)
        return max((each for each in refined if each.score > -np.inf), key=lambda each: each.score, default=None)

    def _scan(self) -> Iterator[Candidate]:
        options = [_simple(feature) for feature in self._features]
        for size in (1, 2):
            for positions in combinations(range(len(options)), size):
                sums, penalties = self._table(positions), np.zeros(())
                for axis, position in enumerate(positions):
                    levels = options[position].levels.astype(sums.dtype)
                    sums = np.moveaxis(np.tensordot(levels, sums, (1, axis)), 0, axis)
                    penalties = np.add.outer(penalties, options[position].penalties + self._for_a_column)
                scores = (self._scores(sums) - penalties[..., None]).reshape(penalties.size, -1)
                for suspicion, place in enumerate(scores.argmax(0)):
                    chosen = zip(positions, np.unravel_index(place, penalties.shape), strict=True)
                    slice = {position: options[position].levels[option] for position, option in chosen}
                    yield Candidate(float(scores[place, suspicion]), suspicion, slice)

    def _refine(self, start: Candidate) -> Candidate:
        slice, penalties, score = dict(start.slice), dict.fromkeys(start.slice, 0.0), start.score
        for position in [*slice, *slice]:
            others = {other: levels for other, levels in slice.items() if other != position}
            table = self._table((position,), rows_inside(others, self._features))[..., start.suspicion, None]
            options = _every(self._features[position], table[..., 0])
            scores = self._scores(np.tensordot(options.levels, table, 1))[:, 0] - options.penalties
            best = int(scores.argmax())
            slice[position], penalties[position] = options.levels[best], options.penalties[best]
            score = scores[best] - sum(penalties[other] for other in others) - len(slice) * self._for_a_column
        return Candidate(float(score), start.suspicion, slice)

    def _table(self, positions: tuple[int, ...], counted: Bools | None = None) -> Floats:
        """The sums of the terms for each combination of these features' levels."""
        features, rows = [self._features[position] for position in positions], len(self._terms)
        shape = [len(feature.names) for feature in features]
        cells: Ints = np.zeros(rows, np.int32)
        for feature in features:
            cells = cells * len(feature.names) + feature.codes
        ones = np.ones(rows, np.float32) if counted is None else counted.astype(np.float32)
        in_cell = csc_array((ones, cells, np.arange(rows + 1, dtype=np.int32)), (np.prod(shape), rows))
        return np.asarray(in_cell @ self._terms.reshape(rows, -1)).reshape(*shape, *self._terms.shape[1:])

    def _scores(self, sums: Floats) -> Floats:
        """Half the square of the first sign's z, like a log likelihood ratio, for each slice and suspicion."""
        count, first = sums[..., COUNT, :], sums[..., SIGNS, :]
        is_fit = (self._fewest <= count) & (count <= self._most) & (sums[..., SIGNS:, :].min(-2) > sums[..., MARGIN, :])
        return np.where(is_fit, np.square(first) / np.maximum(2 * sums[..., VARIANCE, :], 1e-30), -np.inf)


def _terms(suspicion: Suspicion, weights: Floats, depth: int) -> Floats:
    signs = [weights * sign for sign in suspicion.signs]
    # The expected variance alone would chase single wild rows, and the observed one would mute a strong fault.
    variance = 0.8 * np.square(weights * suspicion.spread) + 0.2 * np.square(signs[0])
    unit = np.sqrt(variance.mean()) or 1
    scaled = [each / unit for each in (weights * suspicion.margin, *signs, *[signs[0]] * (depth - len(signs)))]
    return np.stack([np.ones(len(weights)), variance / unit**2, *scaled], -1, dtype=np.float32)


def _simple(feature: Feature) -> Options:
    """One named level, or either side of an edge."""
    size = len(feature.names)
    singles = np.eye(size, dtype=bool)[[name is not None for name in feature.names]]
    if feature.edges is None:
        return _options(singles)
    below = np.tri(len(feature.edges), size, dtype=bool)
    return _options(np.concatenate([singles, below, ~below & (np.arange(size) < size - 1)]))


def _every(feature: Feature, table: Floats) -> Options:
    """Also any range of numbers, or the few names that look worst."""
    simple, levels = _simple(feature), np.arange(len(feature.names))
    if feature.edges is None:
        named = levels[:-1]
        worst = named[np.argsort(-table[named, SIGNS] / np.maximum(table[named, VARIANCE], 1e-30), kind="stable")]
        counts = np.arange(2, min(MOST_NAMES, len(named) - 1) + 1)
        more = np.array([np.isin(levels, worst[:count]) for count in counts], bool).reshape(-1, len(levels))
        penalties: Floats = PENALTY * np.log([comb(len(named), count) for count in counts])
    else:
        first, last = (ends[:, None] + 1 for ends in np.triu_indices(max(len(feature.edges) - 1, 0)))
        more, penalties = _options((first <= levels) & (levels <= last))
    return Options(np.concatenate([simple.levels, more]), np.concatenate([simple.penalties, penalties]))


def _options(levels: Bools) -> Options:
    return Options(levels, np.full(len(levels), PENALTY * np.log(max(len(levels), 1))))
