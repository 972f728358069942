"""Each label's calibration."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from support import Page, codes
from tasks.multilabel.made_up import multilabel, tagged

from evalsheet.documents.html import render_html
from evalsheet.results import cited
from evalsheet.tasks.multilabel.series import LabelBins


@pytest.mark.parametrize(("bins", "strategy"), [(4, "uniform"), (7, "quantile")])
def test_each_label_is_calibrated_in_the_cards_bins(bins, strategy):
    frame = tagged()
    results = multilabel(frame, calibration={"bins": bins, "strategy": strategy})
    observed, predicted = calibration_curve(frame.is_b, frame.p_b, n_bins=bins, strategy=strategy)
    found = LabelBins.of_label(results, "b")
    assert found.observed == pytest.approx(observed)
    ece = np.average(np.abs(observed - predicted), weights=found.rows)
    assert results.value("ece", at={"class": "b"}) == pytest.approx(ece)


def test_among_many_calibrated_labels_those_that_look_off_by_chance_are_not_named():
    rng = np.random.default_rng(0)
    chances = pd.DataFrame(rng.random((300, 60)))
    frame = (rng.random(chances.shape) < chances).add_prefix("is_").join(chances.add_prefix("p_"))
    results = multilabel(frame, threshold={"table": [0.5]})
    assert any(results.estimate("ece", at={"class": name}).low > 0.01 for name in results.setup.classes)
    assert "miscalibrated" not in codes(results)


def test_a_miscalibrated_label_is_named():
    results = multilabel(tagged(2000).assign(p_b=lambda frame: frame.p_b**0.3))
    [finding] = results.findings
    assert finding.message.startswith("The probabilities for “b” cannot be taken at face value")
    assert "cannot be taken at face value for 1 of 3 labels" in Page(render_html(results)).text
    assert [cited(results, each) for each in finding.records] == [results.estimate("ece", at={"class": "b"})]
