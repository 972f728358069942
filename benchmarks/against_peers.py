"""The binary job against Evidently and rapidstats, the survival job against lifelines, and ten million rows.

python -m benchmarks.against_peers PYTHON    the interpreter of an environment with peers/requirements.txt
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.timing import EVALSHEET, elsewhere, in_turn, print_head, print_row, save

RACES = [
    ("html", 10_000, "evidently"),
    ("html", 1_000_000, "evidently"),
    ("html,pdf,json", 10_000, "evidently"),
    ("json", 10_000, "rapidstats"),
    ("json", 100_000, "rapidstats"),
    ("json", 1_000_000, "lifelines"),
]
JOB_OF = {"evidently": "binary", "rapidstats": "binary", "lifelines": "survival"}


def report(card, formats):
    return *EVALSHEET, "report", card, "--out", card.parent / "out", "--format", formats


def race(python, folder, rounds, seed):
    print_head("Our run", "Rows", "Peer", "Ours, s", "Theirs, s", "Times as fast")
    for formats, rows, peer in RACES:
        card = elsewhere(save, JOB_OF[peer], rows, folder / f"{JOB_OF[peer]}{rows}", "csv", seed)
        script = Path(__file__).with_name("peers") / f"run_{peer}.py"
        ours, theirs = in_turn([report(card, formats), (python, script, card.with_name("predictions.csv"))], rounds)
        figures = (f"{each:.2f}" for each in (ours.seconds, theirs.seconds, theirs.seconds / ours.seconds))
        print_row(formats.upper().replace(",", ", "), f"{rows:,}", peer, *figures)


def grow(folder, rounds, seed):
    print_head("HTML and JSON from", "1,000,000 rows, s", "10,000,000 rows, s", "Ratio", "MiB")
    for suffix in ("csv", "parquet"):
        cards = [elsewhere(save, "binary", rows, folder / f"{suffix}{rows}", suffix, seed) for rows in (10**6, 10**7)]
        small, large = in_turn([report(card, "html,json") for card in cards], rounds)
        figures = (f"{each:.1f}" for each in (small.seconds, large.seconds, large.seconds / small.seconds))
        print_row(suffix, *figures, f"{large.mebibytes:,.0f}")


def answer(folder, rounds):
    card = folder / "slip.yaml"
    card.write_text("name: A slip\ntask: binary\ntruht: y\n")
    costs = in_turn([(*EVALSHEET, "--help"), report(card, "html,pdf,json")], rounds, exits=(0, 2))
    print_head("Quick answer", "Seconds")
    for title, cost in zip(("`--help`", "An error in the card"), costs, strict=True):
        print_row(title, f"{cost.seconds:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        race(options.python, Path(folder), options.rounds, options.seed)
        grow(Path(folder), options.rounds, options.seed)
        answer(Path(folder), options.rounds)


if __name__ == "__main__":
    main()
