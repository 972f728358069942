"""How far streamed figures lie from those of the same rows in memory, as a share of their intervals' half-widths.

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
CLASSES = {"task": "multiclass", "truth": "kind", "prediction": "said", "confidence": "sure"}
PARTS = {"split": "part", "shift": {"column": "site", "reference": "home"}}
WORLDS = {
    "Usual": (BINARY, -3, 1.5),
    "Strong model": (BINARY, -20, 40),
    "Rare positives": (BINARY, -11, 2),
    "Weights and a rival": (BINARY | {"weight": "w", "compare": {"old": "old"}}, -3, 1.5),
    "Nearly the same rival": (BINARY | {"groups": ["g", "shop"], "compare": {"old": "twin"}}, -3, 1.5),
    "Clusters": (BINARY | {"cluster": "person"}, -3, 1.5),
    "Split and shift": (BINARY | PARTS | {"threshold": {"target": {"recall": 0.8}}}, -3, 1.5),
    "Time and a top share": (BINARY | {"time": "day", "threshold": {"top": 0.05}, "headline": "ks"}, -3, 1.5),
    "Rounded points": (BINARY | {"score": "points", "score_type": "ranking", "higher_means": "negative"}, -3, 1.5),
    "Many groups": (BINARY | {"groups": ["g", "shop"]}, -3, 1.5),
    "Regression": (REGRESSION, 0, 2),
    "Regression with a rival": (REGRESSION | PARTS | {"compare": {"old": "other"}, "headline": "median_ae"}, 0, 2),
    "Scores": ({"task": "scores", "score": "amount", "better": "higher"}, 0, 2),
    "Classes": (CLASSES, 2, 1.5),
    "Classes in many groups": (CLASSES | {"groups": ["g", "shop"]}, 2, 1.5),
}
"""A card, and the mean and the standard deviation of the log odds."""


def made_up(card, rows, centre, spread, rng):
    log_odds, person, kind = (
        rng.normal(centre, spread, rows),
        rng.integers(5000, size=rows),
        rng.integers(10, size=rows),
    )
    truth = rng.random(rows) < expit(log_odds + rng.normal(0, 0.2, 5000)[person])
    columns = {"y": truth.astype(int), "p": expit(log_odds), "old": expit(log_odds + rng.normal(0, 1, rows))}
    columns |= {"amount": 50 + log_odds + rng.standard_t(5, rows), "guess": 50 + log_odds, "sure": expit(log_odds)}
    columns |= {"kind": kind, "said": np.where(truth, kind, (kind + rng.integers(1, 10, rows)) % 10)}
    columns |= {"other": columns["guess"] + rng.normal(0, 1, rows), "points": (500 - 40 * log_odds).round(2)}
    columns |= {"g": rng.choice(["a", "b", "c"], rows, p=[0.6, 0.35, 0.05]), "shop": rng.geometric(0.2, rows)}
    columns |= {"w": rng.lognormal(0, 0.5, rows), "site": rng.choice(["home", "away"], rows)}
    columns["twin"] = expit(log_odds + rng.normal(0, 0.02, rows))
    # In memory, these would be noticed even where the card does not name them.
    if "cluster" in card:
        columns["person"] = person
    if "split" in card:
        columns["part"] = rng.choice(["train", "val", "test"], rows, p=[0.2, 0.1, 0.7])
    if "time" in card:
        columns["day"] = np.datetime64("2024-01-01") + rng.integers(200, size=rows)
    return pd.DataFrame(columns)


def figures(results):
    records = (*results.estimates, *results.differences, *results.gaps, *results.contrasts)
    return {(type(each), each.identity, getattr(each, "against", None)): each for each in records}


def name_of(record):
    """And whether it judges something that was fitted to the cells."""
    if "+" in record.model:
        return "recalibration", True
    if record.metric == "median_ae" and "baseline" in (record.model, getattr(record, "against", None)):
        return "the best constant", True
    return "gains table" if "top" in record.at else f"`{record.metric}`", False


def compare(card, path):
    """Each figure's largest error, the main intervals' widths beside those in memory, and what is missing."""
    whole, streamed = (evaluate(card, path, streams=streams) for streams in (False, True))
    ours, errors, widths, missing = figures(streamed), defaultdict(float), [], set()
    for key, exact in figures(whole).items():
        name = name_of(exact)
        if not (found := ours.get(key)):
            missing.add("some thresholds" if "threshold" in exact.at else f"`{exact.metric}`" if name[1] else name[0])
        elif found.low is not None and found.low < found.high:
            errors[name] = max(errors[name], 2 * abs(found.value - exact.value) / (found.high - found.low))
    for metric in whole.setup.key_metrics:
        exact, found = whole.estimate(metric), streamed.estimate(metric)
        widths.append((found.high - found.low) / (exact.high - exact.low))
    return errors, widths, missing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_head("World", "Worst", "Of fits", "Width of the main intervals", "Missing")
    for name, (keys, centre, spread) in WORLDS.items():
        if not re.search(options.pattern, name):
            continue
        card, rng = {"name": name, "groups": "g", **keys}, np.random.default_rng(options.seed)
        with tempfile.TemporaryDirectory() as folder:
            made_up(card, options.rows, centre, spread, rng).to_parquet(path := Path(folder, "rows.parquet"))
            errors, widths, missing = compare(card, path)
        worst, figure = max((error, figure) for (figure, is_fitted), error in errors.items() if not is_fitted)
        fits = ", ".join(f"{figure} {error:.0%}" for (figure, is_fitted), error in errors.items() if is_fitted)
        span = f"{min(widths):.2f} to {max(widths):.2f}"
        print_row(name, f"{figure} {worst:.2%}", fits or "None", span, ", ".join(sorted(missing)) or "None")


if __name__ == "__main__":
    main()
