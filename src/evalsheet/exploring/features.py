"""A column as a few levels, and a run of those levels as a condition."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.dataset.groups import MISSING, name_blanks
from evalsheet.reading.labels import Labels
from evalsheet.results import Between, Condition, OneOf

MOST_LEVELS = 60
FEW_NUMBERS = 12
CUTS = np.array([0.02, *np.arange(1, 20) / 20, 0.98])
_STEPS = np.array([1, 2, 5, 10])


@dataclass(frozen=True)
class Feature:
    column: str
    codes: NDArray[np.uint8]
    names: list[str | None]
    """For each level. One that holds several values has none."""
    edges: Floats | None = None
    """For numbers: the least value of each level but the first. The last level, after those, holds the blanks."""

    def take(self, order: Ints) -> "Feature":
        return replace(self, codes=self.codes[order])

    def condition(self, levels: Bools) -> Condition:
        chosen = np.flatnonzero(levels)
        if self.edges is None or (len(chosen) == 1 and self.names[chosen[0]]):
            return OneOf(column=self.column, values=[str(self.names[level]) for level in chosen])
        ends = [None, *self.edges.tolist(), None]
        return Between(column=self.column, at_least=ends[chosen[0]], below=ends[chosen[-1] + 1])

    def ranks(self) -> Floats:
        """For numbers: each level's place from -1 to 1, with blanks in the middle."""
        sizes = np.bincount(self.codes, minlength=len(self.names))[:-1]
        return np.append((2 * sizes.cumsum() - sizes) / max(sizes.sum(), 1) - 1, 0)


def of_names(column: str, labels: Labels, fewest: int) -> Feature:
    """The commonest names. All the others share a last level, which no condition names."""
    labels = name_blanks(labels)
    sizes = np.bincount(labels.codes, minlength=len(labels.names))
    commonest = np.argsort(-sizes, kind="stable")[:MOST_LEVELS]
    kept = np.sort(commonest[sizes[commonest] >= fewest])
    levels = np.full(len(sizes), len(kept), np.uint8)
    levels[kept] = np.arange(len(kept))
    return Feature(column, levels[labels.codes], [*(labels.names[code] for code in kept), None])


def of_numbers(column: str, values: Floats, ascending: Floats) -> Feature:
    """`ascending` are the values that are not blank."""
    distinct = ascending[np.append(True, np.diff(ascending) > 0)]
    edges = distinct[1:] if len(distinct) <= FEW_NUMBERS else _round_edges(ascending, distinct)
    names: list[str | None] = [None] * (len(edges) + 1)
    if len(distinct) <= FEW_NUMBERS:
        names = [f"{value:.15g}" for value in distinct]
    codes = np.where(np.isnan(values), len(names), np.searchsorted(edges, values, "right"))
    return Feature(column, codes.astype(np.uint8), [*names, MISSING], edges)


def _round_edges(ascending: Floats, distinct: Floats) -> Floats:
    """Round numbers near the quantiles. They read better, and give away no row's own value."""
    quantiles = ascending[(CUTS * len(ascending)).astype(int)]
    cuts, repeats = np.unique(quantiles, return_counts=True)
    gaps = np.gradient(cuts) if len(cuts) > 1 else np.ptp(distinct, keepdims=True)
    powers = 10 ** np.floor(np.log10(gaps))
    steps = powers * _STEPS[np.abs(np.log(gaps / powers)[:, None] - np.log(_STEPS)).argmin(1)]
    # A value that many rows share, such as zero, is set apart from those above it.
    shared = cuts[(repeats > 1) & (cuts < distinct[-1])]
    above = distinct[np.searchsorted(distinct, shared, "right")]
    fine = 10 ** np.floor(np.log10(above - shared))
    rounded = [*(np.round(cuts / steps) * steps), *(np.floor(above / fine + 1e-9) * fine)]
    edges = np.unique([float(f"{edge:.14g}") + 0.0 for edge in rounded])
    if not (distinct % 1).any():
        edges = np.unique(np.ceil(edges))
    below = np.searchsorted(ascending, edges)
    return np.asarray(edges[(np.diff(below, prepend=0) > 0) & (below < len(ascending))])
