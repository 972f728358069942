"""What each chart plots, against figures worked out from the rows."""

import numpy as np
import pytest
from charts import plotted
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from tasks.multilabel.made_up import multilabel, tagged

from evalsheet.tasks.multilabel.sections import SECTIONS

ROWS = tagged()
TRUTH, CHANCES = ROWS.filter(like="is_"), ROWS.filter(like="p_")
TABLE = [0.2, 0.5, 0.8]


@pytest.fixture(scope="module")
def charts():
    results = multilabel(ROWS, threshold={"table": TABLE}, calibration=4, min_group=1, report={"full": True})
    return plotted(lambda: [section(results) for section in SECTIONS.values()])


def test_with_no_threshold_chosen_each_label_has_a_dot_for_its_ranking(charts):
    scores = sk.roc_auc_score, sk.average_precision_score
    for panel, score in zip(charts["Results by label"].panels, scores, strict=True):
        mean, dots = panel.lines
        expected = score(TRUTH, CHANCES, average=None)
        assert np.array(dots) == pytest.approx(np.array([expected, range(3)]))
        assert mean[0] == pytest.approx([expected.mean()] * 2)


@pytest.mark.parametrize(
    ("line", "score"), [("F1", sk.f1_score), ("Recall", sk.recall_score), ("Precision", sk.precision_score)]
)
def test_the_rates_are_micro_averages_at_each_common_threshold(charts, line, score):
    thresholds, rates = charts["Rates against the threshold"].line(line)
    assert thresholds == TABLE
    assert rates == pytest.approx([score(TRUTH, CHANCES.ge(cut), average="micro") for cut in TABLE])


@pytest.mark.parametrize("label", "abc")
def test_each_label_has_its_own_reliability_diagram(charts, label):
    observed, predicted = calibration_curve(ROWS[f"is_{label}"], ROWS[f"p_{label}"], n_bins=4, strategy="quantile")
    assert np.array(charts[f"Reliability for “{label}”"].line("Model")) == pytest.approx(
        np.array([predicted, observed])
    )
