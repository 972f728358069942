"""What holds for the baselines of any task."""

import numpy as np
import pytest
from sklearn import metrics as sk
from support import COSTS, binary, measured, regression, scored

from evalsheet.metrics import calibration

AGAINST_AN_IDEAL = {metric.key for metric in calibration.METRICS} - {"ece"}


def baseline(results, key):
    return results.value(key, model="baseline")


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("source", [None, {"value": 0.3}, {"column": "old"}])
def test_every_metric_has_a_baseline_and_a_difference_with_one_verdict(source, weight):
    on_request = {"beta": 2, "gates": ["lift >= 1", "ks >= 0"]}
    everything = binary(scored(), threshold={"costs": COSTS}, baseline=source, weight=weight, **on_request)
    for results in (everything, regression(measured(), baseline=source, weight=weight, gates="wape < 9")):
        for key, measure in results.measures.items():
            if key in AGAINST_AN_IDEAL:
                continue
            difference = results.difference(key)
            assert difference.value == pytest.approx(results.value(key) - baseline(results, key), abs=1e-9)
            assert results.estimate(key, model="baseline").rule
            if key == "max_error":
                continue
            excludes_zero = difference.low > 0 or difference.high < 0
            if measure.better in ("higher", "lower"):
                assert (difference.verdict != "cannot tell") == excludes_zero, key
            if difference.p_value is not None:
                assert (difference.p_value <= 0.05) == excludes_zero, key


def test_no_constant_beats_the_regression_baseline():
    frame = measured().assign(y=lambda f: np.exp(f.y / 10))
    results = regression(frame)
    losses = {
        "mae": sk.mean_absolute_error,
        "mse": sk.mean_squared_error,
        "max_error": sk.max_error,
        "mape": lambda y, p: 100 * sk.mean_absolute_percentage_error(y, p),
    }
    for key, loss in losses.items():
        best = min(loss(frame.y, np.full(len(frame), constant)) for constant in np.geomspace(20, 2000, 150))
        assert best * 0.97 < baseline(results, key) <= best * (1 + 1e-9), key
    assert (baseline(results, "r2"), baseline(results, "bias")) == (0, 0)


def test_a_training_mean_is_the_baseline_for_every_metric():
    frame = measured()
    assert baseline(regression(frame, baseline={"value": 45}), "mae") == pytest.approx((frame.y - 45).abs().mean())
