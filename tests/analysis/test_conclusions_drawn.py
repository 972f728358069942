"""The sentences on page one name the real fault and the real victim."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from support import BINARY, Page, binary, codes, daily, labelled, measured, refusal, regression, scored, task

from evalsheet.documents.html import render_html


def found(results, code):
    return {next(iter(f.slice.values()), ""): f.severity for f in results.findings if f.code == code}


def test_a_threshold_that_nobody_chose_neither_opens_nor_condemns():
    frame = scored(3000).assign(p=lambda f: f.p / 3)
    for results in (binary(frame), binary(frame, headline="f1")):
        assert results.summary.opening.startswith("Asked which of two cases is the positive case")
        assert "no_better_than_baseline" not in codes(results)
        assert results.value("recall") == 0
    assert "default threshold of 0.5" in results.summary.measure
    assert found(binary(frame.assign(p=scored(3000, 1).p), headline="f1"), "no_better_than_baseline") == {
        "": "critical"
    }


def test_truths_that_are_mostly_one_value_are_judged_by_rmse_and_the_disagreement_is_told():
    rng = np.random.default_rng(0)
    mean = rng.gamma(2, 0.14, 4000)
    results = regression({"y": rng.poisson(mean), "p": mean, "old": 0.3 * mean}, compare=["old"])
    assert results.setup.headline == "rmse"
    assert (
        "But the measures disagree: by “average miss”, it does worse than the baseline and “old”"
        in results.summary.verdict
    )
    assert not {"no_better_than_baseline", "worse_than_rival"} & set(codes(results))


def test_the_true_mean_of_a_skewed_truth_is_not_condemned():
    rng = np.random.default_rng(0)
    mean = rng.lognormal(0, 0.3, 20_000)
    results = regression({"y": mean * rng.gamma(0.5, 2, 20_000), "p": mean})
    assert (results.difference("mae").verdict, results.difference("rmse").verdict) == ("worse", "better")
    assert found(results, "no_better_than_baseline") == {"": "warning"}


@pytest.mark.parametrize(
    ("key", "loss"),
    [
        ("median_ae", lambda y, c: np.median(np.abs(y - c))),
        ("smape", lambda y, c: np.mean(200 * np.abs(y - c) / (y + c))),
    ],
)
def test_no_constant_beats_the_baseline(key, loss):
    truth = np.random.default_rng(0).gamma(0.8, 2, 1001)
    best = min(loss(truth, constant) for constant in np.linspace(0.01, 5, 2000))
    assert regression({"y": truth, "p": truth + 1}).value(key, model="baseline") == pytest.approx(best, rel=0.01)


def by_base_rate(recalls):
    rng = np.random.default_rng(0)
    group = rng.choice(["low", "high"], 8000)
    truth = rng.random(8000) < np.where(group == "low", 0.08, 0.4)
    chances = np.where(truth, np.where(group == "low", *recalls), 0.15)
    return labelled({"y": truth, "said": rng.random(8000) < chances, "g": group}, groups=["g"])


def test_a_gap_that_base_rate_explains_is_a_note_and_the_flagged_group_is_named():
    results = by_base_rate((0.8, 0.8))
    assert found(results, "subgroup_gap") == {"low": "note", "high": "note"}
    assert "It flags cases far more often for g “high”" in results.summary.verdict
    assert "uneven" not in results.summary.verdict
    assert found(by_base_rate((0.5, 0.8)), "subgroup_gap")["low"] == "warning"


@pytest.mark.parametrize(
    ("large_errors", "expected"),
    [
        (4, {"large": "note"}),
        (2, {"large": "note", "small": "warning"}),
        (1, {"small": "note"}),
        (8, {"large": "warning"}),
    ],
)
def test_a_gap_that_scale_explains_is_a_note(large_errors, expected):
    frame = measured(3000).assign(g=["small", "large"] * 1500)
    size, errors = np.where(frame.g == "large", 4, 1), np.where(frame.g == "large", large_errors, 1)
    frame = frame.assign(p=size * frame.p, y=size * frame.p + errors * (frame.y - frame.p))
    assert found(regression(frame, groups=["g"]), "subgroup_gap") == expected


def test_a_fall_that_base_rate_explains_is_a_note():
    frame = scored(20_000, centre=-4).assign(set="old")
    rarer = scored(20_000, 1, centre=-4).assign(set="new")
    rarer = rarer[(rarer.y == 0) | (np.arange(20_000) % 4 == 0)]
    results = binary(pd.concat([frame, rarer]), shift={"column": "set", "reference": "old"})
    assert found(results, "shift_drop") == {"new": "note"}


@pytest.mark.parametrize("bands", [3, 10])
def test_bands_of_the_score_raise_nothing(bands):
    frame = scored(3000, 1).assign(grade=lambda f: pd.qcut(f.p, bands, labels=False))
    results = binary(frame, groups=["grade", ["grade", "g"]], threshold=0.3)
    assert not {"subgroup_gap", "group_shortcut", "miscalibrated"} & set(codes(results))


def test_adjoining_scores_with_no_ranking_inside_do_come_from_the_group():
    rng = np.random.default_rng(0)
    site = np.arange(4000) % 2
    frame = {"y": rng.random(4000) < 0.2 + 0.6 * site, "p": (site + rng.random(4000)) / 2, "site": site}
    assert "group_shortcut" in codes(binary(frame, groups=["site"]))


def test_opposite_errors_in_two_groups_do_not_cancel_and_are_no_shortcut():
    rng = np.random.default_rng(0)
    risk, site = rng.uniform(0.3, 0.6, 6000), np.array(["a", "b"] * 3000)
    results = binary(
        {"y": rng.random(6000) < risk + np.where(site == "a", -0.2, 0.2), "p": risk, "g": site}, groups=["g"]
    )
    messages = {f.slice["g"]: f.message for f in results.findings if f.code == "miscalibrated"}
    assert ("too high" in messages["a"], "too low" in messages["b"]) == (True, True)
    assert results.shortcuts[0].share > 2 / 3
    assert "group_shortcut" not in codes(results)
    assert "calibration-by-group" in Page(render_html(results)).attributes("id")


def test_calibration_is_checked_in_each_set_and_a_shared_error_is_told_once():
    away = scored(3000, 1).assign(set="away", p=lambda f: expit(logit(f.p.clip(0.001, 0.999)) - 1))
    frame = pd.concat([scored(3000).assign(set="home"), away])
    assert found(binary(frame, shift={"column": "set", "reference": "home"}), "miscalibrated") == {"away": "warning"}
    assert found(binary(away, groups=["g"]), "miscalibrated") == {"": "warning"}


@pytest.mark.parametrize("flipped", [["p", "old"], ["p"], ["old"]])
def test_an_inverted_score_gives_no_verdict_on_rivals(flipped):
    frame = scored(3000)
    frame[flipped] = 1 - frame[flipped]
    results = binary(frame, compare=["old"], groups=["g"], gates=[{"metric": "roc_auc", "beats": "old"}])
    assert {d.verdict for d in results.differences if d.against == "old"} == {None}
    assert (results.gates[0].status, codes(results).count("inverted_score")) == ("inconclusive", len(flipped))
    assert "cannot be compared with “old”" in Page(render_html(results)).text


def test_a_nearly_perfect_score_is_doubted_in_each_kind_of_task():
    truth, values = np.arange(200) % 2, np.arange(200.0)
    copied = np.where(values < 2, 1 - truth, truth)
    for results in (
        binary({"y": truth, "p": copied}),
        binary({"y": truth, "p": truth + values / 400}, score_type="ranking"),
        labelled({"y": truth, "said": copied}),
        regression({"y": values, "p": np.where(values == 100, 150, values)}),
        task("multiclass", {"y": values % 3, "p": np.maximum(values, 1) % 3}, truth="y", prediction="p"),
        task("scores", {"acc": values > 0}, score="acc"),
    ):
        assert "too_good" in codes(results)
    assert "too_good" not in codes(binary(scored(3000)))
    assert "too_good" not in codes(task("scores", {"toxic": values < 1}, score="toxic", better="lower"))


@pytest.mark.parametrize(
    "evaluate",
    [
        lambda copy: binary(copy(scored(200, decimals=6))),
        lambda copy: regression(copy(measured(200).assign(p=lambda f: f.old))),
        lambda copy: task("scores", copy(measured(200)), score="old"),
    ],
)
def test_copied_rows_are_worth_no_more_than_their_originals(evaluate):
    once, copied = evaluate(lambda frame: frame), evaluate(lambda frame: pd.concat([frame] * 5))
    ours, theirs = (each.estimate(each.setup.headline) for each in (copied, once))
    assert ours.high - ours.low == pytest.approx(theirs.high - theirs.low, rel=0.15)
    assert ("dependent_rows" in codes(copied), "dependent_rows" in codes(once)) == (True, False)


def test_rows_that_are_equal_by_chance_are_not_copies():
    rng = np.random.default_rng(0)
    leaves = rng.beta(0.3, 0.3, 150)[rng.integers(150, size=2000)]
    for results in (
        binary({"y": rng.random(2000) < leaves, "p": leaves}),
        binary(scored(50_000, decimals=2)),
        regression(measured(50_000).round()),
        task("scores", {"s": rng.integers(64, size=5000) / 63}, score="s"),
    ):
        assert results.setup.dependence == []


def test_page_one_names_the_filter():
    assert "Only rows where “g” is “a” or “b” are used." in binary(scored(), where={"g": ["a", "b"]}).summary.rows


def test_dropped_rows_are_counted_against_every_set():
    frame = scored(400).assign(set=["old", "new"] * 200, p=lambda f: f.p.where(f.index >= 10))
    results = binary(frame, shift={"column": "set", "reference": "old"}, missing="drop")
    assert any(finding.message.startswith("10 rows of 400 ") for finding in results.findings)


@pytest.mark.parametrize("unit", ["sq. Ft", "kWh", "U.S. Dollars"])
def test_a_full_stop_in_the_unit_ends_no_sentence(unit):
    assert regression(measured(), unit=unit).summary.opening.endswith("on average.")


def test_a_doubt_about_every_range_is_said_once_in_words():
    results = regression(daily(), time="day")
    assert "Every likely range is approximate" in results.summary.caveat
    assert "†" not in Page(render_html(results)).text.replace("marked †", "")


def test_training_rows_that_the_card_does_not_mention_stop_the_run():
    frame = scored().assign(Set=["train"] * 200 + ["Test"] * 100)
    assert "Add `split: Set`" in refusal(BINARY, frame)
    assert binary(frame, split="Set").setup.n == binary(frame[200:]).setup.n == 100
    assert binary(frame.assign(Set=["train", "bus"] * 150)).setup.n == 300


def test_people_whose_errors_are_alike_are_clusters_though_the_card_does_not_say_so():
    frame = measured(1000).assign(patient_id=np.arange(1000) // 20)
    assert regression(frame).setup.dependence == []
    frame = frame.assign(y=frame.y + np.random.default_rng(1).normal(0, 4, 50)[frame.patient_id])
    unsaid, declared = regression(frame), regression(frame, cluster="patient_id")
    assert unsaid.estimate("mae").high == pytest.approx(declared.estimate("mae").high, rel=1e-3)
    assert "dependent_rows" in codes(unsaid)


def test_groups_may_hold_rows_of_no_weight():
    frame = measured(200).assign(w=lambda f: f.w - 1)
    results, kept = regression(frame, weight="w", groups=["g"]), frame[frame.g == "a"]
    expected = np.average((kept.p - kept.y).abs(), weights=kept.w)
    assert results.estimate("mae", slice={"g": "a"}).value == pytest.approx(expected)


def test_a_steady_lean_in_a_group_is_found_before_ece_shows_it():
    group, risk = np.array(["a", "b", "b", "b"] * 1000), np.linspace(0.05, 0.2, 4000)
    # Outcomes are dealt evenly, so that each group's rate is exact: 8% in one, where 12.5% is predicted.
    truth = np.zeros(4000, bool)
    for name, factor in (("a", 0.64), ("b", 1.1)):
        truth[group == name] = np.diff(np.floor((factor * risk[group == name]).cumsum()), prepend=0) > 0
    assert found(binary({"y": truth, "p": risk, "g": group}, groups=["g"]), "miscalibrated") == {"a": "warning"}


def test_no_group_is_blamed_for_a_lean_that_all_the_rows_share():
    group, risk = np.array(["a", "b"] * 1500), np.linspace(0.05, 0.2, 3000)
    truth = np.zeros(3000, bool)
    for name, factor in (("a", 0.74), ("b", 0.9)):
        truth[group == name] = np.diff(np.floor((factor * risk[group == name]).cumsum()), prepend=0) > 0
    results = binary({"y": truth, "p": risk, "g": group}, groups=["g"])
    assert [each.slice for each in results.miscalibrations] == [{"g": "a"}]
    assert "a" not in found(results, "miscalibrated")
