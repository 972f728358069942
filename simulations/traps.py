"""Designs on which an evaluation is easily misled. Each gives a card's keys and the predictions."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

REGRESSION = {"task": "regression", "truth": "y", "prediction": "p"}
LABELS = {"task": "binary", "truth": "y", "prediction": "p"}
FORECAST = {"task": "forecast", "truth": "y", "prediction": "p", "series": "unit"}


def _right_with(rng, chances):
    truth = rng.integers(2, size=len(chances))
    return {"y": truth, "p": np.where(rng.random(len(chances)) < chances, truth, 1 - truth)}


def _missing_by(rng, errors):
    prediction = rng.normal(100, 10, len(errors))
    return {"y": prediction + errors, "p": prediction}


def runs(rng):
    """Three runs on 2,000 cases. Their true accuracies have a mean of 0.8."""
    truth, ease = rng.integers(2, size=2000), rng.random(2000)
    parts = [
        pd.DataFrame({"id": range(2000), "run": run, "y": truth, "p": np.where(ease < accuracy, truth, 1 - truth)})
        for run, accuracy in enumerate(rng.normal(0.8, 0.025, 3))
    ]
    return LABELS | {"id": "id", "run": "run", "gates": ["accuracy >= 0.8"]}, pd.concat(parts)


def lognormal(rng, sigma=1.5):
    """The RMSE gate is 10% short of the truth, and the MAE gate is at it."""
    errors = rng.choice([-1, 1], 500) * rng.lognormal(0, sigma, 500)
    gates = [f"rmse <= {0.9 * np.exp(sigma**2)}", f"mae <= {np.exp(sigma**2 / 2)}"]
    return REGRESSION | {"gates": gates}, _missing_by(rng, errors)


def normal(rng):
    return REGRESSION | {"gates": ["rmse <= 1.15"]}, _missing_by(rng, rng.normal(size=500))


def sites(rng, count):
    """8% of sites are bad, and the gate is at the true accuracy."""
    site = np.repeat(np.arange(count), 100)
    columns = _right_with(rng, np.where(rng.random(count) < 0.08, 0.5, 0.9)[site])
    return LABELS | {"cluster": "site", "gates": ["accuracy >= 0.868"]}, columns | {"site": site}


def shifted(rng):
    """The gate holds on the reference, and is at the truth on the other set."""
    later = np.arange(2000) >= 1000
    keys = {"shift": {"column": "set", "reference": "old"}, "gates": ["accuracy >= 0.75"]}
    return LABELS | keys, _right_with(rng, np.where(later, 0.75, 0.9)) | {"set": np.where(later, "new", "old")}


def clusters(rng, factor):
    """160 clusters of 10 rows, each wholly in one of 8 groups. In group "a" the errors are `factor` times as large."""
    unit = np.repeat(np.arange(160), 10)
    group = np.array(list("abcdefgh"))[unit % 8]
    errors = (0.6 * rng.normal(size=160)[unit] + 0.8 * rng.normal(size=1600)) * np.where(group == "a", factor, 1)
    return REGRESSION | {"cluster": "unit", "groups": ["g"]}, _missing_by(rng, errors) | {"unit": unit, "g": group}


def days(rng, memory, factor):
    """730 days. Each error is a shared AR(1) series plus the model's own, which for the rival is `factor` as large."""
    shared, ours, theirs = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(3, 930)))[:, 200:]
    truth = rng.normal(100, 10, 730)
    columns = {"y": truth, "p": truth + shared + ours, "old": truth + shared + factor * theirs, "day": range(730)}
    return REGRESSION | {"time": "day", "compare": ["old"]}, columns


def copies(rng):
    """200 rows, each there five times, with a gate at the true MAE."""
    frame = pd.DataFrame(_missing_by(rng, rng.normal(size=200)))
    return REGRESSION | {"gates": [f"mae <= {np.sqrt(2 / np.pi)}"]}, pd.concat([frame] * 5)


def zero_counts(rng):
    """The model is the true mean of counts that are about 77% zeros."""
    mean = rng.gamma(2, 0.14, 2000)
    return REGRESSION, {"y": rng.poisson(mean), "p": mean}


def base_rates(rng):
    """Recall and the false alarm rate are the same in two groups whose base rates are 10% and 30%."""
    group = rng.choice(["a", "b"], 3000)
    truth = rng.random(3000) < np.where(group == "a", 0.1, 0.3)
    return LABELS | {"groups": ["g"]}, {"y": truth, "p": rng.random(3000) < np.where(truth, 0.8, 0.15), "g": group}


def _series(count, length):
    return {"unit": np.repeat(np.arange(count), length), "t": np.tile(np.arange(length), count)}


def intermittent(rng):
    """The model forecasts zero everywhere, and the rival is the true rate."""
    columns = _series(60, 48)
    rate, ahead = rng.uniform(0.15, 0.5, 60)[columns["unit"]], columns["t"] - 35
    columns |= {"y": rng.poisson(rate), "p": 0, "old": rate, "h": np.maximum(ahead, 1)}
    columns["part"] = np.where(ahead > 0, "test", "train")
    return FORECAST | {"horizon": "h", "split": "part", "compare": ["old"]}, columns


def no_history(rng):
    """The forecast is each series' true mean."""
    columns = _series(100, 6)
    mean = rng.normal(50, 10, 100)[columns["unit"]]
    return FORECAST | {"horizon": "h"}, columns | {"h": columns["t"] + 1, "y": mean + rng.normal(size=600), "p": mean}


def rolling(rng):
    """One-step forecasts of random walks, 41% worse than the naive one, on a card that gives no horizon."""
    columns, walks = _series(20, 60), 100 + rng.normal(size=(20, 61)).cumsum(1)
    columns |= {"y": walks[:, 1:].ravel(), "p": walks[:, :-1].ravel() + rng.normal(size=1200)}
    return FORECAST | {"time": "t", "split": "part"}, columns | {"part": np.where(columns["t"] < 36, "train", "test")}


def one_order(rng):
    """Equal models, before a judge that favours the first answer."""
    keys = {"task": "pairwise", "sides": ["new", "old"], "winner": "w"}
    return keys, {"w": rng.choice(["new", "old"], 500, p=[0.6, 0.4])}
