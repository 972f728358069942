"""Whether a pooled score mostly reflects which group each row is in."""

from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, measured
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.results import Estimate, Shortcut
from evalsheet.stats.interval import Interval


def shortcut(study: Study[Any, Any], columns: tuple[str, ...], codes: Ints, skills: list[Estimate]) -> Shortcut:
    """`codes` has each row's group, and `skills` the model's skill in each group."""
    rows, (metric, chance) = study.rows, study.model.skill
    # Leaving out the one cluster or period that a group has would leave nothing of it to learn from.
    guesser, spreads = study.model.group_only(rows, codes, rows.folds(fewest=2 * len(skills), along_time=False))
    alone = estimate(metric, guesser.on(rows)[metric], model="group alone")
    within = _weighted_mean(skills, spreads, rows.n)
    gain = study.scorecard[metric].value(metric) - chance
    share = (alone.value - chance) / gain if alone.value is not None and isfinite(gain) and gain > 0 else None
    return Shortcut(columns=list(columns), alone=alone, within=within, share=share)


def _weighted_mean(skills: list[Estimate], spreads: Floats, n: int) -> Estimate:
    """Each group counts for the variation in its truth. For R², that gives the share of it that the model explains."""
    low, value, high = np.array([(e.low, e.value, e.high) for e in skills], float).T
    shares = np.where(np.isnan(value), 0, spreads)
    if not shares.any():
        return Estimate(metric=skills[0].metric, value=None, reason="the truth does not vary within any group", n=n)
    used = shares > 0
    low, value, high, shares = low[used], value[used], high[used], shares[used] / shares.sum()
    mean = float(shares @ value)
    below, above = (float(np.linalg.norm(shares * (value - end))) for end in (low, high))
    interval = Interval(mean - below, mean + above, "square_and_add", approximate=True)
    interval = interval or Interval.withheld("some group has no interval of its own")
    return Estimate(metric=skills[0].metric, n=n, **measured(mean, interval))
