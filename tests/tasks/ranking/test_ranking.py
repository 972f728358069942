"""Ranking against pytrec_eval, its baselines against brute force, and what its report says and draws."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from charts import plotted
from searches import TABLE, searched, trec_means, trec_scores
from sklearn.metrics import ndcg_score
from support import ROOT, codes, numbers, task

from evalsheet import evaluate
from evalsheet.tasks.ranking import sections
from evalsheet.tasks.ranking.baselines import by_popularity, most_popular, shuffled
from evalsheet.tasks.ranking.lists import Judgments, Lists, Places
from evalsheet.tasks.ranking.series import Duels
from simulations.rows import prepared

FRAME = searched()
NAMES = {"ndcg": "ndcg_cut_{}", "precision": "P_{}", "recall": "recall_{}", "hit_rate": "success_{}"}


@pytest.fixture(scope="module")
def results():
    gates = [{"rule": "recall >= 0.1", "at": {"k": 7}, "in_each": "g"}]
    return task("ranking", FRAME, **TABLE, compare=["old"], groups=["g"], k=[3, 10], gates=gates, min_group=5)


@pytest.mark.parametrize("model", ["model", "old"])
def test_every_cutoff_matches_trec_eval_with_ties_and_an_unanswered_query(results, model):
    expected = trec_means(FRAME, "p" if model == "model" else model)
    for key, name in NAMES.items():
        for k in (1, 3, 7, 10, 20):
            assert results.value(key, model=model, at={"k": k}) == pytest.approx(expected[name.format(k)]), (key, k)
    assert results.value("map", model=model) == pytest.approx(expected["map"])
    assert results.value("mrr", model=model) == pytest.approx(expected["recip_rank"])
    assert results.setup.n == FRAME.q.nunique()
    assert "unanswered_queries" in codes(results)


def test_a_higher_bar_for_relevance_is_trec_evals_level():
    results, expected = task("ranking", FRAME, **TABLE, relevant_from=2), trec_means(FRAME, level=2)
    found = [results.value(key) for key in ("ndcg", "map", "recall")]
    assert found == pytest.approx([expected[key] for key in ("ndcg_cut_10", "map", "recall_10")])


def test_a_gate_at_its_own_cutoff_judges_each_group_and_names_that_cutoff(results):
    by_group = trec_scores(FRAME).recall_7.groupby(FRAME.groupby("q").g.first()).mean()
    assert results.gates[0].value == pytest.approx(by_group[results.gates[0].slice["g"]])
    assert "top 7 (recall@7)" in results.gates[0].title


def test_the_order_of_the_rows_moves_no_number():
    once, again = (task("ranking", frame, **TABLE, k=1) for frame in (FRAME, FRAME.sample(frac=1, random_state=0)))
    assert numbers(again) == pytest.approx(numbers(once))


def test_the_charts_plot_the_cutoffs_and_the_wins_and_losses(results):
    chart = plotted(sections.cutoffs, results)["Recall against k"]
    ks = [1, 3, 5, 7, 10, 20]
    for label, column in (("Model", "p"), ("old", "old")):
        assert chart.line(label) == (ks, pytest.approx([trec_means(FRAME, column)[f"recall_{k}"] for k in ks]))
    gaps = (trec_scores(FRAME) - trec_scores(FRAME, "old")).ndcg_cut_10
    duels = Duels.of(results, "old")
    assert duels.record == ((gaps > 0).sum(), (gaps == 0).sum(), (gaps < 0).sum())
    (bars,) = plotted(sections.ADDITIONS.rival_charts, results, ["old"]).values()
    assert [bar.get_height() for bar in bars.axes.patches] == duels.queries
    assert duels.queries[-1] == (gaps >= duels.low[-1]).sum()


def test_page_one_counts_queries_and_says_what_was_not_judged(results):
    hits = trec_means(FRAME)["success_10"]
    assert results.summary.opening.startswith(
        f"The model puts no relevant result in its top 10 for {100 * (1 - hits):.0f} of every 100 queries"
    )
    assert "were never judged" in results.summary.caveat
    assert "unjudged_results" in codes(results)


def scores_of(lists):
    at_two = (each(2) for each in (lists.ndcg, lists.precision, lists.recall, lists.hit))
    return np.array([*at_two, lists.average_precision(), lists.reciprocal_rank()])


def test_open_ties_score_the_mean_over_every_order():
    grades, query = np.array([0.0, 2, 0, 1, 1, 0]), np.zeros(6, int)
    judgments = Judgments(query, np.arange(6), grades, range(6), 1, None)
    orders = [(0, *tie, 5) for tie in permutations(range(1, 5))]
    settled = (Lists(judgments, Places(query, grades, np.array(o), query + 1), np.array([6])) for o in orders)
    tied = Places(query, grades, np.array([0, 1, 1, 1, 1, 5]), np.array([1, 4, 4, 4, 4, 1]))
    assert scores_of(Lists(judgments, tied, np.array([6]))) == pytest.approx(np.mean([*map(scores_of, settled)], 0))


@pytest.mark.parametrize("rule", [shuffled, by_popularity, most_popular])
def test_a_baseline_is_the_mean_of_such_lists_with_ties_broken_at_random(rule):
    frame = searched(queries=8, items=6, seed=3).dropna(subset="p").fillna({"y": 0})
    ours = scores_of(rule(prepared({"name": "T", "task": "ranking"} | TABLE, frame).model.runs[0])).mean(1)
    every = frame.set_index(["q", "doc"]).reindex(pd.MultiIndex.from_product([frame.q.unique(), frame.doc.unique()]))
    every = every.rename_axis(["q", "doc"]).reset_index()
    others = (every.y > 0).groupby(every.doc).transform("sum") - (every.y > 0)
    # Each of many copies of the queries has its own draw.
    copies = pd.concat(every.assign(q=every.q + f"/{copy}", others=others) for copy in range(150))
    drawn = np.random.default_rng(0).random(len(copies)) + (0 if rule is shuffled else copies.others)
    returned = copies.others > 0 if rule is most_popular else copies.p.notna()
    expected = trec_means(
        copies.assign(p=drawn.where(returned) if rule is not shuffled else np.where(returned, drawn, np.nan))
    )
    keys = ["ndcg_cut_2", "P_2", "recall_2", "success_2", "map", "recip_rank"]
    assert ours == pytest.approx(expected[keys].to_numpy(), abs=0.025)


def candidates(score, queries=60):
    """Each query has one relevant item among eight of its own."""
    frame = pd.DataFrame({"q": np.repeat(range(queries), 8), "doc": range(8 * queries), "y": ([0] * 7 + [1]) * queries})
    return frame.assign(p=score(frame.y, np.random.default_rng(0).random(len(frame))))


def test_a_random_order_of_given_candidates_does_not_beat_the_baseline():
    results = task("ranking", candidates(lambda _, noise: noise), **TABLE)
    assert "no_better_than_baseline" in codes(results)
    assert results.estimate("recall", model="baseline") is None
    assert "puts no relevant result first" in results.summary.opening
    assert "not whether it would find them" in results.summary.caveat


def test_a_constant_score_that_the_names_order_well_is_exposed():
    frame = candidates(lambda y, _: 0 * y)
    results = task("ranking", frame.assign(doc=frame.doc.map("{:04}".format)), **TABLE)
    assert results.value("ndcg") == 1
    assert "tied_scores" in codes(results)


def test_unnamed_items_share_their_ties_as_in_scikit_learn(command):
    frame = candidates(lambda y, noise: (y + 3 * noise).round()).drop(columns="doc")
    frame.set_axis(["qid", "label", "score"], axis=1).to_csv("p.csv", index=False)
    assert "for a ranking task" in command("init", "p.csv").output
    expected = ndcg_score(*(frame[name].to_numpy().reshape(-1, 8) for name in ("y", "p")), k=10)
    assert evaluate("card.yaml").value("ndcg") == pytest.approx(expected)


def test_distances_are_not_flipped_and_ranks_run_upwards():
    frame = candidates(lambda y, noise: noise - 0.7 * y)
    assert "inverted_score" in codes(task("ranking", frame, **TABLE))
    assert task("ranking", frame, **TABLE | {"score": None, "rank": "p"}).difference("ndcg").verdict == "better"


def test_a_recommender_that_only_knows_what_is_popular_does_not_beat_the_baseline():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"q": np.repeat(range(200), 30), "doc": np.tile(range(30), 200)})
    frame = frame.assign(y=(rng.random(len(frame)) < 0.6 / (frame.doc + 1)).astype(int), p=-frame.doc)
    for shown in (frame, frame.assign(p=frame.p.where(frame.doc < 10))):
        results = task("ranking", shown, **TABLE)
        assert "popular" in results.estimate("ndcg", model="baseline").rule
        assert results.difference("ndcg").verdict == "cannot tell"


@pytest.fixture(scope="module")
def example():
    return evaluate(ROOT / "examples/help-search/card.yaml")


def test_a_deep_cutoff_that_is_thinly_judged_has_a_caveat(example):
    caveat = "Of the top 50 results, 69.7% were never judged."
    assert example.value("unjudged") == 0
    assert caveat in example.summary.caveat
    assert caveat in sections.cutoffs(example).blocks[0].text
    assert caveat in sections.judgments(example).blocks[0].text


def test_page_one_rounds_the_first_hits_as_the_table_of_cutoffs_does(example):
    assert example.value("hit_rate", at={"k": 1}) == pytest.approx(88 / 150)
    assert [part.number for part in example.summary.breakdown.parts] == ["59", "18", "13", "10"]
