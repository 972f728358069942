"""What each chart plots, against figures worked out from the rows."""

import numpy as np
import pytest
from charts import plotted
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from tasks.multiclass.made_up import NAMES, classified, multiclass

from evalsheet.tasks.multiclass.sections import SECTIONS

ROWS = classified(sharpness=2)
RIGHT, CONFIDENCE = (ROWS.y == ROWS.said).to_numpy(), ROWS.filter(like="p_").max(axis=1).to_numpy()


@pytest.fixture(scope="module")
def charts():
    results = multiclass(ROWS, min_group=1)
    return plotted(lambda: [section(results) for section in SECTIONS.values()])


def test_each_class_has_a_dot_for_each_measure(charts):
    scores = sk.recall_score, sk.precision_score, sk.f1_score
    for panel, score in zip(charts["Results by class"].panels, scores, strict=True):
        mean, dots = panel.lines
        expected = score(ROWS.y, ROWS.said, average=None)
        assert np.array(dots) == pytest.approx(np.array([expected, range(len(NAMES))]))
        assert mean[0] == pytest.approx([expected.mean()] * 2)


def test_the_confusion_matrix_has_the_truth_down_and_the_prediction_across(charts):
    expected = sk.confusion_matrix(ROWS.y, ROWS.said)
    cells = {(said, true): str(size) for (true, said), size in np.ndenumerate(expected) if size}
    assert charts["Confusion matrix"].texts == cells


def test_accuracy_is_drawn_against_the_share_of_the_surest_that_are_answered(charts):
    chart = charts["Accuracy against the share answered"]
    answered, accuracy = chart.line("Model")
    surest_first = RIGHT[np.argsort(-CONFIDENCE)]
    assert len(answered) > 10
    assert accuracy == pytest.approx([surest_first[: round(share * len(ROWS))].mean() for share in answered])
    assert chart.line("Answering as many at random")[1] == pytest.approx([RIGHT.mean()] * 2)


def test_the_reliability_diagram_is_accuracy_against_confidence(charts):
    observed, predicted = calibration_curve(RIGHT, CONFIDENCE, n_bins=10, strategy="quantile")
    assert charts["Reliability"].labels == ("Confidence", "Share that were right")
    assert np.array(charts["Reliability"].line("Model")) == pytest.approx(np.array([predicted, observed]))
    scaled, still_observed = charts["Reliability, after recalibration"].line("Temperature")
    assert still_observed == pytest.approx(observed)
    assert (scaled < predicted).all()
