"""Nothing is called checked that the files could not show."""

import numpy as np
import pandas as pd
import pytest
from support import binary, codes, measured, regression, scored, task


def status(results, key):
    return results.check(key).status, results.check(key).holds


@pytest.mark.parametrize(("columns", "expected"), [(["row", "p"], "declared"), (["row", "p", "y"], "checked")])
def test_a_rivals_rows_are_checked_only_where_its_file_has_the_truth(tmp_path, columns, expected):
    frame = scored().assign(row=range(300))
    frame[columns].to_csv(tmp_path / "old.csv", index=False)
    results = binary(frame, id="row", compare={"old": {"file": tmp_path / "old.csv"}})
    assert status(results, "same_rows") == (expected, True)


@pytest.mark.parametrize(
    ("name", "values", "keys"),
    [
        ("scores", [1, 0, 1], {"score": "new"}),
        ("perplexity", [-9, -8, -7], {"logprob": "new", "tokens": "size"}),
        ("pairwise", [*"aab"], {"winner": "new", "sides": [*"ab"]}),
        ("behaviour", [1, 0, 1], {"passed": "new", "capability": "size", "test": "size"}),
    ],
)
def test_results_that_were_worked_out_elsewhere_are_not_known_to_share_a_measure(name, values, keys):
    frame = {"new": values * 10, "old": values[::-1] * 10, "size": 5}
    assert status(task(name, frame, **keys, compare=["old"]), "same_measure") == ("unknown", None)
    assert status(task(name, frame, **keys), "same_measure") == ("declared", True)


def test_percentages_beside_fractions_are_other_units():
    grades = np.linspace(0, 1, 50)
    assert "other_units" in codes(task("scores", {"new": grades, "old": 90 * grades}, score="new", compare=["old"]))


def test_a_numeric_rivals_units_are_not_called_checked():
    results = regression(measured().assign(old=lambda f: f.old * 1.1), compare=["old"])
    assert status(results, "same_measure") == ("declared", True)


def test_a_chance_level_is_not_said_to_be_scored_on_the_rows():
    results = task("scores", {"s": [0, 1] * 20}, score="s", baseline={"value": 0.25})
    assert "baseline" not in results.check("same_rows").detail


def parted(first="train"):
    return scored().assign(part=np.repeat([first, "test"], 150), row=range(300), day=range(300))


def test_validation_rows_alone_can_show_a_leak_but_not_that_there_is_none():
    frame = parted("validation")
    assert status(binary(frame, split="part", id="row"), "held_out") == ("declared", True)
    assert status(binary(frame.assign(row=frame.row % 290), split="part", id="row"), "held_out") == ("checked", False)


def test_a_fold_with_no_training_rows_is_not_checked():
    frame = pd.concat([parted().assign(fold=1), parted()[150:].assign(fold=2)])
    results = binary(frame, split="part", id="row", fold="fold", time="day")
    assert (status(results, "held_out"), status(results, "later")) == (("declared", True), ("unknown", None))


def test_rows_at_the_last_training_time_are_not_called_later():
    check = binary(parted().assign(day=lambda f: f.day // 20), split="part", time="day").check("later")
    assert (check.item, check.holds) == ("The test rows are no earlier than the training rows", True)


def test_series_on_both_sides_of_a_split_in_time_are_not_said_to_be_apart():
    frame = parted().assign(row=lambda f: f.row % 10, day=lambda f: f.day // 10)
    detail = binary(frame, split="part", id="row", time="day").check("held_out").detail
    assert detail.startswith("No pair of “row” and “day”")


def test_one_fold_shows_nothing_about_clusters():
    assert (
        binary(scored().assign(fold=1, site=np.arange(300) % 30), fold="fold", cluster="site").check("clusters_apart")
        is None
    )
