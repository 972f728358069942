"""What rows that share an id are taken to be."""

import numpy as np
import pandas as pd
import pytest
from support import refused, task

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


@pytest.mark.parametrize("keys", [{}, {"groups": ["model"]}, {"k": 2}, {"id": None}])
def test_several_models_in_one_file_are_never_pooled(keys):
    frame = repeated("model", ["org/small", "org/large"])
    assert "where: {model: 'org/small'}" in refused("scores", frame, **KEYS | keys)
    assert task("scores", frame, **KEYS, where={"model": "org/small"}).setup.n == 40


def test_a_rival_is_joined_within_each_benchmark(tmp_path):
    frame = repeated("task", ["algebra", "law"]).assign(old=lambda f: f.index % 3 == 0)
    card = KEYS | {"compare": {"old": {"file": tmp_path / "old.csv", "column": "old"}}}
    frame[::-1].to_csv(tmp_path / "old.csv", index=False)
    assert task("scores", frame, **card).differences == task("scores", frame, **KEYS, compare=["old"]).differences
    frame.drop(columns="task").to_csv(tmp_path / "old.csv", index=False)
    assert "there is no column 'task'" in refused("scores", frame, **card)


def test_tries_within_restarting_ids_keep_their_pass_at_k():
    frame = pd.concat(repeated("epoch", [1, 2, 3], seed=n).assign(task=f"t{n}") for n in range(2))
    solved = frame.groupby(["task", "item"]).ok.any().mean()
    results = task("scores", frame, **KEYS)
    assert results.value("pass_at_k", at={"k": 3}) == pytest.approx(solved)
    assert results.setup.dependence[0].units == 80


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


def test_a_rivals_file_is_asked_about_too(tmp_path):
    repeated("arm", ["a", "b"]).to_csv(tmp_path / "old.csv", index=False)
    message = refused("scores", repeated("epoch", [1, 2]), **KEYS, compare={"old": {"file": tmp_path / "old.csv"}})
    assert "old.csv, column 'arm'" in message


@pytest.mark.parametrize("column", ["split", "user_id", "model", "task", "question", "epoch"])
def test_a_spare_column_of_lists_tells_no_rows_apart_whatever_its_name(column):
    frame = repeated("try", [1, 2])
    spare = frame.assign(**{column: [["train"], ["test", "dev"]] * 40})
    assert ends(task("scores", spare, **KEYS)) == ends(task("scores", frame, **KEYS))
