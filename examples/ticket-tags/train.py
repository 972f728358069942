"""Make up support tickets as bags of words, train a tagger on them, and save its predictions.

No real customer is behind any row.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

TAGS = {"billing": 0.35, "delivery": 0.3, "login": 0.2, "refund": 0.12, "urgent": 0.08, "security": 0.04}
TICKETS, WORDS = 5000, 120


def main():
    rng = np.random.default_rng(2)
    tags = rng.random((TICKETS, len(TAGS))) < list(TAGS.values())
    channel = rng.choice(["email", "chat"], TICKETS)
    topics = rng.dirichlet(np.full(WORDS, 0.4), len(TAGS))
    length = np.where(channel == "chat", 9, 22)[:, None]
    words = rng.poisson(length * (tags @ topics + 2 / WORDS))
    part = np.repeat(["train", "validation", "test"], [2500, 1000, 1500])
    tickets = pd.DataFrame({"part": part, "channel": channel})
    for name, truth in zip(TAGS, tags.T, strict=True):
        model = LogisticRegression(C=0.2, max_iter=1000).fit(words[part == "train"], truth[part == "train"])
        tickets[f"is_{name}"], tickets[f"p_{name}"] = truth.astype(int), model.predict_proba(words)[:, 1].round(3)
    tickets[part != "train"].to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
