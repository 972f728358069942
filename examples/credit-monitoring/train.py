"""Make up two quarters of a bank's loans, score them with one model, and keep the first quarter's results.

No real person or lender is behind any row. In the second quarter, borrowers use more of their credit, a cause of
default that the model cannot see grows, and the branches drift apart, so that the report has changes to find.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import evalsheet

FOLDER = Path(__file__).parent
TRAINING, QUARTER = 40_000, 9_000
FEATURES = ["utilisation", "arrears", "income"]
BRANCHES = {"Ashby": -0.9, "Bexley": -0.5, "Corby": -0.1, "Dover": 0.1, "Epsom": 0.4, "Frome": 1.0}
"""How each one's lending standards differ."""
GRADES = {"A": 0, "BBB": 0.01, "BB": 0.025, "B": 0.06, "CCC": 0.15}
"""The least probability of default in each."""


def make_loans(count, rng, stress=0.0):
    loans = pd.DataFrame(
        {
            "branch": rng.choice(list(BRANCHES), count),
            "utilisation": rng.normal(0.5 * stress, 1, count),
            "arrears": rng.poisson(0.4, count),
            "income": rng.normal(size=count),
        }
    )
    seen = 0.9 * loans.utilisation + 0.7 * loans.arrears - 0.7 * loans.income
    unseen = (0.1 + 0.35 * stress) * loans.branch.map(BRANCHES) + 0.8 * stress * rng.normal(size=count)
    return loans.assign(bad=(rng.logistic(size=count) < -3.7 + (1 - 0.25 * stress) * seen + unseen).astype(int))


def scored(loans, model):
    chance = model.predict_proba(loans[FEATURES])[:, 1].round(4)
    grade = pd.cut(chance, [*GRADES.values(), 2], right=False, labels=list(GRADES)).astype(str)
    return loans[["branch", "bad"]].assign(pd=chance, grade=grade)


def main():
    rng = np.random.default_rng(5)
    training = make_loans(TRAINING, rng)
    model = LogisticRegression().fit(training[FEATURES], training.bad)
    first, second = (scored(make_loans(QUARTER, rng, stress), model) for stress in (0, 1))
    second.to_csv(FOLDER / "predictions.csv", index=False)

    card = {"name": "Loan monitoring (made-up data)", "task": "binary", "truth": "bad", "score": "pd"}
    card |= {"headline": "gini", "threshold": "none", "groups": "branch", "data": {"evaluation": {"period": "2025 Q1"}}}
    (FOLDER / "last-quarter.json").write_bytes(evalsheet.evaluate(card, first).to_json())


if __name__ == "__main__":
    main()
