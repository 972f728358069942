"""Labels listed in a cell, and labels that were not measured."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as sk
from support import Page, numbers, refusal, refused, task, width

from evalsheet import evaluate
from evalsheet.documents.html import render_html
from evalsheet.tasks.multilabel.label_lists import split_cell

NAMES = ["blue", "green", "red"]
LISTS = {"truth": "tags", "prediction": "said"}
COLUMNS = {"truth": "is_*", "scores": "p_*", "threshold": 0.5}


def made_up(rows=400, seed=0):
    """The truth, and two models' probabilities."""
    rng = np.random.default_rng(seed)
    odds = rng.normal([1, 0, -2], 2, (rows, 3))
    return rng.random((rows, 3)) < expit(odds), expit(odds).round(3), expit(odds + rng.normal(0, 2, (rows, 3))).round(3)


def as_lists(flags, names=NAMES):
    return [[name for name, flag in zip(names, row, strict=True) if flag] for row in flags]


def as_columns(**arrays):
    return pd.DataFrame(
        {f"{key}_{name}": each[:, code] for key, each in arrays.items() for code, name in enumerate(NAMES)}
    )


def listed(write=list, names=NAMES):
    truth, ours, theirs = made_up()
    flags = {"tags": truth, "said": ours >= 0.5, "old": theirs >= 0.5}
    return pd.DataFrame({key: map(write, as_lists(each, names)) for key, each in flags.items()})


def expected_f1s():
    truth, ours, theirs = made_up()
    return pytest.approx([sk.f1_score(truth, chances >= 0.5, average="macro") for chances in (ours, theirs)])


def f1s(results):
    return [results.value("macro_f1", model=model) for model in ("model", "old")]


@pytest.mark.parametrize(
    ("cell", "separator", "labels"),
    [
        ("""["it's", 'a, b']""", ",", ["it's", "a, b"]),
        ("['a b' 'c']", " ", ["a b", "c"]),
        (json.dumps(["é", "😀", 'a"b']), ",", ["é", "😀", 'a"b']),
        ("[np.str_('a (b)'), np.int64(2)]", ",", ["a (b)", "2"]),
        ("array(['a', 'b'], dtype='<U1')", ",", ["a", "b"]),
        ('c("a", "b")', ",", ["a", "b"]),
        ('{a,"b c"}', ",", ["a", "b c"]),
        ("('a',)", ",", ["a"]),
        ("set()", ",", []),
        ("character(0)", ",", []),
        ("Children's|Women's, Men's", "|", ["Children's", "Women's, Men's"]),
        ("(a)|(b)", "|", ["(a)", "(b)"]),
        ("pain (chronic); fever;", ";", ["pain (chronic)", "fever"]),
    ],
)
def test_a_cell_is_split_into_its_labels(cell, separator, labels):
    assert split_cell(cell, separator) == labels


@pytest.mark.parametrize("write", [repr, json.dumps, ",".join, ", ".join, " ".join, ";".join, "|".join])
def test_lists_in_a_text_file_give_what_scikit_learn_does(write, tmp_path):
    listed(write).to_csv(tmp_path / "tags.csv", index=False)
    results = evaluate({"name": "Test", "task": "multilabel", "compare": ["old"]} | LISTS, tmp_path / "tags.csv")
    assert (results.setup.classes, f1s(results)) == (NAMES, expected_f1s())


@pytest.mark.parametrize("names", [NAMES, [0, 1, 2], ["a b", "c, d", "e|f"]])
@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_typed_lists_give_the_same_and_a_rival_may_have_a_file_of_its_own(names, suffix, tmp_path):
    frame = listed(names=names).rename_axis("case").reset_index()
    for name, part in (("ours", frame.drop(columns="old")), ("theirs", frame.assign(said=frame.old)[::-1])):
        path = tmp_path / f"{name}.{suffix}"
        part.to_parquet(path) if suffix == "parquet" else part.to_json(path, orient="records", lines=True)
    card = {"name": "Test", "task": "multilabel", "id": "case", "compare": {"old": {"file": path}}} | LISTS
    results = evaluate(card, tmp_path / f"ours.{suffix}")
    assert (results.setup.classes, f1s(results)) == (list(map(str, names)), expected_f1s())


def test_lists_and_columns_may_be_mixed():
    truth, ours, _ = made_up()
    frame = as_columns(**{"is": truth, "p": ours}).join(listed(set))
    frame = frame.assign(vector=list(truth.astype(int)), chances=list(ours))
    expected = numbers(task("multilabel", frame, **COLUMNS), ["value"])
    for keys in ({"truth": "tags"}, {"truth": "tags", "scores": "chances"}, {"truth": "vector"}):
        results = task("multilabel", frame, **COLUMNS | keys, classes=NAMES)
        assert numbers(results, ["value"]) == pytest.approx(expected)
    results = task("multilabel", frame, truth="is_*", prediction="said", compare=["old"])
    assert f1s(results) == expected_f1s()


def test_a_label_with_a_space_is_not_split_where_another_column_shows_it_whole():
    frame = {"tags": ["science fiction", "drama", None], "said": ["science fiction|drama", "drama", None]}
    results = task("multilabel", frame, **LISTS)
    assert (results.setup.classes, results.value("micro_f1")) == (["drama", "science fiction"], 0.8)


def test_always_giving_the_labels_0_and_1_is_not_taken_for_a_no_and_a_yes():
    results = task("multilabel", {"tags": [[0], [1, 2], [0, 1]], "said": [[0, 1]] * 3}, **LISTS)
    assert results.value("micro_recall") == 0.8


def test_padding_is_dropped_but_a_lone_mark_leaves_the_row_out():
    said = [[1], [2], [2]]
    padded, marked = (
        {"tags": tags, "said": said} for tags in ([[1, -100], [2, 3], [-100, -100]], [[1], [2, 3], [-100]])
    )
    assert "`ignore: -100`" in refused("multilabel", padded, **LISTS)
    assert [task("multilabel", frame, **LISTS, ignore=-100).setup.n for frame in (padded, marked)] == [3, 2]


@pytest.mark.parametrize(
    ("tags", "keys", "words"),
    [
        (["['a']", "", "[]"], {}, "the value is blank"),
        (["a|b", "nan", "a"], {}, "the value is blank"),
        (["a|b", "none", "a"], {}, "may be a label or stand for none"),
        (["a|b", "c", "a"], {"classes": ["a", "b"]}, "'c' is not one of"),
        (["a|250", "250.0", "a"], {}, "trailing zeros"),
        (["x|y", "y", "x"], {}, "none of its labels"),
        (["[0, 1, 0]", "[1, 0]", "[1, 1, 0]"], {}, "the others hold 3"),
    ],
)
def test_lists_that_are_unclear_are_refused(tags, keys, words):
    assert words in refused("multilabel", {"tags": tags, "said": ["a", "b", "a|b"]}, **LISTS | keys)


def masked(mark=np.nan, rows=400):
    truth, ours, theirs = made_up(rows)
    rng = np.random.default_rng(1)
    measured = rng.random(truth.shape) < [0.9, 0.6, 0.4]
    frame = as_columns(**{"is": np.where(measured, truth, mark), "p": ours, "old": np.where(measured, theirs, np.nan)})
    return frame.assign(w=rng.integers(1, 5, rows), g=rng.choice(["x", "y"], rows))


def on_measured_cells(frame, prefix):
    truth, chances = (frame.filter(like=like).to_numpy() for like in ("is_", prefix))
    measured, weights = truth >= 0, np.tile(frame.w.to_numpy()[:, None], 3)
    each = [(truth[at, c], chances[at, c], weights[at, c]) for c, at in enumerate(measured.T)]
    pooled = {"y_true": truth[measured], "y_pred": chances[measured] >= 0.5, "sample_weight": weights[measured]}
    exact = ((truth == (chances >= 0.5)) | ~measured).all(1)
    return {
        "micro_f1": sk.f1_score(**pooled),
        "micro_precision": sk.precision_score(**pooled, zero_division=0),
        "hamming_loss": 1 - sk.accuracy_score(**pooled),
        "accuracy": np.average(exact, weights=frame.w * measured.any(1)),
        "macro_f1": np.mean([sk.f1_score(y, p >= 0.5, sample_weight=w) for y, p, w in each]),
        "roc_auc": np.mean([sk.roc_auc_score(y, p, sample_weight=w) for y, p, w in each]),
        "average_precision": np.mean([sk.average_precision_score(y, p, sample_weight=w) for y, p, w in each]),
    }


@pytest.mark.parametrize(("mark", "keys"), [(np.nan, {"missing": "drop"}), (-1, {"ignore": -1})])
def test_each_label_is_scored_on_the_rows_that_have_it(mark, keys):
    frame = masked(mark)
    results = task("multilabel", frame, **COLUMNS | keys, weight="w", groups=["g"], compare={"old": "old_*"})
    for rows, prefix, whose in (
        (frame, "p_", {}),
        (frame, "old_", {"model": "old"}),
        (frame[frame.g == "x"], "p_", {"slice": {"g": "x"}}),
    ):
        expected = on_measured_cells(rows, prefix)
        assert {key: results.estimate(key, **whose).value for key in expected} == pytest.approx(expected)
    red = frame[frame.is_red >= 0]
    brier = results.estimate("brier", at={"class": "red"})
    assert (brier.n, brier.value) == (
        len(red),
        pytest.approx(sk.brier_score_loss(red.is_red, red.p_red, sample_weight=red.w)),
    )
    assert results.setup.n == (frame.filter(like="is_") >= 0).any(axis=1).sum()
    assert f"where it was measured: {len(red)} to" in Page(render_html(results)).text


def test_the_baselines_are_the_best_constants_on_the_measured_cells():
    frame = masked()
    results = task("multilabel", frame, **COLUMNS, missing="drop", weight="w")
    constants = [
        on_measured_cells(frame.join(as_columns(c=np.tile(labels, (len(frame), 1)))), "c_")
        for labels in product([0, 1], repeat=3)
    ]
    for key, best in (("micro_f1", max), ("macro_f1", max), ("accuracy", max), ("hamming_loss", min)):
        assert results.value(key, model="baseline") == pytest.approx(best(each[key] for each in constants))


def test_intervals_rest_on_the_measured_cells_alone():
    frame, rng = masked(rows=1000).assign(w=1), np.random.default_rng(0)
    draws = pd.DataFrame([on_measured_cells(frame.iloc[rows], "p_") for rows in rng.integers(1000, size=(80, 1000))])
    results = task("multilabel", frame, **COLUMNS, missing="drop")
    for key in ("roc_auc", "micro_f1", "hamming_loss"):
        assert width(results.estimate(key)) == pytest.approx(3.92 * draws[key].std(), rel=0.2)


def test_a_threshold_is_tuned_on_the_validation_rows_that_have_the_label():
    frame = masked(rows=1000).assign(part=["validation", "test"] * 500)
    results = task("multilabel", frame, **COLUMNS | {"threshold": {"target": "f1"}}, missing="drop", split="part")
    rows = frame[::2].dropna(subset="is_red")
    chosen = results.series["label_thresholds"].numbers("threshold")[2]
    best = max(sk.f1_score(rows.is_red, rows.p_red >= cut) for cut in rows.p_red[rows.is_red == 1])
    assert sk.f1_score(rows.is_red, rows.p_red >= chosen) == pytest.approx(best)


def test_a_label_that_was_never_measured_is_undefined_and_moves_no_mean():
    frame = masked()
    results = task("multilabel", frame.assign(is_red=np.nan), **COLUMNS, missing="drop")
    without = task("multilabel", frame.drop(columns=["is_red", "p_red"]), **COLUMNS, missing="drop")
    for key, model in product(results.setup.metrics, ("model", "baseline")):
        assert results.value(key, model=model) == pytest.approx(without.value(key, model=model))
    assert "undefined where the label was never measured" in Page(render_html(results)).text


def test_without_the_key_a_gap_or_a_mark_stops_the_run_and_names_it():
    card = {"name": "Test", "task": "multilabel"} | COLUMNS
    assert "`missing: drop` to the card to score each label" in refusal(card, masked())
    assert "`ignore`" in refusal(card, masked(-100))
