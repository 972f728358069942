"""The mean of several strata's means, each with the same weight."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from evalsheet.arrays import Floats, Ints, ratio, sum_by
from evalsheet.stats.interval import Interval
from evalsheet.stats.jackknife import FEWEST_UNITS, NO_VARIATION, TOO_FEW
from evalsheet.stats.unpaired import t_test

METHOD = "stratified"


class Sample(NamedTuple):
    """Independent units. No stratum's code may be unused."""

    values: Floats
    weights: Floats
    strata: Ints


class Padding(NamedTuple):
    """Made-up units at both ends of the scale, so that a small, flawless stratum does not pass for certainty."""

    units: Floats
    """How many each stratum would get at each end, if it stood alone."""
    ends: tuple[float, float]


def stratified(sample: Sample, padding: Padding, level: float, null: float | None = None) -> Interval:
    """The t interval with the stratified variance and Satterthwaite's degrees of freedom.

    The padding is that of Agresti and Coull's (1998) adjusted Wald interval. It is shared among the strata, the
    smallest taking most, since a whole share for each would pull a mean over many of them towards the middle.
    """
    values, weights, strata = sample
    if len(values) < FEWEST_UNITS:
        return Interval.withheld(TOO_FEW)
    weight = sum_by(strata, weights, 0)
    shares = weights / weight[strata]
    means, sizes = sum_by(strata, shares * values, 0), 1 / sum_by(strata, shares**2, 0)
    # A lone unit has no spread of its own, so it is measured from the mean of all the strata.
    is_lone = np.bincount(strata) == 1
    squares = np.square(shares * (values - np.where(is_lone, means.mean(), means)[strata]))
    own = sum_by(strata, squares, 0)
    unbiased = np.where(is_lone, 1, ratio(sizes, np.maximum(sizes - 1, 1 / 2)))

    added = padding.units * (1 / sizes) / (1 / sizes).sum()
    padded = (sizes * means + added * sum(padding.ends)) / (sizes + 2 * added)
    moved = sizes * np.square(means - padded) + added * sum(np.square(end - padded) for end in padding.ends)
    variances = (own * unbiased * sizes**2 + moved) / np.square(sizes + 2 * added)
    if variances.sum() <= np.square(1e-13 * np.abs(values).max()):
        if null is not None and (values == null).all():
            return Interval(null, null, METHOD, test=METHOD, p_value=1)
        return Interval.withheld(NO_VARIATION)

    # A few large values make a variance less sure than its number of units says. Padded strata can have none.
    unevenness = ratio(sum_by(strata, squares**2, 0), own**2) - 1 / sizes
    freedoms = np.where((added > 0) | ~(unevenness > 0), np.inf, ratio(2, unevenness))
    freedoms = np.maximum(np.minimum(freedoms, sizes + 2 * added - 1), 1)
    freedom = float(1 / (np.square(variances / variances.sum()) / freedoms).sum())
    centre, error = float(padded.mean()), float(np.sqrt(variances.sum())) / len(means)
    reach = error * float(stdtrit(freedom, (1 + level) / 2))
    if null is None:
        return Interval(centre - reach, centre + reach, METHOD)
    return Interval(centre - reach, centre + reach, METHOD, test=METHOD, p_value=t_test(centre - null, error, freedom))
