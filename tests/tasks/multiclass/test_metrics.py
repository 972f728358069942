"""The metrics, overall and class by class."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from support import Page, task, width
from tasks.multiclass.made_up import NAMES, classified, multiclass

from evalsheet.documents.html import render_html


@pytest.mark.parametrize("weight", [None, "w"])
def test_every_metric_matches_scikit_learn(weight):
    frame = classified()
    results, weights, chances = (
        multiclass(frame, weight=weight, k=[2, 3]),
        frame.w if weight else None,
        frame.filter(like="p_"),
    )
    expected = {
        f"{average}_{name}": getattr(sk, f"{name}_score")(frame.y, frame.said, average=average, sample_weight=weights)
        for average, names in (
            ("macro", ["f1", "precision", "recall"]),
            ("weighted", ["f1", "precision"]),
            ("micro", ["f1"]),
        )
        for name in names
    }
    of_labels = {
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    expected |= {key: score(frame.y, frame.said, sample_weight=weights) for key, score in of_labels.items()}
    of_scores = {"roc_auc": sk.roc_auc_score, "average_precision": sk.average_precision_score}
    expected |= {
        key: score(pd.get_dummies(frame.y), chances, sample_weight=weights) for key, score in of_scores.items()
    }
    expected |= {
        key: score(frame.y, chances, sample_weight=weights)
        for key, score in (("log_loss", sk.log_loss), ("brier", sk.brier_score_loss))
    }
    assert {key: results.value(key) for key in expected} == pytest.approx(expected)
    for k in (2, 3):
        top = sk.top_k_accuracy_score(frame.y, chances, k=k, sample_weight=weights)
        assert results.value("top_k_accuracy", at={"k": k}) == pytest.approx(top)
    for key in ("precision", "recall", "f1"):
        each = getattr(sk, f"{key}_score")(frame.y, frame.said, average=None, sample_weight=weights)
        assert [results.value(key, at={"class": name}) for name in NAMES] == pytest.approx(each)


def test_tied_scores_rank_as_in_scikit_learn():
    frame = classified(300)
    points = (frame.filter(like="p_") * 4).round()
    results = multiclass(points.assign(y=frame.y), score_type="ranking")
    for key, score in (("roc_auc", sk.roc_auc_score), ("average_precision", sk.average_precision_score)):
        assert results.value(key) == pytest.approx(score(pd.get_dummies(frame.y), points))
    assert results.value("top_k_accuracy", at={"k": 1}) == results.value("accuracy")
    assert results.estimate("log_loss") is None


def test_the_interval_for_a_macro_ranking_is_as_wide_as_the_bootstraps():
    frame, rng = classified(1500), np.random.default_rng(0)
    truth, chances = pd.get_dummies(frame.y).to_numpy(), frame.filter(like="p_").to_numpy()
    draws = [sk.roc_auc_score(truth[rows], chances[rows]) for rows in rng.integers(1500, size=(150, 1500))]
    assert width(multiclass(frame).estimate("roc_auc")) == pytest.approx(3.92 * np.std(draws), rel=0.15)


def test_macro_means_skip_only_classes_that_are_neither_true_nor_predicted():
    frame = {"y": list("aabbc"), "said": list("abbdb")}
    results = task("multiclass", frame, truth="y", prediction="said", classes=list("abcde"))
    assert results.value("macro_f1") == pytest.approx(sk.f1_score(frame["y"], frame["said"], average="macro"))
    assert results.estimate("recall", at={"class": "e"}).reason
    assert "They cover 4 of the 5 classes" in Page(render_html(results)).text


def test_a_thousand_classes_make_a_short_report_of_the_worst():
    names = [f"class {number}" for number in range(1000)]
    rng, truth = np.random.default_rng(0), np.repeat(np.arange(1000), 12)
    said = np.where((rng.random(12_000) < 0.2) | (truth == 777), (truth + 1) % 1000, truth)
    results = task(
        "multiclass", {"y": np.array(names)[truth], "said": np.array(names)[said]}, truth="y", prediction="said"
    )
    html = render_html(results)
    assert "is weakest on the class “class 777”" in results.summary.verdict
    assert "The commonest confusions" in html
    assert len(html) < 400_000
    assert sum(e.metric == "recall" for e in results.estimates) == 1000


def test_top_k_accuracy_is_explained_with_its_own_k():
    assert "one of the 2 that" in multiclass(classified(), k=[2]).measures["top_k_accuracy"].meaning
