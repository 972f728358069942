"""Cross-validate a ridge regression and a random forest on the diabetes data that scikit-learn ships.

The data are from Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", Annals of Statistics.
"""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MODELS = {
    "predicted": make_pipeline(StandardScaler(), RidgeCV(np.logspace(-2, 3, 20))),
    "forest": RandomForestRegressor(min_samples_leaf=5, random_state=0),
    "training median": DummyRegressor(strategy="median"),
}


def main():
    features, progression = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    folds = KFold(10, shuffle=True, random_state=0)
    predictions = features[["sex", "bmi"]].assign(progression=progression, fold=0)
    for number, (_, held_out) in enumerate(folds.split(features), 1):
        predictions.loc[held_out, "fold"] = number
    for name, model in MODELS.items():
        predictions[name] = cross_val_predict(model, features, progression, cv=folds).round(1)
    predictions.to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
