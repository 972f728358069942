"""Made-up rows, and the two ways to evaluate them."""

import pickle
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit

from evalsheet import evaluate
from evalsheet.reading.table import Table
from evalsheet.streaming.batches import Batches, Unread
from tests.support import REGRESSION

ROWS = 20_000
SCORES = {"name": "Test", "task": "scores", "score": "amount", "better": "higher"}
MULTICLASS = {"name": "Test", "task": "multiclass", "truth": "kind", "prediction": "said", "confidence": "sure"}
NUMBERS = REGRESSION | {"truth": "amount", "prediction": "guess"}


@cache
def rows(centre=-1.5, spread=1.5):
    rng = np.random.default_rng(0)
    log_odds, person = rng.normal(centre, spread, ROWS), rng.integers(1500, size=ROWS)
    own, kind, sure = rng.normal(size=1500)[person], rng.integers(3, size=ROWS), rng.uniform(0.4, 1, ROWS)
    return pd.DataFrame(
        {
            "y": (rng.random(ROWS) < expit(log_odds + own)).astype(int),
            "p": expit(log_odds),
            "old": expit(log_odds + rng.normal(0, 1, ROWS)),
            "g": rng.choice(["a", "b", "few", "fewer"], ROWS, p=[0.6, 0.3985, 0.0013, 0.0002]),
            "age": rng.integers(18, 90, ROWS),
            "w": rng.lognormal(0, 0.5, ROWS),
            "person": person,
            "id": np.arange(ROWS),
            "day": np.datetime_as_string(np.datetime64("2024-01-01") + rng.integers(200, size=ROWS)),
            "part": rng.choice(["train", "val", "test"], ROWS, p=[0.2, 0.1, 0.7]),
            "site": rng.choice(["home", "away"], ROWS),
            "amount": 50 + 4 * log_odds + own + rng.normal(0, 2, ROWS),
            "guess": 50 + 4 * log_odds,
            "other": 50 + 4 * log_odds + rng.normal(0, 2, ROWS),
            "kind": kind,
            "said": np.where(rng.random(ROWS) < sure, kind, rng.integers(3, size=ROWS)),
            "sure": sure,
        }
    )


@dataclass
class Shipped(Batches):
    """A table that is cut into batches. Its jobs go through pickle, as they do on their way to a worker."""

    table: Table
    size: int

    def run(self, job, request):
        names, job = [*self.table.columns], pickle.loads(pickle.dumps(job))
        chosen = request.choose(names, lambda i: self.table.columns[names[i]][:50].to_pylist(), "")
        table = Table(self.table.name, {name: self.table.columns[name] for name in chosen})
        parts = np.split(np.arange(len(table)), range(self.size, len(table), self.size))
        return reduce(job.add, (job.tally(table.take(part)) for part in parts))

    def describe(self):
        return Unread(self.table.name, {}, sha256=f"{len(self.table):064}", rows=len(self.table))


def streamed(card, frame, size=7000):
    frame = frame if "split" in card else frame.drop(columns="part", errors="ignore")
    columns = {name: pa.chunked_array([pa.array(values, from_pandas=True)]) for name, values in frame.items()}
    columns = {
        name: each.cast(pa.string()) if each.type == pa.large_string() else each for name, each in columns.items()
    }
    return evaluate(card, Shipped(Table("the DataFrame", columns), size))


def in_memory(card, frame):
    unnamed = [name for name, key in {"part": "split", "person": "cluster", "day": "time"}.items() if key not in card]
    return evaluate(card, frame.drop(columns=unnamed, errors="ignore"))
