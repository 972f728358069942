from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from support import Page, checks, codes, numbers, refused, task

from evalsheet.documents.html import render_html

CARD = {"truth": "is_*", "scores": "p_*"}


def tagged(rows=500, seed=0):
    rng = np.random.default_rng(seed)
    chances = expit(rng.normal([0, -1, -2], 2, (rows, 3)))
    truth = pd.DataFrame(rng.random((rows, 3)) < chances, columns=["is_a", "is_b", "is_c"]).astype(int)
    return truth.join(pd.DataFrame(chances.round(3), columns=["p_a", "p_b", "p_c"])).assign(w=rng.integers(1, 5, rows))


def multilabel(frame, **keys):
    return task("multilabel", frame, **CARD | keys)


@checks("micro_precision", "micro_recall", "hamming_loss")
@pytest.mark.parametrize("weight", [None, "w"])
def test_every_metric_matches_scikit_learn_at_each_labels_own_threshold(weight):
    frame = tagged()
    results = multilabel(frame.iloc[:, ::-1], threshold={"b": 0.3, "C": 0.2}, weight=weight)
    truth, chances, weights = frame.filter(like="is_"), frame.filter(like="p_"), frame.w if weight else None
    said = (chances >= [0.5, 0.3, 0.2]).astype(int)
    expected = {
        f"{average}_{name}": getattr(sk, f"{name}_score")(truth, said, average=average, sample_weight=weights)
        for average in ("micro", "macro")
        for name in ("f1", "precision", "recall")
    }
    expected["hamming_loss"] = sk.hamming_loss(truth, said, sample_weight=weights)
    expected["accuracy"] = sk.accuracy_score(truth, said, sample_weight=weights)
    expected["roc_auc"] = sk.roc_auc_score(truth, chances, sample_weight=weights)
    assert {key: results.value(key) for key in expected} == pytest.approx(expected)
    assert [results.value("f1", at={"class": c}) for c in "abc"] == pytest.approx(
        sk.f1_score(truth, said, average=None, sample_weight=weights)
    )
    assert results.value("micro_f1", at={"threshold": 0.7}) == pytest.approx(
        sk.f1_score(truth, chances >= 0.7, average="micro", sample_weight=weights)
    )


def test_labels_give_what_their_scores_do_and_a_longer_pattern_keeps_its_columns():
    frame = tagged()
    labels = frame.filter(like="is_").assign(
        **{f"is_hat_{c}": np.where(frame[f"p_{c}"] >= 0.5, "yes", "no") for c in "abc"}
    )
    found, expected = (
        numbers(task("multilabel", labels, truth="is_*", prediction="is_hat_*"), ["value"]),
        numbers(multilabel(frame), ["value"]),
    )
    assert found == pytest.approx({key: expected[key] for key in found})


def test_the_validation_rows_choose_each_threshold():
    frame = tagged(1000).assign(part=["validation", "test"] * 500)
    results, validation = (
        multilabel(frame, split="part", threshold={"target": "f1", "per_label": {"a": 0.9}}),
        frame[::2],
    )
    first, second, _ = results.series["label_thresholds"].numbers("threshold")
    precision, recall, _ = sk.precision_recall_curve(validation.is_b, validation.p_b)
    assert first == 0.9
    assert sk.f1_score(validation.is_b, validation.p_b >= second) == pytest.approx(
        max(2 * precision * recall / (precision + recall + 1e-12))
    )


def test_the_baselines_are_the_best_constants():
    frame = tagged()
    results, truth = multilabel(frame), frame.filter(like="is_")
    assert results.value("hamming_loss", model="baseline") == pytest.approx(
        np.minimum(truth.mean(), 1 - truth.mean()).mean()
    )
    assert results.value("accuracy", model="baseline") == pytest.approx(truth.value_counts(normalize=True).max())


@pytest.mark.parametrize("average", ["micro", "macro", "weighted"])
def test_no_constant_set_of_labels_has_a_better_f1_than_the_baseline(average):
    frame = tagged()
    truth = frame.filter(like="is_")
    constants = (np.tile(labels, (len(frame), 1)) for labels in product([0, 1], repeat=3))
    best = max(sk.f1_score(truth, said, average=average, sample_weight=frame.w) for said in constants)
    assert multilabel(frame, weight="w").value(f"{average}_f1", model="baseline") == pytest.approx(best)


def test_the_best_set_of_labels_is_fitted_on_the_training_rows():
    frame = tagged(1000).assign(part=["train", "test"] * 500)
    frame.loc[::2, ["is_a", "is_b", "is_c"]] = [0, 0, 1]
    baseline = multilabel(frame, split="part").estimate("micro_f1", model="baseline")
    assert baseline.rule == "always giving the commonest label (“c”)"
    assert baseline.value == pytest.approx(
        sk.f1_score(frame[1::2].filter(like="is_"), np.tile([0, 0, 1], (500, 1)), average="micro")
    )


@pytest.mark.parametrize("labels", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])
def test_a_model_that_always_gives_the_same_labels_is_condemned(labels):
    frame = tagged().assign(**{f"p_{name}": given for name, given in zip("abc", labels, strict=True)})
    assert "no_better_than_baseline" in codes(multilabel(frame))
    assert "no_better_than_baseline" in codes(multilabel(frame, scores=None, prediction="p_*"))


def test_a_threshold_that_nobody_chose_neither_opens_the_page_nor_condemns():
    frame, rng = tagged(3000).assign(g=["x", "y"] * 1500), np.random.default_rng(1)
    for name in "abc":
        frame[f"p_{name}"] *= 0.45
        frame[f"is_{name}"] = (rng.random(3000) < frame[f"p_{name}"]).astype(int)
    results, chosen = multilabel(frame, groups=["g"], threshold={"table": [0.2]}), multilabel(frame, threshold=0.5)
    assert (results.setup.default_threshold, results.setup.headline, codes(results)) == (True, "roc_auc", [])
    assert results.summary.verdict.startswith("Given one case with a label and one without")
    assert "misses" not in results.summary.verdict
    assert results.value("micro_f1") == 0
    assert not chosen.setup.default_threshold
    assert "no_better_than_baseline" in codes(chosen)


@pytest.mark.parametrize(("bins", "strategy"), [(4, "uniform"), (7, "quantile")])
def test_each_label_is_calibrated_in_the_cards_bins(bins, strategy):
    frame = tagged()
    results = multilabel(frame, calibration={"bins": bins, "strategy": strategy})
    observed, predicted = calibration_curve(frame.is_b, frame.p_b, n_bins=bins, strategy=strategy)
    found = results.series["reliability of b"]
    assert found.numbers("observed") == pytest.approx(observed)
    ece = np.average(np.abs(observed - predicted), weights=found.numbers("rows"))
    assert results.value("ece", at={"class": "b"}) == pytest.approx(ece)


def test_among_many_calibrated_labels_those_that_look_off_by_chance_are_not_named():
    rng = np.random.default_rng(0)
    chances = pd.DataFrame(rng.random((300, 60)))
    frame = (rng.random(chances.shape) < chances).add_prefix("is_").join(chances.add_prefix("p_"))
    results = multilabel(frame, threshold={"table": [0.5]})
    assert any(results.estimate("ece", at={"class": name}).low > 0.01 for name in results.setup.classes)
    assert "miscalibrated" not in codes(results)


def test_a_miscalibrated_label_is_named():
    results = multilabel(tagged(2000).assign(p_b=lambda frame: frame.p_b**0.3))
    [finding] = results.findings
    assert finding.message.startswith("The probabilities for “b” cannot be taken at face value")
    assert "cannot be taken at face value for 1 of 3 labels" in Page(render_html(results)).text


def test_a_rival_shares_the_thresholds():
    frame = tagged()
    results = multilabel(
        frame.join(frame.filter(like="p_").add_prefix("old_")), threshold=0.2, compare={"copy": "old_p_*"}
    )
    assert results.difference("micro_f1", against="copy").value == 0


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        (lambda f: f.drop(columns="p_c"), {}, "no column for 'c'"),
        (lambda f: f.assign(is_a=f.w), {}, "is not a yes or a no"),
        (lambda f: f, {"threshold": {"d": 0.3}}, "there is no label 'd'"),
        (lambda f: f, {"threshold": {"target": "f1"}}, "Add validation rows"),
    ],
)
def test_bad_input_is_refused(change, keys, words):
    assert words in refused("multilabel", change(tagged(40)), **CARD | keys)
