"""Made-up tags."""

import numpy as np
import pandas as pd

TOKENS = {"sentence": "s", "truth": "y", "prediction": "p"}


def tagged(sentences=120, prefixes="BI", seed=0):
    """A row for each token. The tags are drawn one by one, so every ill-formed sequence occurs."""
    rng = np.random.default_rng(seed)
    sentence = np.repeat(np.arange(sentences), rng.integers(1, 14, sentences))
    tags = [f"{prefix}-{kind}" for prefix in prefixes for kind in ("PER", "LOC", "WORK-OF-ART")]
    tags += ["O"] * len(tags)
    frame = pd.DataFrame(
        {"s": sentence, "y": rng.choice(tags, len(sentence)), "g": np.where(sentence % 2, "odd", "even")}
    )
    for name, slips in (("p", 0.15), ("old", 0.4)):
        frame[name] = np.where(rng.random(len(frame)) < slips, rng.choice(tags, len(frame)), frame.y)
    return frame


def as_lists(frame, *names):
    return [frame.groupby("s", sort=False)[name].agg(list).tolist() for name in names]
