"""What each chart plots. Series n rises by 1 a step, and is forecast n × the horizon too high."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted, undrawn_html
from support import task

from evalsheet.tasks.forecast.sections import forecasts

SERIES, PAST, AHEAD = 21, 6, 3


@pytest.fixture(scope="module")
def results():
    frame = pd.MultiIndex.from_product([range(1, SERIES + 1), range(1 - PAST, AHEAD + 1)], names=["n", "t"]).to_frame()
    frame = frame.assign(y=100 * frame.n + frame.t, part=np.where(frame.t > 0, "test", "train"))
    frame = frame.assign(p=frame.y + frame.n * frame.t, low=frame.y - 2, high=frame.y + 5)
    keys = {"series": "n", "time": "t", "split": "part", "prediction_intervals": {0.8: ["low", "high"]}}
    return task("forecast", frame.reset_index(drop=True), truth="y", prediction="p", origin="fixed", **keys)


@pytest.fixture(scope="module")
def charts(results):
    return plotted(forecasts, results)


@pytest.mark.parametrize(("title", "n"), [("The best", 1), ("A typical", 11), ("The worst", 21)])
def test_a_series_is_drawn_from_its_history_into_its_forecast(charts, title, n):
    chart, steps = charts[f"{title} forecast: {n}"], np.arange(1 - PAST, AHEAD + 1)
    truth, unknown = 100 * n + steps, [np.nan] * PAST
    assert chart.labels == ("Steps after the history ends", "y")
    assert chart.line("Truth") == (steps.tolist(), truth.tolist())
    assert chart.line("Forecast")[1] == pytest.approx([*unknown, *(truth + n * steps)[PAST:]], nan_ok=True)
    assert chart.line("Baseline")[1] == pytest.approx([*unknown, *[100 * n] * AHEAD], nan_ok=True)
    band = {tuple(point) for point in chart.axes.collections[0].get_paths()[0].vertices}
    assert band == {(step, 100 * n + step + end) for step in (1, 2, 3) for end in (-2, 5)}


def test_the_miss_at_each_horizon_is_drawn_beside_the_baselines(charts):
    chart = charts["MASE by horizon"]
    assert [label.get_text() for label in chart.axes.get_xticklabels()] == ["1", "2", "3"]
    assert chart.line("Model") == ([0, 1, 2], pytest.approx([11, 22, 33]))
    assert chart.line("Baseline")[1][1:-1] == pytest.approx([1, 2, 3])


def test_the_series_are_drawn_from_the_best_to_the_worst(charts):
    chart = charts["MASE across the series"]
    shares, mase = chart.line("Model")
    assert len(shares) > 2
    assert mase == pytest.approx(np.quantile(2 * np.arange(1, SERIES + 1), shares))
    assert chart.line("Baseline") == (shares, pytest.approx([2] * len(shares)))


def test_each_slice_says_what_kind_it_is(results):
    kinds = {(*e.slice, e.slice_kind) for e in results.estimates if e.slice}
    assert kinds >= {("horizon", "horizon"), ("n", "series")}
    assert all(kind for *_, kind in kinds)


@pytest.mark.parametrize(
    ("every", "labels"),
    [
        ("MS", ["2020-07", "2021-01", "2021-07", "2022-01", "2022-07", "2023-01", "2023-07", "2024-01"]),
        ("D", [f"2020-07-{day:02}" for day in range(1, 32, 6)] + ["2020-08-06", "2020-08-12"]),
        ("h", [f"2020-07-0{1 + hour // 24} {hour % 24:02}:00" for hour in range(4, 48, 8)]),
    ],
)
def test_dates_are_marked_in_the_history_and_from_the_first_forecast(every, labels):
    y = np.arange(48.0) ** 2
    frame = pd.DataFrame({"t": pd.date_range("2020-07-01", periods=48, freq=every), "y": y, "p": y + 1})
    frame = frame.assign(part=["train"] * 36 + ["test"] * 12)
    results = task("forecast", frame, truth="y", prediction="p", time="t", split="part", season=12, origin="fixed")
    axes = plotted(forecasts, results)["The forecast: y"].axes
    assert [label.get_text() for label in axes.get_xticklabels()] == labels
    assert 1 in axes.get_xticks()


def test_it_says_why_rmse_is_not_the_root_of_mse(results):
    assert results.value("rmse") ** 2 < 0.8 * results.value("mse")
    html = undrawn_html(results)
    assert ("mean over series" in html, "RMSE is not the root of MSE" in html) == (True, True)
