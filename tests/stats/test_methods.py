"""Each interval and test, against SciPy or a direct calculation."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from support import binary, from_counts, labelled, measured, regression, scored

from evalsheet.stats.interval import square_and_add
from evalsheet.stats.jackknife import jackknife
from evalsheet.stats.order import median_interval
from evalsheet.stats.paired import mcnemar
from evalsheet.stats.rates import wilson
from evalsheet.stats.unpaired import fisher, holm


@pytest.mark.parametrize(("rates", "method"), [("wilson", "wilson"), ("exact", "clopper_pearson")])
@pytest.mark.parametrize(("caught", "missed", "level"), [(0, 9, 0.95), (9, 0, 0.95), (7, 13, 0.9), (480, 20, 0.99)])
def test_rates_match_scipy(rates, method, caught, missed, level):
    results = labelled(from_counts(caught, 3, missed, 5), intervals={"rates": rates, "level": level})
    recall = results.estimate("recall")
    assert (recall.low, recall.high) == pytest.approx(
        stats.binomtest(caught, caught + missed).proportion_ci(level, rates)
    )
    assert (recall.method, recall.approximate) == (method, rates == "wilson" and caught + missed < 50)


@pytest.mark.parametrize(
    "table", [(3, 10, 40, 50), (0, 5, 0, 9), (5, 10, 5, 10), (1, 3, 900, 1000), (5100, 50_000, 95_000, 950_000)]
)
def test_fisher_matches_scipy(table):
    hits_a, trials_a, hits_b, trials_b = table
    expected = stats.fisher_exact([[hits_a, trials_a - hits_a], [hits_b, trials_b - hits_b]]).pvalue
    assert fisher(*table) == pytest.approx(expected, rel=1e-6)


def test_holm_steps_down_and_never_reverses_the_order():
    assert holm(np.array([0.04, 0.01, 0.03, 0.005, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


@pytest.mark.parametrize("rows", [30, 60, 1000])
def test_mcnemar_is_exact_and_its_interval_agrees_with_it(rows):
    for fixed in range(16):
        for broken in range(15):
            result = mcnemar(fixed, broken, rows, 0.95)
            expected = stats.binomtest(fixed, fixed + broken).pvalue if fixed + broken else 1
            assert result.p_value == pytest.approx(expected)
            assert (result.low > 0 or result.high < 0) == (expected < 0.05)
            assert result.low < (fixed - broken) / rows < result.high


def test_delong_matches_the_pairwise_definition():
    frame = scored(150, decimals=1)
    positives, negatives = frame[frame.y == 1], frame[frame.y == 0]
    new, old = (np.sign(np.subtract.outer(positives[c].to_numpy(), negatives[c].to_numpy())) / 2 for c in ("p", "old"))
    error = np.hypot(stats.sem((new - old).mean(0)), stats.sem((new - old).mean(1)))
    gain = roc_auc_score(frame.y, frame.p) - roc_auc_score(frame.y, frame.old)

    difference = binary(frame, baseline={"column": "old"}).difference("roc_auc")
    assert difference.test == "delong"
    assert (difference.low, difference.high) == pytest.approx(stats.norm.interval(0.95, gain, error))
    assert difference.p_value == pytest.approx(2 * stats.norm.sf(gain / error))


def test_the_jackknife_of_a_mean_is_the_t_interval_when_no_row_dominates():
    values = np.linspace(-1, 3, 40)
    interval = jackknife(values.mean(), (values.sum() - values) / 39, 0.95, null=0)
    reference = stats.ttest_1samp(values, 0)
    assert (interval.low, interval.high) == pytest.approx(tuple(reference.confidence_interval()))
    assert interval.p_value == pytest.approx(reference.pvalue)


@pytest.mark.parametrize("rows", [6, 11, 100, 5001])
def test_the_median_interval_matches_scipy(rows):
    values = np.sort(np.random.default_rng(rows).exponential(size=rows))
    interval = median_interval(values, np.ones(rows), 0.95)
    assert (interval.low, interval.high) == tuple(stats.quantile_test(values).confidence_interval(0.95))


def test_square_and_add_gives_the_example_in_newcombe_1998():
    interval = square_and_add(56 / 70, wilson(56, 70, 0.95), 48 / 80, wilson(48, 80, 0.95))
    assert (interval.low, interval.high) == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_a_flawless_small_sample_is_not_taken_for_certainty():
    results = binary({"y": [0, 0, 1, 1], "p": [0.1, 0.2, 0.8, 0.9]})
    assert results.value("roc_auc") == 1
    assert results.estimate("roc_auc").low < 0.5
    assert {difference.verdict for difference in results.differences} == {"cannot tell", None}


def test_a_maximum_gets_no_interval():
    largest = regression(measured()).estimate("max_error")
    assert (largest.low, largest.high, bool(largest.reason)) == (None, None, True)


def test_the_seed_moves_random_intervals_and_no_estimate():
    first, second = (binary(scored(), intervals={"seed": seed}).estimate("roc_auc") for seed in (0, 1))
    assert first.value == second.value
    assert first.low != second.low


def test_intervals_that_run_wide_are_marked():
    rare, common = binary(scored(2000, centre=-5.7)), binary(scored(2000).assign(p=lambda f: f.p**3))
    assert [each.estimate("log_loss").approximate for each in (rare, common)] == [True, False]
    assert rare.difference("log_loss").approximate
    assert common.estimate("ece").approximate
