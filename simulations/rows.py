"""Made-up predictions. A layout says how rows are tied together, and an outcome says what is predicted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtr, stdtrit

from evalsheet.pipeline import prepare
from evalsheet.tasks.loading import load_card

OVERLAP = 21


def prepared(card, frame):
    return prepare(*load_card(card), frame)[0]


class Layout(NamedTuple):
    columns: dict
    noise: Callable[[], np.ndarray]
    """A fresh standard normal value for each row, with the layout's dependence."""


def independent(rows):
    def layout(rng: Generator, scale: int) -> Layout:
        return Layout({}, lambda: rng.normal(size=rows * scale))

    return layout


def clustered(clusters, size, correlation=0.4, uneven=False):
    def layout(rng: Generator, scale: int) -> Layout:
        count = clusters * scale
        unit = np.repeat(np.arange(count), rng.geometric(1 / size, count) if uneven else size)

        def noise():
            return correlation**0.5 * rng.normal(size=count)[unit] + (1 - correlation) ** 0.5 * rng.normal(
                size=len(unit)
            )

        return Layout({"unit": unit}, noise)

    return layout


def overlapping(series, days, common=0.5, own=0.0):
    """Each day's value sums the next 21 days' shocks. `common` of them hit every series; `own` never changes."""

    def layout(rng: Generator, scale: int) -> Layout:
        def noise():
            shocks = rng.normal(size=(scale, series + 1, days + OVERLAP))
            mixed = common**0.5 * shocks[:, :1] + (1 - common) ** 0.5 * shocks[:, 1:]
            sums = lfilter(np.ones(OVERLAP) / OVERLAP**0.5, 1, mixed)[..., OVERLAP:]
            return ((1 - own) ** 0.5 * sums + own**0.5 * rng.normal(size=(scale, series, 1))).ravel()

        dates = np.datetime64("2024-01-01") + np.tile(np.arange(days), scale * series)
        return Layout({"date": dates, "unit": np.repeat(np.arange(scale * series), days)}, noise)

    return layout


def dated(rows, days):
    """Dates that mean nothing."""

    def layout(rng: Generator, scale: int) -> Layout:
        dates = np.datetime64("2024-01-01") + rng.integers(days, size=rows * scale)
        return Layout({"date": dates}, lambda: rng.normal(size=rows * scale))

    return layout


def classes(centre=-0.8, spread=1.5, sharpness=1.0):
    """The model `p` is calibrated at a sharpness of 1. Its rival `old` is noisier."""

    def outcome(layout: Layout) -> dict:
        log_odds = centre + spread * layout.noise()
        truth = logit(ndtr(layout.noise())) < log_odds
        rival = log_odds + 0.7 * spread * layout.noise()
        return {"y": truth.astype(int), "p": expit(sharpness * log_odds), "old": expit(rival)}

    return outcome


ERRORS = {
    "normal": lambda layout: layout.noise(),
    "skewed": lambda layout: np.exp(layout.noise()) - 1.5,
    "heavy": lambda layout: stdtrit(3, ndtr(layout.noise())),
    "stormy": lambda layout: np.exp(0.7 * layout.noise()) * layout.noise(),
}


def numbers(errors="normal"):
    def outcome(layout: Layout) -> dict:
        prediction = 100 + 8 * layout.noise()
        truth = prediction + 3 * ERRORS[errors](layout)
        columns = {"y": truth, "p": prediction, "old": prediction + 2 * layout.noise()}
        return columns | {"low": prediction - 4, "high": prediction + 4}

    return outcome


@dataclass(frozen=True)
class World:
    name: str
    layout: Callable[[Generator, int], Layout]
    outcome: Callable[[Layout], dict]
    keys: dict = field(default_factory=dict)
    """For the card."""
    extra: Callable[[pd.DataFrame, Generator], dict] = lambda frame, rng: {}
    """Further columns, or replacements."""
    is_bootstrapped: bool = True
    """Whether the usual row bootstrap is run beside it, which takes longer than all the rest."""

    records: Callable | None = None
    """From a study: the records to check in place of the usual ones, each after the words that end its name."""

    def draw(self, seed: int, scale: int = 1) -> pd.DataFrame:
        rng = np.random.default_rng([seed, scale, *self.name.encode()])
        layout = self.layout(rng, scale)
        frame = pd.DataFrame(layout.columns | self.outcome(layout))
        return frame.assign(**self.extra(frame, rng))

    def card(self, frame: pd.DataFrame) -> dict:
        if own := getattr(self.outcome, "card", None):
            return {"name": self.name, **own, **self.keys}
        task = {"task": "regression", "prediction": "p"} if "low" in frame else {"task": "binary", "score": "p"}
        return {"name": self.name, "truth": "y", **task, **self.keys}


def uneven_weights(frame, rng):
    return {"w": np.exp(0.8 * rng.normal(size=len(frame)))}


def weights_by_outcome(frame, rng):
    """As when the positives were oversampled."""
    return {"w": np.where(frame.y == 1, 1.0, 6.0)}
