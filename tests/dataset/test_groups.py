import numpy as np
import pandas as pd
import pytest
from support import REGRESSION, measured, refusal, regression

from evalsheet.results import POOL


def sizes(columns, **keys):
    """The rows in each slice, by its values."""
    frame = pd.DataFrame(columns)
    results = regression(measured(len(frame)).assign(**frame), **keys)
    return {tuple(e.slice.values()): e.n for e in results.estimates if e.slice and e.metric == "mae"}


def repeat(**counts):
    return np.repeat(list(counts), list(counts.values()))


def test_names_that_look_like_blanks_or_numbers_are_kept_and_blanks_get_a_group():
    found = sizes({"g": ["NA", "None", "01", "1", "1.0", "", None] * 10}, groups=["g"])
    assert found == {("NA",): 10, ("None",): 10, ("01",): 10, ("1",): 10, ("1.0",): 10, ("(missing)",): 20}


def test_a_stray_full_stop_or_full_width_letters_make_no_group_of_their_own():
    names = ["maths"] * 20 + ["Maths.", "\uff4daths"] + ["C++"] * 20 + ["..."] * 20
    assert sizes({"g": names}, groups="g") == {("maths",): 22, ("C++",): 20, ("...",): 20}


def test_bins_hold_their_lower_edge_and_apply_in_intersections():
    columns = {"age": [24.9, 25, 44, 45, None] * 10, "g": "x"}
    found = sizes(columns, groups=[{"column": "age", "bins": [25, 45]}, ["age", "g"]])
    bins = {"under 25": 10, "25 to under 45": 20, "45 and over": 10, "(missing)": 10}
    assert found == {(name,): n for name, n in bins.items()} | {(name, "x"): n for name, n in bins.items()}


def test_the_pool_takes_in_the_next_smallest_group_until_it_is_large_enough():
    assert sizes({"g": repeat(a=40, b=12, c=30, d=1)}, groups=["g"]) == {("a",): 40, ("c",): 30, (POOL,): 13}


def test_a_pooled_name_appears_nowhere():
    frame = measured(60).assign(g=repeat(common=30, usual=20, Quixote=6, Zephyr=4))
    text = regression(frame, groups=["g"]).model_dump_json()
    assert ["Quixote" in text, "Zephyr" in text, "usual" in text] == [False, False, True]


@pytest.mark.parametrize("seed", range(12))
def test_no_parent_less_its_shown_cells_leaves_a_small_remainder(seed):
    rng = np.random.default_rng(seed)
    columns = {
        "r": rng.choice(list("abcde"), 300, p=[0.5, 0.3, 0.12, 0.06, 0.02]),
        "s": rng.choice(list("xyz"), 300, p=[0.6, 0.3, 0.1]),
    }
    found = sizes(columns, groups=["r", "s", ["r", "s"]])
    cells = {key: n for key, n in found.items() if len(key) == 2}
    assert sum(cells.values()) == 300
    assert min(found.values()) >= 10
    for (name,), n in ((key, n) for key, n in found.items() if len(key) == 1 and key != (POOL,)):
        assert n - sum(size for key, size in cells.items() if name in key) not in range(1, 10)


def test_a_column_that_another_nests_in_is_a_parent_too():
    columns = {"site": repeat(a=199, lone=1, b=100, c=88, d=12), "region": repeat(north=200, south=200)}
    assert ("a",) not in sizes(columns, groups=["site", "region"])
    assert ("a",) in sizes(columns, groups=["site"])


def test_a_grouping_listed_twice_is_scored_once():
    frame = measured().assign(h=["x", "y"] * 150)
    results = regression(frame, groups=["g", "g", ["g", "h"], ["h", "g"]])
    assert sum(e.metric == "mae" and bool(e.slice) for e in results.estimates) == 3 + 6


def test_an_id_given_as_a_group_is_explained():
    frame = measured(6000).assign(g=range(6000))
    assert "belongs under `id`" in refusal(REGRESSION | {"groups": ["g"]}, frame)
    in_pairs = frame[:500].assign(g=lambda f: f.g // 2)
    assert "Subgroups by g" in [skipped.topic for skipped in regression(in_pairs, groups=["g"]).skipped]
