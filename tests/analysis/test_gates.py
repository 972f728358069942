import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import BINARY, Page, binary, from_counts, labelled, measured, refusal, regression, scored, task

from evalsheet.documents.html import render_html
from evalsheet.wording.gates import gates_outcome
from evalsheet.wording.numbers import show

FRAME = from_counts(tp=150, fp=30, fn=50, tn=270)
RECALL = stats.binomtest(150, 200).proportion_ci(method="wilson")


def statuses(results):
    return [gate.status for gate in results.gates]


def test_the_whole_interval_decides():
    assert 0.68 < RECALL.low < 0.69
    assert 0.80 < RECALL.high < 0.81
    gates = [
        "recall >= 0.68",
        "recall>=69%",
        "Recall ≥ 0.80",
        "recall > .81",
        "fnr <= 0.32",
        "fnr < 0.31",
        "fnr <= 0.19",
    ]
    results = labelled(FRAME, gates=gates)
    assert statuses(results) == ["pass", "inconclusive", "inconclusive", "fail", "pass", "inconclusive", "fail"]
    assert [gate.rule for gate in results.gates] == gates


def test_the_rows_that_would_decide_a_gate_do_so_about_four_times_in_five():
    gate = labelled(FRAME, gates="recall >= 0.72").gates[0]
    positives = round(0.4 * (500 + gate.more_rows))
    caught = np.random.default_rng(0).binomial(positives, 0.75, 300)
    passed = [stats.binomtest(hits, positives).proportion_ci(method="wilson").low >= 0.72 for hits in caught]
    assert 0.72 < np.mean(passed) < 0.92
    assert f"About {gate.more_rows:,} more rows" in gate.reason


def test_an_undefined_value_or_a_missing_interval_is_inconclusive():
    gate = labelled(from_counts(0, 0, 10, 10), gates="precision >= 0").gates[0]
    assert (gate.status, gate.reason) == ("inconclusive", "It is undefined, because no case is flagged.")
    assert statuses(regression(measured(), gates="max_error <= 1000")) == ["inconclusive"]


def test_a_gate_on_each_group_takes_the_worst_and_needs_no_entry_under_groups():
    frame = pd.concat(
        [
            from_counts(300, 0, 20, 9).assign(g="good"),
            from_counts(14, 0, 6, 9).assign(g="few"),
            from_counts(100, 0, 100, 9).assign(g="poor"),
        ]
    )
    results = labelled(
        frame, gates=[{"metric": "recall", "at_least": bound, "in_each": "g"} for bound in (0.4, 0.55, 0.6)]
    )
    assert [(gate.status, gate.slice["g"]) for gate in results.gates] == [
        ("pass", "poor"),
        ("inconclusive", "poor"),
        ("fail", "poor"),
    ]


def test_groups_too_small_to_show_cannot_pass_unseen():
    frame = pd.concat(
        [from_counts(300, 0, 0, 9).assign(g=name) for name in "ab"] + [from_counts(0, 0, 3, 0).assign(g="secret")]
    )
    keys = {"gates": {"metric": "recall", "at_least": 0.9, "in_each": "g"}}
    results = labelled(frame, **keys)
    assert statuses(results) == ["inconclusive"]
    assert "secret" not in results.model_dump_json()
    assert statuses(labelled(frame, **keys, min_group=1)) == ["fail"]


def test_gates_against_the_baseline_and_a_rival():
    frame = measured(2000).assign(
        twin=lambda f: f.p + np.random.default_rng(1).normal(0, 0.2, 2000), best=lambda f: (f.p + f.y) / 2
    )
    gates = [
        {"metric": "mae", "beats": "baseline"},
        {"metric": "r2", "beats": "best"},
        {"metric": "mae", "beats": "twin"},
        {"metric": "mae", "no_worse_than": "twin", "margin": 0.05},
        {"metric": "mae", "no_worse_than": "best", "margin": 0.05},
        {"metric": "rmse", "beats": "old", "in_each": "g"},
        {"metric": "mae", "beats": "baseline", "margin": 100},
    ]
    results = regression(frame, compare=["old", "twin", "best"], gates=gates)
    assert statuses(results) == ["pass", "fail", "inconclusive", "pass", "fail", "pass", "fail"]
    assert results.gates[3].rule == "mae no worse than twin, within 0.05"


def test_any_metric_at_any_setting():
    gates = [
        {"metric": "calibration_slope", "at_least": 0.5, "at_most": 1.5, "in_each": "g"},
        {"metric": "precision", "at_least": 0.5, "at": {"prevalence": 0.01}},
    ]
    assert statuses(binary(scored(3000), prevalence=0.01, gates=gates)) == ["pass", "fail"]
    ranges = regression(
        measured(), prediction_intervals={0.8: ["low", "high"]}, gates=["interval_coverage >= 0.7", "mape <= 10%"]
    )
    assert statuses(ranges) == ["pass", "pass"]
    frame = {"y": list("aabc") * 50, "said": list("aabb") * 50}
    by_class = [{"metric": "recall", "at_least": 0.9, "at": {"class": name}} for name in "ac"]
    assert statuses(task("multiclass", frame, truth="y", prediction="said", gates=by_class)) == ["pass", "fail"]


def test_a_gate_can_hold_in_each_test_set_and_each_capability():
    frame = {"set": ["home", "away"] * 100, "ok": [True, False] * 100}
    gate = {"metric": "mean_score", "at_least": 0.5, "in_each": "set"}
    assert task("scores", frame, score="ok", shift={"column": "set", "reference": "home"}, gates=gate).gates[
        0
    ].slice == {"set": "away"}
    gate = {"metric": "failure_rate", "at_most": 0.6, "in_each": "set"}
    assert statuses(task("behaviour", frame, capability="set", test="set", passed="ok", gates=gate)) == ["fail"]


@pytest.mark.parametrize(
    ("gate", "words"),
    [
        ("mae <= 3", "'mae', which this task, card and file do not give"),
        ("cost <= 3", "'cost', which this task"),
        ("recal >= 0.7", "Did you mean 'recall'?"),
        ("recall >= 70", "Write 70% as 0.7"),
        ("recall is high", "cannot be read"),
        ({"metric": "recall"}, "exactly one kind"),
        ({"metric": "recall", "beats": "v1"}, "there is no model 'v1'"),
        ({"metric": "flag_rate", "beats": "baseline"}, "Give it bounds"),
        ({"metric": "recall", "at_least": 0.5, "in_each": "regoin"}, "there is no column 'regoin'"),
        ({"metric": "recall", "at_least": 0.5, "at": {"k": 3}}, "not given at that setting"),
    ],
)
def test_a_gate_that_cannot_be_judged_is_bad_input(gate, words):
    assert words in refusal(BINARY | {"gates": [gate]}, scored())


@pytest.mark.parametrize(
    ("gate", "code", "words"),
    [
        ("recall >= 0.5", 0, "It passes its release check"),
        ("recall >= 0.75", 3, "not cleared for release"),
        ("recall >= 0.9", 3, "Does not pass: not cleared for release"),
        ("{rule: recall >= 0.9, severity: warn}", 0, "Its owners set every check only to warn"),
    ],
)
def test_the_report_is_always_written_and_exit_3_blocks(command, tmp_path, gate, code, words):
    FRAME.to_csv(tmp_path / "p.csv", index=False)
    (tmp_path / "card.yaml").write_text(
        f"name: T\ntask: binary\npredictions: p.csv\ntruth: y\nprediction: said\ngates: [{gate}]"
    )
    result = command("report", "card.yaml", "--out", "out", "--format", "html")
    page_one = Page((tmp_path / "out/report.html").read_text("utf-8")).text.split("Contents")[0]
    assert result.exit_code == code
    assert words in result.stdout
    assert words in page_one
    assert "caught (recall): at least" in page_one


def test_page_one_keeps_the_gates_that_block():
    html = render_html(labelled(FRAME, gates=[*(f"recall >= 0.{n}" for n in range(10, 30)), "precision >= 0.99"]))
    assert "(precision): at least 99%" in Page(html).text.split("Contents")[0]


@pytest.mark.parametrize(
    "gate", ["brier <= 20", "fp <= 10%", {"metric": "roc_auc", "no_worse_than": "baseline", "margin": 1}]
)
def test_a_gate_in_the_wrong_units_is_bad_input(gate):
    assert re.search("always lies|not a share|whole of", refusal(BINARY | {"gates": [gate]}, scored()))


@pytest.mark.parametrize(
    ("required", "words"),
    [
        (
            ["recall >= 0.75", "recall >= 0.1"],
            "release: of two required checks, one is inconclusive.",
        ),
        (["recall >= 0.9"], "not cleared for release: its required check failed."),
        (["recall >= 0.1"], "It passes every check that can block its release."),
    ],
)
def test_a_check_that_only_warns_is_no_reason_to_block(required, words):
    results = labelled(FRAME, gates=[*required, {"metric": "precision", "at_least": 0.99, "severity": "warn"}])
    assert gates_outcome(results.gates).endswith(f"{words} Of the checks that only warn, one failed.")


def test_rounding_never_hides_which_side_of_the_line_a_range_is_on():
    results = labelled(FRAME, gates=["recall >= 0.69"])
    assert 0.685 < RECALL.low < 0.69
    assert results.gates[0].observed.endswith(": 75.0% (68.6–80.5%)")
    assert show(results, results.estimate("recall")).interval == "68.6–80.5%"


@pytest.mark.parametrize(
    ("caught", "text"),
    [(226, "75% against 50%, a gap of +25\u00a0pts ("), (227, "76% against 50%, a gap of +20 to +30\u00a0pts")],
)
def test_a_gate_quotes_a_gap_only_if_it_adds_up_as_printed(caught, text):
    row = np.arange(600)
    frame = pd.DataFrame({"y": row < 300, "new": row < caught, "old": row < 151}).astype(int)
    gate = {"metric": "recall", "beats": "old"}
    results = task("binary", frame, truth="y", prediction="new", compare={"old": "old"}, gates=[gate])
    assert text in results.gates[0].observed
