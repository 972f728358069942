import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, metrics
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.multiclass import OneVsRestClassifier, OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC, LinearSVC

from evalsheet import InputError, from_estimator


def rows(classes=2):
    return datasets.make_classification(300, 6, n_informative=4, n_classes=classes, flip_y=0.2, random_state=0)


@pytest.mark.parametrize(
    ("model", "labels", "keys"),
    [
        (LogisticRegression(), (0, 1), {}),
        (LogisticRegression(), (False, True), {}),
        (LogisticRegression(), ("no", "Yes"), {}),
        (LogisticRegression(), ("well", "ill"), {"positive": "ill"}),
        (LogisticRegression(), ("benign", "malignant"), {"positive": "malignant"}),
        (LogisticRegression(), (1, 0), {"positive": 0}),
        (LinearSVC(), (-1, 1), {}),
        (LinearSVC(), ("well", "ill"), {"positive": "ill"}),
    ],
)
def test_the_score_is_the_positive_labels_wherever_that_is_sorted(model, labels, keys):
    x, y = rows()
    results = from_estimator(model.fit(x, np.array(labels)[y]), x, np.array(labels)[y], **keys)
    model.fit(x, y)
    assert results.value("roc_auc") == pytest.approx(metrics.roc_auc_score(y, model.decision_function(x)), abs=1e-3)
    assert results.value("recall") == pytest.approx(metrics.recall_score(y, model.predict(x)))


def test_two_words_need_the_positive_one_named():
    x, y = rows()
    y = np.array(["cat", "dog"])[y]
    with pytest.raises(InputError, match="positive: dog"):
        from_estimator(LogisticRegression().fit(x, y), x, y)


def test_the_estimators_own_threshold_makes_the_decisions_unless_one_is_given():
    x, y = rows()
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.2).fit(x, y)
    chances = model.predict_proba(x)[:, 1]
    assert from_estimator(model, x, y).value("recall") == pytest.approx(np.mean(chances[y == 1] >= 0.2))
    assert from_estimator(model, x, y, threshold=0.7).value("recall") == pytest.approx(np.mean(chances[y == 1] >= 0.7))


@pytest.mark.parametrize(
    ("model", "has_scores"),
    [
        (LogisticRegression(), True),
        (LinearSVC(), True),
        (SVC(decision_function_shape="ovo"), False),
        (OutputCodeClassifier(LinearSVC(), random_state=0), False),
    ],
)
def test_several_classes(model, has_scores):
    x, y = rows(3)
    y = np.array(["oak", "ash", "elm"])[y]
    results = from_estimator(model.fit(x, y), x, y)
    assert results.value("accuracy") == pytest.approx(model.score(x, y))
    assert bool(results.card["scores"]) == has_scores
    if hasattr(model, "predict_proba"):
        assert results.value("log_loss") == pytest.approx(metrics.log_loss(y, model.predict_proba(x)))


def test_a_class_that_the_model_never_saw_counts_as_missed():
    x, y = rows(4)
    model = LogisticRegression().fit(x[y < 3], y[y < 3])
    assert from_estimator(model, x, y).value("accuracy") == pytest.approx(model.score(x, y))


@pytest.mark.parametrize(
    "model", [RandomForestClassifier(10, max_depth=3), *map(OneVsRestClassifier, (LogisticRegression(), LinearSVC()))]
)
def test_several_labels(model):
    x, y = datasets.make_multilabel_classification(200, n_classes=3, random_state=0)
    y = pd.DataFrame(y, columns=["red", "green", "blue"])
    results = from_estimator(model.fit(x, y), x, y)
    assert results.value("macro_f1") == pytest.approx(metrics.f1_score(y, model.predict(x), average="macro"))
    assert list(results.card["scores"]) == ["red", "green", "blue"]


def test_keys_name_columns_of_a_shuffled_frame_that_a_pipeline_encodes():
    x, y = datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    x = x.assign(sex=x.sex.map({1: "f", 2: "m"})).rename_axis("patient").sample(frac=1, random_state=0)
    y = y[x.index]
    encode = make_column_transformer((OneHotEncoder(), ["sex"]), remainder="passthrough")
    model = GridSearchCV(make_pipeline(encode, Ridge()), {"ridge__alpha": [1, 10]}).fit(x, y)
    results = from_estimator(model, x, y.to_frame(), groups=["sex"], id="patient")
    women = next(e for e in results.estimates if (e.metric, e.model, e.slice) == ("mae", "model", {"sex": "f"}))
    assert women.value == pytest.approx((y - model.predict(x)).abs()[x.sex == "f"].mean())
    assert results.card["name"] == "Ridge"


def test_what_cannot_be_evaluated_is_refused():
    x, y = rows()
    model, two_targets = LogisticRegression().fit(x, y), x[:, :2]
    for arguments, keys, words in [
        ((KMeans(2).fit(x), x, y), {}, "not a classifier or a regressor"),
        ((x, y, model), {}, "not a classifier or a regressor"),
        ((model, x, y[1:]), {}, "shape"),
        ((Ridge().fit(x, two_targets), x, two_targets), {}, "2 targets"),
        ((model, x, y), {"truth": "y"}, "would replace"),
        ((model, x, y), {"groups": ["sex"]}, "no column 'sex'"),
    ]:
        with pytest.raises(InputError, match=words):
            from_estimator(*arguments, **keys)


def test_importing_evalsheet_loads_neither_scikit_learn_nor_numpy():
    code = "import sys, evalsheet; evalsheet.from_estimator; print({'sklearn', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
