"""Make up a book of loans, train a default model on it, and save its predictions for held-out loans.

No real person or lender is behind any row. Applicants with a thin credit file get a noisier credit score on purpose,
so that the report has a weak group to find.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

TRAINING, VALIDATION, TEST = 20_000, 4_000, 4_000
MISS_COST, FALSE_ALARM_COST = 5, 1
FEATURES = ["credit_score", "debt_to_income", "late_payments", "years_employed"]


def make_loans(count, rng):
    thin_file = rng.random(count) < 0.15
    reliability = rng.normal(size=count)
    loans = pd.DataFrame(
        {
            "loan": [f"L{number:05}" for number in range(count)],
            "region": rng.choice(["North", "East", "South", "West"], count, p=[0.2, 0.25, 0.35, 0.2]),
            "credit_file": np.where(thin_file, "thin", "established"),
            "age": rng.integers(19, 75, count),
            "credit_score": 680 + 60 * np.where(thin_file, rng.normal(size=count), reliability),
            "debt_to_income": rng.beta(2, 5, count),
            "late_payments": rng.poisson(np.exp(-0.8 - 0.4 * reliability)),
            "years_employed": rng.exponential(6, count),
        }
    )
    log_odds = -3.7 - 1.7 * reliability + 4.5 * loans.debt_to_income - 0.06 * loans.years_employed
    return loans.assign(defaulted=(rng.logistic(size=count) < log_odds).astype(int))


def cost(defaulted, flagged):
    return MISS_COST * (defaulted & ~flagged).sum() + FALSE_ALARM_COST * (~defaulted & flagged).sum()


def main():
    loans = make_loans(TRAINING + VALIDATION + TEST, np.random.default_rng(7))
    training, validation, test = loans[:TRAINING], loans[TRAINING:-TEST], loans[-TEST:]
    model = HistGradientBoostingClassifier(max_depth=3, random_state=0).fit(training[FEATURES], training.defaulted)

    risk = model.predict_proba(validation[FEATURES])[:, 1]
    threshold = min(np.arange(1, 11) / 20, key=lambda value: cost(validation.defaulted == 1, risk >= value))
    print(f"For the card: training base rate {training.defaulted.mean():.4f}, threshold {threshold}")

    test = test.assign(risk=model.predict_proba(test[FEATURES])[:, 1].round(4))
    columns = ["loan", "region", "credit_file", "age", "defaulted", "risk"]
    test[columns].to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
