"""The guesses that a model has to beat, and the headline where one class dominates."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from support import codes, task
from tasks.multiclass.made_up import classified, multiclass


def test_each_baseline_is_a_guess_that_suits_its_metric():
    frame = classified()
    results, shares = multiclass(frame, k=2), frame.y.value_counts(normalize=True)
    expected = {
        "accuracy": shares.iloc[0],
        "top_k_accuracy": shares.iloc[:2].sum(),
        "balanced_accuracy": 0.2,
        "mcc": 0,
        "log_loss": -(shares * np.log(shares)).sum(),
        "brier": 1 - (shares**2).sum(),
        "roc_auc": 0.5,
    }
    assert {key: results.value(key, model="baseline") for key in expected} == pytest.approx(expected)
    assert "no_better_than_baseline" in codes(multiclass(frame.assign(y=frame.y.to_numpy()[::-1])))


def test_no_way_of_guessing_has_a_better_f1_than_the_baseline():
    frame = classified()
    results, shares = multiclass(frame), frame.y.value_counts(normalize=True).to_numpy()

    def best(weights):
        def loss(logits):
            return -weights @ (2 * shares * softmax(logits) / (shares + softmax(logits)))

        return -minimize(loss, np.zeros(5), tol=1e-10).fun

    expected = {"macro_f1": best(np.full(5, 0.2)), "weighted_f1": best(shares), "micro_f1": shares[0]}
    assert {key: results.value(key, model="baseline") for key in expected} == pytest.approx(expected, abs=1e-6)


def test_answers_that_are_no_class_do_not_weaken_the_baseline():
    frame = classified()
    keys = ("accuracy", "balanced_accuracy", "micro_f1", "macro_f1", "weighted_f1", "mcc", "kappa")
    parsed, unparsed = (
        task("multiclass", frame.assign(said=said), truth="y", prediction="said")
        for said in (frame.said, frame.said.mask(frame.w > 1, "no answer"))
    )
    assert [unparsed.value(key, model="baseline") for key in keys] == pytest.approx(
        [parsed.value(key, model="baseline") for key in keys]
    )


def lopsided(rows=3000):
    """The true probabilities, where the first class is always the likeliest."""
    rng = np.random.default_rng(0)
    rare = rng.random((rows, 2)) ** 4 * 0.3
    chances = np.column_stack([1 - rare.sum(1), rare])
    truth = (chances.cumsum(1)[:, :-1] < rng.random((rows, 1))).sum(1)
    frame = pd.DataFrame(chances, columns=["p_0", "p_1", "p_2"])
    return frame.assign(y=truth, useful=(chances / chances.mean(0)).argmax(1), constant=0)


def test_where_one_class_dominates_a_constant_does_not_beat_a_useful_model():
    frame = lopsided()
    constant = task("multiclass", frame, truth="y", prediction="constant", compare=["useful"])
    assert constant.difference("accuracy", against="useful").verdict == "better"
    assert {"no_better_than_baseline", "worse_than_rival"} <= set(codes(constant))
    assert constant.summary.opening.startswith("With every class counted equally, the model is right 33%")
    assert "no_better_than_baseline" not in codes(task("multiclass", frame, truth="y", prediction="useful"))


def test_the_true_probabilities_are_not_condemned_for_putting_the_commonest_class_first():
    results = multiclass(lopsided())
    assert results.difference("accuracy").value == 0
    assert (results.setup.headline, codes(results)) == ("roc_auc", [])


def test_a_baseline_column_still_carries_the_verdict_where_one_class_dominates():
    assert "does worse than the predictions in column" in str(multiclass(lopsided(), baseline={"column": "useful"}))
