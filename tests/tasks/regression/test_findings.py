"""What a regression's report says of its misses and of its own prediction intervals."""

import numpy as np
import pytest
from support import codes, measured, regression

from evalsheet.report.sections.prediction_intervals import prediction_intervals
from evalsheet.results import cited


def test_one_large_miss_is_a_finding_that_cites_its_evidence():
    misses = np.append(np.ones(19), 9)
    results = regression({"y": np.arange(20) * 10, "p": np.arange(20) * 10 + misses})
    finding = results.findings[codes(results).index("large_misses")]
    assert "1 row (5%) accounts for 81%" in finding.message
    sizes, mae, rmse = (cited(results, each) for each in finding.records)
    assert [sizes.facts["worst_share_of_squares"], mae.value, rmse.value] == pytest.approx([0.81, 1.4, 5**0.5])


@pytest.mark.parametrize(("shift", "ending"), [(3, "too high."), (-3, "too low."), (0, "on average.")])
def test_the_opening_says_which_way_the_model_leans(shift, ending):
    frame = measured(100)
    results = regression(frame.assign(p=frame.p + (frame.y - frame.p).mean() + shift))
    assert results.summary.opening.endswith(ending)
    assert "large_misses" not in codes(results)


def test_each_level_is_judged_by_its_coverage_overall_and_measured_in_each_group():
    frame = measured().assign(near=lambda f: f.p + 1, far=lambda f: f.p - 50)
    levels = {0.5: ["far", "high"], 0.8: ["low", "high"], 0.9: ["p", "near"]}
    results = regression(frame, groups=["g"], prediction_intervals=levels)
    table = prediction_intervals(results).blocks[-1]
    assert [row.cells[-1].text for row in table.rows] == ["Too wide", "Not shown to be off", "Too narrow"]
    in_group = results.estimate("interval_coverage", slice={"g": "a"}, at={"level": 0.8})
    assert in_group.slice_kind == "group"
    assert in_group.value == pytest.approx(frame.y.between(frame.low, frame.high)[frame.g == "a"].mean())
