"""Make up patients, fit a model of their time to relapse, and save its risks for others who were followed later.

No real patient is behind any row. Some die of other causes first, and many are still well when the study closes.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import PoissonRegressor

TRAINING, TEST = 4000, 2000
FEATURES = ["stage", "log_size", "marker"]


def make_patients(rng, count):
    """Relapse is commoner at the hospital in the north, for a reason that no column records."""
    patients = pd.DataFrame(
        {
            "hospital": rng.choice(["central", "north", "south"], count, p=[0.5, 0.25, 0.25]),
            "age": rng.normal(61, 10, count).round().astype(int),
            "stage": rng.choice([1, 2, 3], count, p=[0.4, 0.4, 0.2]),
            "log_size": rng.normal(size=count),
            "marker": rng.normal(size=count),
        }
    )
    log_rate = -6.6 + patients[FEATURES] @ [0.6, 0.45, 0.55] + 0.55 * (patients.hospital == "north")
    times = {
        "relapse": rng.exponential(np.exp(-log_rate)),
        "competing death": rng.exponential(np.exp(6.5 - 0.05 * (patients.age - 61))),
        "censored": np.minimum(rng.uniform(36, 108, count), rng.exponential(400, count)),
    }
    ends = pd.DataFrame(times)
    return patients.assign(months=ends.min(axis=1).round(1), outcome=ends.idxmin(axis=1))


def fit_rates(training, features, outcome):
    """An exponential model of the time to one outcome is a Poisson regression of its rate."""
    months = training.months.clip(lower=0.05)
    model = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-10)
    model.fit(training[features], (training.outcome == outcome) / months, sample_weight=months)
    return lambda patients: model.predict(patients[features])


def main():
    rng = np.random.default_rng(0)
    training, test = make_patients(rng, TRAINING), make_patients(rng, TEST)
    dying, rows = (
        fit_rates(training, ["age"], "competing death")(test),
        test[["hospital", "age", "months", "outcome"]].copy(),
    )
    for name, features, years in (("risk", FEATURES, 2), ("risk", FEATURES, 5), ("stage_risk", ["stage"], 5)):
        relapsing = fit_rates(training, features, "relapse")(test)
        either = relapsing + dying
        rows[f"{name}_{years}y"] = (relapsing / either * -np.expm1(-12 * years * either)).round(4)
    rows.to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
