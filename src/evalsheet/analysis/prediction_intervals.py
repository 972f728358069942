"""A model's own prediction intervals and quantiles: how often they hold the truth, and how they score."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from evalsheet.analysis.numeric import NumericStudy
from evalsheet.analysis.records import adjusted, against_baseline, difference, estimate
from evalsheet.analysis.slices import subsets
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import INTERVAL_COVERAGE
from evalsheet.metrics.quantiles import INTERVAL_SCORE, PINBALL, QUANTILE_COVERAGE
from evalsheet.predictions.protocol import Baseline, column_rule
from evalsheet.predictions.quantiles import at_each_level
from evalsheet.results import Record, Skipped
from evalsheet.results.prediction_intervals import PredictionIntervals, QuantileLevels
from evalsheet.stats.interval import bonferroni_stretch

MATERIAL = 0.01
"""A quantile whose coverage may be this near its level, or a fifth of its tail if that is less, is not called off."""


def interval_coverage(study: NumericStudy[Any, Any]) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if not model.ranges:
        yield Skipped(topic="Prediction intervals", reason="The card names no `prediction_intervals`.")
        return
    is_printed = study.card.asks_for(INTERVAL_SCORE.key)
    yield from _measured(study, INTERVAL_COVERAGE, in_groups=True)
    yield from _measured(study, INTERVAL_SCORE, in_groups=is_printed)
    yield from _compared(study, INTERVAL_SCORE) if is_printed else ()
    widths = [np.average(rows.of(high - low), weights=rows.weights) for low, high in model.ranges.values()]
    yield PredictionIntervals(level=list(model.ranges), width=widths).stored()


def quantile_scores(study: NumericStudy[Any, Any]) -> Iterator[Record]:
    if levels := list(study.model.quantiles):
        yield from _measured(study, QUANTILE_COVERAGE, in_groups=True)
        yield from _measured(study, PINBALL, in_groups=True)
        yield from _compared(study, PINBALL)
        yield QuantileLevels(level=levels, lean=[_lean(study, level) for level in levels]).stored()


def _measured(study: NumericStudy[Any, Any], metric: Metric[Any], *, in_groups: bool) -> Iterator[Record]:
    groups = subsets(study, "group", chain(*study.dataset.groupings.values())) if in_groups else []
    for level, values in at_each_level(study.model, metric).items():
        at = {"level": level}
        yield estimate(metric, study.model.mean(study.rows, values), at=at)
        for group in groups:
            yield estimate(metric, study.model.mean(group.rows, values), at=at, **group.identity)


def _compared(study: NumericStudy[Any, Any], metric: Metric[Any]) -> Iterator[Record]:
    """At each level, with the baseline and with the rivals that have that level."""
    assert study.spread_baseline
    (rule, simple), column = study.spread_baseline, study.models.baseline
    if column and at_each_level(column, metric):
        rule, simple = column_rule(study.card.baseline.column), column
    of_baseline = at_each_level(simple, metric)
    of_rivals = {name: at_each_level(rival, metric) for name, rival in study.models.rivals.items()}
    for level, values in at_each_level(study.model, metric).items():
        ours, at = study.model.mean(study.rows, values), {"level": level}
        baseline = Baseline(rule, study.model.mean(study.rows, of_baseline[level]))
        yield from against_baseline(metric, ours, baseline, at=at)
        theirs = {name: study.model.mean(study.rows, by[level]) for name, by in of_rivals.items() if level in by}
        yield from (estimate(metric, each, model=name, at=at) for name, each in theirs.items())
        differences = [difference(metric, ours, each, name, at=at) for name, each in theirs.items()]
        yield from adjusted(differences, study.card.intervals.level)


def _lean(study: NumericStudy[Any, Any], level: float) -> int:
    """1 for a quantile that is clearly too high, and -1 for one too low, allowing for the number of levels.

    Where truths can equal the quantile, as counts do, a right one has under `level` below it and over that up to it.
    """
    model, slack = study.model, min(MATERIAL, level / 5, (1 - level) / 5)
    stretch = bonferroni_stretch(study.card.intervals.level, len(model.quantiles))
    quantile = model.quantiles[level]
    below, up_to = (model.mean(study.rows, each) for each in (model.truth < quantile, model.truth <= quantile))
    share, least = below.value(QUANTILE_COVERAGE), below.interval(QUANTILE_COVERAGE).low
    if share + stretch * (least - share) > level + slack:
        return 1
    share, most = up_to.value(QUANTILE_COVERAGE), up_to.interval(QUANTILE_COVERAGE).high
    return -1 if share + stretch * (most - share) < level - slack else 0
