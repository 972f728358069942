"""Results pooled over sites, with the range to expect at a new one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.records import measured
from evalsheet.analysis.slices import Subset
from evalsheet.dataset.groups import MISSING
from evalsheet.estimators.estimator import Estimator
from evalsheet.metrics.calibration import INTERCEPT, OBSERVED_EXPECTED, SLOPE
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.ranking import ROC_AUC
from evalsheet.results import POOL, Estimate, Record, Skipped
from evalsheet.results.calibration import AT_A_NEW_SITE, OVER_SITES, SiteSpread
from evalsheet.stats.interval import Interval, normal_quantile
from evalsheet.stats.random_effects import FEWEST_SITES, Pooled, pool
from evalsheet.stats.scales import unbounded_scale
from evalsheet.tasks.binary.calibration import Calibrated
from evalsheet.tasks.binary.study import BinaryStudy

POOLED = (OBSERVED_EXPECTED, INTERCEPT, SLOPE, ROC_AUC)
STEADY_OUTCOMES = 20
"""With fewer at a site, its figure and its standard error move together, which biases the pool."""


def pooled_over_sites(study: BinaryStudy, groups: list[tuple[Subset, Calibrated]]) -> Iterator[Record]:
    sites = [own for subset, own in groups if not {POOL, MISSING} & set(subset.slice.values())]
    level, spreads = study.card.intervals.level, dict[str, tuple[int, Pooled]]()
    for metric in POOLED:
        figures = [(own, _figure(metric, (own.scorecard | {ROC_AUC: own.scores})[metric])) for own in sites]
        if len(usable := [(own, figure) for own, figure in figures if np.isfinite(figure).all()]) < FEWEST_SITES:
            continue
        values, errors = np.array([figure for _, figure in usable]).T
        pooled, back = pool(values, errors**2, level), unbounded_scale(*metric.bounds)[1]
        spreads[metric.key] = len(usable), pooled
        is_thin = any(min(own.scores.counts) < STEADY_OUTCOMES for own in sites) or bool(study.rows.dependence)
        # A new site's range rests on the spread, which few sites show only roughly.
        for at, reach, is_rough in (
            (OVER_SITES, pooled.reach, is_thin),
            (AT_A_NEW_SITE, pooled.reach_at_a_new_site, True),
        ):
            low, value, high = back(pooled.mean + np.array([-reach, 0, reach])).tolist()
            fields = measured(value, Interval(low, high, "random_effects", is_rough))
            yield Estimate(metric=metric.key, at=at, n=sum(own.scores.rows.n for own, _ in usable), **fields)
    if not spreads:
        reason = f"It needs {FEWEST_SITES} sites that each have enough rows for a figure and its interval."
        yield Skipped(topic="A pooled estimate over the sites", reason=reason)
        return
    counts, pools = zip(*spreads.values(), strict=True)
    yield SiteSpread(
        labels=list(spreads),
        sites=counts,
        tau=[each.spread for each in pools],
        i_squared=[each.inconsistency for each in pools],
        p_value=[each.p_value for each in pools],
    ).stored()


def _figure(metric: Metric[Any], estimator: Estimator[Any]) -> tuple[float, float]:
    """A site's value and standard error, on a scale with no bounds. Either is not finite if the site has none."""
    if not np.isfinite(value := estimator.value(metric)):
        return value, value
    interval, z = estimator.interval(metric), normal_quantile(estimator.level)
    if metric is OBSERVED_EXPECTED and value == 0:
        # Leaving out the sites with no events would raise the pool, so each is given half of one.
        return float(np.log(0.5 / (estimator.tally.expected / estimator.rows.weights.mean() + 0.5))), np.sqrt(2)
    with np.errstate(divide="ignore", invalid="ignore"):
        low, value, high = unbounded_scale(*metric.bounds)[0](np.array([interval.low, value, interval.high]))
        return value, (high - low) / (2 * z) if high > low else np.nan
