"""Cut the diabetes study's progression score into four stages, and cross-validate two models of the stage.

The data are from Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", Annals of Statistics. The
stages are made up for this example, and mean nothing in medicine.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

STAGES, CUTS = np.array(["minimal", "mild", "moderate", "severe"]), [85, 140, 210]


def main():
    inputs, progression = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    stage, folds = np.digitize(progression, CUTS), KFold(10, shuffle=True, random_state=0)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    chances = cross_val_predict(model, inputs, stage, cv=folds, method="predict_proba")
    tree = cross_val_predict(DecisionTreeClassifier(random_state=0), inputs, stage, cv=folds)
    rows = pd.DataFrame(chances.round(3), columns=[f"p_{name}" for name in STAGES])
    rows = rows.assign(stage=STAGES[stage], tree=STAGES[tree], sex=inputs.sex.astype(int), fold=0)
    for number, (_, held_out) in enumerate(folds.split(inputs), 1):
        rows.loc[held_out, "fold"] = number
    rows.to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
