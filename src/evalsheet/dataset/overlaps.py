"""Where two ways of dividing the rows nearly agree, so that subtracting one from the other would leave a few rows.

Take the groups of both as the nodes of a graph, and join each two by the rows that they share. Some groups of one
division then differ from some groups of the other by exactly the rows on a cut of that graph. That covers two groups
that are nearly the same, a group and another's complement, and sites that nest in a region but for one row.
"""

from typing import TYPE_CHECKING

import numpy as np

from evalsheet.arrays import Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def small_cuts(ours: Ints, theirs: Ints, min_group: int, counts: Ints | None = None) -> list[tuple[Ints, Ints]]:
    """Our groups on either side of cuts of under `min_group` rows. It is empty only if there is no such cut.

    The arguments give each row's group, and every group has at least `min_group` rows. Putting a group from each side
    together closes a cut, and never opens another. With `counts`, each row stands for so many.
    """
    if not (ours.any() and theirs.any()):
        return []
    size, their_size = int(ours.max()) + 1, int(theirs.max()) + 1
    pair_of_row = ours.astype(np.int64) * their_size + theirs
    pairs, shared = np.unique(pair_of_row, return_counts=True)
    if counts is not None:
        shared = np.bincount(np.searchsorted(pairs, pair_of_row), counts)
    # No small cut can part the groups of one side if a group of the other has enough rows in each of them.
    heavy_pairs = pairs[shared >= min_group]
    spans_theirs, spans_ours = np.bincount(heavy_pairs // their_size), np.bincount(heavy_pairs % their_size)
    if len(heavy_pairs) == len(pairs) or their_size in spans_theirs or size in spans_ours:
        return []

    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    first, second = pairs // their_size, size + pairs % their_size
    node = np.arange(size + their_size)
    component = connected_components(csr_array((shared, (first, second)), (len(node),) * 2), directed=False)[1][:size]
    while (crosses := node[first] != node[second]).any():
        graph = csr_array((shared[crosses], (node[first[crosses]], node[second[crosses]])), (node.max() + 1,) * 2)
        graph += graph.T
        degrees = graph.sum(1)
        if len(light := np.flatnonzero((degrees > 0) & (degrees < min_group))):
            sides = [node[:size] == each for each in light]
            return [(np.flatnonzero(side), np.flatnonzero(~side & (component == component[side][0]))) for side in sides]
        heavy = graph >= min_group
        node = connected_components(heavy if heavy.nnz else _inseparable(graph, min_group), directed=False)[1][node]
    return []


def _inseparable(graph: "csr_array", min_group: int) -> "csr_array":
    """Edges that no small cut crosses, from a maximum adjacency ordering (Nagamochi and Ibaraki, 1992)."""
    found, attachment = graph.copy(), np.zeros(graph.shape[0])
    for _ in attachment:
        nearest = attachment.argmax()
        attachment[nearest] = -np.inf
        edges = slice(graph.indptr[nearest], graph.indptr[nearest + 1])
        attachment[graph.indices[edges]] += graph.data[edges]
        found.data[edges] = attachment[graph.indices[edges]] >= min_group
    found.eliminate_zeros()
    return found
