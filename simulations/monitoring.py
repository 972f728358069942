"""Calibration in a group, a grade and over sites, the stability of scores, and changes since an earlier report."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri

from evalsheet import evaluate
from evalsheet.analysis.slices import subsets
from evalsheet.analysis.stability import DECILES, deciles, stability
from evalsheet.card.schema import Intervals
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.calibration import MEAN_PREDICTION
from evalsheet.metrics.stability import PSI, Shares
from evalsheet.results import Estimate, Series
from evalsheet.results.calibration import AT_A_NEW_SITE, OVER_SITES, GroupEvents
from evalsheet.tasks.binary.calibration import Calibrated
from evalsheet.tasks.binary.group_calibration import group_calibration
from evalsheet.tasks.binary.sites import pooled_over_sites
from simulations.rows import World, classes, clustered, independent, prepared, uneven_weights

BINARY = {"name": "Simulation", "task": "binary", "truth": "y", "score": "p"}
RISK = 0.2
"""Where the smooth curve is checked."""
OVERCONFIDENT = classes(sharpness=1.4)
GROUPS = (
    World("a group of 300 rows", independent(300), OVERCONFIDENT),
    World("a group with about 8 events", independent(400), classes(centre=-5)),
    World("a group of 1,000 unevenly weighted rows", independent(1000), OVERCONFIDENT, {"weight": "w"}, uneven_weights),
    World("a group of 30 clusters", clustered(30, 25), OVERCONFIDENT, {"cluster": "unit"}),
)
SITES, SITE_ROWS, SITE_SPREAD = 8, 400, 0.3
NORMAL = np.linspace(-6, 6, 601)


def _figures(world, frame, **keys):
    """Low, value and high."""
    study = prepared(world.card(frame) | keys, frame)
    own = Calibrated.on(study.model, study.rows)
    found = {
        metric.label: (ends.low, estimator.value(metric), ends.high)
        for metric, estimator in ({MEAN_PREDICTION: own.events} | own.scorecard).items()
        if np.isfinite(estimator.value(metric)) and (ends := estimator.interval(metric))
    }
    if world.outcome is OVERCONFIDENT and (curve := own.curve(10)):
        sides = curve.low, curve.observed, curve.high
        found[f"The smooth curve at {RISK}"] = [np.interp(RISK, curve.predicted, side) for side in sides]
    return found


@cache
def _truths(place):
    world = GROUPS[place]
    found = _figures(world, world.draw(0, scale=1_000_000 // len(world.draw(0))), cluster=None)
    return {label: value for label, (_, value, _) in found.items()}


def calibration_in_a_group(seed):
    return {
        f"{label}, in {world.name}": float(low <= _truths(place)[label] <= high)
        for place, world in enumerate(GROUPS)
        for label, (low, _, high) in _figures(world, world.draw(seed)).items()
    }


def rating_grades(seed):
    """Ten grades of 300 loans, from a risk of 0.02% to one of 25%, and all of them right."""
    rng, risks = np.random.default_rng(seed), np.geomspace(0.0002, 0.25, 10).repeat(300)
    frame = pd.DataFrame({"y": (rng.random(3000) < risks).astype(int), "p": risks, "grade": np.arange(3000) // 300})
    study = prepared(BINARY | {"groups": [{"column": "grade", "order": range(10)}]}, frame)
    series = (each for each in group_calibration(study) if isinstance(each, Series) and each.name == GroupEvents.name)
    return {"No grade is marked, of ten that are right": min(GroupEvents.read(next(series)).adjusted) > 0.05}


def _ratio_at(lean):
    """Observed over expected, at a site whose log odds are this much higher than the model's."""
    density = np.exp(-(NORMAL**2) / 2)
    return expit(np.add.outer(lean, NORMAL - 1.5)) @ density / (expit(NORMAL - 1.5) @ density)


def sites(seed):
    """Each site's log odds are the model's, plus a normal lean of its own."""
    rng, site = np.random.default_rng(seed), np.arange(SITES).repeat(SITE_ROWS)
    log_odds, (new, *leans) = rng.normal(-1.5, 1, len(site)), rng.normal(0, SITE_SPREAD, SITES + 1)
    truth = rng.logistic(size=len(site)) < log_odds + np.array(leans)[site]
    study = prepared(BINARY | {"groups": "site"}, pd.DataFrame({"y": truth, "p": expit(log_odds), "site": site}))
    parts = subsets(study, "group", study.dataset.groupings["site",])
    records = pooled_over_sites(study, [(part, Calibrated.on(study.model, part.rows)) for part in parts])
    found = {(each.metric, *each.at): each for each in records if isinstance(each, Estimate)}
    typical = np.exp(np.average(np.log(_ratio_at(SITE_SPREAD * NORMAL)), weights=np.exp(-(NORMAL**2) / 2)))
    truths = {
        f"Observed / expected, pooled over {SITES} sites": ("observed_expected", OVER_SITES, typical),
        "The same at a new site, which is marked approximate": ("observed_expected", AT_A_NEW_SITE, _ratio_at(new)),
        f"Calibration intercept, pooled over {SITES} sites": ("calibration_intercept", OVER_SITES, 0),
        "That at a new site, likewise": ("calibration_intercept", AT_A_NEW_SITE, new),
        f"Calibration slope, pooled over {SITES} sites": ("calibration_slope", OVER_SITES, 1),
    }
    return {name: found[key, *at].low <= true <= found[key, *at].high for name, (key, at, true) in truths.items()}


def population_stability(seed):
    """Normal scores whose mean moves. The truth is the index between the populations, in the first one's deciles."""
    rng, held = np.random.default_rng(seed), {}
    for rows, move in ((1000, 0), (1000, 0.3), (10_000, 0.3), (1000, 0.5), (1000, 1)):
        scores, before = rng.normal(np.repeat([0, move], rows)), Rows(np.arange(rows), None, Intervals())
        found, _ = stability(deciles(scores, before, 10), scores, before.other(np.arange(rows, 2 * rows)))
        true = PSI.value(Shares(np.full(10, 0.1), np.diff([0, *ndtr(ndtri(DECILES) - move), 1])))
        held[f"PSI of {true:.2f}, between two sets of {rows:,} rows"] = found.low <= round(true, 12) <= found.high
    return held


EXPERIMENTS = (calibration_in_a_group, rating_grades, sites, population_stability)


@cache
def _folder():
    return TemporaryDirectory()


def two_quarters(rng, positives_kept=1.0, **keys):
    """One model on two samples of 1,000 rows. The second may keep only some of its positive cases."""
    log_odds = rng.normal(-1, 1.5, (2, 1000))
    before, now = (pd.DataFrame({"y": rng.logistic(size=1000) < each, "p": expit(each)}) for each in log_odds)
    card, path = BINARY | {"score_type": "ranking"} | keys, Path(_folder().name, "results.json")
    path.write_bytes(evaluate(card, before).to_json())
    gates = [{"metric": "roc_auc", "no_worse_than": "previous"}]
    return card | {"previous": path, "gates": gates}, now[~now.y | (rng.random(1000) < positives_kept)]


def has_slipped(results):
    return any(each.code == "worse_than_previous" and each.severity == "warning" for each in results.findings)
