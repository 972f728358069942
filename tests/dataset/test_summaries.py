"""Rows of totals and statistics are told from cases by their values."""

import numpy as np
import pandas as pd
import pytest
from support import BINARY, REGRESSION, measured, refusal, scored

from evalsheet import evaluate
from evalsheet.dataset.opening import open_predictions
from evalsheet.tasks.loading import load_card

SCORES = {"name": "Test", "task": "scores", "score": "p"}
TABLES = {
    "regression": (REGRESSION, measured(60)[["y", "p"]]),
    "whole numbers": (REGRESSION, (measured(60)[["y", "p"]] * 30).round()),
    "binary": (BINARY, scored(60)[["y", "p"]]),
    "scores": (SCORES, scored(60)[["p"]]),
    "grades": (SCORES, scored(60)[["y"]].rename(columns={"y": "p"})),
}


def with_rows(frame, extra):
    return pd.concat([frame.rename(index="case {}".format), extra])


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("statistics", [["sum"], ["mean"], ["mean", "std"], ["min", "max", "mean"]])
def test_statistics_under_any_label_are_refused(table, statistics, tmp_path):
    card, frame = TABLES[table]
    extra = frame.agg(statistics).round(2).rename(index=lambda name: name[::-1])
    with_rows(frame, extra).to_csv(tmp_path / "a.csv")
    line = 62 + statistics.index("mean") if "mean" in statistics else 62
    assert f"line {line}: this row sums up" in refusal(card, tmp_path / "a.csv")


@pytest.mark.parametrize("table", TABLES)
def test_an_exact_mean_needs_no_label(table):
    card, frame = TABLES[table]
    assert "row 62: this row sums up" in refusal(card, with_rows(frame, frame.describe()))


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_real_row_named_total_is_kept(table, name, tmp_path):
    card, frame = TABLES[table]
    named = with_rows(frame[:-1], frame[-1:].set_axis(["Total"]))
    (named.to_csv if name == "a.csv" else named.to_excel)(tmp_path / name)
    assert evaluate(card, tmp_path / name).setup.n == 60


def test_a_total_is_refused_wherever_it_stands_and_so_is_a_subtotal():
    frame = measured(40)[["y", "p"]]
    for rows in ([frame.sum().to_frame().T, frame], [frame[:20], frame[:20].sum().to_frame().T, frame[20:]]):
        assert "sums up" in refusal(REGRESSION, pd.concat(rows))
    assert "row 9: this row sums up" in refusal(SCORES, {"p": [1, 0, 1, 1, 0, 1, 1, 1, 6]})


def test_a_mean_under_each_part_and_a_count_under_labels(tmp_path):
    for seed in (0, 1):
        frame = measured(30, seed)[["y", "p"]]
        with_rows(frame, frame.agg(["mean"]).round(1)).to_csv(tmp_path / f"{seed}.csv")
    assert "line 32 of 1.csv: this row sums up" in refusal(REGRESSION, tmp_path)
    (tmp_path / "a.txt").write_text("case,y,p\n" + "1,cat,dog\n2,emu,emu\n" * 5 + "Total,10,10\n")
    assert "line 12: this row sums up" in refusal(REGRESSION | {"task": "multiclass"}, tmp_path / "a.txt")


def test_a_series_that_is_the_sum_of_the_others_is_kept():
    shops = measured(12)[["y", "p"]].assign(shop=[*"abcdef"] * 2, h=np.repeat([1, 2], 6))
    totals = shops.groupby("h", as_index=False)[["y", "p"]].sum().assign(shop="Total")
    frame = pd.concat([shops, totals]).sort_values("h", kind="stable")
    card = REGRESSION | {"task": "forecast", "series": "shop", "horizon": "h"}
    assert (evaluate(card, frame).setup.n, evaluate(card, frame[:7]).setup.n) == (14, 7)


@pytest.mark.parametrize("decimals", [0, 1, 3])
def test_ordinary_rows_are_not_taken_for_summaries(decimals):
    cards = [load_card(card) for card in (REGRESSION, SCORES)]
    for rng in map(np.random.default_rng, range(100)):
        y = rng.lognormal(1, rng.choice([0.3, 1]), rng.choice([8, 20, 200]))
        arrays = {"y": y.round(decimals), "p": (y + rng.normal(0, 0.2, len(y))).round(decimals)}
        assert all(len(open_predictions(arrays, *card).table) == len(y) for card in cards)


def test_a_positive_row_whose_score_is_the_sum_of_a_run_is_no_subtotal():
    rows = {"y": [0, 1, 0, 1, 0, 0, 0, 1, 0], "p": [0.3, 0.6, 0.1, 0.4, 0.1, 0.2, 0.1, 0.9, 0.2]}
    assert evaluate(BINARY, rows).setup.n == 9


def test_a_large_offset_does_not_bring_every_row_near_the_mean():
    assert evaluate(REGRESSION, measured(200)[["y", "p"]] / 1e3 + 1e12).setup.n == 200


def test_a_case_that_is_one_columns_mean_and_anothers_spread_is_kept():
    frame = measured(60)[["y", "p"]]
    frame.loc[60] = frame.y.mean(), frame.p.std()
    assert evaluate(REGRESSION, frame).estimate("mae").n == 61
