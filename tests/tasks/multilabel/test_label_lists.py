"""Labels listed in a cell."""

import json

import pandas as pd
import pytest
from sklearn import metrics as sk
from support import (
    numbers,
    refused,
    task,
)
from tasks.multilabel.made_up import COLUMNS, NAMES, as_columns, made_up

from evalsheet import evaluate
from evalsheet.tasks.multilabel.label_lists import split_cell

LISTS = {"truth": "tags", "prediction": "said"}


def as_lists(flags, names=NAMES):
    return [[name for name, flag in zip(names, row, strict=True) if flag] for row in flags]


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
