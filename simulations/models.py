"""For each task, made-up cases and a model of them whose quality can be set, from the best possible to useless."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from simulations import lines

ROWS, SERIES, HISTORY, AHEAD = 1000, 120, 16, 4


class Subject(NamedTuple):
    card: dict
    cases: Callable
    """From a generator and a scale: the columns that every model shares, and the signal that a model could know."""
    outputs: Callable
    """From those columns, the signal as a model sees it, and each row's noise: that model's columns."""
    rival: str | dict = "old_p"

    def draw(self, seed, noise=1.0, *, weak=1.0, useless=False, scale=1):
        """The model and its rival `old` are equally good. In group "a", their noise is `weak` times as large."""
        rng = np.random.default_rng([seed, scale, *self.card["task"].encode()])
        cases, signal = self.cases(rng, scale)
        frame = pd.DataFrame(cases)
        unit = frame.unit if "unit" in frame else frame.index
        frame["g"] = np.array(list("abcd"))[unit % 4]
        noises = noise * np.where(frame.g == "a", weak, 1)
        for prefix in ("", "old_"):
            seen = None if useless else signal
            frame = frame.assign(**{prefix + k: v for k, v in self.outputs(rng, frame, seen, noises).items()})
        return frame


def _blurred(rng, signal, noise, shape, spread):
    """A useless model sees a signal that has nothing to do with the cases."""
    return spread * rng.normal(size=shape) if signal is None else signal + noise * rng.normal(size=shape)


def _binary_cases(rng, scale):
    signal = 1.5 * rng.normal(size=ROWS * scale)
    return {"y": (rng.random(len(signal)) < expit(signal - 1)).astype(int)}, signal


def _binary(rng, frame, signal, noise):
    return {"p": expit(_blurred(rng, signal, noise, len(frame), 1.5) - 1)}


def _class_cases(rng, scale):
    signal = 2 * rng.normal(size=(3, ROWS * scale))
    return {"y": (signal + rng.gumbel(size=signal.shape)).argmax(0)}, signal


def _classes(rng, frame, signal, noise):
    return {f"p_{c}": p for c, p in enumerate(softmax(_blurred(rng, signal, noise, (3, len(frame)), 2), 0))}


def _label_cases(rng, scale):
    signal = 2 * rng.normal(size=(3, ROWS * scale))
    return {f"y_{c}": y.astype(int) for c, y in enumerate(rng.random(signal.shape) < expit(signal - 1))}, signal


def _labels(rng, frame, signal, noise):
    return {f"p_{c}": p for c, p in enumerate(expit(_blurred(rng, signal, noise, (3, len(frame)), 2) - 1))}


def _number_cases(rng, scale):
    signal = 3 * rng.normal(size=ROWS * scale)
    return {"y": 50 + signal + 2 * rng.normal(size=len(signal))}, signal


def _numbers(rng, frame, signal, noise):
    return {"p": 50 + _blurred(rng, signal, noise, len(frame), 3)}


def _series_cases(rng, scale):
    steps = np.tile(np.arange(HISTORY + AHEAD), SERIES * scale)
    columns, signal = {"unit": np.arange(len(steps)) // (HISTORY + AHEAD), "t": steps}, 3 * rng.normal(size=len(steps))
    columns |= {"part": np.where(steps < HISTORY, "train", "test"), "h": np.maximum(steps - HISTORY + 1, 1)}
    return columns | {"y": 50 + signal + 2 * rng.normal(size=len(steps))}, signal


def _forecasts(rng, frame, signal, noise):
    return {"p": 50 + _blurred(rng, signal, noise, len(frame), 4)}


def _followed_cases(rng, scale):
    signal = rng.normal(size=ROWS * scale)
    wait, left = rng.exponential(np.exp(3.4 - signal)), rng.uniform(0, 40, len(signal))
    return {"t": np.minimum(wait, left), "y": (wait <= left).astype(int)}, signal


def _risks(rng, frame, signal, noise):
    return {"p": -np.expm1(-12 * np.exp(_blurred(rng, signal, 0.6 * noise, len(frame), 1) - 3.4))}


def _item_cases(rng, scale):
    return {"capability": np.ones(ROWS * scale, int)}, rng.normal(size=ROWS * scale)


def _passes(rng, frame, ease, noise):
    """A useless model passes a quarter of the items, by chance."""
    chances = 0.25 if ease is None else 0.25 + 0.75 * expit(2 + ease - 0.5 * noise)
    return {"p": (rng.random(len(frame)) < chances).astype(int)}


def _document_cases(rng, scale):
    tokens = np.ceil(np.exp(5 + 0.8 * rng.normal(size=ROWS * scale)))
    return {"tokens": tokens}, 0.2 * rng.normal(size=len(tokens))


def _log_probabilities(rng, frame, hardness, noise):
    """A useless model does no better than a guess among 1,000 tokens."""
    surprise = np.log(1000) + 0.1 if hardness is None else 3 * np.exp(hardness + 0.04 * noise)
    return {"p": -frame.tokens * (surprise + 0.1 * rng.normal(size=len(frame)))}


def _verdicts(rng, frame, merit, noise):
    """A useless model is no better than the other side. The judge leans to the first answer."""
    lead = rng.normal(size=len(frame)) + (0 if merit is None else 1 + merit - 0.25 * noise)
    orders = {"p": lead + 0.3, "q": lead - 0.3}
    return {name: np.digitize(seen, [-0.2, 0.2]) - 1 for name, seen in orders.items()}


def _question_cases(rng, scale):
    return {"y": rng.zipf(1.3, ROWS * scale) % 5000}, rng.normal(size=ROWS * scale)


def _answers(rng, frame, ease, noise):
    """A useless model gives the answers to other questions."""
    is_known = False if ease is None else rng.random(len(frame)) < expit(1.5 + ease - 0.5 * noise)
    return {"p": np.where(is_known, frame.y, rng.zipf(1.3, len(frame)) % 5000)}


_FORECAST = {"truth": "y", "prediction": "p", "series": "unit", "horizon": "h", "split": "part"}
_JUDGED = {"sides": [1, -1], "tie": 0, "winner": "p", "winner_swapped": "q"}
_SUITE = {
    "capability": "capability",
    "test": "capability",
    "passed": "p",
    "baseline": {"value": 0.75},
    "acceptable": 0.5,
}
SUBJECTS = {
    subject.card["task"]: subject
    for subject in (
        Subject({"task": "binary", "truth": "y", "score": "p"}, _binary_cases, _binary),
        Subject({"task": "multiclass", "truth": "y", "scores": "p_*"}, _class_cases, _classes, "old_p_*"),
        Subject({"task": "multilabel", "truth": "y_*", "scores": "p_*"}, _label_cases, _labels, "old_p_*"),
        Subject({"task": "regression", "truth": "y", "prediction": "p"}, _number_cases, _numbers),
        Subject({"task": "forecast", **_FORECAST}, _series_cases, _forecasts),
        Subject({"task": "survival", "duration": "t", "status": "y", "horizons": {12: "p"}}, _followed_cases, _risks),
        Subject({"task": "scores", "score": "p", "baseline": {"value": 0.25}}, _item_cases, _passes),
        Subject(
            {"task": "perplexity", "logprob": "p", "tokens": "tokens", "baseline": {"value": 1000}},
            _document_cases,
            _log_probabilities,
        ),
        Subject(
            {"task": "pairwise", **_JUDGED}, _item_cases, _verdicts, {"column": "old_p", "winner_swapped": "old_q"}
        ),
        Subject({"task": "behaviour", **_SUITE}, _item_cases, _passes),
        Subject({"task": "text", "kind": "answer", "truth": "y", "prediction": "p"}, _question_cases, _answers),
        Subject(lines.RANKING, lines.query_cases, lines.rankings),
        Subject(lines.SPANS, lines.sentence_cases, lines.taggings),
    )
}
