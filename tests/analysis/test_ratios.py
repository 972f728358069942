"""Groups against a reference group."""

import re

import numpy as np
import pandas as pd
import pytest
from charts import undrawn_html
from scipy.stats.contingency import relative_risk
from support import LABELS, Page, codes, labelled, measured, refusal, regression, width

from evalsheet.results import cited

BY_RACE = {"groups": [{"column": "race", "reference": "white"}], "favourable": "cleared"}
GATE = "impact_ratio >= 0.8"


def decided(**groups):
    """Each group's numbers of cases and of those cleared. Three decisions in four are right."""
    said = np.concatenate([np.arange(size) >= cleared for size, cleared in groups.values()])
    race = np.repeat(list(groups), [size for size, _ in groups.values()])
    return pd.DataFrame({"race": race, "said": said, "y": said ^ (np.arange(len(said)) % 4 == 0)})


def ratio(results, group, key="impact_ratio", **where):
    return results.estimate(key, slice={"race": group}, **where)


def test_the_impact_ratio_agrees_with_scipy_and_only_a_clear_one_is_a_finding():
    frame = decided(White=(1000, 800), Black=(300, 150), Asian=(30, 18), Other=(400, 330))
    gates = [{"rule": GATE, "in_each": "race"}, "fnr_ratio <= 9"]
    results = labelled(frame.assign(old=frame.y), **BY_RACE, gates=gates, compare=["old"])
    found, expected = ratio(results, "Black"), relative_risk(150, 300, 800, 1000)
    assert found.value == pytest.approx(expected.relative_risk)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()), abs=0.005)
    recalls, cleared = frame[frame.y].groupby("race").said.mean(), 1 - frame.groupby("race").y.mean()
    assert ratio(results, "Black", "recall_ratio").value == pytest.approx(recalls.Black / recalls.White)
    assert ratio(results, "Black", model="old").value == pytest.approx(cleared.Black / cleared.White)
    assert (ratio(results, "Asian").value, ratio(results, "White")) == (pytest.approx(0.75), None)

    (finding,) = (each for each in results.findings if each.code == "adverse_impact")
    assert cited(results, finding.records[0]) == found
    assert "a screening rule, and no legal finding" in finding.message
    assert re.search("far less often for race “Black”: .*50%.* against 80% for .*“White”", results.summary.verdict)
    assert "far more often" not in results.summary.verdict
    assert [gate.status for gate in results.gates] == ["fail", "pass"]
    assert results.gates[0].slice == {"race": "Black"}
    text = Page(undrawn_html(results)).text
    assert "clearly under four fifths for one of three groups" in text
    assert "Each group over “White”, by race" in text


def test_when_a_flag_is_the_prize_the_ratio_is_of_flags():
    frame = decided(White=(400, 200), Black=(400, 120), Asian=(40, 40))
    results = labelled(frame, **BY_RACE | {"favourable": "flagged"})
    assert (ratio(results, "Black").value, ratio(results, "Asian").value) == pytest.approx((1.4, 0))
    assert [each.slice for each in results.findings if each.code == "adverse_impact"] == [{"race": "Asian"}]


def test_a_group_too_small_to_show_leaves_the_gate_inconclusive():
    frame = decided(White=(900, 810), Black=(900, 810), Quixote=(6, 6), Sancho=(6, 6))
    results = labelled(frame, **BY_RACE, gates=["impact_ratio >= 0.5"])
    assert (results.gates[0].status, "adverse_impact" in codes(results)) == ("inconclusive", False)
    assert "Quixote" not in results.model_dump_json()


def test_a_gate_covers_each_shifted_set_against_its_own_reference():
    home, away = decided(White=(500, 400), Black=(500, 400)), decided(White=(500, 450), Black=(500, 225))
    frame = pd.concat([home.assign(site="home"), away.assign(site="away")], ignore_index=True)
    gates = [GATE, {"rule": GATE, "rows": "reference"}]
    results = labelled(frame, **BY_RACE, shift={"column": "site", "reference": "home"}, gates=gates)
    assert [(gate.status, gate.value) for gate in results.gates] == [("fail", pytest.approx(0.5)), ("pass", 1)]


def test_a_gate_allows_for_the_spread_over_runs():
    runs = [decided(White=(2000, 1600), Black=(2000, cleared)).assign(run=cleared) for cleared in (1150, 1450, 1750)]
    frame = pd.concat(runs).rename_axis("case").reset_index().assign(y=lambda f: f.case % 2)
    results = labelled(frame, **BY_RACE, run="run", id="case", gates=[GATE])
    assert (ratio(results, "Black").low > 0.8, results.gates[0].status) == (True, "inconclusive")


def test_copies_of_a_case_do_not_narrow_a_ratio():
    once = decided(White=(200, 150), Black=(100, 55)).rename_axis("case").reset_index()
    alone, copied = labelled(once, **BY_RACE), labelled(pd.concat([once] * 5), **BY_RACE, cluster="case")
    assert width(ratio(copied, "Black")) == pytest.approx(width(ratio(alone, "Black")), rel=0.08)


def test_any_task_gets_ratios_and_crossed_columns_share_their_references():
    frame = measured(400).assign(sex=["f", "m"] * 200)
    groups = [{"column": "g", "reference": "a"}, ["g", {"column": "sex", "reference": "m"}]]
    results = regression(frame, groups=groups, weight="w")
    frame["miss"] = (frame.p - frame.y).abs() * frame.w
    sums = frame.groupby(["g", "sex"])[["miss", "w"]].sum()
    mae = sums.miss / sums.w
    crossed = results.estimate("mae_ratio", slice={"g": "b", "sex": "f"})
    assert crossed.low < crossed.value == pytest.approx(mae["b", "f"] / mae["a", "m"])
    assert "bias_ratio" not in results.measures


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"groups": [{"column": "race", "reference": "Whte"}]}, "'White'"),
        ({"groups": [{"column": "race", "reference": "Quixote"}]}, "not among the groups"),
        ({"groups": ["race"], "favourable": "cleared"}, "needs a reference group"),
        ({"groups": BY_RACE["groups"], "gates": [GATE]}, "Add `favourable"),
        (BY_RACE | {"gates": [{"rule": GATE, "in_each": "y"}]}, "needs a reference group"),
        (BY_RACE | {"prediction": None, "score": "said", "threshold": "none"}, "needs decisions"),
    ],
)
def test_what_cannot_be_settled_is_refused(keys, words):
    message = refusal(LABELS | keys, decided(White=(50, 40), Black=(50, 30), Quixote=(6, 1), Sancho=(6, 1)))
    assert words in message
    assert "Sancho" not in message
