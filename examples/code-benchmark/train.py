"""Make up the results of two code models, with ten samples of each problem, as JSON Lines with nested fields.

No real model or benchmark is behind any row.
"""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit

PROBLEMS, SAMPLES = 180, 10
TOPICS = {"strings": 1.0, "arithmetic": 0.4, "graphs": -1.8}


def main():
    rng, lines = np.random.default_rng(4), []
    for problem in range(PROBLEMS):
        topic = list(TOPICS)[problem % len(TOPICS)]
        ease = TOPICS[topic] + rng.normal(0, 2.2)
        chances = {"new": expit(ease), "old": expit(ease - 0.7 + rng.normal())}
        for _ in range(SAMPLES):
            passed = {model: bool(rng.random() < chance) for model, chance in chances.items()}
            lines.append(json.dumps({"problem": problem, "doc": {"topic": topic}, "passed": passed}) + "\n")
    Path(__file__).with_name("predictions.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
