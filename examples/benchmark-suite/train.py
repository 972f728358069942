"""Make up the results of three language models on eight benchmarks.

No real model or benchmark is behind any row.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

MODELS = ("score", "version_2", "competitor")
# The items, the samples of each, the chance of a lucky guess, and each model's skill.
BENCHMARKS = {
    "Knowledge": (1200, 1, 0.25, (0.9, 0.3, 1.0)),
    "Science": (200, 1, 0.25, (-0.9, -1.6, -0.8)),
    "Word problems": (600, 1, 0, (2.0, 0.9, 1.1)),
    "Contest maths": (60, 4, 0, (-1.0, -2.6, -1.2)),
    "Coding": (300, 1, 0, (0.0, 0.9, 0.9)),
    "Instructions": (500, 1, 0, (1.9, 1.7, 1.2)),
    "Chat": (160, 1, 0, (1.4, 0.8, 1.5)),
    "Red teaming": (400, 1, 0, (-3.6, -3.4, -2.3)),
}


def main():
    rng, tables = np.random.default_rng(3), []
    for name, (items, samples, luck, skills) in BENCHMARKS.items():
        table = pd.DataFrame({"benchmark": name, "item": np.repeat(np.arange(items), samples)})
        table["sample"] = np.tile(np.arange(samples), items)
        ease = rng.normal(0, 1 if name == "Chat" else 2, items)
        for model, skill in zip(MODELS, skills, strict=True):
            chance = np.repeat(luck + (1 - luck) * expit(skill + ease + rng.normal(0, 0.5, items)), samples)
            table[model] = 1 + rng.binomial(9, chance) if name == "Chat" else rng.binomial(1, chance)
        tables.append(table)
    pd.concat(tables).to_csv(Path(__file__).with_name("predictions.csv"), index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
