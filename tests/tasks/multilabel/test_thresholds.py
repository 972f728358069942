"""The metrics at each label's threshold, and how it is chosen."""

import numpy as np
import pytest
from charts import undrawn_html
from sklearn import metrics as sk
from support import Page, codes, numbers, refused, task
from tasks.multilabel.made_up import CARD, multilabel, tagged

from evalsheet.tasks.multilabel.series import EVEN_ODDS_FOR_ALL, ThresholdsInUse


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
    first, second, _ = ThresholdsInUse.of(results).threshold
    precision, recall, _ = sk.precision_recall_curve(validation.is_b, validation.p_b)
    assert first == 0.9
    assert "The card fixes the threshold for “a”. The rest were chosen" in Page(undrawn_html(results)).text
    assert sk.f1_score(validation.is_b, validation.p_b >= second) == pytest.approx(
        max(2 * precision * recall / (precision + recall + 1e-12))
    )


def test_a_threshold_that_nobody_chose_neither_opens_the_page_nor_condemns():
    frame, rng = tagged(3000).assign(g=["x", "y"] * 1500), np.random.default_rng(1)
    for name in "abc":
        frame[f"p_{name}"] *= 0.45
        frame[f"is_{name}"] = (rng.random(3000) < frame[f"p_{name}"]).astype(int)
    results, chosen = multilabel(frame, groups=["g"], threshold={"table": [0.2]}), multilabel(frame, threshold=0.5)
    assert (results.setup.default_threshold, results.setup.headline, codes(results)) == (True, "roc_auc", [])
    assert results.summary.opening.startswith("Given one case with a label and one without")
    assert "misses" not in results.summary.verdict
    assert results.value("micro_f1") == 0
    assert not chosen.setup.default_threshold
    assert "no_better_than_baseline" in codes(chosen)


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


def test_a_label_that_is_given_too_freely_is_the_weakest():
    results = multilabel(tagged(2000), threshold={"c": 0.01})
    recall, precision = (results.value(key, at={"class": "c"}) for key in ("recall", "precision"))
    assert recall > max(results.value("recall", at={"class": name}) for name in "ab")
    assert "weakest on the label “c”" in results.summary.detail
    assert f"{precision:.0%} of its picks are right" in results.summary.detail


@pytest.mark.parametrize(("shrink", "cut", "words"), [(1, 0.01, "does better"), (0.5, 0.2, "does worse")])
def test_the_thresholds_in_use_are_set_against_even_odds(shrink, cut, words):
    frame = tagged(2000).assign(p_a=lambda f: f.p_a * shrink)
    results = multilabel(frame, threshold={"a": cut})
    truth, chances = frame.filter(like="is_"), frame.filter(like="p_")
    ours, plain = (sk.f1_score(truth, chances >= cuts, average="micro") for cuts in ([cut, 0.5, 0.5], 0.5))
    gap = results.difference("micro_f1", against=EVEN_ODDS_FOR_ALL, at={"threshold": 0.5})
    assert gap.value == pytest.approx(ours - plain)
    text = Page(undrawn_html(results)).text
    assert f"A plain 0.5 for every label {words}: micro F1 is {plain:.2f}, against {ours:.2f} as it is set." in text
    assert "A plain 0.5" not in Page(undrawn_html(multilabel(frame, threshold=0.5))).text
