"""Each metric against scikit-learn or a published number. The last test fails if a metric has neither."""

import re

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as sk
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from support import COSTS, METRICS, ROOT, binary, checks, from_counts, labelled, measured, regression, scored

THRESHOLD = 0.3


def cell(position):
    return lambda y, said, sample_weight: sk.confusion_matrix(y, said, sample_weight=sample_weight).ravel()[position]


def share(position):
    return lambda y, said, **w: sk.confusion_matrix(y, said, normalize="all", **w).ravel()[position]


tn, fp, fn, tp = map(share, range(4))
OF_DECISIONS = {
    "tn": cell(0),
    "fp": cell(1),
    "fn": cell(2),
    "tp": cell(3),
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "specificity": lambda *a, **w: sk.recall_score(*a, pos_label=0, **w),
    "npv": lambda *a, **w: sk.precision_score(*a, pos_label=0, **w),
    "fpr": lambda *a, **w: 1 - sk.recall_score(*a, pos_label=0, **w),
    "fnr": lambda *a, **w: 1 - sk.recall_score(*a, **w),
    "f1": sk.f1_score,
    "f_beta": lambda *a, **w: sk.fbeta_score(*a, beta=2, **w),
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "flag_rate": lambda *a, **w: tp(*a, **w) + fp(*a, **w),
    "base_rate": lambda *a, **w: tp(*a, **w) + fn(*a, **w),
    "cost": lambda *a, **w: 1000 * (5 * fn(*a, **w) + fp(*a, **w)),
    "net_benefit": lambda *a, **w: tp(*a, **w) - fp(*a, **w) * THRESHOLD / (1 - THRESHOLD),
}
OF_SCORES = {
    "roc_auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "brier": sk.brier_score_loss,
    "log_loss": sk.log_loss,
}
OF_NUMBERS = {
    "mae": sk.mean_absolute_error,
    "mse": sk.mean_squared_error,
    "rmse": sk.root_mean_squared_error,
    "median_ae": sk.median_absolute_error,
    "max_error": lambda y, p, sample_weight: sk.max_error(y, p),
    "r2": sk.r2_score,
    "mape": lambda *a, **w: 100 * sk.mean_absolute_percentage_error(*a, **w),
    # Each row's miss over the mean of truth and prediction, which is MAPE measured from their midpoint.
    "smape": lambda y, p, **w: 200 * sk.mean_absolute_percentage_error((y + p) / 2, p, **w),
    # The pinball loss at 0 is the mean overshoot, and at 1 the mean shortfall.
    "bias": lambda *a, **w: sk.mean_pinball_loss(*a, alpha=0, **w) - sk.mean_pinball_loss(*a, alpha=1, **w),
}


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize(("rows", "decimals"), [(40, 1), (500, 2), (3000, 9)])
def test_binary_metrics_match_scikit_learn(rows, decimals, weight):
    frame = scored(rows, seed=rows, decimals=decimals)
    frame = frame.assign(w=frame.w * 0.37, p=frame.p.clip(0.01, 0.99))
    results = binary(
        frame, threshold={"value": THRESHOLD, "costs": COSTS}, beta=2, weight=weight, groups=["g"], min_group=1
    )
    for slice, part in (({}, frame), ({"g": "b"}, frame[frame.g == "b"])):
        weights = part.w if weight else None
        for references, prediction in ((OF_DECISIONS, (part.p >= THRESHOLD).astype(int)), (OF_SCORES, part.p)):
            for key, reference in references.items():
                expected = reference(part.y, prediction, sample_weight=weights)
                assert results.estimate(key, slice=slice).value == pytest.approx(expected, abs=1e-12), key


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("rows", [8, 501, 3000])
def test_regression_metrics_match_scikit_learn(rows, weight):
    frame = measured(rows, seed=rows)
    results = regression(frame, weight=weight)
    for key, reference in OF_NUMBERS.items():
        expected = reference(frame.y, frame.p, sample_weight=frame.w if weight else None)
        assert results.value(key) == pytest.approx(expected, rel=1e-10), key


@checks("ece", "mce")
@pytest.mark.parametrize("strategy", ["quantile", "uniform"])
@pytest.mark.parametrize(("rows", "bins"), [(92, 10), (1000, 10), (777, 15)])
def test_calibration_error_matches_scikit_learn(rows, bins, strategy):
    frame = scored(rows, decimals=9)
    observed, predicted = calibration_curve(frame.y, frame.p, n_bins=bins, strategy=strategy)
    steps = np.linspace(0, 1, bins + 1)
    counts = np.histogram(frame.p, frame.p.quantile(steps) if strategy == "quantile" else steps)[0]
    expected = np.average(np.abs(observed - predicted), weights=counts[counts > 0])
    results = binary(frame, calibration={"bins": bins, "strategy": strategy})
    assert [results.value("ece"), results.value("mce")] == pytest.approx([expected, np.abs(observed - predicted).max()])


@checks("calibration_slope", "calibration_intercept")
@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("rows", [200, 30_000])
def test_slope_and_intercept_match_logistic_regressions(rows, weight):
    frame = scored(rows, decimals=12)
    results, odds, weights = binary(frame, score="old", weight=weight), logit(frame.old), frame.w if weight else None
    fit = LogisticRegression(C=np.inf, tol=1e-12).fit(odds.to_frame(), frame.y, weights)
    intercept = brentq(lambda shift: np.average(expit(odds + shift) - frame.y, weights=weights), -5, 5)
    assert results.value("calibration_slope") == pytest.approx(fit.coef_.item(), abs=1e-6)
    assert results.value("calibration_intercept") == pytest.approx(intercept, abs=1e-6)


@checks("brier_reliability", "brier_resolution", "brier_uncertainty")
@pytest.mark.parametrize("weight", [None, "w"])
def test_the_brier_score_splits_by_isotonic_regression_and_sums_exactly(weight):
    frame = scored(500, decimals=2)
    results, weights = binary(frame, score="old", weight=weight), frame.w if weight else None
    fits = frame.old, IsotonicRegression().fit(frame.old, frame.y, weights).predict(frame.old)
    given, best = (sk.brier_score_loss(frame.y, fit, sample_weight=weights) for fit in fits)
    constant = np.cov(frame.y, aweights=weights, bias=True).item()
    parts = [results.value(f"brier_{part}") for part in ("reliability", "resolution", "uncertainty")]
    assert parts == pytest.approx([given - best, constant - best, constant])
    assert parts[0] - parts[1] + parts[2] == pytest.approx(results.value("brier"), abs=1e-15)


@checks("temperature")
def test_recalibrations_match_scikit_learn_on_the_validation_rows():
    frame = scored(2000, decimals=9).assign(part=["validation", "test"] * 1000)
    validation, test = frame[::2], frame[1::2]
    results, odds = binary(frame, score="old", split="part"), logit(frame[["old"]])
    model = LogisticRegression().fit(odds, frame.y)
    model.coef_[:], model.intercept_[:] = 1, 0
    platt = CalibratedClassifierCV(FrozenEstimator(model)).fit(odds[::2], validation.y)
    scaling = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12).fit(odds[::2], validation.y)
    isotonic = IsotonicRegression(out_of_bounds="clip").fit(validation.old, validation.y)
    after = {
        "model+temperature": scaling.predict_proba(odds[1::2])[:, 1],
        "model+platt": platt.predict_proba(odds[1::2])[:, 1],
        "model+isotonic": isotonic.predict(test.old),
    }
    assert results.value("temperature", model="model+temperature") == pytest.approx(1 / scaling.coef_.item())
    for name, corrected in after.items():
        assert results.value("brier", model=name) == pytest.approx(sk.brier_score_loss(test.y, corrected), abs=1e-6)


@checks("interval_coverage")
def test_interval_coverage_matches_scikit_learn():
    frame = measured()
    results = regression(frame, prediction_intervals={0.8: ["low", "high"]}, weight="w")
    expected = sk.accuracy_score(frame.y.between(frame.low, frame.high), [True] * len(frame), sample_weight=frame.w)
    assert results.value("interval_coverage", at={"level": 0.8}) == pytest.approx(expected)


def test_the_liver_scan_table_of_altman_and_bland_1994():
    results = labelled(from_counts(tp=231, fp=32, fn=27, tn=54), prevalence=0.25)
    published = {"recall": 0.90, "specificity": 0.63, "precision": 0.88, "npv": 0.67}
    assert {key: round(results.value(key), 2) for key in published} == published
    assert round(results.value("precision", at={"prevalence": 0.25}), 2) == 0.45


def test_misses_of_one_one_one_and_five():
    results = regression({"y": [11, 11, 11, 15], "p": [10] * 4})
    assert [results.value(key) for key in ("mae", "mse", "bias", "median_ae")] == [2, 7, -2, 1]


def test_average_precision_is_the_step_sum_and_not_the_trapezoid():
    results = binary({"y": [1, 0, 0, 0, 1], "p": [0.9, 0.2, 0.2, 0.2, 0.2]})
    assert results.value("average_precision") == pytest.approx(0.5 * 1 + 0.5 * 0.4)


def test_a_certain_miss_is_clipped_and_counted():
    results = binary({"y": [1, 1, 0, 0], "p": [0, 1, 0, 0]})
    assert results.value("log_loss") == pytest.approx(-np.log(1e-15) / 4)
    assert results.series["reliability"].facts["certain_misses"] == 1


def test_large_counts_do_not_overflow():
    frame = from_counts(tp=150_000, fp=50_000, fn=40_000, tn=160_000)
    assert labelled(frame).value("mcc") == pytest.approx(sk.matthews_corrcoef(frame.y, frame.said))


def test_r2_keeps_its_precision_far_from_zero():
    frame = measured()
    shifted = regression(frame.assign(y=frame.y + 1e9, p=frame.p + 1e9))
    assert shifted.value("r2") == pytest.approx(sk.r2_score(frame.y, frame.p), rel=1e-6)


def test_every_metric_has_a_reference():
    marks = [
        mark
        for path in (ROOT / "tests").rglob("test_*.py")
        for mark in re.findall(r"@checks\(([^)]*)\)", path.read_text("utf-8"))
    ]
    assert {*OF_DECISIONS, *OF_SCORES, *OF_NUMBERS, *re.findall(r'"(\w+)"', " ".join(marks))} == set(METRICS)
