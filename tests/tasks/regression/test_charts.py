"""What each chart plots, for a model whose errors are known: 10 too high under 150, and 30 too low above."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted
from support import ROOT, regression

from evalsheet import load
from evalsheet.report.sections.slices import folds, periods
from evalsheet.tasks.regression.charts import miss_curves
from evalsheet.tasks.regression.sections import errors

PREDICTED = np.linspace(100, 200, 240)
FRAME = pd.DataFrame({"p": PREDICTED, "y": PREDICTED - np.where(PREDICTED < 150, 10, -30)})


@pytest.fixture(scope="module")
def results():
    frame = FRAME.assign(old=FRAME.y + 50, month=np.repeat(["2024-01", "2024-02", "2024-03", "2024-04"], 60))
    frame["fold"] = np.where(PREDICTED < 150, "a", "b")
    return regression(frame, unit="kg", compare=["old"], time="month", fold="fold")


@pytest.fixture(scope="module")
def charts(results):
    return plotted(errors, results)


def tile_centres(chart):
    corners = np.concatenate([patch.get_path().vertices for patch in chart.axes.patches]).reshape(-1, 5, 2)
    return corners[:, :4].mean(1).T


def test_actual_values_go_up_and_predictions_across(charts):
    chart = charts["Predicted against actual"]
    predicted, actual = tile_centres(chart)
    assert chart.labels == ("Predicted (kg)", "Actual (kg)")
    assert actual[predicted < 140] == pytest.approx(predicted[predicted < 140] - 10, abs=1)
    assert actual[predicted > 160] == pytest.approx(predicted[predicted > 160] + 30, abs=1)
    assert chart.line("Always the mean")[0] == pytest.approx([FRAME.y.mean()] * 2)


def test_a_residual_is_the_prediction_minus_the_truth(charts):
    predicted, error = tile_centres(charts["Residuals"])
    assert charts["Residuals"].labels == ("Predicted (kg)", "Predicted minus actual (kg)")
    assert error[predicted < 140].mean() == pytest.approx(10, abs=1)
    assert error[predicted > 160].mean() == pytest.approx(-30, abs=1)


def test_the_histogram_has_half_of_the_cases_at_each_error(charts):
    heights, edges, _ = charts["Distribution of errors"].axes.patches[0].get_data()
    assert heights[np.searchsorted(edges, [-30, 10]) - 1] == pytest.approx([0.5, 0.5])
    assert heights.sum() == pytest.approx(1)


def test_each_band_of_predictions_has_its_miss_and_its_bias(charts):
    chart = charts["Error by size of the prediction"]
    centres = PREDICTED.reshape(8, 30).mean(1)
    assert chart.line("Average miss (MAE)") == (pytest.approx(centres), pytest.approx([10] * 4 + [30] * 4))
    assert chart.line("Bias") == (pytest.approx(centres), pytest.approx([10] * 4 + [-30] * 4))


def test_each_model_has_a_curve_of_the_share_of_misses_within_each_size(results):
    chart = plotted(miss_curves, results, ["old"])["How large the misses are, by model"]
    sizes, shares = chart.line("Model")
    assert np.interp([0.25, 0.75], shares, sizes) == pytest.approx([10, 30])
    assert chart.line("old") == (pytest.approx([50] * len(shares)), shares)


@pytest.mark.parametrize(
    ("section", "title", "column", "names", "misses"),
    [
        (periods, "MAE by period", "month", ["2024-01", "2024-02", "2024-03", "2024-04"], [10, 10, 30, 30]),
        (folds, "MAE in each fold", "fold", ["a", "b"], [10, 30]),
    ],
)
def test_slices_are_drawn_in_order_beside_the_rival(results, section, title, column, names, misses):
    chart = plotted(section, results)[title]
    assert chart.labels[0] == column
    assert [label.get_text() for label in chart.axes.get_xticklabels()] == names
    assert chart.line("Model") == (list(range(len(names))), pytest.approx(misses))
    assert chart.line("old")[1] == pytest.approx([50] * len(names))


def test_the_grids_of_version_1_are_still_drawn():
    stored = load(ROOT / "tests/formats/1/diabetes-progression/results.json")
    charts = plotted(errors, stored)
    for title, name in (("Predicted against actual", "predicted_actual"), ("Residuals", "residuals")):
        cells, facts = stored.series[name].columns, stored.series[name].facts
        across = facts["left"] + (np.array(cells["column"]) + 0.5) * facts["width"]
        up = facts["bottom"] + (np.array(cells["row"]) + 0.5) * facts["height"]
        assert np.sort(tile_centres(charts[title])) == pytest.approx(np.sort([across, up]))
