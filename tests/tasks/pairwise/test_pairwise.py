import re

import numpy as np
import pandas as pd
import pytest
from charts import plotted
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from support import Page, codes, refused, task

from evalsheet.documents.html import render_html
from evalsheet.results.citations import cited
from evalsheet.tasks.pairwise import sections


def pairs(position=0.0, length=0.0, human_length=0.0, rows=800):
    rng = np.random.default_rng(0)
    merit, sizes = rng.normal(0.2, 1, rows), rng.integers([[80], [50]], 200, (2, rows))

    def verdicts(lean, liking):
        lead = merit + lean + liking * np.log(sizes[0] / sizes[1]) + rng.normal(0, 0.4, rows)
        return np.select([lead > 0.2, lead < -0.2], ["A", "B"], "Tie")

    columns = {
        "first": verdicts(position, length),
        "second": verdicts(-position, length),
        "people": verdicts(0, human_length),
    }
    return pd.DataFrame(columns).assign(a=sizes[0], b=sizes[1])


PAIRS = {"sides": ["A", "B"], "winner": "first", "winner_swapped": "second", "human": "people", "lengths": ["a", "b"]}


def test_the_judges_metrics_match_a_table_with_one_row_for_each_verdict():
    frame = pairs(0.3, 1).assign(people=lambda f: f.people.where(f.index < 500))
    results, points = task("pairwise", frame, **PAIRS), {"A": 1, "Tie": 0.5, "B": 0}
    long = frame.melt(["people", "a", "b"], var_name="order", value_name="verdict")
    won, labelled, unequal = long.verdict.map(points), long.people.notna(), long.a != long.b
    for_longer, people_for_longer = (side.where(long.a > long.b, 1 - side) for side in (won, long.people.map(points)))
    lengths = ((long.a - long.b) / (long.a + long.b)).to_frame()
    fit = LogisticRegression(C=np.inf, tol=1e-10).fit(
        pd.concat([lengths] * 2), np.repeat([1, 0], len(long)), np.append(won, 1 - won)
    )
    expected = {
        "win_rate": won.mean(),
        "tie_rate": (long.verdict == "Tie").mean(),
        "human_win_rate": long.people.map(points).mean(),
        "position_consistency": sk.accuracy_score(frame["first"], frame.second),
        "first_position_rate": won.where(long.order == "first", 1 - won).mean(),
        "longer_wins_rate": for_longer[unequal].mean(),
        "verbosity_bias": (for_longer - people_for_longer)[unequal].mean(),
        "human_agreement": sk.accuracy_score(long.people[labelled], long.verdict[labelled]),
        "kappa": sk.cohen_kappa_score(long.people[labelled], long.verdict[labelled]),
        "length_adjusted_win_rate": fit.predict_proba(np.zeros((1, 1)))[0, 1],
    }
    assert {key: results.value(key) for key in expected} == pytest.approx(expected, abs=1e-6)


def test_both_orders_of_a_pair_are_one_unit():
    frame = pairs().assign(second=lambda f: f["first"])
    both, one = (
        task("pairwise", frame, **PAIRS | keys).estimate("win_rate") for keys in ({}, {"winner_swapped": None})
    )
    assert (both.low, both.high) == pytest.approx((one.low, one.high))


@pytest.mark.parametrize(
    ("judge", "keys", "expected"),
    [
        ({}, {}, {}),
        ({"position": -0.4}, {}, {"position_bias": ["first_position_rate", "position_consistency"]}),
        ({"length": 1.5}, {}, {"length_bias": ["verbosity_bias"]}),
        ({"length": 1.5, "human_length": 1.5}, {}, {}),
        ({"length": 1.5, "human_length": 1.5}, {"human": None}, {"length_bias": ["longer_wins_rate"]}),
    ],
)
def test_biases_are_found_and_length_is_judged_against_the_human_labels(judge, keys, expected):
    results = task("pairwise", pairs(**judge), **PAIRS | keys)
    assert codes(results) == list(expected)
    for finding in results.findings:
        assert [cited(results, citation).metric for citation in finding.records] == expected[finding.code]
    assert ("swayed by which answer comes first" in results.summary.verdict) == ("position_bias" in expected)


def test_an_unknown_verdict_is_refused():
    assert "'C' is neither a tie nor one of 'A', 'B'" in refused("pairwise", pairs().replace("Tie", "C"), **PAIRS)


def test_page_one_says_how_far_to_trust_a_benchmark():
    page_one = Page(render_html(task("pairwise", pairs(), **PAIRS))).text.split("Contents")[0]
    for words in ("more doubt than a classification metric", "the prompt, the judge", "contamination"):
        assert words in page_one
    assert re.search(r"Judge: \d+%", page_one)
    assert "fit to this text, and not usefulness" not in page_one


def test_a_rival_is_judged_in_as_many_orders_as_the_model():
    keys = {"sides": ["a", "b"], "winner": "w", "winner_swapped": "s"}
    for other in ({"compare": ["o"]}, {"baseline": {"column": "o"}}):
        assert "both orders" in refused("pairwise", dict.fromkeys("wso", ("a", "b")), **keys, **other)


ONCE = {"sides": ["A", "B"], "winner": "first"}


@pytest.mark.parametrize("lean", [1, -1])
def test_one_order_gives_no_verdict_against_an_even_match(lean):
    results = task("pairwise", pairs(position=lean), **ONCE | {"human": "people", "lengths": ["a", "b"]})
    for metric in ("win_rate", "length_adjusted_win_rate"):
        difference = results.difference(metric)
        assert (difference.verdict, difference.approximate, difference.low * lean > 0) == (None, True, True)
    assert results.difference("human_win_rate").verdict == "better"
    assert codes(results) == ["position_bias"]
    assert results.check("order").holds is False
    assert [cited(results, citation) for citation in results.findings[0].records] == [results.check("order")]
    assert "The judge saw the answers in one order only" in results.summary.verdict


@pytest.mark.parametrize("keys", [{}, {"human": "people"}])
def test_a_liking_for_length_is_found_in_one_order_too(keys):
    assert "length_bias" in codes(task("pairwise", pairs(0.5, 1.5), **ONCE, lengths=["a", "b"], **keys))


def test_a_random_order_is_judged_as_it_stands():
    results = task("pairwise", pairs(), **ONCE, order="random")
    assert (results.difference("win_rate").verdict, results.estimate("win_rate").approximate) == ("better", False)
    assert codes(results) == []


def test_models_that_were_judged_in_the_same_one_order_can_be_compared():
    frame = pairs(position=0.5)
    for keys, against in (({"compare": ["second"]}, "second"), ({"baseline": {"column": "second"}}, "baseline")):
        difference = task("pairwise", frame, **ONCE, **keys).difference("win_rate", against=against)
        assert (difference.verdict, difference.approximate) == ("better", False)


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        (["tie"] * 60, "The judge calls every pair a tie"),
        (["tie"] * 45 + ["A"] * 12 + ["B"] * 3, "loses 5% of the judge’s verdicts, ties 75% and wins 20%"),
    ],
)
def test_ties_are_not_told_as_wins(verdicts, words):
    assert words in task("pairwise", {"first": verdicts}, **ONCE, order="random").summary.verdict


def test_a_judge_that_never_reads_the_answers_beats_no_baseline():
    frame = {"first": "A", "second": "A", "people": ["A"] * 160 + ["B"] * 40}
    results = task("pairwise", frame, **PAIRS | {"lengths": None})
    assert results.value("human_agreement", model="baseline") == results.value("human_agreement") == 0.8
    assert results.value("position_consistency", model="baseline") == 1
    assert "better" not in [results.difference(key).verdict for key in ("human_agreement", "position_consistency")]
    assert "commonest human verdict" in results.summary.verdict


def test_page_one_says_when_people_give_the_opposite_verdict():
    frame = pairs(length=4).assign(people=np.where(np.arange(800) % 3, "B", "A"))
    assert "By the human labels the result is the opposite" in task("pairwise", frame, **PAIRS).summary.verdict


def test_in_one_order_a_gate_is_settled_only_against_a_model_that_had_the_same_position():
    gates = ["win_rate >= 0.3", "win_rate >= 0.95", {"metric": "win_rate", "beats": "second"}, "tie_rate <= 0.5"]
    results = task("pairwise", pairs(position=0.5), **ONCE, compare=["second"], gates=gates)
    assert [gate.status for gate in results.gates] == ["inconclusive", "inconclusive", "pass", "pass"]


@pytest.mark.parametrize("keys", [{"sides": None}, {"sides": ["A"]}, {"lengths": "a"}])
def test_sides_and_lengths_come_in_pairs(keys):
    assert "List two: the model's first" in refused("pairwise", {"first": ["A"]}, **ONCE | keys)


def test_the_charts_plot_the_verdicts_in_each_order_and_the_win_rate_against_length():
    kinds = [("A", "B", "B", 30, 70)] * 20 + [("B", "B", "B", 30, 70)] * 20 + [("A", "A", "Tie", 90, 10)] * 60
    frame = pd.DataFrame(kinds, columns=["first", "second", "people", "a", "b"])
    charts = plotted(sections.judge, task("pairwise", frame, **PAIRS))
    grid, length = charts["The verdict in each order"], charts["Win rate against length"]
    assert grid.texts == {(0, 0): "60%", (2, 0): "20%", (2, 2): "20%"}
    assert length.labels == ("The model’s share of the two answers’ length", "Win rate")
    assert length.line("By the judge") == (pytest.approx([0.3, 0.9]), [0.25, 1])
    assert length.line("By human labels")[1] == [0, 0.5]


def test_agreement_says_who_agrees_with_whom_and_on_how_many_pairs():
    frame = pairs().assign(people=lambda f: f.people.where(f.index < 500))
    matches = frame[["first", "second"]][:500].eq(frame.people[:500], axis=0).to_numpy().mean()
    text = Page(render_html(task("pairwise", frame, **PAIRS))).text
    assert re.search(rf"On the 500 pairs with a human label, {matches:.0%} \(.*?\) of the judge’s verdicts match", text)
    assert "0 is agreement by chance alone" in text
