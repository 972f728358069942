import numpy as np
import pandas as pd
import pytest
from support import BINARY, Page, binary, codes, measured, refusal, regression, scored, task, width

from evalsheet.documents.html import render_html

SHIFT = {"column": "site", "reference": "Home"}


def sites():
    blurred = scored(1500, 2).assign(site="blurred", p=lambda f: f.p.where(f.g != "b", f.p.to_numpy()[::-1]))
    return pd.concat(
        [
            scored(1500, 3, centre=0.5).assign(site="riskier"),
            scored(1500).assign(site="home"),
            scored(1500, 1).assign(site="alike"),
            blurred,
        ]
    )


@pytest.fixture(scope="module")
def results():
    return binary(sites(), shift=SHIFT, groups=["g"], compare=["old"])


def test_the_scored_rows_are_the_reference_and_every_set_is_a_slice(results):
    assert results.estimate("roc_auc") == binary(scored(1500)).estimate("roc_auc")
    assert results.estimate("roc_auc", slice={"site": "home"}).value == results.value("roc_auc")
    assert results.estimate("brier", slice={"site": "alike"}).value == pytest.approx(
        binary(scored(1500, 1)).value("brier")
    )
    assert results.estimate("roc_auc", model="old", slice={"site": "blurred"})


def test_a_drop_has_an_interval_and_only_real_ones_are_findings(results):
    drop = next(c for c in results.contrasts if (c.metric, c.slice) == ("roc_auc", {"site": "blurred"}))
    sides = [results.estimate("roc_auc", slice={"site": name}) for name in ("blurred", "home")]
    assert drop.value == pytest.approx(sides[0].value - sides[1].value)
    assert width(drop) == pytest.approx(np.hypot(*map(width, sides)), rel=0.02)
    assert [f.slice for f in results.findings if f.code == "shift_drop"] == [{"site": "blurred"}]


def test_the_worst_set_and_group_and_what_moved_are_shown(results):
    assert {(d.slice["site"], d.of) for d in results.drifts if d.moved} == {
        ("riskier", "The mix of outcomes"),
        ("riskier", "The scores"),
    }
    text = Page(render_html(results)).text
    assert "On the worst, “blurred”" in text
    assert "It is g “b” in “blurred”" in text


def test_many_equal_sets_seldom_raise_an_alarm():
    frames = (measured(3000, seed).assign(site=np.arange(3000) % 15) for seed in range(20))
    reports = [regression(frame, shift={"column": "site", "reference": 0}) for frame in frames]
    assert sum("shift_drop" in codes(report) for report in reports) <= 2
    assert sum(any(drift.moved for drift in report.drifts) for report in reports) <= 3


def test_it_works_for_any_task_and_the_same_ids_may_be_in_each_set():
    frame = pd.DataFrame(
        {
            "site": np.repeat(["home", "away"], 200),
            "item": [*range(200)] * 2,
            "ok": np.arange(400) % 200 < np.repeat([150, 90], 200),
        }
    )
    results = task("scores", frame, score="ok", id="item", shift=SHIFT)
    assert (results.value("mean_score"), codes(results), results.setup.dependence) == (0.75, ["shift_drop"], [])


def test_clusters_in_a_shifted_set_alone_still_widen_its_interval():
    away = scored(50, 1).loc[np.repeat(range(50), 10)].rename_axis("who").reset_index()
    frame = pd.concat([scored(200).assign(site="home", who=range(100, 300)), away.assign(site="away")])
    clustered, plain = (
        binary(frame.assign(one=1), shift=SHIFT, **keys).estimate("accuracy", slice={"site": "away"})
        for keys in ({"id": "who"}, {"count": "one"})
    )
    assert width(clustered) > 2.5 * width(plain)


def test_a_reference_that_is_not_there_is_refused():
    assert "Did you mean 'home'?" in refusal(BINARY | {"shift": SHIFT | {"reference": "hom"}}, sites())


def test_one_unlucky_row_is_not_a_drop():
    frame = {"s": [1] * 90 + [0] * 11, "set": ["home"] * 100 + ["away"]}
    assert "shift_drop" not in codes(task("scores", frame, score="s", shift={"column": "set", "reference": "home"}))


def test_a_large_move_in_the_scores_with_no_fall_is_a_note():
    home = scored(1500).assign(site="home")
    frame = pd.concat([home, home.assign(site="faint", p=home.p / 4), scored(1500, 1).assign(site="alike")])
    results = binary(frame, shift=SHIFT, score_type="ranking")
    (note,) = (each for each in results.findings if each.code == "population_shift")
    assert (note.severity, "shift_drop" in codes(results)) == ("note", False)
    assert "very different on “faint”. That alone is no fault" in note.message
