"""What a ranking has to beat: the hardest of the orders that never look at the query."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from evalsheet.arrays import Ints
from evalsheet.estimators.estimator import Scorecard
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines
from evalsheet.tasks.ranking.lists import Judgments, Lists, Places, ordered
from evalsheet.tasks.ranking.metrics import NDCG
from evalsheet.tasks.ranking.predictions import Rankings
from evalsheet.tasks.ranking.sorting import Run
from evalsheet.wording.numbers import setting

CLEARLY_HARDER = 1.05
"""The simpler rule stays unless the next scores this many times as much."""
TRUSTED = 10
"""Popularity may count the query at hand once so many want an item. With fewer, that would give the answer away."""


def shuffled(run: Run) -> Lists:
    lists, places = run.lists, run.lists.places
    anywhere = places._replace(above=np.zeros_like(places.above), tied=lists.lengths[places.lists])
    return Lists(lists.judgments, anywhere, lists.lengths)


def by_popularity(run: Run, trusted: float = inf) -> Lists:
    """The model's own results, led by those that are relevant to the most other queries."""
    judgments, (queries, items) = run.lists.judgments, run.known
    grades = judgments.grades_of(queries, items)
    totals = _popularity(judgments)[items]
    popularity = totals - (judgments.are_relevant(grades) & (totals < trusted))
    places = ordered(queries, grades, popularity)
    # The items that no other query wants are tied with all the unknown ones.
    is_last = places.above >= np.bincount(queries[popularity > 0], minlength=judgments.size)[places.lists]
    places = places._replace(tied=np.where(is_last, run.lists.lengths[places.lists] - places.above, places.tied))
    return Lists(judgments, places.take(places.grades >= 0), run.lists.lengths)


def most_popular(run: Run, trusted: float = inf) -> Lists:
    """The items that are relevant to the most other queries, in a list as long as the model's longest."""
    judgments = run.lists.judgments
    totals, queries = _popularity(judgments), judgments.queries
    is_left_out = judgments.are_relevant(judgments.grades) & (totals[judgments.items] < trusted)
    popularity, scale = totals[judgments.items] - is_left_out, totals.max() + 2
    ascending, own = np.sort(totals), np.sort((queries * scale + totals[judgments.items])[is_left_out])

    def items_over(level: Ints) -> Ints:
        """How many are more popular than this, once each query's own judgments are left out."""
        just_over = np.subtract(*(np.searchsorted(own, queries * scale + level + step) for step in (2, 1)))
        return np.asarray(len(totals) - np.searchsorted(ascending, level, "right") - just_over)

    above = items_over(popularity)
    places = Places(queries, judgments.grades, above, items_over(popularity - 1) - above)
    lengths = np.full(judgments.size, run.lists.longest)
    return Lists(judgments, places.take((popularity > 0) & (judgments.grades >= 0)), lengths)


def _popularity(judgments: Judgments) -> Ints:
    return np.bincount(judgments.items[judgments.are_relevant(judgments.grades)], minlength=len(judgments.names))


def hardest_rule(model: Rankings) -> tuple[str, Rankings]:
    """A shuffle of a short list keeps nearly all the work of finding it, so it is no rule that ignores the query."""
    lengths, k = model.lengths, model.k
    only_orders = model.returns_all and (lengths > model.truth).any()
    rule = "its own results in order of popularity" if only_orders else "giving every query the most popular items"
    order = by_popularity if only_orders else most_popular
    popular, at_random = model.reordered(order), model.reordered(shuffled)
    can_shuffle = only_orders or (lengths.mean() >= 2 * k and not model.returns_all)
    if can_shuffle and popular.values(NDCG.key, k).mean() <= CLEARLY_HARDER * at_random.values(NDCG.key, k).mean():
        return "its own results in a random order", at_random
    # Without each query's own vote, the rule falls short of true popularity, and with it the rule is flattered.
    return rule, replace(model.reordered(partial(order, trusted=TRUSTED)), held_out=popular)


def ranking_baselines(
    model: Rankings, rule: str, simple: Rankings, headline: Metric[Any], value: float | None
) -> Callable[[Scorecard], Baselines]:
    def baselines(scorecard: Scorecard) -> Baselines:
        scored = simple.on(scorecard[headline].rows)
        found = {m: Baseline(rule, each) for m, each in scored.items() if model.can_differ(simple, m.key, model.k)}
        if value is not None:
            found |= fixed_baselines(scorecard, f"the card’s baseline of {setting(value)}", {headline: value})
        return found

    return baselines
