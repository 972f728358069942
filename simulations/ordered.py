"""Worlds of ordered classes, and of quantiles."""

from functools import partial

import numpy as np
from scipy.special import expit, logit, ndtr

from simulations import tasks
from simulations.rows import Layout, World, clustered, independent, numbers, uneven_weights


def graded(*cuts, skill=1.5):
    """Proportional odds. The model has the true chances, and its rival is noisier."""

    @tasks.with_card(task="multiclass", truth="y", scores="p_*", compare={"old": "old_*"}, ordered=True)
    def outcome(layout: Layout) -> dict:
        merit = skill * layout.noise()
        columns = {"y": np.digitize(merit + logit(ndtr(layout.noise())), cuts)}
        for model, seen in (("p", merit), ("old", merit + layout.noise())):
            chances = np.diff(expit(np.subtract.outer([-np.inf, *cuts, np.inf], seen)), axis=0)
            columns |= {f"{model}_{code}": each for code, each in enumerate(chances)}
        return columns

    return outcome


def _rivals_quantiles(frame, rng):
    return {"old_low": frame.old + frame.low - frame.p, "old_high": frame.old + frame.high - frame.p}


_QUANTILES = {
    "quantiles": {0.1: "low", 0.9: "high"},
    "compare": {"old": {"column": "old", "quantiles": {0.1: "old_low", 0.9: "old_high"}}},
}
_world = partial(World, is_bootstrapped=False)
WORLDS = (
    _world("Ordered classes, 1,000 rows, mostly one class", independent(1000), graded(-2.5, 2.5), {"threshold": [0.7]}),
    _world(
        "Ordered classes, 400 uneven weights", independent(400), graded(-1.5, 0, 1.5), {"weight": "w"}, uneven_weights
    ),
    _world("Quantiles, 1,000 rows, skewed errors", independent(1000), numbers("skewed"), _QUANTILES, _rivals_quantiles),
    _world(
        "Quantiles, 30 clusters of 25",
        clustered(30, 25),
        numbers(),
        _QUANTILES | {"cluster": "unit"},
        _rivals_quantiles,
    ),
    _world(
        "Quantiles, 40 series of 8 steps",
        tasks.series_with_history(40, 8),
        tasks.forecasts(8),
        _QUANTILES,
        _rivals_quantiles,
    ),
)
