"""Made-up predictions of several classes."""

import numpy as np
import pandas as pd
from scipy.special import softmax
from support import task

NAMES = ["ant", "bee", "cat", "dog", "emu"]
CARD = {"truth": "y", "scores": "p_*"}


def classified(rows=600, seed=0, names=NAMES, sharpness=1.0):
    rng = np.random.default_rng(seed)
    logits = rng.normal(0, 2, (rows, len(names))) - np.linspace(0, 2, len(names))
    truth = (softmax(logits, 1).cumsum(1)[:, :-1] < rng.random((rows, 1))).sum(1)
    frame = pd.DataFrame(softmax(sharpness * logits, 1), columns=[f"p_{name}" for name in names])
    said = np.array(names)[logits.argmax(1)]
    return frame.assign(y=np.array(names)[truth], said=said, w=rng.integers(1, 5, rows), g=rng.choice(["a", "b"], rows))


def multiclass(frame, **keys):
    return task("multiclass", frame, **CARD | keys)
