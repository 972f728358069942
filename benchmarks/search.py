"""A TREC run of 1,000 results for each query: our JSON report with its intervals, against pytrec_eval's bare means.

python -m benchmarks.search PYTHON    the interpreter of an environment with pytrec-eval-terrier
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.timing import EVALSHEET, elsewhere, in_turn, print_head, print_row

DEPTH, PASSAGES = 1000, 8_800_000


def save(folder, queries, seed=0):
    """Shaped like MS MARCO's passages. A few items are judged for each query, most of them near the top."""
    rng, places = np.random.default_rng(seed), np.arange(1, DEPTH + 1)
    with (folder / "run.txt").open("w") as run, (folder / "qrels.txt").open("w") as qrels:
        for query in range(queries):
            *items, missed = rng.choice(PASSAGES, DEPTH + 1, replace=False).tolist()
            scores = np.sort(rng.gamma(9, 1.5, DEPTH))[::-1].tolist()
            lines = zip(items, places.tolist(), scores, strict=True)
            run.writelines(f"{query} Q0 P{item} {place} {score:.4f} made_up\n" for item, place, score in lines)
            judged = [*np.compress(rng.random(DEPTH) < 0.6 / places, items), missed]
            qrels.writelines(f"{query} 0 P{item} {rng.integers(4)}\n" for item in judged)
    card = folder / "card.yaml"
    card.write_text("name: Search\ntask: ranking\npredictions: run.txt\nqrels: qrels.txt\nk: [10, 100]\n")
    return card


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--queries", type=int, default=7000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        card = elsewhere(save, Path(name), options.queries)
        report = *EVALSHEET, "report", card, "--out", card.parent / "out", "--format", "json"
        peer = options.python, Path(__file__).with_name("peers") / "run_pytrec_eval.py", name
        ours, theirs = in_turn([report, peer], options.rounds)
    print_head("Queries", "Ours, s", "pytrec_eval, s", "Times as fast", "Ours, MiB", "pytrec_eval, MiB")
    times = (f"{each:.2f}" for each in (ours.seconds, theirs.seconds, theirs.seconds / ours.seconds))
    print_row(f"{options.queries:,}", *times, f"{ours.mebibytes:,.0f}", f"{theirs.mebibytes:,.0f}")


if __name__ == "__main__":
    main()
