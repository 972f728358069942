"""Make up a bank's applications, fit two scorecards to them, and save both cards' points for held-out applications.

No real person or lender is behind any row. Young applicants have short histories on purpose, so that the scorecard
declines them far more often, and the report has an adverse impact to find. Large loans through brokers go bad more
often than any input shows, so it has a weak spot to find too.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

TRAINING, TEST = 30_000, 6_000
POINTS_AT_EVEN_ODDS, POINTS_TO_DOUBLE = 500, 30
OLD_FEATURES = ["utilisation", "late_payments"]
FEATURES = [*OLD_FEATURES, "history", "enquiries"]
AGE_BANDS = ["18 to 24", "25 to 39", "40 to 61", "62 and over"]
GRADES = {"C": 0, "CC": 540, "CCC": 570, "B": 595, "BB": 620, "BBB": 645, "A": 670, "AA": 695, "AAA": 720}
"""The fewest points that earn each."""


def make_applications(count, rng):
    age, strain = np.clip(18 + rng.gamma(2.6, 9, count), 18, 85), rng.normal(size=count)
    applications = pd.DataFrame(
        {
            "application": [f"A{number:05}" for number in range(count)],
            "sex": rng.choice(["female", "male"], count),
            "age_band": pd.cut(age, [0, 25, 40, 62, 99], right=False, labels=AGE_BANDS),
            "region": rng.choice(["North", "East", "South", "West"], count, p=[0.2, 0.25, 0.35, 0.2]),
            "utilisation": expit(0.9 * strain + rng.normal(-0.5, 0.8, count)),
            "late_payments": rng.poisson(np.exp(-1.2 + 0.6 * strain)),
            "history": np.log1p((age - 18) * rng.beta(4, 2, count)),
            "enquiries": rng.poisson(np.exp(0.2 + 0.4 * strain)),
        }
    )
    log_odds = -1.7 + 0.7 * strain + 1.6 * applications.utilisation - 0.8 * applications.history
    return applications.assign(bad=(rng.logistic(size=count) < log_odds + 0.1 * applications.enquiries).astype(int))


def channels_and_amounts(bad, rng):
    """Drawn given the outcome, which by Bayes' rule is the same as their raising the odds of it."""
    count = len(bad)
    channel, amount = rng.choice(["branch", "online", "broker"], count, p=[0.4, 0.4, 0.2]), rng.integers(10, 200, count)
    is_added = rng.random(count) < np.where(bad, 0.14, 0)
    amount = np.where(is_added, rng.integers(150, 200, count), amount)
    return {"channel": np.where(is_added, "broker", channel), "amount": 100 * amount}


def points(training, test, features):
    log_odds = LogisticRegression().fit(training[features], training.bad).decision_function(test[features])
    return np.round(POINTS_AT_EVEN_ODDS - POINTS_TO_DOUBLE * log_odds / np.log(2)).astype(int)


def main():
    applications = make_applications(TRAINING + TEST, np.random.default_rng(11))
    training, test = applications[:TRAINING], applications[TRAINING:]
    new = points(training, test, FEATURES)
    test = test.assign(
        points=new,
        pd=expit((POINTS_AT_EVEN_ODDS - new) * np.log(2) / POINTS_TO_DOUBLE).round(4),
        grade=pd.cut(new, [*GRADES.values(), 999], right=False, labels=list(GRADES)),
        previous_points=points(training, test, OLD_FEATURES),
        **channels_and_amounts(test.bad, np.random.default_rng(12)),
    )
    columns = ["application", "sex", "age_band", "region", "channel", "amount", "enquiries", "bad"]
    columns += ["points", "pd", "grade", "previous_points"]
    test[columns].to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
