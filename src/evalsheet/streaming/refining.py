"""Cells are divided wherever a figure cuts the rows, until the cell at each cut is too narrow to matter.

Only the slice that is cut has its cell divided, so the tallies grow with the number of groups, and not its square.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalsheet.analysis.order_statistics import Cut, Find
from evalsheet.arrays import Bools, Floats, Ints, sum_by
from evalsheet.stats.rounding import roundest
from evalsheet.streaming.axes import Cells
from evalsheet.streaming.cells import Axis, Counting, Tally
from evalsheet.streaming.closer import CloserLook, Parts, Wanted, steps_for
from evalsheet.streaming.merging import cell_values
from evalsheet.streaming.sums import Sums

NARROW = 1e-5
"""The share of a slice that may lie in the cell at a cut. The error is up to twice its root, in half-widths."""
MOST_PASSES = 6


class _Entries(NamedTuple):
    """Of one column's tally, by rising design. Those that share a cell, or a step in one, have the same value."""

    designs: Ints
    values: Floats
    sums: Sums
    is_divisible: Bools


class CutSlice(NamedTuple):
    """A cut, by the designs of its rows. It outlasts the study that it came from."""

    column: str
    find: Find
    is_shared: bool
    designs: Ints
    is_positive: Bools
    """Of each design."""

    @classmethod
    def of(cls, cut: Cut, design_of_row: Ints) -> "CutSlice":
        kinds = np.unique(2 * cut.rows.of(design_of_row) + (0 if cut.truth is None else cut.rows.of(cut.truth)))
        return cls(cut.column, cut.find, cut.is_shared, kinds // 2, kinds % 2 == 1)

    def choose(self, entries: _Entries) -> tuple[Floats, Ints]:
        """The values at its cuts, and the entries that hold too many rows there."""
        starts, stops = (np.searchsorted(entries.designs, self.designs, side) for side in ("left", "right"))
        sizes = stops - starts
        own = np.arange(sizes.sum()) + np.repeat(stops - sizes.cumsum(), sizes)
        is_counted = np.isfinite(entries.values[own]) & (entries.sums.weights[own] > 0)
        own, is_positive = own[is_counted], np.repeat(self.is_positive, sizes)[is_counted]
        if not len(own):
            return np.empty(0), own
        values, places = np.unique(entries.values[own], return_inverse=True)
        weights = sum_by(places + len(values) * is_positive, entries.sums.weights[own], 2 * len(values)).reshape(2, -1)
        found = np.unique(self.find(values, weights).clip(0, len(values) - 1))
        is_wide = weights.sum(0) > NARROW * weights.sum()
        if not self.is_shared:
            is_wide &= sum_by(places, entries.sums.fields["count"][own], 0) > 1
        wide = values[found[is_wide[found]]]
        among = np.arange(len(entries.values)) if self.is_shared else own
        return values[found], among[np.isin(entries.values[among], wide) & entries.is_divisible[among]]


def refine(
    counting: Counting, tally: Tally, cuts: list[CutSlice], run: Callable[[CloserLook], Parts]
) -> tuple[Counting, Tally]:
    slices, wanted = defaultdict(list), {}
    for cut in (cut for cut in cuts if cut.column in counting.axes):
        slices[cut.column].append(cut)
    for name, own in slices.items():
        sums, fine = tally["fine", name], counting.axes[name].fine
        values = cell_values(sums, fine, is_ranked=True).mean
        is_stretch = (fine.floors < fine.ceilings)[sums.keys % fine.size]
        wanted[name] = _choose(own, _Entries(sums.keys // fine.size, values, sums, is_stretch))[1]
    for _ in range(MOST_PASSES):
        if not (wanted := {name: places for name, places in wanted.items() if len(places)}):
            break
        keys = {name: Wanted(counting.axes[name].fine, tally["fine", name].keys[at]) for name, at in wanted.items()}
        steps = steps_for(np.concatenate([tally["fine", name].fields["count"][at] for name, at in wanted.items()]))
        for name, parts in run(CloserLook(counting, keys, steps)).items():
            axis, sums = counting.axes[name], tally["fine", name]
            axis, sums, wanted[name] = _divide(axis, sums, wanted[name], Sums.plus(*parts), steps, slices[name])
            counting, tally = replace(counting, axes=counting.axes | {name: axis}), tally | {("fine", name): sums}
    return counting, tally


def _choose(slices: list[CutSlice], entries: _Entries) -> tuple[Floats, Ints]:
    values, wanted = zip(*(each.choose(entries) for each in slices), strict=True)
    return np.unique(np.concatenate(values)), np.unique(np.concatenate(wanted))


def _divide(
    axis: Axis, before: Sums, wanted: Ints, parts: Sums, steps: int, slices: list[CutSlice]
) -> tuple[Axis, Sums, Ints]:
    """The axis with edges around the step at each cut, its tally, and the entries of that to divide further."""
    old, is_kept = axis.fine, np.ones(len(before.keys), bool)
    is_kept[wanted] = False
    keys = before.keys[wanted][parts.keys // steps]
    step_keys, step_of_part = np.unique(keys % old.size * steps + parts.keys % steps, return_inverse=True)
    ends = Sums.by(step_of_part, {name: parts.fields[name] for name in ("smallest", "largest")}).fields
    lows, highs = ends["smallest"], ends["largest"]

    keys = np.append(before.keys[is_kept], keys)
    order = np.argsort(keys, kind="stable")

    def joined(of_entries: Floats, of_parts: Floats) -> Floats:
        return np.append(of_entries[is_kept], of_parts)[order]

    sums = Sums(keys[order], {name: joined(values, parts.fields[name]) for name, values in before.fields.items()})
    designs, cells = np.divmod(sums.keys, old.size)
    values = joined(cell_values(before, old, is_ranked=True).mean, lows[step_of_part])
    is_divisible = joined(np.zeros(len(is_kept)), (highs - lows)[step_of_part]) > 0
    chosen, further = _choose(slices, _Entries(designs, values, sums, is_divisible))

    edges = _edges_around(np.flatnonzero(np.isin(lows, chosen)), lows, highs, step_keys // steps)
    fine = Cells(np.union1d(old.edges, edges))
    # An entry that was not divided goes whole to wherever its value lies.
    if not axis.number.is_ranked:
        values = joined(cell_values(before, old, is_ranked=False).mean, lows[step_of_part])
    moved = fine.of(values)
    keys = designs * fine.size + moved
    with np.errstate(invalid="ignore"):
        after = _measured_from_lower(sums, old.floors[cells] - fine.floors[moved], keys)
    # Only scores need them, as thresholds. A constant that is fitted between the edges must stay where it was cut.
    is_sharp = axis.number.is_ranked & np.isin(old.floors, axis.sharp) & np.isin(old.ceilings, axis.sharp)
    is_sharp[before.keys[is_kept] % old.size] = False
    sharp = np.union1d(axis.sharp, edges[is_sharp[old.of(edges)]])
    axis = axis._replace(fine=fine, coarse_of_fine=fine.among(axis.coarse), sharp=sharp)
    return axis, after, np.unique(np.searchsorted(after.keys, keys[further]))


def _edges_around(chosen: Ints, lows: Floats, highs: Floats, cells: Ints) -> Floats:
    """Round ones between these steps and their neighbours. A step with a single value is an edge itself."""
    first = np.union1d(chosen, chosen + 1)
    first = first[(first > 0) & (first < len(lows))]
    first = first[cells[first - 1] == cells[first]]
    gaps = zip(highs[first - 1].tolist(), np.nextafter(lows[first], -np.inf).tolist(), strict=True)
    between = [roundest(low, high) for low, high in gaps if low < high]
    return np.append(between, lows[chosen][lows[chosen] == highs[chosen]])


def _measured_from_lower(sums: Sums, by: Floats, keys: Ints) -> Sums:
    """Under new keys, whose cells start lower by so much."""
    fields = dict(sums.fields)
    fields["above_squared"] = fields["above_squared"] + by * (2 * fields["above"] + by * sums.weights)
    fields["above"] = fields["above"] + by * sums.weights
    return Sums.by(keys, fields, fields.pop("count"))
