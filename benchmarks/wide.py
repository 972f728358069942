"""Every task and analysis, at one size and at ten times that, through the command and through Python.

python -m benchmarks.wide [PATTERN] [--seed N]
"""

import argparse
import re
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.timing import EVALSHEET, elsewhere, measure, print_head, print_row, save

JOBS = [
    ("binary", "rows", 1_000_000, "csv"),
    ("binary", "rows", 1_000_000, "parquet"),
    ("binary", "rows", 1_000_000, "jsonl"),
    ("binary", "rows", 500_000, "xlsx"),
    *(
        (name, "rows", 1_000_000, "csv")
        for name in ("distinct_scores", "heavy_ties", "rare_positives", "weights", "dates_and_splits", "folds", "shift")
    ),
    ("clusters", "clusters", 100_000, "csv"),
    ("subgroups", "groups", 600, "csv"),
    ("intersections", "groups", 4096, "csv"),
    ("top_share", "rows", 1_000_000, "csv"),
    ("rivals", "rivals", 10, "csv"),
    ("regression", "rows", 1_000_000, "csv"),
    ("regression_subgroups", "groups", 600, "csv"),
    ("quantiles", "rows", 1_000_000, "csv"),
    ("multiclass", "rows", 1_000_000, "csv"),
    ("classes", "classes", 1_000, "parquet"),
    ("classes_as_labels", "classes", 20_000, "csv"),
    ("classes_in_groups", "classes", 5_000, "csv"),
    ("ordered_classes", "rows", 1_000_000, "csv"),
    ("labels", "labels", 200, "csv"),
    ("series", "series", 100_000, "csv"),
    ("survival", "rows", 1_000_000, "csv"),
    ("suite", "benchmarks", 200, "csv"),
    ("ranking", "queries", 20_000, "csv"),
    ("spans", "tokens", 2_000_000, "csv"),
    ("translations", "segments", 50_000, "csv"),
    *((name, "rows", 1_000_000, "csv") for name in ("graded_items", "perplexity", "pairwise", "behaviour")),
]
"""A function in jobs.py, what its size counts, the larger size, and the format of its files."""
ARCHIVE_SIZES = 20, 200
_FORMATS = {"csv": "", "parquet": ", Parquet", "jsonl": ", JSON Lines", "xlsx": ", xlsx"}


def through_python(card):
    """Seconds in `evaluate`, once an example has imported the libraries."""
    import evalsheet

    evalsheet.evaluate(Path(__file__).parents[1] / "examples/loan-default/card.yaml")
    start = time.perf_counter()
    evalsheet.evaluate(card)
    return time.perf_counter() - start


def time_a_job(name, unit, size, suffix, folder, seed):
    cards = [elsewhere(save, name, each, folder / str(each), suffix, seed) for each in (size // 10, size)]
    small, large = (measure(*EVALSHEET, "report", c, "--out", c.parent / "out", "--format", "html,json") for c in cards)
    seconds = small.seconds, large.seconds, *(elsewhere(through_python, card) for card in cards)
    title = name.replace("_", " ").capitalize() + _FORMATS[suffix]
    print_row(title, f"{size:,} {unit}", *(f"{each:.1f}" for each in seconds), f"{large.mebibytes:,.0f}")


def time_an_archive(folder, seed):
    card, first = elsewhere(save, "binary", 1_000_000, folder, "csv", seed), folder / "archive/0"
    measure(*EVALSHEET, "report", card, "--out", first)
    commands = {
        "`render`, to HTML, PDF and JSON": ("render", first, "--out", folder / "again"),
        **{
            f"`render`, to {name}": ("render", first, "--out", folder / "again", "--format", name)
            for name in ("xlsx", "docx", "figures", "brief", "md,hf")
        },
        "`verify`": ("verify", first),
        "`verify --inputs`": ("verify", first, "--inputs", card),
        "`init`": ("init", folder / "predictions.csv", "--out", folder / "guess.yaml"),
    }
    print_head("Command, on the binary job of 1,000,000 rows", "Seconds")
    for title, arguments in commands.items():
        print_row(title, f"{measure(*EVALSHEET, *arguments).seconds:.1f}")
    for size in ARCHIVE_SIZES:
        for number in range(1, size):
            shutil.copytree(first, first.with_name(str(number)), dirs_exist_ok=True)
        print_row(f"`index`, over {size} reports", f"{measure(*EVALSHEET, 'index', first.parent).seconds:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the jobs that match, or `archive`")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_head("Job", "Size", "Command, a tenth", "Command", "Python, a tenth", "Python", "MiB")
    for job in JOBS:
        if re.search(options.pattern, f"{job[0]} {job[-1]}"):
            with tempfile.TemporaryDirectory() as folder:
                time_a_job(*job, Path(folder), options.seed)
    if re.search(options.pattern, "archive"):
        with tempfile.TemporaryDirectory() as folder:
            time_an_archive(Path(folder), options.seed)


if __name__ == "__main__":
    main()
