"""Worlds in which each model flags its own top share, and groups are set against a reference group."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from evalsheet.analysis.ratios import ratios
from evalsheet.analysis.records import difference, estimate
from evalsheet.metrics.decisions import CLEAR_RATE, FLAG_RATE, FPR, LIFT, MCC, PRECISION, RECALL
from evalsheet.metrics.ranking import GINI, KS
from evalsheet.results import Measured
from evalsheet.tasks.binary.capacity import at_capacity
from simulations.rows import Layout, World, clustered, independent, uneven_weights

OTHER_SHARES = (0.01, 0.5)
REFERENCE = {"groups": [{"column": "g", "reference": "a"}]}


def applicants(spread=1.5, step=0.0, rival_noise=0.7):
    """A fifth are in group "b", which is riskier. With a `step`, the scores are rounded to so many log odds."""

    def outcome(layout: Layout) -> dict:
        is_b = layout.noise() > ndtri(0.8)
        log_odds = -2 + spread * (layout.noise() + 0.5 * is_b)
        truth = logit(ndtr(layout.noise())) < log_odds
        scores = {"p": log_odds, "old": log_odds + rival_noise * spread * layout.noise()}
        scores = {name: expit(np.round(each / step) * step if step else each).round(4) for name, each in scores.items()}
        return {"y": truth.astype(int), "g": np.where(is_b, "b", "a"), **scores}

    return outcome


def at_top_shares(study) -> Iterator[tuple[str, Measured]]:
    """Overall, at two further shares, and in the smaller group: alone, against the rival and against the reference."""
    rival, group = study.models.rivals["old"], study.rows.other(study.dataset.groupings["g",][1].index)
    places = {"": ((GINI, KS, RECALL, PRECISION, LIFT, FPR, MCC), study.scorecard, study.rivals["old"])}
    places[" in a group"] = (RECALL, PRECISION, FLAG_RATE), study.model.decisions(group), rival.decisions(group)
    for share in OTHER_SHARES:
        sides = (at_capacity(each, share, study.queues).decisions(study.rows) for each in (study.model, rival))
        places[f" at {share}"] = (RECALL, LIFT), *sides
    for place, (metrics, ours, theirs) in places.items():
        for metric in metrics:
            yield place, estimate(metric, ours[metric])
            yield place, difference(metric, ours[metric], theirs[metric], "old")
    yield "", estimate(CLEAR_RATE, study.model.decisions(group)[CLEAR_RATE])
    yield from against_the_reference(study)


def against_the_reference(study) -> Iterator[tuple[str, Measured]]:
    return (("", each) for each in ratios(study) if isinstance(each, Measured) and each.model == "model")


def _world(name, layout, outcome, top, extra=lambda frame, rng: {}, **keys):
    card = {"threshold": {"top": top}, "favourable": "cleared", **REFERENCE, **keys}
    return World(f"Capacity, {name}", layout, outcome, card, extra, is_bootstrapped=False, records=at_top_shares)


def _two_groups(frame, rng):
    return {"g": np.where(rng.random(len(frame)) < 0.2, "b", "a")}


WORLDS = [
    _world("400 rows", independent(400), applicants(), 0.2),
    _world("3,000 rows", independent(3000), applicants(), 0.05),
    _world("3,000 rows, tied scores", independent(3000), applicants(step=1), 0.1),
    _world("3,000 rows, weak model, close rival", independent(3000), applicants(0.4, rival_noise=0.15), 0.1),
    _world("3,000 rows, uneven weights", independent(3000), applicants(), 0.1, uneven_weights, weight="w"),
    _world("60 clusters of 40", clustered(60, 40), applicants(), 0.1, cluster="unit"),
]
