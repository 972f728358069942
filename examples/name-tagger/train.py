"""Make up sentences, fit a tagger and a look-up table to some, and save their tags for the rest.

No real text or person is behind any row.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

TRAINING, TEST = 1500, 600
CUES = {"PER": ["ask", "with", "from"], "ORG": ["at", "with", "joined"], "LOC": ["in", "from", "at"]}
ENDINGS = {"PER": ["a", "son", "o"], "ORG": ["ex", "co", "o"], "LOC": ["ton", "ia", "a"]}
FILLERS = "the we met a report said today will new order team sent call after and".split()  # noqa: SIM905


def make_sentences(rng):
    """A name often follows a telling word, and has a telling end. In chat, it seldom has its capital."""
    stems = ["".join(rng.choice(list("aeiklmnrstu"), 4)) for _ in range(250)]
    for source in rng.choice(["email", "chat"], TRAINING + TEST, p=[0.7, 0.3]):
        tagged = []
        for kind in rng.choice(list(CUES), rng.integers(4), p=[0.5, 0.2, 0.3]):
            tagged += [(word, "O") for word in rng.choice(FILLERS, rng.integers(1, 5))]
            tagged += [(rng.choice(CUES[kind]), "O")] * (rng.random() < 0.8)
            for prefix in "BI"[: rng.integers(1, 3)]:
                word = rng.choice(stems) + rng.choice(ENDINGS[kind], p=[0.45, 0.45, 0.1])
                tagged.append((word if source == "chat" and rng.random() < 0.7 else word.title(), f"{prefix}-{kind}"))
        plain = [*FILLERS, *FILLERS, *(stem + "a" for stem in stems[:10])]
        yield source, tagged + [(word, "O") for word in rng.choice(plain, rng.integers(2, 7))]


def main():
    sentences = enumerate(make_sentences(np.random.default_rng(0)))
    rows = [(number, source, *token) for number, (source, tagged) in sentences for token in tagged]
    frame = pd.DataFrame(rows, columns=["sentence", "source", "token", "truth"])
    before = frame.groupby("sentence").token.shift(fill_value="")
    clues = {"word": frame.token, "end": frame.token.str[-2:], "capital": frame.token.str.istitle()}
    features = pd.DataFrame(clues | {"before": before, "end before": before.str[-2:]})
    is_training = frame.sentence < TRAINING
    tagger = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=500))
    tagger.fit(features[is_training].to_dict("records"), frame.truth[is_training])
    seen = frame[is_training].groupby(frame.token.str.lower()).truth.agg(lambda tags: tags.mode()[0])
    frame["prediction"] = tagger.predict(features.to_dict("records"))
    frame["lookup"] = frame.token.str.lower().map(seen).fillna("O")
    frame[~is_training].to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
