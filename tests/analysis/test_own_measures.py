"""Columns of the user's own, averaged beside a task's metrics."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import BINARY, Page, binary, codes, daily, measured, numbers, refusal, regression, scored, task

from evalsheet.documents.html import render_html

LATENCY = {"ms": {"better": "lower", "unit": "ms", "label": "Latency"}}


def timed(rows=400):
    rng = np.random.default_rng(1)
    frame = scored(rows).assign(ms=rng.gamma(9, 10, rows), case=np.arange(rows))
    return frame.assign(ms=frame.ms + 40 * (frame.g == "c"), old_ms=frame.ms + rng.normal(0, 5, rows))


@pytest.fixture(scope="module")
def results():
    compare = {"old": {"column": "old", "measures": {"ms": "old_ms"}}}
    return binary(timed(), measures=LATENCY, groups="g", compare=compare, gates=["MS <= 120", "ms <= 60"])


def test_the_mean_has_about_students_interval(results):
    expected, found = stats.ttest_1samp(timed().ms, 0).confidence_interval(), results.estimate("ms")
    assert found.value == pytest.approx(timed().ms.mean())
    assert (found.low, found.high) == pytest.approx(expected, rel=0.005)


def test_groups_and_gates_use_it(results):
    assert results.estimate("ms", slice={"g": "c"}).value == pytest.approx(timed().query("g == 'c'").ms.mean())
    assert [gap.slice for gap in results.gaps if gap.metric == "ms" and gap.worse] == [{"g": "c"}]
    assert [gate.status for gate in results.gates] == ["pass", "fail"]


def test_page_one_says_that_it_is_slower_than_a_rival_that_it_beats(results):
    assert results.difference("ms", against="old").value == pytest.approx((timed().ms - timed().old_ms).mean())
    assert "clearly beats “old”" in results.summary.verdict
    assert "On latency, it does worse than “old”" in results.summary.verdict
    assert "Latency (ms)" in Page(render_html(results)).text


def test_the_tasks_own_numbers_do_not_move(results):
    plain = numbers(binary(timed(), groups="g", compare="old"), ["value"])
    assert plain == pytest.approx({key: value for key, value in numbers(results, ["value"]).items() if key in plain})


def test_the_order_of_the_rows_does_not_matter():
    frame = timed(3000).assign(p=lambda f: f.p.round())
    ordered, shuffled = (binary(each, measures=LATENCY) for each in (frame, frame.sample(frac=1, random_state=0)))
    assert ordered.estimate("ms") == shuffled.estimate("ms")


def test_weights_and_clusters_apply():
    frame = timed().assign(site=lambda f: f.case % 40, ms=lambda f: f.ms + 5 * (f.case % 40))
    alone, clustered = (
        binary(frame, measures="ms", weight="w", **keys).estimate("ms") for keys in ({}, {"cluster": "site"})
    )
    assert alone.value == pytest.approx(np.average(frame.ms, weights=frame.w))
    assert clustered.high - clustered.low > 2 * (alone.high - alone.low)


def test_yes_and_no_are_a_share_with_wilsons_interval():
    frame = timed().assign(Cited=lambda f: np.where(f.ms > 70, "yes", "No"))
    found = binary(frame, measures={"Cited": "higher"}).estimate("Cited")
    expected = stats.binomtest(int((frame.ms > 70).sum()), len(frame)).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected)


def test_a_blank_stops_the_run_or_is_left_out_of_that_measure_alone():
    frame = timed().assign(ms=lambda f: f.ms.where((f.g != "a") | (f.case < 9)))
    assert "column 'ms': the value is blank" in refusal(BINARY | {"measures": LATENCY}, frame)
    results = binary(frame, measures=LATENCY, missing="drop", groups="g")
    assert (results.setup.n, results.value("ms")) == (400, pytest.approx(frame.ms.mean()))
    assert f"leaves out {frame.ms.isna().sum()} rows" in " ".join(results.setup.notes)
    assert results.estimate("ms", slice={"g": "a"}).value is None, "Too few of this group's rows have one to show it."


def test_as_the_headline_it_decides_between_rivals_and_a_useless_model_is_still_named():
    frame = measured().assign(p=0, ms=np.arange(300.0), old_ms=np.arange(300.0) * 2)
    compare = {"old": {"column": "old", "measures": {"ms": "old_ms"}}}
    results = regression(frame, measures=LATENCY, headline="ms", compare=compare)
    assert results.summary.opening.startswith("Latency is 1")
    assert results.setup.rivals == {"old": "ms"}
    assert "no_better_than_baseline" in codes(results)


def test_a_forecast_keeps_its_own_measure_for_each_series():
    frame = pd.concat([daily(40, seed).assign(shop=f"s{seed}", ms=seed + 1.5) for seed in range(3)])
    keys = {"truth": "y", "prediction": "p", "series": "shop", "time": "day", "measures": LATENCY, "headline": "ms"}
    results = task("forecast", frame, **keys)
    assert results.value("ms") == 2.5
    assert "average miss" in Page(render_html(results)).text


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"measures": {"recall": {"column": "ms"}}}, "has a metric 'recall' already"),
        ({"measures": "ms", "headline": "ms"}, "the headline has no direction"),
        ({"measures": LATENCY, "gates": ["ms >= 80%"]}, "has values beyond 1"),
        ({"measures": "g"}, "is not a number"),
        ({"compare": {"old": {"column": "old", "measures": {"ms": "old_ms"}}}}, "there is no measure 'ms'"),
    ],
)
def test_faults_name_their_cause(keys, cause):
    assert cause in refusal(BINARY | keys, timed(30))
