"""From the sum of the tallies to one small table, each of whose rows stands for many."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.dataset.merged import ClusterShares, Merged, Misses, Times, Within
from evalsheet.reading.table import Table
from evalsheet.streaming.axes import Cells, Coded
from evalsheet.streaming.cells import Axis, Counting, Tally, pieces_a_row, relative_errors
from evalsheet.streaming.sums import Sums
from evalsheet.streaming.survey import PARTS, parts_of_rows

FEWEST_PIECES = 100_000
"""A jackknife needs many rows to leave out, so large cells are cut into about so many pieces in all."""


@dataclass(frozen=True, kw_only=True)
class MergedTable(Table):
    merged: Merged
    design: Ints
    cells: dict[str, Ints]
    """In each column of numbers. With the design, these lead back to a row of the file."""

    def take(self, rows: Ints) -> "MergedTable":
        cells = {name: each[rows] for name, each in self.cells.items()}
        columns = super().take(rows).columns
        return replace(self, columns=columns, merged=self.merged.take(rows), design=self.design[rows], cells=cells)


@dataclass(frozen=True)
class _Pieces:
    """Parts of the model's own cells, each with its place in every column's tally."""

    counts: Floats
    weights: Floats
    places: dict[str, Ints]

    def cut(self, source: Ints, counts: Floats, weights: Floats) -> "_Pieces":
        return _Pieces(counts, weights, {name: places[source] for name, places in self.places.items()})


def merge(name: str, counting: Counting, tally: Tally) -> MergedTable:
    own, *others = [*counting.axes] or [""]
    first = tally["fine", own]
    design, cells = np.divmod(first.keys, counting.axes[own].fine.size if own else 1)
    kinds = counting.kinds(design, [cells])
    pieces = _Pieces(first.fields["count"], first.weights, {own: np.arange(len(design))})
    is_weighted, rng = "weight" in first.fields, np.random.default_rng(counting.card.intervals.seed)
    for other in others:
        axis, beside, fine = counting.axes[other], tally["beside", other], tally["fine", other]
        their_kinds, coarse = np.divmod(beside.keys, axis.coarse.size)
        pieces = _matched(pieces, kinds[pieces.places[own]], other, beside, their_kinds, rng, is_weighted)
        ours = design[pieces.places[own]] * axis.coarse.size + coarse[pieces.places[other]]
        theirs = fine.keys // axis.fine.size * axis.coarse.size + axis.coarse_of_fine[fine.keys % axis.fine.size]
        pieces = _matched(pieces, ours, other, fine, theirs, rng, is_weighted)
    row_weights = np.nan_to_num(ratio(first.fields.get("squared", first.weights), first.weights), nan=1)
    places = pieces.places[own]
    least = _to_stand_alone(pieces, design[places], counting, tally)
    pieces = _cut_up(pieces, design[places], row_weights[places], counting.card.min_group, least)

    return _as_table(name, counting, tally, pieces, design[pieces.places[own]], row_weights[pieces.places[own]])


def _as_table(
    name: str, counting: Counting, tally: Tally, pieces: _Pieces, design: Ints, row_weights: Floats
) -> MergedTable:
    values, within, cells = {}, {}, {}
    for column, axis in counting.axes.items():
        sums, places = tally["fine", column], pieces.places[column]
        found = cell_values(sums, axis.fine, is_ranked=axis.number.is_ranked)
        values[column] = found.mean[places]
        within[column] = Within(found.points, found.reach, _tied(sums, axis), axis.sharp).take(places)
        cells[column] = sums.keys[places] % axis.fine.size
    misses = {
        of[0]: _misses(
            tally["errors", column], design, pieces.weights, values[of[1]], values.pop(column), within[column]
        )
        for column, axis in counting.axes.items()
        if (of := axis.number.error_of)
    }
    within = {
        column: within[column]
        for column, own in values.items()
        if np.any(within[column].points != own, where=np.isfinite(own))
    }
    kinds = counting.kinds(design // counting.shape[-1], [*cells.values()])
    clusters = {key: _shares(tally["clusters", key], kinds, *each[:2]) for key, each in counting.buckets.items()}
    times = None
    if steps := counting.steps:
        times = Times(steps.spans(design % steps.size), steps.is_date, steps.per_step)
        values[counting.card.time_column or ""] = times.spans[0]
    counts, worth = pieces.counts.astype(np.int64), pieces.weights / row_weights
    given, cut_into = tally.get(("weights", "")), pieces_a_row(counting.card, len(counting.axes))
    lightest = given.fields["smallest"][np.searchsorted(given.keys, design)] if given else np.ones(len(design))
    merged = Merged(counts, pieces.weights, worth, lightest, bool(given), cut_into, within, clusters, times, misses)
    columns = _kept_columns(counting, design) | {column: pa.chunked_array([own]) for column, own in values.items()}
    return MergedTable(name, columns, merged=merged, design=design, cells=cells)


def _misses(sums: Sums, design: Ints, weights: Floats, truth: Floats, errors: Floats, within: Within) -> Misses:
    """Relative errors from the merged rows are nearly right, and are then scaled to each design's own totals."""
    places, scaled = np.searchsorted(sums.keys, design), []
    with np.errstate(invalid="ignore"):
        for field, near in relative_errors(truth, errors, 1).items():
            scale = ratio(sums.fields[field], totals := sum_by(places, near * weights, len(sums.keys)))
            scaled.append(near * np.where(totals == 0, 1, scale)[places])
        return Misses(errors, within.spread, within.reach, scaled[0], scaled[1], sums.fields["largest"][places])


def _kept_columns(counting: Counting, design: Ints) -> dict[str, pa.ChunkedArray]:
    card, codes = counting.card, np.unravel_index(design, counting.shape)
    # Only whether a cluster is blank is known row by row, and nothing of an id.
    columns = {name: pa.chunked_array([pa.repeat("", len(design))]) for name in card.id_columns}
    if card.cluster:
        is_blank = dict(zip(counting.gappy, codes[len(counting.levels) :], strict=False)).get(" cluster", 0 * design)
        columns[card.cluster] = pa.chunked_array([["some", ""]]).take(is_blank)
    for (name, levels), own in zip(counting.levels.items(), codes, strict=False):
        is_text = isinstance(levels[0], str)
        columns[name] = pa.chunked_array([levels], pa.string() if is_text else pa.float64()).take(own)
    return columns


class CellValues(NamedTuple):
    """For each entry of a tally."""

    mean: Floats
    """It stands for the entry. Ranked entries of one cell have the mean of them all."""
    points: Floats
    reach: Floats
    """As in `Within`."""


def cell_values(sums: Sums, cells: Cells, *, is_ranked: bool) -> CellValues:
    codes, above = sums.keys % cells.size, np.nan_to_num(sums.fields["above"])
    floors, ceilings = cells.floors[codes], cells.ceilings[codes]
    least, most = np.nextafter(floors, ceilings), np.nextafter(ceilings, floors)
    mean, square = (np.nan_to_num(ratio(each, sums.weights)) for each in (above, sums.fields["above_squared"]))
    spread = np.sqrt(np.maximum(square - mean**2, 0)) * (sums.fields["count"] > 1)
    points = floors + mean + np.array([[-1], [1]]) * spread
    with np.errstate(invalid="ignore"):
        reach = np.minimum(3**0.5 * spread, np.minimum(mean, ceilings - floors - mean).clip(0))
    if is_ranked:
        mean = np.nan_to_num(ratio(sum_by(codes, above, 0), sum_by(codes, sums.weights, 0)))[codes]
    return CellValues(np.clip(floors + mean, least, most), points, reach)


def _tied(sums: Sums, axis: Axis) -> Floats:
    """For each entry, the share of the pairs of rows in its cell that tie. It is unbiased, so it may stray over 1."""
    cells, (values, pairs) = axis.fine, axis.tied_pairs
    rows = sum_by(codes := sums.keys % cells.size, sums.fields["count"], cells.size)
    shares = sum_by(cells.of(values), pairs, cells.size) / np.maximum(rows * (rows - 1), 1)
    return np.where(cells.floors < cells.ceilings, shares, 1)[codes]


def _matched(
    pieces: _Pieces, kinds: Ints, name: str, sums: Sums, their_kinds: Ints, rng: np.random.Generator, is_weighted: bool
) -> _Pieces:
    """The pieces, cut so that they also add up to another tally. Within a kind, the two are matched at random.

    This is the north-west corner rule, which makes only as many pieces as the two have together.
    """
    # Where rows are few, their weights show which is which.
    sides = (kinds, pieces.weights / np.maximum(pieces.counts, 1)), (their_kinds, sums.weights / sums.fields["count"])
    ours, theirs = (np.lexsort((rng.random(len(own)), weights.astype(np.float32), own)) for own, weights in sides)
    our_ends = _ends(kinds[ours], np.where(pieces.weights > 0, pieces.weights, pieces.counts)[ours])
    their_ends = _ends(their_kinds[theirs], np.where(sums.weights > 0, sums.weights, sums.fields["count"])[theirs])
    ends = np.union1d(our_ends[our_ends > 0], their_ends[their_ends > 0])
    source, other = ours[np.searchsorted(our_ends, ends)], theirs[np.searchsorted(their_ends, ends)]
    counted = np.interp(ends, np.append(0, our_ends), np.append(0, pieces.counts[ours].cumsum()))
    counts = weights = np.diff(counted.round(), prepend=0)
    if is_weighted:
        lengths = np.diff(ends, prepend=0)
        weights = pieces.weights[source] * lengths / sum_by(source, lengths, 0)[source]
    used = (counts > 0) | (weights > 1e-6 * pieces.weights[source])
    cut = pieces.cut(source[used], counts[used], weights[used])
    return replace(cut, places=cut.places | {name: other[used]})


def _ends(kinds: Ints, sizes: Floats) -> Floats:
    """Where each ends, on a line along which each of these rising kinds takes up a length of 1."""
    is_last = np.append(kinds[1:] != kinds[:-1], True)
    place = is_last.cumsum() - is_last
    running = (sizes / sum_by(place, sizes, 0)[place]).cumsum()
    before = np.append(0.0, running[is_last])[place]
    return np.asarray(np.where(is_last, place + 1, place + np.minimum(running - before, 1)))


def _to_stand_alone(pieces: _Pieces, design: Ints, counting: Counting, tally: Tally) -> Floats:
    """Into how many to cut each piece. Cuts lie some pieces apart, and a top share needs one each side of its cell."""
    card, least = counting.card, np.ones(len(design))
    fewest = card.min_group * pieces_a_row(card, len(counting.axes))
    codes = zip(counting.levels.items(), np.unravel_index(design, counting.shape), strict=False)
    parts = parts_of_rows(card, {name: Coded(own, levels) for (name, levels), own in codes})
    for name, axis in counting.axes.items():
        cells = tally["fine", name].keys[pieces.places[name]] % axis.fine.size * PARTS + parts
        least = np.fmax(least, np.ceil(fewest * ratio(pieces.counts, sum_by(cells, pieces.counts, 0)[cells])))
    return least


def _cut_up(pieces: _Pieces, design: Ints, row_weights: Floats, min_group: int, least: Floats) -> _Pieces:
    """Each design gets as many pieces. One with few rows then has a piece for each row, as it would in memory."""
    codes = np.unique(design, return_inverse=True)[1]
    wanted = np.clip(2 * min_group * (codes.max() + 1), FEWEST_PIECES, 5 * FEWEST_PIECES) / (codes.max() + 1)
    most = np.minimum(pieces.counts, pieces.weights / row_weights).clip(1).astype(np.int64)
    shares = pieces.counts / sum_by(codes, pieces.counts, 0)[codes]
    times = np.minimum(np.maximum(np.round(shares * wanted), least), most).astype(np.int64)
    source = np.repeat(np.arange(len(times)), times)
    nth, total = np.arange(len(source)) - (times.cumsum() - times)[source], pieces.counts[source]
    counts = (total + nth) // times[source]
    return pieces.cut(
        source, counts, np.where(total > 0, ratio(pieces.weights[source], total) * counts, pieces.weights[source])
    )


def _shares(sums: Sums, kinds: Ints, buckets: int, clusters: int) -> ClusterShares:
    distinct, places = np.unique(sums.keys // buckets, return_inverse=True)
    weights = np.zeros((len(distinct), buckets))
    weights[places, sums.keys % buckets] = sums.weights
    shares = np.nan_to_num(ratio(weights, weights.sum(1, keepdims=True)))
    return ClusterShares(np.searchsorted(distinct, kinds).clip(0, len(distinct) - 1), shares, clusters)
