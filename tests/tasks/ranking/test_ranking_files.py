"""Runs, judgments and tables in each of their forms, and `init` on them."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from searches import TABLE, nested, searched, trec_means, trec_scores
from support import refusal, refused

from evalsheet.pipeline import prepare
from evalsheet.tasks.loading import load_card
from evalsheet.tasks.ranking import trec

FRAME = searched(queries=12, items=15)
EXPECTED, BY_QUERY = trec_means(FRAME).ndcg_cut_10, trec_scores(FRAME).ndcg_cut_10
RUN = {"name": "T", "task": "ranking", "predictions": "run.txt", "qrels": "qrels.txt"}
IN_TABLE = {"name": "T", "task": "ranking"} | TABLE


def run_text(column="p", frame=FRAME):
    return "".join(
        f"{q} Q0 {doc} 1 {score} mine\n" for q, doc, score in frame[["q", "doc", column]].dropna().to_numpy()
    )


def qrels_text():
    return "".join(f"{q} 0 {doc} {y:.0f}\n" for q, doc, y in FRAME[["q", "doc", "y"]].dropna().to_numpy())


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("run.txt").write_text(run_text())
    Path("qrels.txt").write_text(qrels_text())


def study(card, frame=None):
    return prepare(*load_card(card), frame)[0]


def ndcg(card, frame=None, rival=None):
    found = study(card, frame)
    return (found.rivals[rival] if rival else found.scorecard)[found.headline].value(found.headline)


SAVINGS = {
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "padded": lambda text: text.replace(" ", " \t ").encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "comments and blank lines": lambda text: f"# q00 Q0 d1 1 9 mine\n\n{text}\n\n".encode(),
    "packed": lambda text: gzip.compress(text.rstrip().encode()),
    "backwards": lambda text: "\n".join(reversed(text.splitlines())).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_run_and_its_qrels_read_alike_however_they_are_saved(saving):
    Path("run.txt").write_bytes(SAVINGS[saving](run_text()))
    Path("qrels.txt").write_bytes(SAVINGS[saving](qrels_text()))
    assert ndcg(RUN) == pytest.approx(EXPECTED)


def test_a_sorted_run_in_several_blocks_with_a_query_that_nobody_judged(monkeypatch):
    monkeypatch.setattr(trec, "BLOCK_BYTES", 500)
    Path("run.txt").write_text(run_text(frame=FRAME.sort_values(["q", "p"], ascending=False)) + "new Q0 d1 1 3 mine\n")
    assert ndcg(RUN) == pytest.approx(EXPECTED)
    assert study(RUN).never_judged == 1


def test_scores_that_single_precision_cannot_tell_apart_are_tied():
    frame = FRAME.assign(p=FRAME.p + 10 + 1e-9 * np.arange(len(FRAME))[::-1] / len(FRAME))
    Path("run.txt").write_text(run_text(frame=frame))
    assert ndcg(RUN) == pytest.approx(trec_means(frame).ndcg_cut_10)


def test_json_beir_and_ms_marco_files():
    Path("run.json").write_text(json.dumps(nested(FRAME, "p"), indent=1))
    Path("qrels.json").write_text(json.dumps(nested(FRAME, "y", int)))
    FRAME[["q", "doc", "y"]].dropna().to_csv("test.tsv", sep="\t", index=False, header=trec.BEIR_HEADER)
    ranked = FRAME.dropna(subset="p").sort_values(["q", "p", "doc"], ascending=False)
    ranked[["q", "doc"]].assign(rank=ranked.groupby("q").cumcount() + 1).to_csv(
        "run.tsv", sep="\t", index=False, header=False
    )
    for run, qrels in (("run.json", "qrels.json"), ("run.tsv", "test.tsv")):
        assert ndcg(RUN | {"predictions": run, "qrels": qrels}) == pytest.approx(EXPECTED)


def test_a_table_of_held_out_items_needs_no_grades_but_other_columns_are_asked_about():
    card, held_out = IN_TABLE | {"relevance": None, "qrels": "held.csv"}, FRAME[FRAME.y > 0]
    held_out[["q", "doc"]].to_csv("held.csv", index=False)
    assert ndcg(card, FRAME) == pytest.approx(trec_means(FRAME.assign(y=np.where(FRAME.y > 0, 1, np.nan))).ndcg_cut_10)
    FRAME[["q", "doc", "y"]].to_csv("held.csv", index=False)
    assert "whether a column such as 'y' holds the grades" in refusal(card, FRAME)


@pytest.mark.parametrize("name", ["rag.jsonl", "rag.csv"])
def test_a_row_for_each_query_with_lists_of_items(name, command):
    def listed(frame):
        return (
            frame.groupby("q")
            .doc.agg(list)
            .reindex(FRAME.q.unique())
            .map(lambda items: items if items == items else [])
        )

    ours, theirs = (listed(FRAME.dropna(subset=c).sort_values([c, "doc"], ascending=False)) for c in ("p", "old"))
    lists = pd.DataFrame({"retrieved": ours, "old_retrieved": theirs, "relevant_ids": listed(FRAME[FRAME.y > 0])})
    lists = lists[lists.relevant_ids.map(bool)].reset_index(names="question")[::-1]
    Path(name).write_text(lists.to_csv(index=False) if "csv" in name else lists.to_json(orient="records", lines=True))
    assert "for a ranking task" in command("init", name).output
    hits = FRAME.assign(y=np.where(FRAME.y > 0, 1, np.nan))
    assert ndcg("card.yaml") == pytest.approx(trec_means(hits).ndcg_cut_10)
    assert ndcg("card.yaml", rival="old_retrieved") == pytest.approx(trec_means(hits, "old").ndcg_cut_10)


def test_a_file_of_queries_gives_a_run_its_weights_and_chooses_among_them():
    queries = FRAME.groupby("q").g.first().reset_index().assign(w=np.arange(12) + 1)
    queries[::-1].to_csv("queries.csv", index=False)
    card, is_odd = RUN | {"queries": {"file": "queries.csv", "query": "q"}}, (queries.g == "odd").to_numpy()
    expected = np.average(BY_QUERY[is_odd], weights=queries.w[is_odd])
    assert ndcg(card | {"weight": "w", "where": {"g": "odd"}}) == pytest.approx(expected)
    queries[1:].to_csv("queries.csv", index=False)
    assert "no row for 1 of the 12 judged queries, first 'q00'" in refusal(card)


def test_queries_that_where_leaves_out_do_not_come_back_as_unanswered():
    card = IN_TABLE | {"relevance": None, "qrels": "qrels.txt", "where": {"g": "odd"}, "groups": ["g"]}
    assert ndcg(card, FRAME) == pytest.approx(BY_QUERY[1::2].mean())


def test_systems_pool_their_judgments_and_runs_repeat_the_queries():
    long = pd.concat([FRAME.assign(model="new"), FRAME.assign(model="old", p=FRAME.old)]).dropna(subset="p")
    pooled, card = (
        FRAME[FRAME.p.notna() | FRAME.old.notna()],
        IN_TABLE | {"systems": {"column": "model", "ours": "new"}},
    )
    assert ndcg(card, long) == pytest.approx(trec_means(pooled).ndcg_cut_10)
    assert ndcg(card, long, "old") == pytest.approx(trec_means(pooled, "old").ndcg_cut_10)
    assert "the rows are of several models" in refusal(IN_TABLE, long)
    seeds = IN_TABLE | {"relevance": None, "qrels": "qrels.txt", "run": "model"}
    assert ndcg(seeds, long) == pytest.approx((EXPECTED + trec_means(FRAME, "old").ndcg_cut_10) / 2)
    assert study(seeds, long).rows.dependence[0].record.units == 12


def test_ids_that_start_again_in_each_part_are_different_queries():
    both = pd.concat([FRAME.assign(part="test"), searched(12, 15, seed=1).assign(part="validation")])
    assert ndcg(IN_TABLE | {"split": "part"}, both) == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("run.txt", lambda text: text + text.splitlines()[0], "is returned twice for the query 'q01'"),
        ("run.txt", lambda text: text + "q01 Q0 d99 1\n", "this line has 4 fields, and those of a TREC run have 6"),
        ("run.txt", lambda text: text + "q01 Q0  1 2 mine\n", "this line has 5 fields"),
        ("run.txt", lambda text: text + "q01 Q0 d99 1 nan mine\n", "'nan' is not a number"),
        ("run.txt", lambda text: text.replace("q", "topic"), "none of its queries, such as 'topic01', has a judgment"),
        ("run.txt", lambda text: text.replace(" d", " D"), "none of its results, such as 'D"),
        ("run.txt", lambda _: qrels_text(), "four fields, as qrels do"),
        ("run.txt", lambda _: "query,item,score\n1,2,3\n", "name its columns under `query`"),
        ("run.txt", lambda _: "", "the file is empty"),
        ("qrels.txt", lambda text: text + text.splitlines()[0][:-1] + "9", "another grade in qrels.txt, line 1"),
        ("qrels.txt", lambda _: "q01 0 d1 0\n", "none is relevant"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(name, change, message):
    Path(name).write_text(change(Path(name).read_text()))
    assert message in refusal(RUN)


@pytest.mark.parametrize(
    ("frame", "keys", "message"),
    [
        (FRAME, {"groups": ["doc"]}, "which is of the same query"),
        (FRAME, {"score": None}, "If each row is one result, add `score` or `rank`"),
        (FRAME, {"groups": ["q"]}, "a report names no single query"),
        (FRAME, {"qrels": "qrels.txt"}, "two sources of judgments"),
        (FRAME.assign(y=FRAME.y.where(FRAME.q != "q03")), {}, "no item of this query has a grade"),
        (FRAME.assign(q=FRAME.q.where(FRAME.index != 20)), {}, "row 21, column 'q': the query is blank"),
        (FRAME.assign(p=np.nan), {}, "no item has a score"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(frame, keys, message):
    assert message in refused("ranking", frame, **TABLE | keys)


def test_init_finds_the_qrels_beside_a_run_and_takes_a_second_run_for_a_rival(command):
    Path("old.txt").write_text(run_text("old"))
    assert "for a ranking task" in command("init", "run.txt", "old.txt", "--out", "cards/card.yaml").output
    assert ndcg("cards/card.yaml") == pytest.approx(EXPECTED)
    assert ndcg("cards/card.yaml", rival="old") == pytest.approx(trec_means(FRAME, "old").ndcg_cut_10)
    Path("qrels.txt").unlink()
    assert "qrels" in command("init", "run.txt").output


def test_init_reads_a_table_of_queries_as_a_ranking(command):
    names = {"q": "query_id", "doc": "doc_id", "y": "label", "p": "score", "old": "old_score"}
    FRAME.rename(columns=names).assign(row_id=range(len(FRAME))).to_csv("p.csv", index=False)
    assert "for a ranking task" in command("init", "p.csv").output
    assert ndcg("card.yaml", rival="old_score") == pytest.approx(trec_means(FRAME, "old").ndcg_cut_10)
