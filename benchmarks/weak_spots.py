"""A million rows with 30 further columns: the JSON report with and without the search for weak spots.

python -m benchmarks.weak_spots [--rows N] [--rounds N]
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd
from scipy.special import expit

from benchmarks import jobs
from benchmarks.timing import EVALSHEET, elsewhere, in_turn, print_head, print_row


def wide(rows, rng):
    """Twenty columns of numbers and ten of names. Three slices are at fault, so the search runs as long as it can."""
    frame = pd.DataFrame({f"amount_{at}": rng.normal(50, 15, rows).round(2) for at in range(20)})
    for at in range(10):
        levels = [f"level {level}" for level in range(3 + 2 * at)]
        frame[f"kind_{at}"] = pd.Categorical.from_codes(rng.integers(len(levels), size=rows), levels)
    log_odds = rng.normal(-1, 1.5, rows)
    said = log_odds.copy()
    for at in range(3):
        inside = (frame[f"kind_{at}"] == "level 0") & (frame[f"amount_{at}"] >= 65)
        said[inside] = rng.permutation(said[inside])
    frame = frame.assign(y=rng.binomial(1, expit(log_odds)), p=expit(said).round(6))
    return frame, {"task": "binary", "truth": "y", "score": "p"}


def save(folder, rows):
    """The plain card, and the one that explores."""
    plain, exploring = jobs.save(wide, rows, folder), folder / "exploring.yaml"
    exploring.write_text(json.dumps(json.loads(plain.read_text()) | {"explore": "all"}))
    return plain, exploring


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        cards, out = elsewhere(save, Path(name), options.rows), Path(name) / "out"
        commands = [(*EVALSHEET, "report", card, "--out", out / card.stem, "--format", "json") for card in cards]
        plain, exploring = in_turn(commands, options.rounds)
        found = len(json.loads((out / "exploring/results.json").read_text())["weak_spots"])
    print_head("Rows", "Plain, s", "Exploring, s", "Times as long", "Plain, MiB", "Exploring, MiB", "Weak spots")
    times = (f"{each:.1f}" for each in (plain.seconds, exploring.seconds, exploring.seconds / plain.seconds))
    print_row(f"{options.rows:,}", *times, f"{plain.mebibytes:,.0f}", f"{exploring.mebibytes:,.0f}", found)


if __name__ == "__main__":
    main()
