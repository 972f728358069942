"""What rows that share an id are taken to be."""

import json

import numpy as np
import pandas as pd
import pytest
from support import refusal, refused, task

from evalsheet import evaluate
from evalsheet.documents.html import render_html

KEYS = {"score": "ok", "id": "item"}


def repeated(column, values, items=40, seed=0):
    """Each item once for each of the values."""
    frame = pd.DataFrame({"item": [*range(items)] * len(values), column: np.repeat(values, items)})
    return frame.assign(ok=np.random.default_rng(seed).random(len(frame)) < 0.5)


def ends(results):
    estimate = results.estimate("mean_score")
    return estimate.value, estimate.low, estimate.high


@pytest.mark.parametrize("keys", [{}, {"groups": ["task"]}])
@pytest.mark.parametrize("dropped", [0, 15])
def test_ids_that_restart_in_each_benchmark_are_neither_tries_nor_clusters(keys, dropped):
    frame = repeated("task", ["algebra", "law", "art"])[dropped:]
    results = task("scores", frame, **KEYS, **keys)
    assert ends(results) == ends(task("scores", frame, score="ok"))
    assert "pass_at_k" not in results.measures
    assert not results.setup.dependence


def test_ids_restart_for_a_judge_too():
    frame = repeated("dataset", ["a", "b"]).assign(w=lambda f: np.where(f.ok, "new", "old"))
    assert not task("pairwise", frame, sides=["new", "old"], winner="w", id="item").setup.dependence


def test_tries_within_restarting_ids_keep_their_pass_at_k():
    frame = pd.concat(repeated("epoch", [1, 2, 3], seed=n).assign(task=f"t{n}") for n in range(2))
    solved = frame.groupby(["task", "item"]).ok.any().mean()
    results = task("scores", frame, **KEYS)
    assert results.value("pass_at_k", at={"k": 3}) == pytest.approx(solved)
    assert results.setup.dependence[0].units == 80


@pytest.mark.parametrize("keys", [{}, {"groups": ["model"]}, {"k": 2}, {"id": None}])
def test_several_models_in_one_file_are_never_pooled(keys):
    frame = repeated("model", ["org/small", "org/large"])
    assert "where: {model: 'org/small'}" in refused("scores", frame, **KEYS | keys)
    assert task("scores", frame, **KEYS, where={"model": "org/small"}).setup.n == 40


@pytest.mark.parametrize(
    ("column", "values"),
    [("arm", ["a", "b"]), ("step", [1000, 2000, 3000]), ("temperature", [0.2, 0.2, 0.8, 0.8]), ("language", [*"xyz"])],
)
def test_any_other_column_that_is_crossed_with_the_ids_is_asked_about(column, values):
    frame = repeated(column, values).sample(frac=1, random_state=0)
    assert f"`tries: {column}`" in refused("scores", frame, **KEYS)
    solved = frame.groupby("item").ok.any().mean()
    assert task("scores", frame, **KEYS, tries=column).value("pass_at_k", at={"k": len(values)}) == pytest.approx(
        solved
    )
    assert "pass_at_k" not in task("scores", frame, score="ok", cluster="item").measures


def test_numbered_tries_do_not_hide_another_column():
    frame = pd.concat(repeated("epoch", [1, 2]).assign(arm=arm) for arm in "ab")
    assert "column 'arm'" in refused("scores", frame, **KEYS)


def test_different_questions_under_one_id_are_asked_about():
    frame = repeated("n", [1, 2]).assign(question=lambda f: "What is " + f.index.astype(str))
    assert "column 'question'" in refused("scores", frame, **KEYS)


def test_ids_that_restart_with_no_column_to_show_it_are_asked_about():
    frame = pd.DataFrame({"item": [*range(60), *range(45), *range(30)], "ok": np.arange(135) % 2})
    assert "several benchmarks" in refused("scores", frame, **KEYS)
    assert task("scores", frame, **KEYS, k=1).value("pass_at_k", at={"k": 1}) is not None


@pytest.mark.parametrize("each", [2, 5])
def test_what_each_try_produced_does_not_stop_pass_at_k(each):
    rng, frame = np.random.default_rng(0), repeated("x", range(each), items=164).drop(columns="x")
    frame = frame.assign(
        model="one",
        prompt="def f" + frame.item.astype(str),
        completion="return " + frame.index.astype(str),
        result=np.where(frame.ok, "passed", "failed: "),
        answer=rng.choice([*"ABCD"], len(frame)),
        finish_reason=np.where(frame.index % 97 == 3, "length", "stop"),
        tokens=rng.integers(5, 400, len(frame)),
        tests=[[1, 2]] * len(frame),
    )
    solved = frame.groupby("item").ok.any().mean()
    assert task("scores", frame, **KEYS).value("pass_at_k", at={"k": each}) == pytest.approx(solved)


def test_a_rival_is_joined_within_each_benchmark(tmp_path):
    frame = repeated("task", ["algebra", "law"]).assign(old=lambda f: f.index % 3 == 0)
    card = KEYS | {"compare": {"old": {"file": tmp_path / "old.csv", "column": "old"}}}
    frame[::-1].to_csv(tmp_path / "old.csv", index=False)
    assert task("scores", frame, **card).differences == task("scores", frame, **KEYS, compare=["old"]).differences
    frame.drop(columns="task").to_csv(tmp_path / "old.csv", index=False)
    assert "there is no column 'task'" in refused("scores", frame, **card)


def log(name="sums", items=40, right=10, prompt="Q: ", answer="", **fields):
    """One task's lines under one filter, as lm-evaluation-harness writes them."""
    return [
        {
            "doc_id": n,
            "doc": {"question": f"SECRET {name} {n}"},
            "arguments": {"gen_args_0": {"arg_0": f"SECRET {prompt}{name} {n}"}},
            "resps": [[f"SECRET {answer}{n}"]],
            "filtered_resps": [f"SECRET {answer}{n < right}"],
            "doc_hash": f"{name}-{n}",
            "prompt_hash": f"{prompt}{name}-{n}",
            "acc": float(n < right),
        }
        | fields
        for n in range(items)
    ]


@pytest.fixture
def saved(tmp_path):
    def save(lines, name="new", without=()):
        path = tmp_path / f"{name}.jsonl"
        kept = ({key: value for key, value in line.items() if key not in without} for line in lines)
        path.write_text("".join(json.dumps(line) + "\n" for line in kept))
        return {"name": "Test", "task": "scores", "score": "acc", "id": "doc_id", "predictions": path}

    return save


HASHES = ("doc_hash", "prompt_hash")


@pytest.mark.parametrize("without", [(), HASHES])
def test_tasks_that_were_joined_under_different_filters_are_read(saved, without):
    results = evaluate(saved(log(filter="strict-match") + log("law", right=30, filter="none"), without=without))
    assert (results.value("mean_score"), results.setup.n, results.setup.dependence) == (0.5, 80, [])
    assert "SECRET" not in results.to_json().decode() + render_html(results)


def test_the_choice_of_filter_that_is_offered_keeps_every_task(saved):
    card = saved(log(filter="strict") + log(right=20, filter="loose") + log("law", right=30, filter="none"))
    for keys in ({}, {"groups": ["filter"]}, {"where": {"filter": ["strict", "loose", "none"]}}):
        assert "where: {filter: [strict, none]}" in refusal(card | keys)
    assert evaluate(card | {"where": {"filter": ["strict", "none"]}}).value("mean_score") == 0.5


@pytest.mark.parametrize("keys", [{}, {"id": None}, {"id": "doc_hash"}, {"k": 2}])
def test_unnamed_filters_are_never_averaged(saved, keys):
    assert "where: {filter: 1}" in refusal(saved(log() + log(right=30)) | keys)


@pytest.mark.parametrize("without", [(), HASHES, ("resps", "filtered_resps")])
def test_an_unnamed_filter_is_chosen_by_its_number_in_each_file(saved, without):
    old = saved(log(right=4) + log(right=8) + log("law", right=0), "old", without)["predictions"]
    card = saved(log() + log(right=30) + log("law"), without=without) | {"compare": {"old": {"file": old}}}
    assert "filter" in refusal(card)
    for number, means in ((1, (0.25, 0.05)), (2, (0.5, 0.1))):
        results = evaluate(card | {"where": {"filter": number}})
        assert (results.value("mean_score"), results.value("mean_score", model="old")) == means


def test_a_harness_run_again_with_new_answers_gives_tries(saved):
    results = evaluate(saved(log() + log(right=30, answer="again")))
    assert results.value("pass_at_k", at={"k": 2}) == 0.75


@pytest.mark.parametrize(("id", "without"), [("doc_id", ()), ("doc_hash", ()), ("doc_id", HASHES)])
def test_one_question_under_two_prompts_is_one_cluster_and_no_try(saved, id, without):
    results = evaluate(saved(log() + log(right=30, prompt="Think: "), without=without) | {"id": id})
    assert (results.value("mean_score"), results.setup.dependence[0].units) == (0.5, 40)
    assert "pass_at_k" not in results.measures
    assert "several prompts" in results.summary.rows
    assert "SECRET" not in results.to_json().decode()


@pytest.mark.parametrize(
    ("ours", "theirs", "without", "column"),
    [
        (log(), log("law"), (), "doc_hash"),
        (log(), log("law"), HASHES, "doc.question"),
        (log() + log("art"), log() + log("law"), (), "doc_hash"),
    ],
)
def test_a_rival_on_other_questions_stops_the_run(saved, ours, theirs, without, column):
    rival = {"file": saved(theirs, "old", without)["predictions"]}
    assert repr(column) in refusal(saved(ours, without=without) | {"compare": {"old": rival}})


def test_a_rival_may_have_its_own_prompts_and_order_of_tasks(saved):
    rival = {"file": saved(log("law", right=30, prompt="<s>") + log(prompt="<s>"), "old")["predictions"]}
    results = evaluate(saved(log() + log("law", right=30)) | {"compare": {"old": rival}})
    assert results.series_of("agreement", "old").facts == {"both_wrong": 40, "broken": 0, "fixed": 0, "both_right": 40}
    assert results.check("same_rows").status == "checked"
