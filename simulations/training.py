"""Intervals that involve fitting something: folds, runs, a chosen threshold and a temperature."""

import numpy as np
import pandas as pd
from scipy.special import expit

from evalsheet.analysis.overall import overall
from evalsheet.analysis.repeats import folds, runs
from evalsheet.results import Difference, Estimate
from evalsheet.tasks.binary.recalibration import recalibration
from simulations import monitoring
from simulations.rows import World, classes, independent, prepared

REGRESSION = {"name": "Simulation", "task": "regression", "truth": "y", "prediction": "p", "compare": ["old"]}
MEAN_ABSOLUTE = np.sqrt(2 / np.pi)
"""The mean size of a normal error, in standard deviations."""
CASES, FEATURES, FOLDS, RUNS = 150, 8, 5, 5


def _holds(records, truth, kind=Estimate, **identity):
    wanted = {"model": "model", "slice": {}, "at": {}} | identity
    found = (r for r in records if isinstance(r, kind) and all(getattr(r, k) == v for k, v in wanted.items()))
    record = next(found)
    return record.low <= truth <= record.high


def cross_validation(seed):
    """Least squares on eight inputs, against the same on seven. The truth is what each fold's model would average."""
    rng, slopes = np.random.default_rng(seed), np.linspace(1, 0.3, FEATURES)
    inputs = rng.normal(size=(CASES, FEATURES))
    truth = inputs @ slopes + rng.normal(size=CASES)
    parts, errors = [], {"p": [], "old": []}
    for run in range(3):
        for fold, test in enumerate(np.array_split(rng.permutation(CASES), FOLDS)):
            part = {"id": test, "run": run, "fold": fold, "y": truth[test]}
            for name, used in (("p", FEATURES), ("old", FEATURES - 1)):
                fit = np.zeros(FEATURES)
                fit[:used] = np.linalg.lstsq(np.delete(inputs, test, 0)[:, :used], np.delete(truth, test))[0]
                part[name] = inputs[test] @ fit
                errors[name].append(MEAN_ABSOLUTE * np.sqrt(1 + np.square(fit - slopes).sum()))
            parts.append(pd.DataFrame(part))
    card = REGRESSION | {"id": "id", "run": "run", "fold": "fold", "min_group": CASES}
    records, mean = list(folds(prepared(card, pd.concat(parts)))), {"metric": "mae", "at": {"over": "folds"}}
    ours, theirs = np.mean(errors["p"]), np.mean(errors["old"])
    return {
        "MAE over 3 × 5 folds of 150 rows": _holds(records, ours, **mean),
        "Its difference from a rival": _holds(records, ours - theirs, Difference, against="old", **mean),
    }


def seeds(seed):
    """Each run's errors are the rows' own, times a factor that the seed decides."""
    rng = np.random.default_rng(seed)
    truth, ours, theirs = rng.normal(size=(3, 400))
    parts = [
        {"id": range(400), "run": run, "y": truth, "p": truth + ours * rng.uniform(0.8, 1.2), "old": truth + theirs}
        for run in range(RUNS)
    ]
    study = prepared(REGRESSION | {"id": "id", "run": "run"}, pd.concat(map(pd.DataFrame, parts)))
    records, mean = list(runs(study)), {"metric": "mae", "at": {"over": "runs"}}
    return {
        "MAE over 5 runs on 400 rows": _holds(records, MEAN_ABSOLUTE, **mean),
        "Its difference from an equal rival": _holds(records, 0, Difference, against="old", **mean),
    }


def chosen_threshold(seed):
    """The truth is what the chosen threshold would cost on all cases."""
    keys = {"threshold": {"target": "cost", "costs": {"miss": 5, "false_alarm": 1}}}
    world = World("Chosen threshold", independent(300), classes(), keys)
    study = prepared(world.card(frame := world.draw(seed)), frame)
    normal = np.linspace(-6, 6, 4001)
    risks = expit(-0.8 + 1.5 * normal)
    costs = np.where(risks >= study.model.threshold, 1 - risks, 5 * risks)
    truth = 1000 * np.average(costs, weights=np.exp(-(normal**2) / 2))
    return {"Cost at a threshold chosen on the same 300 rows": _holds(overall(study), truth, metric="cost")}


def temperature(seed):
    world = World("Temperature", independent(1000), classes(sharpness=2))
    records = recalibration(prepared(world.card(frame := world.draw(seed)), frame))
    return {"Temperature, on 1,000 rows": _holds(records, 2, metric="temperature", model="model+temperature")}


EXPERIMENTS = (cross_validation, seeds, chosen_threshold, temperature, *monitoring.EXPERIMENTS)


def measure(experiment, datasets):
    covered = pd.DataFrame(map(experiment, range(datasets))).mean()
    return pd.DataFrame({"interval": covered.index, "datasets": datasets, "coverage": covered.to_numpy()})
