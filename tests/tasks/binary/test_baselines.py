"""The rules that a model has to beat, and the verdict on it."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from support import COSTS, binary, codes, from_counts, labelled, scored

from evalsheet.results import cited


def baseline(results, key):
    return results.value(key, model="baseline")


def test_each_binary_baseline_is_hard_to_beat_for_its_metric():
    frame = scored()
    results, rate, flagged = binary(frame, threshold={"costs": COSTS}), frame.y.mean(), (frame.p >= 0.5).mean()
    expected = {
        "accuracy": 1 - rate,
        "recall": flagged,
        "precision": rate,
        "f1": 2 * rate / (rate + 1),
        "mcc": 0,
        "cost": 1000 * min(5 * rate, 1 - rate),
        "roc_auc": 0.5,
        "average_precision": rate,
        "brier": rate * (1 - rate),
        "log_loss": stats.entropy([rate, 1 - rate]),
        "ece": 0,
    }
    assert {key: baseline(results, key) for key in expected} == pytest.approx(expected)
    assert results.difference("flag_rate").value == 0


def test_a_training_base_rate_sets_the_constant_and_the_majority():
    frame = scored()
    results = binary(frame, baseline={"value": 0.6})
    assert baseline(results, "brier") == pytest.approx(sk.brier_score_loss(frame.y, [0.6] * len(frame)))
    assert baseline(results, "accuracy") == pytest.approx(frame.y.mean())
    assert "No training baseline" not in results.summary.baseline
    assert "No training baseline" in binary(frame).summary.baseline


def test_a_column_of_labels_is_the_baseline_for_decisions_but_not_for_probabilities():
    frame = scored().assign(rule=lambda f: np.where(f.old > 0.5, "Yes", "no"))
    results = binary(frame, baseline={"column": "rule"})
    rule_right, model_right = (frame.old > 0.5) == frame.y, (frame.p >= 0.5) == frame.y
    fixed, broken = (model_right & ~rule_right).sum(), (rule_right & ~model_right).sum()
    assert baseline(results, "accuracy") == pytest.approx(rule_right.mean())
    assert results.difference("accuracy").p_value == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue)
    assert baseline(results, "brier") == pytest.approx(frame.y.var(ddof=0))


def test_a_declared_score_type_overrides_the_look_of_labels():
    results = binary(scored().assign(old=lambda f: f.y), baseline={"column": "old", "score_type": "probability"})
    assert baseline(results, "brier") == 0


def test_a_ranking_baseline_decides_only_with_its_own_threshold():
    frame = scored().assign(old=lambda f: f.old * 100)
    without = binary(frame, baseline={"column": "old", "score_type": "ranking"})
    assert "at random" in without.estimate("recall", model="baseline").rule
    own = binary(frame, baseline={"column": "old", "score_type": "ranking", "threshold": 40})
    assert baseline(own, "recall") == pytest.approx(sk.recall_score(frame.y, frame.old >= 40))


def test_a_model_that_ranks_well_and_decides_badly_is_told_both():
    results = binary(scored(3000).assign(p=lambda f: f.p / 3), threshold=0.5)
    assert (
        "clearly beats random guessing, but at the threshold of 0.5 it is not shown to beat never"
        in results.summary.verdict
    )
    assert "no_better_than_baseline" in codes(results)


def test_a_threshold_moved_on_purpose_is_not_judged_by_accuracy():
    results = binary(scored(3000, centre=-3), threshold=0.1)
    assert results.difference("accuracy").verdict == "worse"
    assert "no_better_than_baseline" not in codes(results)


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((80, 20, 20, 80), "does better than"),
        ((6, 4, 4, 6), "cannot tell the two apart"),
        ((20, 80, 80, 20), "does worse than"),
    ],
)
def test_the_verdict_follows_the_interval(counts, words):
    results = labelled(from_counts(*counts))
    assert words in results.summary.verdict
    assert ("no_better_than_baseline" in codes(results)) == (words != "does better than")


def test_a_model_whose_headline_is_undefined_because_it_flags_nothing_is_still_found_wanting():
    results = labelled(from_counts(tp=0, fp=0, fn=30, tn=70))
    assert "no_better_than_baseline" in codes(results)
    assert "not shown to beat never flagging" in results.summary.verdict


@pytest.mark.parametrize(
    ("training_rate", "words"),
    [(0.4, "Never flagging anything catches nothing"), (0.6, "Flagging everything clears nothing")],
)
def test_page_one_says_what_the_majority_rule_gives_up_even_where_both_rules_score_alike(training_rate, words):
    results = labelled(from_counts(tp=40, fp=10, fn=10, tn=40), baseline={"value": training_rate})
    assert f"{words}, and is wrong on 50 of every 100" in results.summary.baseline


def test_page_one_has_no_majority_rule_where_a_column_makes_the_baselines_decisions():
    frame = from_counts(tp=40, fp=10, fn=10, tn=40).assign(rule=[0, 1] * 50)
    assert "but is right" not in labelled(frame, baseline={"column": "rule"}).summary.baseline


def test_rare_positives_rest_on_the_base_rate():
    results = labelled(from_counts(tp=3, fp=2, fn=1, tn=94))
    [finding] = [each for each in results.findings if each.code == "rare_positives"]
    assert [cited(results, each) for each in finding.records] == [results.estimate("base_rate")]
