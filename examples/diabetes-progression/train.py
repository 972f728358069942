"""Fit a ridge regression to the diabetes data that scikit-learn ships, and save its predictions for held-out patients.

The data are from Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", Annals of Statistics.
"""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def main():
    features, progression = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    x_train, x_test, y_train, y_test = train_test_split(features, progression, test_size=0.4, random_state=0)
    model = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-2, 3, 20))).fit(x_train, y_train)
    print(f"For the card: {len(x_train)} training rows, with mean {y_train.mean():.1f}")

    predictions = x_test[["age", "sex", "bmi"]].assign(progression=y_test, predicted=model.predict(x_test).round(1))
    predictions.to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
