"""What becomes of an interval when the rows are not independent. It can only widen."""

from dataclasses import replace

import numpy as np

from evalsheet.arrays import Floats, Ints, sum_by
from evalsheet.samples.units import TIME_BLOCKS, Ties
from evalsheet.stats.interval import Interval, hull
from evalsheet.stats.jackknife import FEWEST_UNITS, NO_VARIATION, jackknife
from evalsheet.stats.scales import Bounds, stretch
from evalsheet.stats.serial import follows_its_neighbours

SHORT_BLOCKS = 20


def too_few(ties: Ties) -> Interval:
    units = "stretches of time" if ties.in_time else "clusters"
    return Interval.withheld(f"it rests on too few {units} to estimate an interval")


def widen(
    own: Interval, value: float, left_out: Floats, ties: Ties, level: float, bounds: Bounds, null: float | None = None
) -> Interval:
    """The span of the interval for independent rows and the jackknife's over clusters or blocks of time."""
    if not own:
        return own
    inside = np.isfinite(left_out).all()
    if not ties.in_time and (ties.units.count < FEWEST_UNITS or not inside):
        return too_few(ties)
    parts = [own]
    # With no misses, or all of them in one unit, the units cannot show how misses bunch. The other errors must do.
    at_a_bound = bool(np.isin(left_out, bounds).any()) or not (value or left_out.any())
    if at_a_bound or ties.is_brief or not inside or ties.units.count < FEWEST_UNITS:
        parts.append(replace(stretch(own, value, bounds, ties.design_effect), p_value=None))
    scale = (-np.inf, np.inf) if at_a_bound else bounds
    if over_units := jackknife(value, left_out, level, scale, null):
        parts.append(replace(over_units, test=over_units.test and ties.method))
    whole = hull(*parts)
    if null is not None and whole.low <= null <= whole.high and (whole.p_value or 0) <= 1 - level:
        whole = replace(whole, test=None, p_value=None)
    return replace(whole, low=max(whole.low, bounds[0]), high=min(whole.high, bounds[1]), method=ties.method)


def widen_gap(own: Interval, gap: float, left_out: Floats, group: Ties, rest: Ties, level: float) -> Interval:
    """For a group against the rest. `left_out` is over their shared units, so what moves both alike cancels."""
    if not own or (group.in_time and group.shared.count < FEWEST_UNITS):
        return own
    if not np.isfinite(left_out).all():
        return too_few(group)
    sides = [group.shared.codes, rest.shared.codes]
    if group.in_time:
        left_out, sides = _in_longer_blocks(left_out, sides)
    present = min(int(np.count_nonzero(np.bincount(side))) for side in sides)
    if present < FEWEST_UNITS:
        return too_few(group)
    over_units = jackknife(gap, left_out, level, null=0, most_freedom=present - 1)
    if over_units.reason == NO_VARIATION:
        return own
    return hull(own, replace(over_units, method=group.method, test=group.method))


def _in_longer_blocks(left_out: Floats, sides: list[Ints]) -> tuple[Floats, list[Ints]]:
    """Five blocks are safe, but could never flag a group among many. Twenty do where the gap shows no memory."""
    shifts, fine = left_out - left_out.mean(), len(left_out)
    occupied = np.bincount(sides[0], minlength=fine) > 0
    forgets = occupied.sum() >= 2 * SHORT_BLOCKS and not follows_its_neighbours(shifts[occupied])
    block = np.arange(fine) * min(fine, SHORT_BLOCKS if forgets else TIME_BLOCKS) // fine
    present = max(2, len(np.unique(block[occupied])))
    # Leaving out neighbours together moves the gap by about the sum of what leaving out each one does.
    merged = sum_by(block, shifts, 0) * present / (present - 1) * (fine - 1) / fine
    return left_out.mean() + merged, [block[side] for side in sides]
