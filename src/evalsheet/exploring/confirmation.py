"""The test of one slice, on rows that had no part in choosing it."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from evalsheet.arrays import Bools, Floats
from evalsheet.estimators.rows import Rows
from evalsheet.exploring.suspicions import Suspicion
from evalsheet.stats.jackknife import FEWEST_UNITS, leave_each_out, spread_of


def p_value(suspicion: Suspicion, inside: Bools, rows: Rows) -> float:
    """One-sided, for the slice's `rows`. It is the largest of every sign's, as in an intersection-union test."""
    spread = rows.weigh(suspicion.spread[inside])
    is_slight = any(rows.weights @ (sign - suspicion.margin)[inside] < 0 for sign in suspicion.signs)
    if is_slight or not spread.any() or any(each.units.count < FEWEST_UNITS for each in rows.clusterings):
        return 1
    effect = max((each.design_effect(rows.index, spread) for each in rows.dependence), default=1)
    error = float(np.sqrt(effect * spread @ spread))
    return max(p for sign in suspicion.signs for p in _tests(rows.weigh(sign[inside]), error, rows))


def cost_of(saved: Floats, rows: Rows, whole_loss: float) -> dict[str, float]:
    """The fields of a cost: what the slice's rows would be spared, as a share of the loss on all the rows."""
    terms = rows.weigh(saved)
    mean, level = terms.sum() / rows.weights.sum(), rows.options.level
    reaches = (error * stdtrit(freedom, (1 + level) / 2) for error, freedom in _errors(terms, rows))
    reach = max(reaches, default=0)
    shares = np.clip(np.array([mean, mean - reach, mean + reach]) * rows.weights.sum() / whole_loss, 0, 1)
    return dict(zip(("cost", "cost_low", "cost_high"), shares.tolist(), strict=True))


def _tests(terms: Floats, expected_error: float, rows: Rows) -> Iterator[float]:
    """The spread that is expected guards against a slice that looks steady by luck, and the jackknife against noise."""
    yield float(ndtr(-terms.sum() / expected_error))
    for error, freedom in _errors(terms, rows):
        yield float(stdtr(freedom, -terms.sum() / rows.weights.sum() / error))


def _errors(terms: Floats, rows: Rows) -> Iterator[tuple[float, float]]:
    """The jackknife's standard error of the mean and its degrees of freedom, over rows, clusters and time."""
    for units, times in [(rows.units, 0), *((each.units, each.times) for each in rows.clusterings)]:
        top, bottom = (leave_each_out(units.sum(each)) for each in (terms, rows.weights))
        if not isinstance(spread := spread_of(top / bottom, times), str):
            yield spread
