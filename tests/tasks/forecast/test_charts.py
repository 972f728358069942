"""What each chart plots. Series n rises by 1 a step, and is forecast n × the horizon too high."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted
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
