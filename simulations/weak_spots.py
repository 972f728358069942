"""Worlds with twelve further columns, in which a model is the best possible everywhere, or everywhere but one slice."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr, softmax

from evalsheet.exploring.ground import lay_ground
from evalsheet.exploring.weak_spots import weak_spots
from evalsheet.pipeline import prepare
from evalsheet.results import Between, WeakSpot
from evalsheet.tasks.loading import load_card
from simulations.rows import Layout, clustered, independent, overlapping

ROWS = 5000
NAMED = {"region": 4, "channel": 3, "product": 6, "branch": 12}
NUMBERS = ["age", *(f"x{number}" for number in range(1, 8))]
FOUND = 0.5
"""The Jaccard index of a reported slice and the planted one, at which they count as the same."""
CLUSTER, TIME = {"cluster": "unit"}, {"time": "date"}
BINARY = {"task": "binary", "truth": "y", "score": "p"}
LABELS = {"task": "binary", "truth": "y", "prediction": "p"}
REGRESSION = {"task": "regression", "truth": "y", "prediction": "p"}
SCORES = {"task": "scores", "score": "p"}
RIVAL = {"compare": ["old"]}


class Cases(NamedTuple):
    frame: pd.DataFrame
    layout: Layout
    rng: np.random.Generator

    @property
    def planted(self):
        """5% of the rows."""
        return ((self.frame.region == "region 0") & (self.frame.age >= 68)).to_numpy()

    def signal(self):
        """Half of its variance is in the columns."""
        return (0.5 * self.frame.x1 + 0.5 * self.frame.x2).to_numpy() + 0.5**0.5 * self.rng.normal(size=len(self.frame))

    def loudness(self):
        """How noisy each row is. It is tripled in the planted slice, and varies with another column."""
        return np.exp(0.4 * self.frame.x3.to_numpy()) * np.where(self.planted, 3, 1)

    def events(self, log_odds):
        return (logit(ndtr(self.layout.noise())) < log_odds).astype(int)

    def shuffled(self, values):
        values = values.copy()
        values[self.planted] = self.rng.permutation(values[self.planted])
        return values


def draw(seed, layout):
    """Where rows are dependent, so are the columns: a cluster has one region, and `x3` drifts as the errors do."""
    rng = np.random.default_rng([seed, *b"weak spots"])
    layout = layout(rng, 1)
    rows = len(drifting := layout.noise())
    unit = layout.columns["unit"] if "date" not in layout.columns and layout.columns else np.arange(rows)
    columns = {name: rng.normal(size=rows) for name in NUMBERS} | {"age": rng.integers(20, 80, rows), "x3": drifting}
    for name, levels in NAMED.items():
        codes = rng.integers(levels, size=rows)[unit if name in ("region", "branch") else slice(None)]
        columns[name] = np.array([f"{name} {level}" for level in range(levels)], object)[codes]
    return Cases(pd.DataFrame(layout.columns | columns), layout, rng)


def risks(cases, fault=None, centre=-0.8, is_hard=False):
    """`is_hard` makes the planted slice a toss-up for any model."""
    log_odds = centre + 1.5 * cases.signal()
    if is_hard:
        log_odds = np.where(cases.planted, 0, log_odds * cases.loudness())
    p = expit(log_odds)
    said = {
        None: p,
        "shuffled": cases.shuffled(p),
        "constant": np.where(cases.planted, p[cases.planted].mean(), p),
        "low": expit(log_odds - 1.2 * cases.planted),
        "sharp": expit(2 * log_odds + 0.5),
    }
    return {"y": cases.events(log_odds), "p": said[fault], "old": expit(log_odds + cases.rng.normal(size=len(p)) / 2)}


def points(cases, **shape):
    columns = risks(cases, **shape)
    return columns | {"p": 1000 * columns["p"] ** 3}


def oversampled(cases, **shape):
    """As if five in six of the negatives had been thrown away."""
    columns = risks(cases, **shape)
    return columns | {"p": expit(logit(columns["p"]) - np.log(6)), "w": np.where(columns["y"], 1, 6)}


def labels(cases, is_flipped=False):
    columns = risks(cases, is_hard=not is_flipped)
    return columns | {"p": ((columns["p"] > 0.3) ^ (cases.planted & is_flipped)).astype(int)}


def amounts(cases, noise="normal", fault=None):
    centre, normal, loudness = 100 + 8 * cases.signal(), cases.layout.noise(), cases.loudness()
    errors = {
        "even": normal,
        "normal": loudness * normal,
        "skewed, mean": loudness * (np.exp(normal) - np.exp(0.5)),
        "skewed, median": loudness * (np.exp(normal) - 1),
    }
    said = {None: centre, "low": centre - 4 * cases.planted, "shuffled": cases.shuffled(centre)}
    said["units"] = np.where(cases.planted, 100 * centre, centre)
    return {"y": centre + 5 * errors[noise], "p": said[fault]}


def counts(cases):
    rate = 0.2 * np.exp(0.7 * cases.signal()) * cases.loudness()
    return {"y": cases.rng.poisson(rate), "p": rate}


def classes(cases, is_shuffled=False):
    sharpness = 2 if is_shuffled else 2 / cases.loudness()
    logits = np.stack([sharpness * cases.signal() for _ in range(4)], 1)
    truth, chances = (logits + cases.rng.gumbel(size=logits.shape)).argmax(1), softmax(logits, 1)
    return {"y": truth} | {f"p_{k}": p for k, p in enumerate((cases.shuffled(chances) if is_shuffled else chances).T)}


def grades(cases, drop=0.0, hardness=0.0):
    """`drop` is the model's own in the planted slice. `hardness` is there for its rival too."""
    ease = 1 + cases.signal() * bool(hardness) - hardness * cases.planted
    return {"p": cases.events(ease - drop * cases.planted), "old": cases.events(ease)}


def tags(cases, is_shuffled=False):
    sharpness, columns = 2 if is_shuffled else 2 / cases.loudness(), {}
    for tag in "abc":
        log_odds = sharpness * cases.signal() - 1
        chances = cases.shuffled(expit(log_odds)) if is_shuffled else expit(log_odds)
        columns |= {f"is_{tag}": cases.events(log_odds), f"p_{tag}": chances}
    return columns


def lifetimes(cases, is_shuffled=False):
    """Without a fault, follow-up is also a fifth as long in the planted slice."""
    rate = 0.5 * np.exp(cases.signal())
    event, censored = cases.rng.exponential(1 / rate), cases.rng.exponential(3, len(rate))
    censored /= np.where(cases.planted & (not is_shuffled), 5, 1)
    risk = 1 - np.exp(-(cases.shuffled(rate) if is_shuffled else rate))
    return {"lived": np.minimum(event, censored), "y": (event < censored).astype(int), "p": risk}


def benchmarks(cases):
    is_hard = cases.frame.region == "region 0"
    return {"task": np.where(is_hard, "hard", cases.frame.channel), "p": cases.events(1 - 2.5 * is_hard.to_numpy())}


class World(NamedTuple):
    name: str
    keys: dict
    outcome: Callable
    layout: Callable = independent(ROWS)
    datasets: int = 40


_CLUSTERS, _DAYS = clustered(500, 10), overlapping(10, 500)
_RANKING, _WEIGHT = BINARY | {"score_type": "ranking"}, BINARY | {"weight": "w"}
_CLASSES = {"task": "multiclass", "truth": "y", "scores": "p_*"}
_TAGS = {"task": "multilabel", "truth": "is_*", "scores": "p_*"}
_SURVIVAL = {"task": "survival", "duration": "lived", "status": "y", "horizons": {1: "p"}}
_FORECAST = REGRESSION | TIME | {"task": "forecast", "series": "unit"}
_shuffled = partial(risks, fault="shuffled")
SOUND = [
    World("True probabilities", BINARY, risks, datasets=200),
    World("True probabilities, with a toss-up slice and a rival", BINARY | RIVAL, partial(risks, is_hard=True)),
    World("True probabilities, 2% positive", BINARY, partial(risks, centre=-5)),
    World("True probabilities, weighted", _WEIGHT, oversampled),
    World("True probabilities, 500 clusters", BINARY | CLUSTER, risks, _CLUSTERS),
    World("True probabilities, 20 clusters", BINARY | CLUSTER, risks, clustered(20, 250)),
    World("True probabilities, 500 days", BINARY | TIME, risks, _DAYS),
    World("Probabilities that are off everywhere alike", BINARY, partial(risks, fault="sharp")),
    World("The true ranking, with a toss-up slice", _RANKING, partial(points, is_hard=True)),
    World("The best labels, with a toss-up slice", LABELS, labels),
    World("True class probabilities, uneven noise", _CLASSES, classes),
    World("True label probabilities, uneven noise", _TAGS, tags),
    World("True risks, uneven censoring", _SURVIVAL, lifetimes),
    World("True means, uneven noise", REGRESSION, amounts),
    World("True means, uneven skewed noise", REGRESSION, partial(amounts, noise="skewed, mean")),
    World("True medians, uneven skewed noise", REGRESSION, partial(amounts, noise="skewed, median")),
    World("True means of counts that are mostly zero", REGRESSION, counts),
    World("True means, 500 clusters", REGRESSION | CLUSTER, amounts, _CLUSTERS),
    World("True forecasts, 40 series of 125 days", _FORECAST, amounts, overlapping(40, 125, own=0.3)),
    World("Pass or fail, a slice as hard for a rival", SCORES | RIVAL, partial(grades, hardness=2)),
    World("Pass or fail, one harder benchmark", SCORES | {"benchmark": "task"}, benchmarks),
]
FAULTY = [
    World("Probabilities shuffled", BINARY, _shuffled, datasets=200),
    World("Probabilities shuffled, weighted", _WEIGHT, partial(oversampled, fault="shuffled")),
    World("Probabilities shuffled, 500 clusters", BINARY | CLUSTER, _shuffled, _CLUSTERS),
    World("Probabilities shuffled, 500 days", BINARY | TIME, _shuffled, _DAYS),
    World("A ranking shuffled", _RANKING, partial(points, fault="shuffled")),
    World("Log odds 1.2 too low", BINARY, partial(risks, fault="low")),
    World("An honest constant", BINARY, partial(risks, fault="constant")),
    World("An honest constant, 20,000 rows", BINARY, partial(risks, fault="constant"), independent(20_000)),
    World("Labels flipped", LABELS, partial(labels, is_flipped=True)),
    World("Class probabilities shuffled", _CLASSES, partial(classes, is_shuffled=True)),
    World("Label probabilities shuffled", _TAGS, partial(tags, is_shuffled=True)),
    World("Risks shuffled, with censoring", _SURVIVAL, partial(lifetimes, is_shuffled=True)),
    World("Numbers shuffled", REGRESSION, partial(amounts, noise="even", fault="shuffled")),
    World("Numbers too low by 0.8 of the noise", REGRESSION, partial(amounts, noise="even", fault="low")),
    World("Numbers in the wrong unit", REGRESSION, partial(amounts, fault="units")),
    World("Passes fall from 73% to 38%", SCORES, partial(grades, drop=1.5)),
    World("Passes fall from 73% to 27%, and a rival’s do not", SCORES | RIVAL, partial(grades, drop=2)),
]
WORLDS = {world.name: world for world in (*SOUND, *FAULTY)}


def rows_of(spot, frame):
    inside = np.ones(len(frame), bool)
    for each in spot.conditions:
        values = frame[each.column]
        if isinstance(each, Between):
            inside &= ~(values < (each.at_least if each.at_least is not None else -np.inf))
            inside &= values < (each.below if each.below is not None else np.inf)
        else:
            inside &= values.astype(str).isin(each.values)
    return np.asarray(inside)


def search(world, seed):
    """The spots that a report would give, and the cases."""
    cases = draw(seed, world.layout)
    card = {"name": world.name, "explore": [*NAMED, *NUMBERS]} | world.keys
    study, columns = prepare(*load_card(card), cases.frame.assign(**world.outcome(cases)))
    return [each for each in weak_spots(study, lay_ground(study, columns)) if isinstance(each, WeakSpot)], cases


def _claims(world, seed):
    spots, cases = search(world, seed)
    slices = [rows_of(spot, cases.frame) for spot in spots]
    shared = [np.count_nonzero(each & cases.planted) for each in slices]
    is_found = any(
        both >= FOUND * np.count_nonzero(each | cases.planted) for both, each in zip(shared, slices, strict=True)
    )
    return bool(spots), is_found


def measure(name, datasets=None):
    world = WORLDS[name]
    claims = [_claims(world, seed) for seed in range(1000, 1000 + (datasets or world.datasets))]
    reported, found = np.mean(claims, 0)
    return pd.DataFrame([{"is_faulty": world in FAULTY, "datasets": len(claims), "reported": reported, "found": found}])
