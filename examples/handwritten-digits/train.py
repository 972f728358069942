"""Train two digit classifiers, and save their predictions on clean images and on two kinds of damaged ones.

The images are the copy that scikit-learn ships of Alpaydin and Kaynak's "Optical Recognition of Handwritten Digits",
from the UCI Machine Learning Repository.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier


def main():
    rng, (images, digits) = np.random.default_rng(0), load_digits(return_X_y=True)
    training, validation, test = np.split(rng.permutation(len(digits)), [300, 800])
    model = LogisticRegression(C=10, max_iter=2000).fit(images[training], digits[training])
    tree = DecisionTreeClassifier(random_state=0).fit(images[training], digits[training])
    versions = [
        ("validation", "clean", validation, images[validation]),
        ("test", "clean", test, images[test]),
        ("test", "speckled", test, images[test] + rng.normal(0, 4, images[test].shape)),
        ("test", "faint", test, images[test] * 0.7),
    ]
    parts = []
    for part, scan, index, pixels in versions:
        known = {"part": part, "scan": scan, "digit": digits[index], "tree": tree.predict(pixels)}
        known["strokes"] = np.where(images[index].sum(1) > np.median(images.sum(1)), "thick", "thin")
        logits = pd.DataFrame(model.decision_function(pixels).round(2)).add_prefix("logit_")
        parts.append(pd.DataFrame(known).join(logits))
    pd.concat(parts).to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
