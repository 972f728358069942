"""Which rows a gate judges, and when its interval is too narrow to pass on."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import binary, labelled, measured, regression, scored, task

SHIFT = {"column": "set", "reference": "old"}


def statuses(results):
    return [gate.status for gate in results.gates]


def two_sets():
    """The score is useless in the new set."""
    new = scored(1500, 1).assign(set="new", p=scored(1500, 2).p)
    return pd.concat([scored(1500).assign(set="old"), new], ignore_index=True)


def with_runs(accuracies, cases=2000):
    truth = np.arange(cases) % 2
    parts = (
        {
            "id": range(cases),
            "run": run,
            "y": truth,
            "said": np.where(np.arange(cases) < cases * right, truth, 1 - truth),
        }
        for run, right in enumerate(accuracies)
    )
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def test_a_gate_covers_every_set_unless_it_says_reference():
    gates = ["roc_auc >= 0.7", {"rule": "roc_auc >= 0.7", "rows": "reference"}]
    results = binary(two_sets(), shift=SHIFT, gates=gates)
    assert statuses(results) == ["fail", "pass"]
    assert results.gates[0].observed.startswith("On both test sets. Worst is “new”")
    assert results.gates[1].observed.startswith("On the reference set, “old”, alone")


@pytest.mark.parametrize(
    ("gate", "on_the_new_set"),
    [
        ({"rule": "precision >= 0.6", "at": {"threshold": 0.7}}, lambda f: f.y[f.p >= 0.7].mean()),
        ({"rule": "precision >= 0.45", "in_each": "g"}, lambda f: f[f.p >= 0.5].groupby("g").y.mean().min()),
        ({"metric": "recall", "beats": "baseline"}, lambda f: (f.p[f.y == 1] >= 0.5).mean() - (f.p >= 0.5).mean()),
    ],
)
def test_settings_groups_and_comparisons_are_measured_in_each_set(gate, on_the_new_set):
    frame = two_sets()
    results = binary(frame, shift=SHIFT, gates=[gate, gate | {"rows": "reference"}])
    assert results.gates[0].value == pytest.approx(on_the_new_set(frame[frame.set == "new"]))
    assert (results.gates[0].blocks, results.gates[1].status) == (True, "pass")


def test_a_set_too_small_to_show_keeps_a_gate_from_passing():
    frame = pd.concat([scored(1500).assign(set="old"), scored(3, 1).assign(set="annex")])
    assert statuses(binary(frame, shift=SHIFT, gates=["roc_auc >= 0.7"])) == ["inconclusive"]


def test_a_gate_covers_the_spread_between_runs():
    gates = ["accuracy >= 0.8", {"rule": "accuracy >= 0.8", "rows": "reference"}, "accuracy >= 0.7"]
    results = labelled(with_runs([0.8, 0.83, 0.86]), id="id", run="run", gates=gates)
    assert statuses(results) == ["inconclusive", "pass", "pass"]
    assert results.gates[0].low == pytest.approx(results.estimate("accuracy", at={"over": "runs"}).low)
    assert "averaged over the runs" in results.gates[0].observed
    assert "with the runs pooled" in results.gates[1].observed


def test_flawless_runs_are_no_surer_than_their_cases():
    results = labelled(with_runs([1, 1, 1], 100), id="id", run="run", gates=["accuracy >= 0.975"])
    assert results.gates[0].low <= stats.binomtest(100, 100).proportion_ci(method="wilson").low + 1e-3
    assert statuses(results) == ["inconclusive"]


def test_a_few_large_misses_keep_a_gate_from_passing_unless_accepted():
    errors = np.random.default_rng(0).lognormal(0, 1.5, 500)
    gates = ["rmse <= 100", {"rule": "rmse <= 100", "approximate": "accept"}, "median_ae <= 2", "rmse <= 1"]
    results = regression(measured(500).assign(p=lambda f: f.y + errors), gates=gates)
    assert statuses(results) == ["inconclusive", "pass", "pass", "fail"]
    assert "a few large misses" in results.gates[0].reason
    assert "under 1 case in 170" in results.summary.caveat


@pytest.mark.parametrize(("sites", "status"), [(19, "inconclusive"), (20, "pass")])
def test_a_gate_needs_twenty_clusters(sites, status):
    frame = scored(2000).assign(site=np.arange(2000) % sites)
    gates = ["roc_auc >= 0.6", {"rule": "roc_auc >= 0.6", "approximate": "accept"}]
    assert statuses(binary(frame, cluster="site", gates=gates)) == [status, "pass"]


def test_a_judge_that_saw_one_order_decides_no_gate():
    frame, keys = {"w": ["new"] * 300 + ["old"] * 200}, {"sides": ["new", "old"], "winner": "w"}
    gates = ["win_rate >= 0.5", "win_rate >= 0.7", {"rule": "win_rate >= 0.5", "approximate": "accept"}]
    assert statuses(task("pairwise", frame, gates=gates, **keys)) == ["inconclusive", "inconclusive", "pass"]
    assert statuses(task("pairwise", frame, gates=gates, order="random", **keys)) == ["pass", "fail", "pass"]


@pytest.mark.parametrize("misses", [0, 1, 30, 1000])
def test_errors_that_do_not_vary_block_nothing(misses):
    truth = np.arange(1000.0)
    frame = {"y": truth, "p": truth + (truth < misses)}
    assert statuses(regression(frame, gates=["mae <= 1.5", "rmse <= 1.5", "r2 >= 0.9"])) == ["pass"] * 3


def test_a_few_flawless_rows_pass_nothing():
    assert statuses(regression({"y": range(8), "p": range(8)}, gates=["mae <= 1"])) == ["inconclusive"]


def test_the_line_names_a_threshold_that_nobody_chose():
    results = binary(scored(2000), gates=["recall >= 0.3", "roc_auc >= 0.6"])
    assert ["default threshold of 0.5" in gate.observed for gate in results.gates] == [True, False]
    assert "It passes both release checks." in results.summary.verdict
