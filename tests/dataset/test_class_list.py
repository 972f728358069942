"""Class labels that are easily misread: marks to ignore, and codes that look like numbers."""

import numpy as np
import pytest
from support import Page, binary, numbers, refused, scored, task

from evalsheet.documents.html import render_html

SAID = {"truth": "y", "prediction": "said"}
SCORE = {"truth": "y", "score": "p"}


def with_marks(mark, share=0.7):
    """The marked rows have no predictions."""
    frame = scored(600).assign(said=lambda f: (f.p >= 0.5).astype(int), p_1=lambda f: f.p, p_0=lambda f: 1 - f.p)
    is_marked = np.random.default_rng(5).random(600) < share
    frame.loc[is_marked, ["y", "said", "p", "p_0", "p_1"]] = [mark, 7, np.nan, -100, -100]
    return frame, frame[~is_marked]


@pytest.mark.parametrize(
    ("name", "keys"),
    [("binary", SCORE), ("binary", SAID), ("multiclass", SAID), ("multiclass", {"truth": "y", "scores": "p_*"})],
)
def test_a_value_to_ignore_is_named_in_the_error_and_then_left_out_and_counted(name, keys):
    frame, kept = with_marks(-100)
    assert "`ignore" in refused(name, frame, **keys)
    results = task(name, frame, **keys, ignore=-100, groups=["g"])
    assert numbers(results, ["value"]) == pytest.approx(numbers(task(name, kept, **keys, groups=["g"]), ["value"]))
    assert results.setup.dropped == 0
    assert f"“-100” are ignored: {600 - len(kept)} of 600" in Page(render_html(results)).text


def test_a_rival_file_may_hold_the_ignored_rows_or_not(tmp_path):
    frame, kept = (each.rename_axis("case").reset_index() for each in with_marks(-100))
    for rows in (frame, kept):
        rows.to_csv(tmp_path / "old.csv")
        results = binary(frame, ignore=-100, id="case", compare={"same": {"file": tmp_path / "old.csv"}})
        assert results.difference("roc_auc", against="same").value == 0


@pytest.mark.parametrize(
    ("truths", "mark"), [([0, 1, 2, -1], -1), ([0, 1, 2, 255], 255), (["0", "1", "O", -100], -100)]
)
def test_a_likely_mark_is_a_class_only_if_the_card_says_so(truths, mark):
    frame = {"y": list(map(str, truths)), "said": ["0", "1", "1", "0"]}
    assert f"`ignore: {mark}`" in refused("multiclass", frame, **SAID)
    assert task("multiclass", frame, **SAID, classes=truths).value("accuracy") == 0.5


@pytest.mark.parametrize(("truths", "said"), [([-1, 0, 1], [0, 0, 0]), ([-1, 0, 2], [-1, 2, 2])])
def test_a_negative_class_on_a_scale_or_among_the_predictions_is_no_mark(truths, said):
    assert task("multiclass", {"y": truths, "said": said}, **SAID).setup.n == 3


def test_codes_that_differ_by_trailing_zeros_are_merged_or_kept_apart_as_the_card_says():
    frame = {"y": ["250", "250.0", "250.00", "401.9"], "said": ["250", "250", "250.00", "401.9"]}
    assert "'250', '250.0', '250.00'" in refused("multiclass", frame, **SAID)
    apart, merged = (task("multiclass", frame, **SAID, classes=each) for each in (frame["y"], ["250", "401.9"]))
    assert (apart.setup.classes, apart.value("accuracy"), merged.value("accuracy")) == (frame["y"], 0.75, 1)


def test_columns_of_scores_keep_such_codes_apart():
    frame = {"y": ["250", "250.0", "250.0"], "p_250": [0.9, 0.8, 0.1], "p_250.0": [0.1, 0.2, 0.9]}
    assert task("multiclass", frame, truth="y", scores="p_*").value("accuracy") == pytest.approx(2 / 3)


def test_across_columns_a_trailing_zero_is_an_accident():
    assert task("multiclass", {"y": ["1.0", "2.0", "3.0"], "said": ["1", "2", "3"]}, **SAID).value("accuracy") == 1


def test_two_such_codes_are_not_one_binary_class():
    assert "trailing zeros" in refused("binary", {"y": ["250", "250.0"], "p": [0.9, 0.1]}, **SCORE, positive=250)


@pytest.mark.parametrize(("names", "groups"), [(["250", "250.0", "401.9"], 3), (["1", "1.0", "0"], 2)])
def test_such_codes_are_groups_of_their_own_unless_the_column_is_a_flag(names, groups):
    results = binary(scored().assign(g=names * 100), groups=["g"])
    assert len({gap.slice["g"] for gap in results.gaps}) == groups
