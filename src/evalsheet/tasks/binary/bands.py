"""Bands on the ROC and precision-recall curves. Each holds at any one point, and not for the whole curve at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints, ratio
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC, Ranked
from evalsheet.stats.interval import Interval
from evalsheet.stats.scales import stretch

_EVEN = np.arange(1, 40) / 40
_FALSE_ALARM_RATES = np.concatenate([[0.002, 0.005, 0.01], _EVEN, [0.995]])
_SHORT_STEP, _FEW_STEPS = 3, 10
_RECALLS = np.concatenate([[0.01], _EVEN, [0.995]])


class Band(NamedTuple):
    x: Floats
    low: Floats
    centre: Floats
    high: Floats
    approximate: bool


def curve_bands(estimator: Scores, step_of_score: Ints, min_group: int) -> dict[str, Band]:
    """Both bands, from only each score's step between the cuts, so that they show no more than the curves do.

    A straight line across a step runs under the true curve. That matters in the short steps, where a curve turns, so
    the high edge moves toward the curve that has their positives first: the further, the more of the rows a step holds.
    """
    rows, step_of_row = estimator.rows, step_of_score[estimator.cells]
    # Rows with one score have no order to hide.
    is_short = (np.bincount(step_of_score) > 1) & (np.bincount(step_of_row) < _SHORT_STEP * min_group)
    truth, tied, ahead = (np.zeros(rows.index.max() + 1, kind) for kind in (bool, float, float))
    truth[rows.index], tied[rows.index] = estimator.truth, step_of_row
    ahead[rows.index] = step_of_row + 0.5 * (estimator.truth & is_short[step_of_row])
    straight, best = Scores(rows, truth, tied), Scores(rows, truth, ahead)
    found, share = {}, min(1, _FEW_STEPS * min_group / rows.n)
    for name, band_of in (("roc_band", roc_band), ("precision_band", precision_band)):
        band = band_of(straight)
        found[name] = band._replace(high=band.high + share * np.maximum(band_of(best).high - band.high, 0))
    return found


def roc_band(estimator: Scores) -> Band:
    def recall(tally: Ranked) -> Floats:
        caught = _reached(tally.positives, tally.negatives, _FALSE_ALARM_RATES)
        return ratio(caught, tally.positives.sum(-1, keepdims=True))

    return _band(estimator, ROC_AUC, _FALSE_ALARM_RATES, recall)


def precision_band(estimator: Scores) -> Band:
    def precision(tally: Ranked) -> Floats:
        caught = tally.positives.sum(-1, keepdims=True) * _RECALLS
        return ratio(caught, caught + _reached(tally.negatives, tally.positives, _RECALLS))

    return _band(estimator, AVERAGE_PRECISION, _RECALLS, precision)


def _reached(wanted: Floats, other: Floats, shares: Floats) -> Floats:
    """How much of one class is flagged by the time each share of the other is, for each draw."""
    wanted, other = (np.pad(np.atleast_2d(side)[:, ::-1].cumsum(-1), ((0, 0), (1, 0))) for side in (wanted, other))
    # Setting each draw further along the axis lets one interpolation serve them all.
    offsets = 2 * np.arange(len(other))[:, None]
    return np.asarray(np.interp(shares + offsets, (other / other[:, -1:] + offsets).ravel(), wanted.ravel()))


def _band(estimator: Scores, area: Metric[Ranked], x: Floats, curve: Callable[[Ranked], Floats]) -> Band:
    # The ends of a curve rest on few rows however many there are, so the prior keeps its full strength.
    centre, draws = curve(estimator.coarse)[0], curve(Ranked(*estimator.draw_weights(1).swapaxes(0, 1)))
    low, high = np.quantile(draws, [(1 - estimator.level) / 2, (1 + estimator.level) / 2], axis=0)
    low, high = np.minimum(low, centre), np.maximum(high, centre)
    if estimator.rows.clusterings:
        # The band widens as much as the interval for the area under the curve does.
        effect = estimator.widening(area) ** 2
        ends = [
            stretch(Interval(a, b, None), value, (0, 1), effect) for a, value, b in zip(low, centre, high, strict=True)
        ]
        low, high = np.array([(interval.low, interval.high) for interval in ends]).T
    return Band(x, low, centre, high, bool(estimator.rows.clusterings) or estimator.is_approximate(area))
