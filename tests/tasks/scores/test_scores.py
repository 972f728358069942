import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from charts import plotted
from scipy import stats
from support import Page, codes, refused, task, width

from evalsheet.documents.html import render_html
from evalsheet.tasks.scores.sections import items


def samples(items=60, each=6, seed=0):
    rng = np.random.default_rng(seed)
    item = np.repeat(np.arange(items), each)
    return pd.DataFrame({"item": item, "ok": rng.random(len(item)) < rng.beta(0.5, 0.7, items)[item]})


def test_a_pass_rate_has_wilsons_interval_and_a_grade_the_t_interval():
    passed = task("scores", {"s": ["TRUE"] * 81 + ["false"] * 182}, score="s").estimate("mean_score")
    assert (passed.low, passed.high) == pytest.approx(stats.binomtest(81, 263).proportion_ci(method="wilson"))
    grades = np.random.default_rng(0).normal(3, 1, 500)
    mean = task("scores", {"s": grades}, score="s").estimate("mean_score")
    assert (mean.low, mean.high) == pytest.approx(
        stats.t.interval(0.95, 499, grades.mean(), stats.sem(grades)), rel=1e-3
    )


def test_pass_at_k_is_the_mean_over_every_choice_of_k_samples_and_items_count_equally():
    frame = samples().drop(index=[0, 1, 7, 20])
    results = task("scores", frame, score="ok", id="item", k=[1, 3, 5])
    by_item = frame.groupby("item").ok
    assert results.value("mean_score") == pytest.approx(by_item.mean().mean())
    for k in (1, 3):
        expected = by_item.agg(lambda ok, k=k: np.mean([any(chosen) for chosen in combinations(ok, k)])).mean()
        assert results.value("pass_at_k", at={"k": k}) == pytest.approx(expected)
    assert "fewer than k samples" in results.estimate("pass_at_k", at={"k": 5}).reason


def test_samples_of_one_item_are_one_unit():
    frame = samples(200)
    estimate = task("scores", frame, score="ok", id="item").estimate("mean_score")
    assert width(estimate) == pytest.approx(3.94 * stats.sem(frame.groupby("item").ok.mean()), rel=0.03)


def test_there_is_a_chance_baseline_only_when_the_card_gives_one():
    assert task("scores", samples(), score="ok").estimate("mean_score", model="baseline") is None
    results = task("scores", samples(), score="ok", id="item", baseline={"value": 0.45})
    assert results.value("pass_at_k", model="baseline", at={"k": 2}) == pytest.approx(1 - 0.55**2)
    assert results.difference("mean_score").low == pytest.approx(results.estimate("mean_score").low - 0.45)
    assert "no_better_than_baseline" in codes(results)


def test_words_are_graded_by_the_cards_values_and_lower_can_be_better():
    frame = {"new": list("CCPI") * 20, "old": list("IIPi") * 20}
    keys = {"score": "new", "values": {"C": 1, "P": 0.5, "I": 0}, "compare": ["old"]}
    assert task("scores", frame, **keys).value("mean_score") == 0.625
    assert task("scores", frame, **keys, better="lower").difference("mean_score", against="old").verdict == "worse"
    assert "'P' is not one of the grades" in refused("scores", frame, score="new", values={"C": 1, "I": 0})


def test_page_one_says_how_far_to_trust_a_benchmark():
    page_one = Page(render_html(task("scores", samples(), score="ok"))).text.split("Contents")[0]
    for words in ("more doubt than a classification metric", "the prompt, the judge", "contamination"):
        assert words in page_one
    assert "fit to this text, and not usefulness" not in page_one


def test_a_rivals_file_may_have_several_samples_of_each_item(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"item": np.arange(150) % 30, "s": rng.random(150) < 0.5, "old": rng.random(150) < 0.3})
    frame.sort_values("item", kind="stable")[["item", "old"]].to_csv(tmp_path / "old.csv", index=False)
    joined, beside = (
        task("scores", frame, score="s", id="item", compare={"old": rival})
        for rival in ({"file": tmp_path / "old.csv", "column": "old"}, "old")
    )
    assert joined.differences == beside.differences


def test_training_runs_are_not_tries():
    frame = {"item": [*range(40)] * 3, "seed": np.repeat([1, 2, 3], 40), "s": np.arange(120) % 7 < 3}
    assert "pass_at_k" not in task("scores", frame, score="s", id="item", run="seed").measures


def marked(column, **keys):
    frame = samples(each=3).assign(old=lambda f: f.ok | (f.index % 3 == 0)).rename(columns={"ok": column})
    return task("scores", frame, score=column, id="item", **keys)


@pytest.mark.parametrize("k", [[], 1, 3])
@pytest.mark.parametrize(
    ("column", "keys"),
    [("toxic", {}), ("isHallucinated", {}), ("has_error", {}), ("refused", {}), ("s", {"better": "lower"})],
)
def test_a_rate_of_faults_is_never_called_a_pass_rate(column, keys, k):
    results = marked(column, k=k, **keys)
    words = Page(render_html(results)).text
    assert not re.search(r"passes|pass@|pass rate|that pass|\d pass|solve", words)
    assert "A lower score is" in results.summary.verdict
    assert {measure.better for measure in results.measures.values()} == {"lower"}


@pytest.mark.parametrize(
    ("column", "keys", "verdict"),
    [
        ("toxic", {}, "better"),
        ("not_toxic", {}, "worse"),
        ("error_detection_acc", {}, "worse"),
        ("refused", {"better": "higher"}, "worse"),
    ],
)
def test_the_direction_decides_the_verdict_on_a_rival(column, keys, verdict):
    assert marked(column, compare=["old"], **keys).difference("mean_score", against="old").verdict == verdict


def test_a_direction_in_doubt_is_asked_for_before_any_comparison():
    assert "`better: lower`" in refused("scores", {"refused": [0, 1], "old": [1, 1]}, score="refused", compare=["old"])


def test_only_a_score_that_is_named_as_a_pass_is_called_one():
    assert marked("passed").summary.opening.startswith("The model fails")
    assert marked("sycophantic").summary.opening.startswith("The model scores 1 in “sycophantic”")
    assert "A higher score is taken as better." in marked("sycophantic").summary.verdict


def test_the_charts_plot_the_share_of_items_at_each_score_and_pass_at_k_against_k():
    passes = np.repeat([0, 1, 2], [10, 20, 50])
    frame = {"item": [*range(80)] * 2, "ok": np.append(passes > 0, passes > 1), "old": [1] * 20 + [0] * 140}
    charts = plotted(items, task("scores", frame, score="ok", id="item", compare=["old"], baseline={"value": 0.5}))
    spread, curve = charts["The spread of scores"], charts["pass@k against k"]
    bars = np.array([(bar.get_center()[0], bar.get_height()) for bar in spread.axes.patches])
    assert bars == pytest.approx(np.array([(0, 0.125), (0.5, 0.25), (1, 0.625)]))
    assert (spread.labels, curve.labels) == (("An item’s mean score", "Share of items"), ("Tries", "Items solved"))
    for name, solved in {"Model": [0.75, 0.875], "old": [0.125, 0.25], "Baseline": [0.5, 0.75]}.items():
        assert curve.line(name) == ([1, 2], pytest.approx(solved))


def test_a_pass_rate_over_several_tries_is_not_called_a_share_of_items():
    results = task("scores", {"item": np.repeat(range(40), 4), "ok": [1, 0, 0, 0] * 40}, score="ok", id="item")
    assert (results.value("mean_score"), results.value("pass_at_k")) == pytest.approx((0.25, 1))
    assert "How often a single try at an item scores 1" in results.summary.measure
