"""Made-up predictions of several labels."""

import numpy as np
import pandas as pd
from scipy.special import expit
from support import task

CARD = {"truth": "is_*", "scores": "p_*"}
NAMES = ["blue", "green", "red"]
COLUMNS = CARD | {"threshold": 0.5}


def tagged(rows=500, seed=0):
    rng = np.random.default_rng(seed)
    chances = expit(rng.normal([0, -1, -2], 2, (rows, 3)))
    truth = pd.DataFrame(rng.random((rows, 3)) < chances, columns=["is_a", "is_b", "is_c"]).astype(int)
    return truth.join(pd.DataFrame(chances.round(3), columns=["p_a", "p_b", "p_c"])).assign(w=rng.integers(1, 5, rows))


def multilabel(frame, **keys):
    return task("multilabel", frame, **CARD | keys)


def made_up(rows=400, seed=0):
    """The truth, and two models' probabilities."""
    rng = np.random.default_rng(seed)
    odds = rng.normal([1, 0, -2], 2, (rows, 3))
    return rng.random((rows, 3)) < expit(odds), expit(odds).round(3), expit(odds + rng.normal(0, 2, (rows, 3))).round(3)


def as_columns(**arrays):
    return pd.DataFrame(
        {f"{key}_{name}": each[:, code] for key, each in arrays.items() for code, name in enumerate(NAMES)}
    )
