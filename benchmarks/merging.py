"""How far streamed figures lie from those of the same rows in memory, as a share of the interval's half-width.

python -m benchmarks.merging [PATTERN]
"""

import argparse
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.timing import print_head, print_row
from evalsheet.pipeline import evaluate

BINARY = {"task": "binary", "truth": "y", "score": "p"}
REGRESSION = {"task": "regression", "truth": "amount", "prediction": "guess"}
WORLDS = {
    "Usual": (BINARY, -3, 1.5),
    "Strong model": (BINARY, -20, 40),
    "Rare positives": (BINARY, -11, 2),
    "Weights and a rival": (BINARY | {"weight": "w", "compare": {"old": "old"}}, -3, 1.5),
    "Clusters": (BINARY | {"cluster": "person"}, -3, 1.5),
    "Regression": (REGRESSION, 0, 2),
    "Scores": ({"task": "scores", "score": "amount", "better": "higher"}, 0, 2),
    "Classes": ({"task": "multiclass", "truth": "kind", "prediction": "said", "confidence": "sure"}, 2, 1.5),
}
"""A card, and the mean and the standard deviation of the log odds."""


def made_up(rows, centre, spread, rng):
    log_odds, person, kind = (
        rng.normal(centre, spread, rows),
        rng.integers(5000, size=rows),
        rng.integers(10, size=rows),
    )
    truth = rng.random(rows) < expit(log_odds + rng.normal(0, 0.2, 5000)[person])
    columns = {"y": truth.astype(int), "p": expit(log_odds), "old": expit(log_odds + rng.normal(0, 1, rows))}
    columns |= {"amount": 50 + log_odds + rng.standard_t(5, rows), "guess": 50 + log_odds, "sure": expit(log_odds)}
    columns |= {"kind": kind, "said": np.where(truth, kind, (kind + rng.integers(1, 10, rows)) % 10)}
    groups = {"g": rng.choice(["a", "b", "c"], rows, p=[0.6, 0.35, 0.05])}
    return pd.DataFrame(columns | groups | {"person": person, "w": rng.lognormal(0, 0.5, rows)})


def compare(card, path):
    """Each figure's largest error in any slice, the intervals' widths beside those in memory, and what is missing."""
    whole, streamed = (evaluate(card, path, streams=streams) for streams in (False, True))
    ours, errors, widths = {each.identity: each for each in streamed.estimates}, defaultdict(float), []
    missing = set()
    for exact in (each for each in whole.estimates if each.model == "model"):
        found, name = ours.get(exact.identity), "gains table" if "top" in exact.at else f"`{exact.metric}`"
        if not found:
            missing.add("some thresholds" if "threshold" in exact.at else name)
        elif exact.low is not None and exact.low < exact.high:
            errors[name] = max(errors[name], 2 * abs(found.value - exact.value) / (exact.high - exact.low))
            if exact.metric in whole.setup.key_metrics and not exact.at:
                widths.append((found.high - found.low) / (exact.high - exact.low))
    return errors, widths, missing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    print_head("World", "Over 1%", "Worst of the rest", "Width of the main intervals", "Missing")
    for name, (keys, centre, spread) in WORLDS.items():
        if not re.search(options.pattern, name):
            continue
        card, frame = {"name": name, "groups": "g", **keys}, made_up(options.rows, centre, spread, rng)
        with tempfile.TemporaryDirectory() as folder:
            frame.drop(columns=[] if "cluster" in card else "person").to_parquet(path := Path(folder, "rows.parquet"))
            errors, widths, missing = compare(card, path)
        over = ", ".join(f"{figure} {error:.1%}" for figure, error in errors.items() if error > 0.01)
        rest = max(error for error in errors.values() if error <= 0.01)
        span = f"{min(widths):.2f} to {max(widths):.2f}"
        print_row(name, over or "None", f"{rest:.2%}", span, ", ".join(sorted(missing)) or "None")


if __name__ == "__main__":
    main()
