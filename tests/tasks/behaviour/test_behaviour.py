import pandas as pd
import pytest
from charts import plotted
from scipy import stats
from support import Page, binary, codes, refused, scored, task

from evalsheet.documents.html import render_html
from evalsheet.results.citations import cited
from evalsheet.tasks.behaviour import sections

READY = {"capability": "skill", "test": "test", "passed": "ok", "type": "kind"}
RAW = {"capability": "skill", "test": "test", "prediction": "said", "expected": "wanted", "original": "before"}
RAW |= {"score": "p", "original_score": "p0", "direction": "way"}


def ready():
    tests = [("negation", "not good", "MFT", 12), ("negation", "add not", "DIR", 0), ("names", "swap", "INV", 1)]
    rows = [(*test, "fail" if case < failures else "pass") for *test, failures in tests for case in range(20)]
    return pd.DataFrame(rows, columns=["skill", "test", "kind", "ok"])


def raw():
    rows = [
        ("minimum right", "Pos", "pos", None, None, None, None),
        ("minimum wrong", "neg", "pos", "neg", None, None, None),
        ("invariant", "neg", None, "neg", 0.1, 0.4, None),
        ("changed", "pos", None, "neg", 0.6, 0.4, None),
        ("rises", "pos", None, "neg", 0.6, 0.4, "up"),
        ("stays", "pos", None, "pos", 0.6, 0.6, "down"),
        ("slips a little", "pos", None, "pos", 0.7, 0.8, "Up"),
        ("wrong way", "pos", None, "pos", 0.9, 0.6, "down"),
    ]
    return pd.DataFrame(rows, columns=["test", "said", "wanted", "before", "p", "p0", "way"]).assign(skill="all")


def test_the_matrix_has_a_rate_and_an_interval_for_each_capability_and_type():
    results = task("behaviour", ready(), **READY)
    cell = results.estimate("failure_rate", slice={"skill": "negation", "kind": "MFT"})
    assert (cell.value, cell.low, cell.high) == pytest.approx(
        (0.6, *stats.binomtest(12, 20).proportion_ci(method="wilson"))
    )
    assert [
        results.estimate("failure_rate", slice=s).value
        for s in ({"skill": "negation"}, {"kind": "INV"}, {"test": "swap"})
    ] == [0.3, 0.05, 0.05]
    assert [finding.slice for finding in results.findings] == [{"skill": "negation", "test": "not good"}]
    assert "not tested" in Page(render_html(results)).text
    (test,) = (cited(results, citation) for citation in results.findings[0].records)
    assert (test.value, test.slice_kind, cell.slice_kind) == (0.6, "test", "cell")


def test_the_chart_plots_each_tests_failure_rate_with_the_worst_first():
    chart = plotted(sections.behaviour, task("behaviour", ready(), **READY, acceptable=0.2))["Failure rate by test"]
    acceptable, *marks = chart.lines
    assert acceptable[0] == [0.2, 0.2]
    assert {row: rate for rates, rows in marks for rate, row in zip(rates, rows, strict=True)} == {
        0: 0.6,
        1: 0.05,
        2: 0,
    }
    assert [line.get_xdata()[0] for line in chart.axes.lines if line.get_marker() == "X"] == [0.6]


@pytest.mark.parametrize(("tolerance", "extra"), [(0, ["slips a little"]), (0.1, [])])
def test_raw_predictions_are_judged_by_each_type_of_test(tolerance, extra):
    results = task("behaviour", raw(), **RAW, tolerance=tolerance, min_group=1)
    failed = [name for name in raw().test if results.estimate("failure_rate", slice={"test": name}).value]
    assert failed == ["minimum wrong", "changed", *extra, "wrong way"]
    assert [results.estimate("failure_rate", slice=slice).n for slice in results.slicings["types"]] == [2, 2, 4]


def test_a_suite_can_be_attached_to_another_card(tmp_path):
    ready().to_csv(tmp_path / "suite.csv", index=False)
    results = binary(scored(), behaviour=READY | {"file": tmp_path / "suite.csv"})
    assert results.estimate("failure_rate").n == 60
    assert results.estimate("roc_auc") == binary(scored()).estimate("roc_auc")
    assert "behaviour_failure" in codes(results)
    assert (results.provenance.inputs[1].role, results.card["behaviour"]["file"]) == ("behavioural tests", "suite.csv")
    assert "Failure rate by capability and type of test" in Page(render_html(results)).text


def test_a_rival_is_paired_case_by_case():
    results = task("behaviour", ready().assign(old="pass"), **READY, compare=["old"])
    assert results.difference("failure_rate", against="old").verdict == "worse"
    assert results.series_of("agreement", "old").facts["broken"] == 13


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        (lambda f: f.assign(way=f.way.replace("down", "sideways")), {}, "'sideways' is not a direction"),
        (lambda f: f.assign(before=None), {}, "row 3, column 'before': the value is blank"),
        (lambda f: f.assign(kind="FOO"), {"type": "kind"}, "'FOO' is not a type of test"),
        (lambda f: f, {"direction": None}, "`score`, `original_score` and `direction` together"),
    ],
)
def test_cases_that_cannot_be_judged_are_refused(change, keys, words):
    assert words in refused("behaviour", change(raw()), **RAW | keys)


@pytest.mark.parametrize("blank", ["NA", "N/A", "#N/A", "null", "None"])
def test_a_spelt_out_blank_is_not_an_expected_label(blank):
    frame = {"c": "c", "t": "t", "said": ["pos"] * 20, "before": "pos", "wanted": [blank] * 15 + ["neg"] * 5}
    keys = {"capability": "c", "test": "t", "prediction": "said", "original": "before", "expected": "wanted"}
    assert task("behaviour", frame, **keys).value("failure_rate") == 0.25


def test_none_is_a_label_where_the_model_gives_it():
    frame = {"c": "c", "t": "t", "said": ["None", "spam"] * 10, "wanted": "None"}
    results = task("behaviour", frame, capability="c", test="t", prediction="said", expected="wanted")
    assert results.value("failure_rate") == 0.5


def test_a_constant_model_beats_no_baseline_however_many_invariance_tests_it_passes():
    frame = {"c": "c", "t": "t", "said": "pos", "before": "pos", "wanted": [None] * 240 + ["pos"] * 40 + ["neg"] * 20}
    keys = {"capability": "c", "test": "t", "prediction": "said", "original": "before", "expected": "wanted"}
    results = task("behaviour", frame, **keys)
    assert results.value("failure_rate", model="baseline") == results.value("failure_rate") == pytest.approx(20 / 300)
    assert "no_better_than_baseline" in codes(results)
    assert "the same on every case" in results.summary.verdict
    right = task("behaviour", frame | {"said": [label or "pos" for label in frame["wanted"]]}, **keys)
    assert right.difference("failure_rate").verdict == "better"


def test_ready_verdicts_have_no_baseline_unless_the_card_gives_one():
    assert task("behaviour", ready(), **READY).differences == []


def test_the_baseline_is_explained_only_where_it_is_the_fixed_answer():
    frame = {"c": "c", "t": "t", "said": "pos", "wanted": ["pos"] * 40 + ["neg"] * 20}
    keys = {"capability": "c", "test": "t", "prediction": "said", "expected": "wanted"}
    words = "it is given the model’s own results"
    assert words in task("behaviour", frame, **keys).summary.baseline
    assert words not in task("behaviour", frame, **keys, baseline={"value": 0.5}).summary.baseline


@pytest.mark.parametrize(("acceptable", "words"), [(0.1, "“not good” has a"), (0.5, "No test has a")])
def test_the_section_opens_with_the_tests_that_fail(acceptable, words):
    section = sections.behaviour(task("behaviour", ready(), **READY, acceptable=acceptable))
    assert f"{words} failure rate clearly above {acceptable:.0%}." in section.blocks[0].text
