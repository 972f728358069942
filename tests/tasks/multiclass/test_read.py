"""Binding columns to classes."""

import numpy as np
import pytest
from support import numbers, refused, task
from tasks.multiclass.made_up import CARD, NAMES, classified, multiclass


def test_columns_are_bound_by_name_in_any_form_and_order():
    frame = classified()
    plain = numbers(multiclass(frame), ["value"])
    renamed = frame.rename(columns=lambda name: name.removeprefix("p_"))
    for table, scores in (
        (frame.iloc[:, ::-1], "P_*"),
        (renamed, NAMES[::-1]),
        (frame, {name: f"p_{name}" for name in NAMES}),
    ):
        assert numbers(multiclass(table, scores=scores), ["value"]) == pytest.approx(plain)
    listed = multiclass(frame, scores=[f"p_{name}" for name in NAMES], classes=NAMES)
    assert numbers(listed, ["value"]) == pytest.approx(plain)


def test_logits_and_row_order_change_no_number():
    frame = classified(1500)
    logits = frame.assign(**np.log(frame.filter(like="p_")) + 3)
    assert numbers(multiclass(logits, score_type="logit"), ["value"])[
        "Estimate", "log_loss", "model", "", "{}", "{}", "value"
    ] == pytest.approx(multiclass(frame).value("log_loss"))
    assert numbers(multiclass(frame.sample(frac=1, random_state=0), groups=["g"])) == pytest.approx(
        numbers(multiclass(frame, groups=["g"]))
    )


def test_rivals_may_be_labels_or_scores():
    frame = classified()
    frame = frame.join(classified(seed=1).filter(like="p_").add_prefix("old_")).assign(guess="ant")
    results = multiclass(frame, compare={"labels": "guess", "scores": "old_p_*"})
    assert results.difference("accuracy", against="labels").test == "mcnemar"
    assert results.difference("log_loss", against="labels") is None
    assert results.difference("log_loss", against="scores").verdict == "better"


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        (lambda f: f.assign(y=f.y.replace("cat", "cow")), {}, "'cow' is not one of the classes"),
        (lambda f: f.drop(columns="p_emu").query("y != 'emu'"), {}, "do not sum to 1"),
        (lambda f: f.assign(p_ant=f.p_ant - 5), {}, "score_type"),
        (lambda f: f, {"scores": "q_*"}, "there is no column 'q_*'"),
        (lambda f: f, {"classes": [*NAMES, "fox"]}, "no column for 'fox'"),
        (lambda f: f.assign(said=f.said.str.upper()), {"scores": None, "prediction": "said"}, "under `classes`"),
        (lambda f: f.assign(said=f.w), {"scores": None, "prediction": "said"}, "none of its labels"),
        (lambda f: f, {"scores": None, "truth": "p_ant", "prediction": "said"}, "task: regression"),
    ],
)
def test_columns_that_cannot_be_bound_are_refused(change, keys, words):
    assert words in refused("multiclass", change(classified(60)), **CARD | keys)


def test_a_list_of_classes_settles_whether_letter_case_matters():
    frame = {"y": ["a", "A", "b", "b"], "said": ["A", "A", "b", "b"]}
    merged, apart = (
        task("multiclass", frame, truth="y", prediction="said", classes=c) for c in (["a", "b"], ["a", "A", "b"])
    )
    assert (merged.value("accuracy"), apart.value("accuracy")) == (1, 0.75)
