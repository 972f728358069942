"""A file of frequencies gives what the same file gives with each row written out."""

import numpy as np
import pandas as pd
import pytest
from support import BINARY, binary, codes, labelled, numbers, refusal, scored, task

TASKS = {
    "binary": {"truth": "y", "score": "p", "compare": {"old": "old"}},
    "multiclass": {"truth": "g", "prediction": "guess"},
    "multilabel": {"truth": {"one": "y", "two": "z"}, "scores": {"one": "p", "two": "old"}},
    "regression": {"truth": "old", "prediction": "p"},
    "scores": {"score": "p", "compare": {"old": "old"}},
    "pairwise": {"winner": "winner", "sides": ["model", "other"]},
    "perplexity": {"logprob": "ll", "tokens": "w"},
    "text": {"kind": "transcript", "truth": "g", "prediction": "guess"},
    "behaviour": {"capability": "g", "test": "guess", "passed": "y"},
}
DESIGNS = [
    {"groups": ["h"], "weight": "w"},
    {"cluster": "clinic", "split": "part"},
    {"shift": {"column": "h", "reference": "x"}, "fold": "fold"},
]


def frequencies(rows=120):
    rng = np.random.default_rng(1)
    return scored(rows).assign(
        cases=rng.integers(0, 6, rows),
        guess=rng.choice(list("abc"), rows),
        z=rng.integers(0, 2, rows),
        winner=rng.choice(["model", "other", "tie"], rows),
        ll=-rng.uniform(1, 9, rows),
        h=rng.choice(["x", "y"], rows),
        clinic=rng.integers(0, 40, rows),
        fold=rng.integers(0, 3, rows),
        case=np.arange(rows),
    )


def written_out(frame):
    return frame.loc[frame.index.repeat(frame.cases)].reset_index(drop=True)


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: "+".join(design))
@pytest.mark.parametrize("name", TASKS)
def test_counted_rows_give_what_the_rows_written_out_give(name, design):
    frame, keys = frequencies(), TASKS[name] | design
    if "split" in design:
        frame["part"] = np.random.default_rng(2).choice(["train", "test"], len(frame))
    # A count of one on each says that the copies are separate cases, and not a fault in the file.
    plain = task(name, written_out(frame).assign(cases=1), count="cases", **keys)
    counted = task(name, frame, count="cases", **keys)
    fields = ("value", "low", "high", "n")
    assert numbers(counted, fields) == pytest.approx(numbers(plain, fields))


def test_four_rows_can_hold_a_confusion_matrix():
    frame = {"y": [1, 1, 0, 0], "said": [1, 0, 1, 0], "cases": [9000, 1000, 2000, 88000]}
    recall = labelled(frame, count="cases").estimate("recall")
    assert (recall.n, recall.value, recall.low) == (100_000, 0.9, pytest.approx(0.8939656))


def test_min_group_counts_cases_and_a_group_on_each_row_is_no_id():
    frame = scored(25).assign(g=[f"g{i}" for i in range(25)], cases=[12] * 22 + [4] * 3)
    results = binary(frame, count="cases", groups=["g"])
    assert [e.n for e in results.estimates if e.slice and e.metric == "base_rate"] == [12] * 23


def test_a_rows_cases_are_not_a_repeated_id():
    frame = frequencies()
    with_ids = binary(frame, count="cases", id="case")
    assert with_ids.setup.dependence == []
    assert numbers(with_ids) == numbers(binary(frame, count="cases"))


def test_a_rows_cases_are_not_tries_of_one_item():
    results = task("scores", frequencies().assign(cases=5), score="y", count="cases", id="case")
    assert (results.series["item_scores"].facts["items"], "pass_at_k" in results.measures) == (600, False)


def test_a_counted_forecast_is_that_many_forecasts():
    frame = {"y": np.arange(1.0, 13), "p": 5.0, "h": np.arange(1, 13), "cases": [1, 3] * 6}
    mae = task("forecast", frame, truth="y", prediction="p", horizon="h", count="cases").estimate("mae")
    assert (mae.n, mae.value) == (24, pytest.approx(np.average(abs(frame["y"] - 5), weights=frame["cases"])))


def test_an_id_on_several_rows_is_still_a_cluster():
    frame = frequencies()
    (found,) = binary(frame, count="cases", id="clinic").setup.dependence
    assert found.units == frame.clinic[frame.cases > 0].nunique()


def test_each_run_scores_the_same_cases():
    frame = frequencies()
    (found,) = binary(
        pd.concat([frame.assign(seed=s) for s in "ab"]), count="cases", id="case", run="seed"
    ).setup.dependence
    assert found.units == frame.cases.sum()


def test_only_an_id_on_both_sides_is_a_leak_and_it_counts_once():
    frame = frequencies().assign(cases=5, part=["train", "test"] * 60)
    assert binary(frame, count="cases", id="case", split="part").check("held_out").holds
    frame.loc[1, "case"] = 0
    leaky = binary(frame, count="cases", id="case", split="part")
    assert leaky.check("held_out").detail.startswith("1 value of “case” is in both")
    assert "split_leak" in codes(leaky)


def test_a_dropped_row_is_reported_as_its_cases():
    frame = scored(50).assign(cases=7)
    frame.loc[0, "p"] = np.nan
    setup = binary(frame, count="cases", missing="drop").setup
    assert (setup.n, setup.dropped) == (343, 7)


@pytest.mark.parametrize(
    ("count", "words"),
    [(1.5, "not a number of cases"), (-1, "not a number of cases"), (None, "blank"), (1e30, "is 10,000,000")],
)
def test_a_count_must_be_a_whole_number_within_the_limit(count, words):
    assert words in refusal(BINARY | {"count": "cases"}, scored(20).assign(cases=[count] + [1] * 19))


def test_counts_that_are_all_zero_leave_nothing_to_score():
    assert "no row is left" in refusal(BINARY | {"count": "cases"}, scored(20).assign(cases=0))
