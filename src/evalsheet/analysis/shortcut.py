"""Whether a pooled score mostly reflects which group each row is in."""

from dataclasses import replace
from math import isfinite
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, measured
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, rows_by_code
from evalsheet.dataset.groups import MISSING, Group
from evalsheet.predictions.protocol import HasOutcomesApart
from evalsheet.results import POOL, Estimate, Shortcut
from evalsheet.stats.interval import Interval

SHORTCUT_SHARE = 2 / 3
MANY_BANDS = 5
"""So many adjoin by no accident, though each is too narrow to show any ranking."""


def shortcut(
    study: Study[Any, Any], columns: tuple[str, ...], groups: list[Group], codes: Ints, skills: list[Estimate]
) -> Shortcut:
    """`codes` has each row's group, and `skills` the model's skill in each group."""
    rows, (metric, chance) = study.rows, study.model.skill
    # Leaving out the one cluster or period that a group has would leave nothing of it to learn from.
    guesser, spreads = study.model.group_only(rows, codes, rows.folds(fewest=2 * len(skills), along_time=False))
    alone = estimate(metric, guesser.on(rows)[metric], model="group alone")
    within = _weighted_mean(skills, spreads, rows.n)
    gain = study.scorecard[metric].value(metric) - chance
    share = (alone.value - chance) / gain if alone.value is not None and isfinite(gain) and gain > 0 else None
    return Shortcut(
        columns=list(columns),
        alone=alone,
        within=within,
        share=share,
        from_groups=(_shuffled_skill(study, codes) - chance) / gain if (share or 0) >= SHORTCUT_SHARE else None,
        are_bands=_are_grades(study, columns, groups) or _are_bands(study, groups, within),
    )


def _shuffled_skill(study: Study[Any, Any], codes: Ints) -> float:
    """With each prediction given to another row of its group, only what the model says of whole groups is left."""
    model, rows, metric = study.model, study.rows, study.model.skill.metric
    order = np.arange(len(model.truth))
    for members in rows_by_code(codes):
        own, rng = rows.index[members], rows.random()
        if rows.counts is None or not len(own):
            order[own] = rng.permutation(own)
        else:
            order[own] = rng.choice(own, len(own), p=rows.counts[members] / rows.counts[members].sum())
    is_apart = isinstance(model, HasOutcomesApart)
    shuffled = model.with_outputs_from(order) if is_apart else replace(model.take(order), truth=model.truth)
    value = float(shuffled.on(rows)[metric].value(metric))
    return value if isfinite(value) else float(study.model.skill.chance)


def _are_grades(study: Study[Any, Any], columns: tuple[str, ...], groups: list[Group]) -> bool:
    """The card gives them an order, and the score follows it. Each may have one score, and some rows an override."""
    scores = study.model.own_score
    named = [group for group in groups if not {POOL, MISSING} & set(group.slice.values())]
    if scores is None or len(named) < 2 or len(columns) > 1 or columns[0] not in study.card.orders:
        return False
    quartiles = np.array([np.quantile(scores[group.index], [0.25, 0.75]) for group in named])
    return any((ladder[1:, 0] > ladder[:-1, 1]).all() for ladder in (quartiles, quartiles[::-1]))


def _are_bands(study: Study[Any, Any], groups: list[Group], within: Estimate) -> bool:
    """Groups cut from the model's own score adjoin, and the score still ranks the rows inside them."""
    scores = study.model.own_score
    named = [group for group in groups if not {POOL, MISSING} & set(group.slice.values())]
    if scores is None or len(named) < 2:
        return False
    ranges = []
    for group in named:
        own = scores[group.index]
        ranges.append((own.min(), own.max(), len(own)))
    low, high, sizes = np.array(sorted(ranges)).T
    widths, gaps = high - low, low[1:] - high[:-1]
    narrower = np.minimum(widths[1:], widths[:-1])
    # Rounding can make neighbours overlap a little, and few rows leave room between them.
    adjoin = np.abs(gaps) <= np.maximum(widths[1:], widths[:-1]) * np.maximum(
        0.05, 6 / np.minimum(sizes[1:], sizes[:-1])
    )
    if not (widths.all() and (gaps >= -0.05 * narrower).all() and adjoin.mean() > 0.5):
        return False
    chance = study.model.skill.chance
    return len(named) >= MANY_BANDS or (within.low or chance) > chance or (within.value or chance) >= chance + 0.03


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
