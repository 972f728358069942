"""Made-up rows past memory: the race against one DuckDB GROUP BY, and rows that are generated as they are read.

python -m benchmarks.large race PYTHON    the interpreter of an environment with peers/requirements.txt
python -m benchmarks.large generated
"""

import argparse
import json
import sys
import tempfile
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import expit

from benchmarks.jobs import BINARY, SHARES
from benchmarks.timing import EVALSHEET, elsewhere, in_turn, measure_together, print_head, print_row
from evalsheet import evaluate
from evalsheet.reading.table import Table
from evalsheet.streaming.batches import Batches, Unread
from evalsheet.streaming.pieces import BATCH_ROWS
from evalsheet.streaming.threads import on_threads

CARD = {"name": "Made-up rows", **BINARY}
PART_ROWS = 5_000_000


def made_up(start, rows, seed):
    """The binary job of jobs.py, with scores at full precision. The same arguments give the same rows."""
    rng = np.random.default_rng([seed, start])
    codes = {
        letter: np.repeat(np.arange(len(shares), dtype=np.int8), shares)[rng.integers(100, size=rows, dtype=np.int8)]
        for letter, shares in SHARES.items()
    }
    log_odds = rng.normal(-2.95, 1.5, rows)
    guess = log_odds + rng.standard_normal(rows) * np.where(codes["b"] == 4, 2.5, 0.4)
    columns = {"y_true": (rng.random(rows) < expit(log_odds)).astype(np.int8), "y_score": expit(guess)}
    for letter, shares in SHARES.items():
        names = [f"{letter}{at}" for at in range(len(shares))]
        columns[f"group_{letter}"] = pa.DictionaryArray.from_arrays(codes[letter], names)
    return pa.table(columns)


class Generated(Batches):
    def __init__(self, rows, seed):
        self.rows, self.seed = rows, seed

    def run(self, job, request):
        def tally(start):
            table = made_up(start, min(BATCH_ROWS, self.rows - start), self.seed)
            return job.tally(Table("made-up rows", dict(zip(table.column_names, table.columns, strict=True))))

        return reduce(job.add, on_threads(tally, range(0, self.rows, BATCH_ROWS)))

    def describe(self):
        return Unread("made-up rows", {}, "generated as they were read, and not hashed", rows=self.rows)


def save_parts(folder, rows, seed):
    (folder / "parts").mkdir()
    for start in range(0, rows, PART_ROWS):
        pq.write_table(made_up(start, min(PART_ROWS, rows - start), seed), folder / f"parts/{start:012}.parquet")
    (folder / "card.yaml").write_text(json.dumps(CARD | {"predictions": "parts"}))


def write_generated(folder, rows, seed):
    results = evaluate(CARD, Generated(rows, seed))
    assert results.setup.n == rows
    results.write(folder, "html,json")


def race(folder, python, rows, seed, rounds):
    elsewhere(save_parts, folder, rows, seed)
    ours = *EVALSHEET, "report", folder / "card.yaml", "--out", folder / "out", "--format", "html,json"
    theirs = python, Path(__file__).with_name("peers") / "run_duckdb.py", folder / "parts"
    costs = in_turn([ours, theirs], rounds, measure=measure_together)
    print_head(f"{rows:,} rows", "Seconds", "Times as long", "MiB, all processes")
    for title, cost in zip(("HTML and JSON", "DuckDB's GROUP BY"), costs, strict=True):
        print_row(title, f"{cost.seconds:.1f}", f"{cost.seconds / costs[1].seconds:.1f}", f"{cost.mebibytes:,.0f}")


def generated(folder, rows, seed):
    program = f"from benchmarks.large import write_generated; write_generated({str(folder)!r}, {rows}, {seed})"
    cost = measure_together(sys.executable, "-c", program)
    print_head("Rows, generated in each pass", "Seconds", "MiB")
    print_row(f"{rows:,}", f"{cost.seconds:.0f}", f"{cost.mebibytes:,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["race", "generated"])
    parser.add_argument("python", nargs="?", default=sys.executable)
    parser.add_argument("--rows", type=int, help="100,000,000 for the race, and 1,000,000,000 generated")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.job == "race":
            race(Path(folder), options.python, options.rows or 10**8, options.seed, options.rounds)
        else:
            generated(Path(folder), options.rows or 10**9, options.seed)


if __name__ == "__main__":
    main()
