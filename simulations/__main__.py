"""Run the study, save its figures beside this file, and rewrite the tables in docs/coverage.md.

python -m simulations [PATTERN]    only the jobs whose names match are run again
"""

import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

# One thread to a process, set before NumPy starts its own.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pandas as pd

from simulations import alarms, conclusions, coverage, lines, survival, tables, training, weak_spots

FIGURES = Path(__file__).with_name("figures")
DATASETS, BOOTSTRAPPED, TRIAL_DATASETS = 1000, 200, 300
SLOW_TO_RESAMPLE = {world.name for world in (*survival.WORLDS, *lines.WORLDS)}
JOBS = {
    "coverage": {
        name: (coverage.measure, name, DATASETS, BOOTSTRAPPED * (name not in SLOW_TO_RESAMPLE))
        for name in coverage.WORLDS
    },
    "training": {each.__name__: (training.measure, each, DATASETS) for each in training.EXPERIMENTS},
    "alarms": {
        f"{trial.claim}: {trial.world.name}": (alarms.measure, position, TRIAL_DATASETS)
        for position, trial in enumerate(alarms.TRIALS)
    },
    "conclusions": {f"Conclusions, {name}": (conclusions.measure, name) for name in conclusions.SETTINGS},
    "weak_spots": {f"Weak spots, {name}": (weak_spots.measure, name) for name in weak_spots.WORLDS},
}


def main(pattern=""):
    FIGURES.mkdir(exist_ok=True)
    with ProcessPoolExecutor() as pool:
        running = {
            name: pool.submit(*job) for jobs in JOBS.values() for name, job in jobs.items() if re.search(pattern, name)
        }
        for kind, jobs in JOBS.items():
            path = FIGURES / f"{kind}.csv"
            kept = dict(list(pd.read_csv(path).groupby("job"))) if path.exists() else {}
            parts = [running[name].result().assign(job=name) if name in running else kept[name] for name in jobs]
            pd.concat(parts).set_index("job").round(3).to_csv(path)
    tables.rewrite(**{kind: pd.read_csv(FIGURES / f"{kind}.csv") for kind in JOBS})


if __name__ == "__main__":
    main(*sys.argv[1:])
