import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from support import binary, codes, daily, measured, regression, scored, width

FOLDS, RUNS = {"over": "folds"}, {"over": "runs"}


def seeded(runs=4, rows=200):
    """The same cases, scored by models that differ by seed."""
    frame, rng = measured(rows).assign(row=range(rows)), np.random.default_rng(1)
    return pd.concat(
        frame.assign(seed=seed, fold=rng.permutation(rows) % 5, p=frame.p + rng.normal(seed / 4, 0.3, rows))
        for seed in range(runs)
    )


def mae_by(frame, columns, model="p"):
    return (frame[model] - frame.y).abs().groupby([frame[column].to_numpy() for column in columns]).mean()


def test_each_fold_and_their_mean_and_spread_stand_beside_the_pooled_value():
    frame = scored(500).assign(k=np.arange(500) % 5)
    results = binary(frame, fold="k")
    each = [sk.roc_auc_score(part.y, part.p) for _, part in frame.groupby("k")]
    assert [results.estimate("roc_auc", slice={"k": str(k)}).value for k in range(5)] == pytest.approx(each)
    mean = results.estimate("roc_auc", at=FOLDS)
    assert (mean.value, mean.spread) == pytest.approx((np.mean(each), np.std(each, ddof=1)))
    assert results.value("roc_auc") == pytest.approx(sk.roc_auc_score(frame.y, frame.p))


@pytest.mark.parametrize("id", ["row", None])
def test_the_test_over_repeated_folds_is_nadeau_and_bengios(id):
    frame = seeded()
    difference = regression(frame, id=id, run="seed", fold="fold", compare=["old"]).difference(
        "mae", against="old", at=FOLDS
    )
    changes = mae_by(frame, ["seed", "fold"]) - mae_by(frame, ["seed", "fold"], "old")
    error = changes.std() * np.sqrt(1 / 20 + 40 / 160)
    assert difference.test == "nadeau_bengio"
    assert difference.p_value == pytest.approx(2 * stats.t.sf(abs(changes.mean()) / error, 19))
    assert (difference.low, difference.high) == pytest.approx(stats.t.interval(0.95, 19, changes.mean(), error))


@pytest.mark.parametrize("id", ["row", None])
def test_runs_give_their_mean_and_spread_and_never_count_as_more_cases(id):
    frame = seeded()
    results, each = regression(frame, id=id, run="seed"), mae_by(frame, ["seed"])
    mean = results.estimate("mae", at=RUNS)
    assert (mean.value, mean.spread) == pytest.approx((each.mean(), each.std()))
    one_run = width(regression(frame[frame.seed == 0]).estimate("mae"))
    assert width(mean) >= 0.98 * width(results.estimate("mae")) > 0.9 * one_run
    assert (results.check("runs").status, results.check("runs").holds) == ("checked", True)


def test_luck_in_the_seeds_is_not_a_win():
    frame = measured(4000).assign(row=range(4000))
    frame = pd.concat(
        frame.assign(seed=s, old=frame.y + (frame.p - frame.y) * f) for s, f in enumerate([0.9, 1.3, 0.95])
    )
    results = regression(frame, id="row", run="seed", compare=["old"])
    assert results.difference("mae", against="old").verdict == "better"
    assert "cannot be told apart from “old”" in results.summary.verdict


def test_a_mean_that_would_skip_the_hard_folds_is_withheld():
    frame = scored(100).sort_values("y").assign(k=np.arange(100) // 20)
    assert binary(frame, fold="k").estimate("roc_auc", at=FOLDS).reason == "some of the folds have no value for it"


def test_folds_too_small_to_show_are_only_averaged():
    results = regression(measured(40).assign(k=range(40)), fold="k")
    assert results.value("mae", at=FOLDS) == pytest.approx(results.value("mae"))
    assert not any(estimate.slice for estimate in results.estimates)


def test_a_column_can_be_both_a_fold_and_a_group():
    results = regression(measured(), fold="g", groups=["g"])
    assert len({estimate.identity for estimate in results.estimates}) == len(results.estimates)


@pytest.mark.parametrize(
    ("fold", "fault"),
    [(np.arange(400) // 40, None), (np.arange(400) % 10, "mixed in time"), (9 - np.arange(400) // 40, "do not rise")],
)
def test_folds_in_time_must_move_forward(fold, fault):
    results = regression(daily().assign(k=fold), fold="k", time="day")
    assert ("test_before_train" in codes(results)) == bool(fault)
    assert (fault or "move forward") in results.check("later").detail


def test_rolling_windows_may_overlap():
    frame = daily()
    windows = pd.concat(frame[start : start + 100].assign(k=start) for start in range(0, 300, 30))
    assert regression(windows, fold="k", time="day").check("later").holds


def test_each_fold_has_its_own_split():
    frame = measured(100).assign(row=range(100))
    folds = pd.concat(frame.assign(k=k, part=np.where(frame.row % 4 == k, "test", "train")) for k in range(4))
    assert regression(folds, fold="k", split="part", id="row").check("held_out").holds


def test_shuffled_folds_do_not_hide_clusters():
    frame = measured(600).assign(site=np.arange(600) // 100, k=np.arange(600) % 10)
    frame["old"] = frame.y + (frame.p - frame.y) * frame.site.map(dict(enumerate([0.7, 0.8, 1, 1.2, 1.6, 1.9])))
    assert "clearly beats “old”" in regression(frame, fold="k", compare=["old"]).summary.verdict
    results = regression(frame, fold="k", cluster="site", compare=["old"])
    assert "cannot be told apart from “old”" in results.summary.verdict
    assert results.check("clusters_apart").detail == "6 values of “site” are in more than one fold."
    assert regression(frame, fold="site", cluster="site").check("clusters_apart").holds


@pytest.mark.parametrize(
    ("run", "make", "key"),
    [
        (regression, measured, "mae"),
        (regression, measured, "mse"),
        (binary, scored, "accuracy"),
        (binary, scored, "brier"),
    ],
)
def test_the_baseline_is_not_refitted_to_each_fold(run, make, key):
    results = run(make(40).assign(k=range(40)), fold="k")
    assert results.value(key, model="baseline", at=FOLDS) == pytest.approx(results.value(key, model="baseline"))


def test_folds_named_for_months_are_not_taken_for_numbers():
    frame = daily(120)
    assert regression(frame.assign(k=frame.day.dt.strftime("%b %Y")), fold="k", time="day").check("later").holds


def test_folds_among_the_training_rows_alone_are_passed_over():
    frame = measured(60).assign(part=["train", "test"] * 30, k=[1, None, 2, None] * 15)
    assert "folds" not in regression(frame, split="part", fold="k").slicings


def test_a_threshold_tuned_on_other_folds_test_rows_is_a_finding():
    frame = scored(200).assign(row=range(200))
    parts = {k: (frame.row - k) % 4 for k in range(4)}
    folds = pd.concat(
        frame.assign(k=k, part=p.map({0: "test", 1: "validation", 2: "train", 3: "train"})) for k, p in parts.items()
    )
    assert "tuned_on_test" in codes(binary(folds, fold="k", split="part", id="row", threshold={"target": "f1"}))
