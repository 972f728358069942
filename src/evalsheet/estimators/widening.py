"""Cluster-robust and autocorrelation-robust intervals. Neither is narrower than that for independent rows."""

from dataclasses import replace

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.estimators.dependence import Clustering
from evalsheet.stats.interval import Interval, hull
from evalsheet.stats.jackknife import FEWEST_UNITS, NO_VARIATION, jackknife, spread_of
from evalsheet.stats.scales import Bounds, stretch

ENOUGH_CLUSTERS = 15
ENOUGH_FREEDOM = 5


def too_few(clustering: Clustering) -> Interval:
    units = "stretches of time" if clustering.in_time else "clusters"
    return Interval.withheld(f"it rests on too few {units} to estimate an interval")


def widen(
    own: Interval,
    value: float,
    left_out: Floats,
    clustering: Clustering,
    level: float,
    bounds: Bounds,
    null: float | None = None,
) -> Interval:
    """The span of the interval for independent rows and the jackknife's over clusters or blocks of time."""
    if not own:
        return own
    inside = np.isfinite(left_out).all()
    if not clustering.in_time and (clustering.units.count < FEWEST_UNITS or not inside):
        return too_few(clustering)
    parts = [own]
    # With no misses, or all of them in one unit, the units cannot show how misses bunch. The other errors must do.
    at_a_bound = bool(np.isin(left_out, bounds).any()) or not (value or left_out.any())
    if at_a_bound or clustering.is_brief or not inside or clustering.units.count < FEWEST_UNITS:
        parts.append(replace(stretch(own, value, bounds, clustering.design_effect), p_value=None))
    scale = (-np.inf, np.inf) if at_a_bound else bounds
    if over_units := jackknife(value, left_out, level, scale, null, times=clustering.times):
        parts.append(replace(over_units, test=over_units.test and clustering.method))
    whole = hull(*parts)
    if null is not None and whole.low <= null <= whole.high and (whole.p_value or 0) <= 1 - level:
        whole = replace(whole, test=None, p_value=None)
    return replace(whole.within(bounds), method=clustering.method)


def widen_gap(
    own: Interval, gap: float, left_out: Floats, group: Clustering, rest: Clustering, level: float
) -> Interval:
    """For a group against the rest. `left_out` is over their shared units, so what moves both alike cancels."""
    if not own or (group.in_time and group.shared.count < FEWEST_UNITS):
        return own
    if not np.isfinite(left_out).all():
        return too_few(group)
    if group.in_time:
        present = min(group.fifths, rest.fifths)
        # The slowest cosines say little about a group that is absent for much of the time.
        most_freedom = np.inf if present == 5 else present - 1
    else:
        present = min(group.shared.present, rest.shared.present)
        most_freedom = present - 1
    if present < FEWEST_UNITS:
        return too_few(group)
    over_units = jackknife(gap, left_out, level, null=0, most_freedom=most_freedom, times=max(group.times, rest.times))
    if over_units.reason == NO_VARIATION:
        return own
    return hull(own, replace(over_units, method=group.method, test=group.method))


def shows_its_own_spread(left_out: Floats, clustering: Clustering, bounds: Bounds) -> bool:
    """Whether enough of a slice's clusters bear on a metric for their jackknife to be trusted alone.

    Blocks of time never are: among many groups, one's swings would happen to look small.
    """
    if clustering.in_time or clustering.effective_units < ENOUGH_CLUSTERS or np.isin(left_out, bounds).any():
        return False
    spread = spread_of(left_out)
    return not isinstance(spread, str) and spread[1] >= ENOUGH_FREEDOM
