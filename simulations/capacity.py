"""Worlds in which each model flags its own top share, and groups are set against a reference group."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from evalsheet.analysis.ratios import ratios
from evalsheet.analysis.records import difference, estimate
from evalsheet.metrics.decisions import CLEAR_RATE, FLAG_RATE, LIFT, PRECISION, RECALL
from evalsheet.metrics.ranking import GINI, KS
from evalsheet.results import Measured
from evalsheet.tasks.binary.capacity import at_capacity
from simulations.rows import Layout, World, clustered, independent, numbers, uneven_weights

OTHER_SHARES = (0.01, 0.5)
REFERENCE = {"groups": [{"column": "g", "reference": "a"}]}
_RANKING = {"task": "binary", "truth": "y", "score": "p", "score_type": "ranking"}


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
    places = {"": ((GINI, KS, RECALL, PRECISION, LIFT), study.scorecard, study.rivals["old"])}
    places[" in a group"] = (RECALL, PRECISION, FLAG_RATE), study.model.decisions(group), rival.decisions(group)
    for share in OTHER_SHARES:
        sides = (at_capacity(each, share, study.queues).decisions(study.rows) for each in (study.model, rival))
        places[f" at {share}"] = (RECALL,), *sides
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


def _a_quarter_of_the_clusters(frame, rng):
    return {"g": np.where(frame.unit % 4, "a", "b")}


WORLDS = [
    _world("400 rows", independent(400), applicants(), 0.2),
    _world("3,000 rows", independent(3000), applicants(), 0.05),
    _world("3,000 rows, tied scores", independent(3000), applicants(step=1), 0.1),
    _world("3,000 rows, weak model, close rival", independent(3000), applicants(0.4, rival_noise=0.15), 0.1),
    _world("3,000 rows, uneven weights", independent(3000), applicants(), 0.1, uneven_weights, weight="w"),
    _world("60 clusters of 40", clustered(60, 40), applicants(), 0.1, cluster="unit"),
    World(
        "Regression by group, 60 clusters of 15",
        clustered(60, 15),
        numbers("skewed"),
        {"cluster": "unit", **REFERENCE},
        _a_quarter_of_the_clusters,
        is_bootstrapped=False,
        records=against_the_reference,
    ),
]


def equal_rivals(rng):
    """They flag a tenth each, with scores on different scales."""
    signal = 1.5 * rng.normal(size=1000)
    columns = {"y": rng.random(1000) < expit(signal - 2), "p": signal + rng.normal(size=1000)}
    keys = {"threshold": {"top": 0.1}, "compare": ["old"], "headline": "recall"}
    return _RANKING | keys, columns | {"old": 50 * (signal + rng.normal(size=1000))}


def no_signal(rng):
    return _RANKING | {"headline": "ks"}, {"y": rng.random(500) < 0.2, "p": rng.normal(size=500)}


def impact(rng, ratio):
    """Three groups of 200 are cleared this many times as often as a reference group of 600."""
    group = np.repeat(list("abcd"), [600, 200, 200, 200])
    flagged = rng.random(1200) > np.where(group == "a", 0.75, 0.75 * ratio)
    gates = ["impact_ratio >= 0.8"]
    keys = {"task": "binary", "truth": "y", "prediction": "p", "favourable": "cleared", "gates": gates, **REFERENCE}
    return keys, {"g": group, "p": flagged, "y": flagged ^ (rng.random(1200) < 0.2)}
