"""The population stability index: how far the scores have moved from a reference's deciles."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.cuts import spaced_shares
from evalsheet.analysis.records import measured, undefined
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, linear_quantiles, ratio
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.stability import PSI, Shares
from evalsheet.predictions.protocol import Predictions
from evalsheet.results import Estimate, Series
from evalsheet.results.stability import BandShares, ScoreBands
from evalsheet.stats.stability import psi_interval

DECILES = np.arange(1, 10) / 10


def score_of(model: Predictions) -> Floats | None:
    """For the whole dataset."""
    return next((each.values for each in model.distributions() if each.is_score), None)


def score_bands(study: Study[Any, Any]) -> Iterator[Series]:
    if (scores := score_of(study.model)) is not None:
        yield deciles(scores, study.rows, study.dataset.fewest).stored()


def deciles(scores: Floats, rows: Rows, fewest: int) -> ScoreBands:
    """Tied scores stay together, and no band is empty, so there may be fewer than ten."""
    values = rows.of(scores).astype(float, copy=False)
    wanted = spaced_shares(DECILES, len(values), fewest)
    if rows.weighted:
        edges = np.quantile(values, wanted, weights=rows.weights, method="inverted_cdf")
    else:
        edges = linear_quantiles(values, wanted, rows.counts)
    # Where many rows tie at the top, they are a band of their own.
    edges = np.unique(np.minimum(edges, np.nextafter(values.max(), -np.inf)))
    codes = np.searchsorted(edges, values)
    shares = shares_in(rows, codes, len(edges) + 1)
    upper = np.append(edges, np.nan)
    return ScoreBands(upper=upper[shares > 0], shares=shares[shares > 0], effective_rows=worth(rows, codes))


def stability(reference: ScoreBands, scores: Floats, rows: Rows, **identity: Any) -> tuple[Estimate, BandShares]:
    codes = np.searchsorted(reference.upper[:-1], rows.of(scores))
    before, after = np.array(reference.shares), shares_in(rows, codes, len(reference.shares))
    fields = undefined(PSI)
    if len(before) > 1:
        # An empty band would make the index infinite, so it is given half a row.
        filled = np.where(after > 0, after, 0.5 / rows.effective_n)
        value, sizes = PSI.value(Shares(before, filled)), (reference.effective_rows, worth(rows, codes))
        interval = psi_interval(value, (before, filled), sizes, rows.options.level)
        fields = measured(value, interval.marked(bool(rows.dependence)))
    return Estimate(metric=PSI.key, n=rows.n, **fields, **identity), BandShares(before=before, after=after)


def shares_in(rows: Rows, codes: Ints, size: int) -> Floats:
    return ratio(rows.sum_by(codes, size), rows.size.weight)


def worth(rows: Rows, codes: Ints) -> float:
    """As independent rows. The values themselves can bunch in clusters or in time even where the errors do not."""
    if not rows.dependence:
        return rows.effective_n
    effects = [each.effect_of(codes * 1.0, rows.index) for each in rows.dependence if np.ptp(codes)]
    return rows.effective_n / max([rows.design_effect, *effects])
