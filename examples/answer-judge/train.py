"""Make up a judge's verdicts between two assistants. It likes long answers, and the one that it reads first.

No real model, judge or person is behind any row. The column that stands for human labels is simulated too.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PAIRS, LABELLED = 600, 300


def verdict(lead):
    return np.select([lead > 0.25, lead < -0.25], ["new", "old"], "tie")


def main():
    rng = np.random.default_rng(5)
    topic = rng.choice(["writing", "maths", "advice"], PAIRS)
    lengths = np.exp(rng.normal([[5.6], [5.3]], 0.4, (2, PAIRS))).round()
    merit = rng.normal(np.where(topic == "maths", -0.5, 0.45), 1.2)
    judged = merit + 0.9 * np.log(lengths[0] / lengths[1])
    pairs = {
        "topic": topic,
        "new_first": verdict(judged + 0.35 + rng.normal(0, 0.5, PAIRS)),
        "old_first": verdict(judged - 0.35 + rng.normal(0, 0.5, PAIRS)),
        "human": np.where(np.arange(PAIRS) < LABELLED, verdict(merit + rng.normal(0, 0.5, PAIRS)), ""),
        "new_length": lengths[0].astype(int),
        "old_length": lengths[1].astype(int),
    }
    pd.DataFrame(pairs).to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
