"""Made-up outcomes for the tasks other than binary and regression. Each comes with its card's keys."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr, softmax

from simulations.rows import Layout


def with_card(**keys):
    def attach(outcome):
        outcome.card = keys
        return outcome

    return attach


def several_classes(count, sharpness=1.0, skew=0.0):
    """The classes' shares fall by a factor of e^skew from the first to the last."""

    @with_card(task="multiclass", truth="y", scores="p_*", compare={"old": "old_*"}, threshold=[0.6], k=2)
    def outcome(layout: Layout) -> dict:
        logits = np.array([2 * layout.noise() - skew * code / (count - 1) for code in range(count)])
        truth = (softmax(logits, 0).cumsum(0)[:-1] < ndtr(layout.noise())).sum(0)
        models = {"p": sharpness * logits, "old": logits + [layout.noise() for _ in range(count)]}
        return {"y": truth} | {f"{m}_{c}": p for m, z in models.items() for c, p in enumerate(softmax(z, 0))}

    return outcome


@with_card(task="multilabel", truth="y_*", scores="p_*", compare={"old": "old_*"})
def several_labels(layout: Layout) -> dict:
    columns, shared = {}, layout.noise()
    for label, centre in enumerate((0, -0.5, -1, -1.5, -2.5)):
        odds = centre + shared + 1.5 * layout.noise()
        columns[f"y_{label}"] = (ndtr(layout.noise()) < expit(odds)).astype(int)
        columns |= {f"p_{label}": expit(odds), f"old_{label}": expit(odds + layout.noise())}
    return columns


def series_with_history(count, ahead, history=24):
    """Random walks of different sizes. The history is the training rows, and the time is only their order."""

    def layout(rng: Generator, scale: int) -> Layout:
        steps = np.tile(np.arange(history + ahead), count * scale)
        columns = {"unit": np.repeat(np.arange(count * scale), history + ahead), "t": steps}
        columns |= {"part": np.where(steps < history, "train", "test"), "h": np.maximum(steps - history + 1, 1)}
        return Layout(columns, lambda: rng.normal(size=len(steps)))

    return layout


def forecasts(ahead, history=24):
    keys = {"truth": "y", "prediction": "p", "series": "unit", "horizon": "h", "split": "part", "compare": ["old"]}

    @with_card(task="forecast", **keys, prediction_intervals={0.8: ["low", "high"]})
    def outcome(layout: Layout) -> dict:
        size, shocks, *errors = (layout.noise().reshape(-1, history + ahead) for _ in range(4))
        size = np.exp(0.5 * size[:, :1])
        truth = size * (60 + shocks.cumsum(1))
        ours = truth + 0.7 * size * (np.arange(history + ahead) >= history) * errors[0].cumsum(1) / 3
        columns = {
            "y": truth,
            "p": ours,
            "old": ours + 0.7 * size * errors[1],
            "low": ours - 2 * size,
            "high": ours + 2 * size,
        }
        return {name: values.ravel() for name, values in columns.items()}

    return outcome


@with_card(task="scores", score="p", compare=["old"])
def grades(layout: Layout) -> dict:
    merit = layout.noise()
    return {name: np.clip(np.round(3.8 + merit + 0.5 * layout.noise()), 1, 5) for name in ("p", "old")}


@with_card(task="scores", score="p", id="unit", k=5, compare=["old"], baseline={"value": 0.1})
def tries(layout: Layout) -> dict:
    ease = layout.noise()
    return {"p": ease > 0.3, "old": ease + 0.7 * layout.noise() > 0.6}


@with_card(task="perplexity", logprob="p", tokens="tokens", bytes="bytes", compare=["old"])
def documents(layout: Layout) -> dict:
    tokens = np.ceil(np.exp(5 + 0.8 * layout.noise()))
    surprise = 3 * np.exp(0.2 * layout.noise())
    columns = {"tokens": tokens, "bytes": np.ceil(tokens * (4 + 0.3 * layout.noise()))}
    return columns | {"p": -tokens * surprise, "old": -tokens * surprise * np.exp(0.05 + 0.05 * layout.noise())}


@with_card(
    task="pairwise",
    sides=[1, -1],
    tie=0,
    winner="p",
    winner_swapped="q",
    human="y",
    lengths=["a", "b"],
    compare={"old": {"column": "old", "winner_swapped": "old_q"}},
)
def verdicts(layout: Layout) -> dict:
    merit, lengths = 0.3 + layout.noise(), np.exp([5.2 + 0.4 * layout.noise(), 5 + 0.4 * layout.noise()]).round()
    judged = merit + 0.8 * np.log(lengths[0] / lengths[1])
    leads = {"p": judged + 0.3, "q": judged - 0.3, "y": merit, "old": merit + 0.1, "old_q": merit - 0.5}
    columns = {name: np.digitize(lead + 0.5 * layout.noise(), [-0.2, 0.2]) - 1 for name, lead in leads.items()}
    return columns | {"a": lengths[0], "b": lengths[1]}


@with_card(task="behaviour", capability="c", test="c", passed="p", compare=["old"])
def behaviours(layout: Layout) -> dict:
    hardness = layout.noise()
    return {"c": 1, "p": hardness < 1, "old": hardness + layout.noise() < 1}
