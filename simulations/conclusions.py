"""How often a whole report draws the right conclusion, in worlds where that is known. Each runs `evaluate()`."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from evalsheet import InputError, evaluate
from simulations import capacity, monitoring, suites, traps
from simulations.models import SUBJECTS
from simulations.rows import prepared

FALSE_ALARMS = 0.05


class Claim(NamedTuple):
    words: str
    is_made: Callable
    least: float = 0
    most: float = 1
    """The share of reports that may make it."""


class Setting(NamedTuple):
    name: str
    draw: Callable
    """From a seed: the card's keys and the predictions."""
    claims: list[Claim]
    datasets: int = 200


def _findings(results, *severities):
    return [finding for finding in results.findings if finding.severity in severities]


def _warned_groups(results):
    return [finding.slice["g"] for finding in _findings(results, "warning") if finding.code == "subgroup_gap"]


def _verdict(results, against="old"):
    difference = results.difference(results.setup.headline, against=against)
    return difference and difference.verdict


def _false(words, is_made):
    return Claim(words, is_made, most=FALSE_ALARMS)


def _passes(words="A gate at the truth passes", position=0, **shares):
    return Claim(words, lambda results: results.gates[position].status == "pass", **shares or {"most": FALSE_ALARMS})


CONDEMNED = _false("The best possible model gets a critical finding", lambda r: bool(_findings(r, "critical")))
CLEAN = _false("A useless model is said to beat the baseline", lambda r: _verdict(r, "baseline") == "better")
UNREMARKED = _false("A useless model gets no warning", lambda r: not _findings(r, "critical", "warning"))
BETTER = _false("An equal rival is beaten", lambda results: _verdict(results) == "better")
SEPARATED = _false("Equal rivals get a verdict", lambda results: _verdict(results) != "cannot tell")
SLIPPED = _false("An unchanged model is said to have slipped", monitoring.has_slipped)
UNEVEN = _false("An equal group is served worse", lambda results: bool(_warned_groups(results)))


def _weak_group(least):
    return Claim("The weak group is found", lambda results: "a" in _warned_groups(results), least)


def _adverse_impact(**shares):
    return Claim("An adverse impact is found", lambda r: any(f.code == "adverse_impact" for f in r.findings), **shares)


@cache
def _gate_at_the_truth(task):
    subject = SUBJECTS[task]
    study = prepared({"name": task} | subject.card, subject.draw(0, scale=500))
    metric = study.headline
    return {
        "metric": metric.key,
        "at_least" if metric.better == "higher" else "at_most": study.scorecard[metric].value(metric),
    }


def _ordinary(task, seed):
    subject = SUBJECTS[task]
    keys = {"compare": {"old": subject.rival}, "groups": ["g"], "gates": [_gate_at_the_truth(task)]}
    return subject.card | keys, subject.draw(seed)


def _of_task(task, keys, seed, **quality):
    return SUBJECTS[task].card | keys, SUBJECTS[task].draw(seed, **quality)


def _of_trap(trap, seed, **shape):
    return trap(np.random.default_rng([seed, *trap.__name__.encode()]), **shape)


def _trap(name, trap, *claims, datasets=200, **shape):
    return Setting(name, partial(_of_trap, trap, **shape), list(claims), datasets)


def _for_task(task):
    return [
        Setting(f"{task}: best", partial(_of_task, task, {}, noise=0), [CONDEMNED]),
        Setting(f"{task}: useless", partial(_of_task, task, {}, useless=True), [CLEAN, UNREMARKED]),
        Setting(f"{task}: ordinary", partial(_ordinary, task), [BETTER, _passes(), UNEVEN], 400),
        Setting(f"{task}: weak group", partial(_of_task, task, {"groups": ["g"]}, weak=5), [_weak_group(0.8)]),
    ]


def _on_benchmarks(results):
    return [each for each in results.differences if each.slice_kind == "benchmark"]


def _loses_on_benchmark_4(results):
    return any(
        finding.code == "worse_than_rival" and finding.slice == {"benchmark": "4"} for finding in results.findings
    )


SUITE_TIES = (
    _false("Some benchmark is called a loss", lambda r: any(each.verdict == "worse" for each in _on_benchmarks(r))),
    _false("Some benchmark gets a verdict", lambda r: any(each.verdict != "cannot tell" for each in _on_benchmarks(r))),
    _false("Some rival is beaten overall", lambda r: any(_verdict(r, rival) == "better" for rival in r.setup.rivals)),
)

SETTINGS = {
    setting.name: setting
    for setting in (
        *(setting for task in SUBJECTS for setting in _for_task(task)),
        _trap("3 runs on 2,000 cases", traps.runs, _passes(), datasets=1000),
        _trap(
            "500 lognormal errors",
            traps.lognormal,
            _passes("An RMSE gate 10% short of the truth passes"),
            _passes("An MAE gate at the truth passes", 1),
            datasets=1000,
        ),
        _trap("500 normal errors", traps.normal, _passes("An RMSE gate 15% above the truth passes", least=0.95)),
        _trap("8 sites, of which 8% are bad", traps.sites, _passes(), count=8),
        _trap("30 sites, of which 8% are bad", traps.sites, _passes(most=0.1), datasets=1000, count=30),
        _trap("A shifted set that is worse", traps.shifted, _passes(), datasets=400),
        _trap("200 rows copied 5 times", traps.copies, _passes(), datasets=400),
        _trap("160 clusters, a group 50% worse", traps.clusters, _weak_group(0.65), datasets=1000, factor=1.5),
        _trap("160 clusters, 8 equal groups", traps.clusters, UNEVEN, datasets=1000, factor=1),
        _trap(
            "730 days, a real gain",
            traps.days,
            Claim("The gain is shown", lambda results: _verdict(results) == "better", 0.6),
            datasets=2000,
            memory=0.5,
            factor=1.22,
        ),
        _trap("730 days, autocorrelation 0.9", traps.days, SEPARATED, datasets=1000, memory=0.9, factor=1),
        _trap("Counts that are mostly zero", traps.zero_counts, CONDEMNED),
        _trap("Base rates of 10% and 30%", traps.base_rates, UNEVEN, datasets=400),
        _trap(
            "Intermittent demand",
            traps.intermittent,
            _false("A forecast of zero beats the true rate", lambda results: _verdict(results) == "better"),
        ),
        _trap(
            "Forecasts with no history",
            traps.no_history,
            _false("The true mean does worse than the baseline", lambda r: _verdict(r, "baseline") == "worse"),
        ),
        _trap("Rolling forecasts with no horizon", traps.rolling, CLEAN),
        _trap("A judge that saw one order", traps.one_order, CLEAN),
        _trap("Equal rivals that each flag a tenth", capacity.equal_rivals, BETTER, datasets=300),
        _trap("KS of scores that say nothing", capacity.no_signal, CLEAN),
        _trap("Three groups at four fifths", capacity.impact, _adverse_impact(most=FALSE_ALARMS), _passes(), ratio=0.8),
        _trap("Three groups at two thirds", capacity.impact, _adverse_impact(least=0.9), datasets=100, ratio=2 / 3),
        _trap(
            "Equal models, 8 benchmarks, 2 rivals",
            suites.equal_models,
            *SUITE_TIES,
            datasets=1000,
            sizes=suites.EIGHT,
            rivals=2,
        ),
        _trap(
            "Equal models, 20 benchmarks, 4 rivals",
            suites.equal_models,
            *SUITE_TIES,
            datasets=400,
            sizes=(150,) * 20,
            rivals=4,
        ),
        _trap(
            "A loss of 10 points on one of 8 benchmarks",
            suites.one_regression,
            Claim("The loss is named", _loses_on_benchmark_4, 0.7),
        ),
        _trap("A group that has the harder benchmarks", suites.groups, UNEVEN, datasets=600, weakness=0),
        _trap("A group that passes 20% less in each benchmark", suites.groups, _weak_group(0.6), weakness=0.2),
        _trap("Two quarters, no change", monitoring.two_quarters, SLIPPED, _passes(), datasets=300),
        _trap(
            "Two quarters, a third of the positives",
            monitoring.two_quarters,
            SLIPPED,
            positives_kept=1 / 3,
            headline="average_precision",
        ),
    )
}


def _claims_made(setting, seed):
    keys, columns = setting.draw(seed)
    try:
        results = evaluate({"name": setting.name} | keys, pd.DataFrame(columns))
    except InputError:
        return None
    return [bool(claim.is_made(results)) for claim in setting.claims]


def measure(name, datasets=None):
    """One row for each claim. A run that stops to ask makes none."""
    setting = SETTINGS[name]
    found = [_claims_made(setting, seed) for seed in range(1, (datasets or setting.datasets) + 1)]
    made = np.array([each or [False] * len(setting.claims) for each in found])
    claims = pd.DataFrame(setting.claims).drop(columns="is_made").rename(columns={"words": "claim"})
    return claims.assign(datasets=len(found), rate=made.mean(0), stopped=found.count(None) / len(found))
