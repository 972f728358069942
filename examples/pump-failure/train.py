"""Make up daily readings from a fleet of pumps, train two failure models, and save their predictions.

No real equipment is behind any row. The target looks two weeks ahead, so neighbouring days share their outcome. The
new model leans on a sensor that is unreliable at one site, so that the report has a weak site to find.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

PUMPS, HORIZON = 24, 14
DAYS = pd.date_range("2023-01-01", "2024-12-31", freq="2D")


def drift(rng, memory):
    """A value for each pump and day that changes slowly, with a variance of 1."""
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(PUMPS, len(DAYS) + 50)))[:, 50:].ravel()


def make_readings(rng):
    pump = np.repeat(np.arange(PUMPS), len(DAYS))
    site = np.array(["Harbour", "Quarry", "Reservoir"])[pump % 3]
    wear, strain = drift(rng, 0.8), drift(rng, 0.6)
    return pd.DataFrame(
        {
            "date": np.tile(DAYS, PUMPS),
            "site": site,
            "temperature": wear + 0.7 * rng.normal(size=len(pump)),
            "vibration": np.where(site == "Quarry", drift(rng, 0.6), strain),
            "fails": (wear + 1.2 * strain + 0.8 * drift(rng, 0.8) > 1.9).astype(int),
        }
    )


def main():
    readings = make_readings(np.random.default_rng(3))
    readings["part"] = np.select([readings.date < "2023-09", readings.date < "2024"], ["train", "validation"], "test")
    # The last days of a part look ahead into the next one, so they are left out.
    last_day = readings.groupby("part").date.transform("max")
    readings = readings[(readings.part == "test") | ((last_day - readings.date).dt.days >= HORIZON)]
    training = readings[readings.part == "train"]
    for column, model, features in (
        ("risk", HistGradientBoostingClassifier(max_depth=4, random_state=0), ["temperature", "vibration"]),
        ("old_risk", LogisticRegression(), ["temperature"]),
    ):
        model.fit(training[features], training.fails)
        readings = readings.assign(**{column: model.predict_proba(readings[features])[:, 1].round(4)})
    columns = ["date", "part", "site", "fails", "risk", "old_risk"]
    readings[columns].to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
