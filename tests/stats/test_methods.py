"""Each interval and test, against SciPy or a direct calculation."""

import numpy as np
import pytest
from scipy import stats
from support import binary, scored

from evalsheet.stats.bootstrap import WELL_FILLED, draw_cells
from evalsheet.stats.interval import square_and_add
from evalsheet.stats.jackknife import jackknife
from evalsheet.stats.order import median_interval
from evalsheet.stats.paired import mcnemar
from evalsheet.stats.rates import wilson
from evalsheet.stats.unpaired import fisher, holm


@pytest.mark.parametrize(
    "table", [(3, 10, 40, 50), (0, 5, 0, 9), (5, 10, 5, 10), (1, 3, 900, 1000), (5100, 50_000, 95_000, 950_000)]
)
def test_fisher_matches_scipy(table):
    hits_a, trials_a, hits_b, trials_b = table
    expected = stats.fisher_exact([[hits_a, trials_a - hits_a], [hits_b, trials_b - hits_b]]).pvalue
    assert fisher(*table) == pytest.approx(expected, rel=1e-6)


def test_holm_steps_down_and_never_reverses_the_order():
    assert holm(np.array([0.04, 0.01, 0.03, 0.005, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


def test_mcnemar_is_exact_and_its_interval_agrees_with_it():
    for fixed, broken in np.ndindex(16, 15):
        expected = stats.binomtest(fixed, fixed + broken).pvalue if fixed + broken else 1
        for rows in (30, 60, 1000):
            result = mcnemar(fixed, broken, rows, 0.95)
            assert result.p_value == pytest.approx(expected)
            assert (result.low > 0 or result.high < 0) == (expected < 0.05)
            assert result.low < (fixed - broken) / rows < result.high


def test_the_jackknife_of_a_mean_is_the_t_interval_when_no_row_dominates():
    values = np.linspace(-1, 3, 40)
    interval = jackknife(values.mean(), (values.sum() - values) / 39, 0.95, null=0)
    reference = stats.ttest_1samp(values, 0)
    assert (interval.low, interval.high) == pytest.approx(tuple(reference.confidence_interval()))
    assert interval.p_value == pytest.approx(reference.pvalue)


@pytest.mark.parametrize("rows", [6, 11, 100, 5001])
def test_the_median_interval_matches_scipy(rows):
    values = np.sort(np.random.default_rng(rows).exponential(size=rows))
    interval = median_interval(lambda shares: np.quantile(values, shares, method="inverted_cdf"), rows, 0.95)
    assert (interval.low, interval.high) == tuple(stats.quantile_test(values).confidence_interval(0.95))


def test_square_and_add_gives_the_example_in_newcombe_1998():
    interval = square_and_add(56 / 70, wilson(56, 70, 0.95), 48 / 80, wilson(48, 80, 0.95))
    assert (interval.low, interval.high) == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_a_flawless_small_sample_is_not_taken_for_certainty():
    results = binary({"y": [0, 0, 1, 1], "p": [0.1, 0.2, 0.8, 0.9]})
    assert results.value("roc_auc") == 1
    assert results.estimate("roc_auc").low < 0.5
    assert {difference.verdict for difference in results.differences} == {"cannot tell", None}


def test_the_seed_moves_random_intervals_and_no_estimate():
    first, second = (binary(scored(), intervals={"seed": seed}).estimate("roc_auc") for seed in (0, 1))
    assert first.value == second.value
    assert first.low != second.low


def test_intervals_that_run_wide_are_marked():
    rare, common = binary(scored(2000, centre=-5.7)), binary(scored(2000).assign(p=lambda f: f.p**3))
    assert [each.estimate("log_loss").approximate for each in (rare, common)] == [True, False]
    assert rare.difference("log_loss").approximate
    assert common.estimate("ece").approximate


@pytest.mark.parametrize("rows", [1, WELL_FILLED - 1, WELL_FILLED, 50, 10**7])
def test_a_cells_draws_are_gamma_and_independent_of_its_neighbours(rows):
    weights = np.array([[3.0 * rows, 0], [3.0 * rows, 6]])
    draws = np.concatenate([draw_cells(weights, 3 * weights, seed) for seed in range(30)])
    assert stats.kstest(draws[:, 0, 0], stats.gamma(rows, scale=3).cdf).statistic < 0.01
    assert abs(np.corrcoef(draws[:, 0, 0], draws[:, 1, 0])[0, 1]) < 0.02
    assert not draws[:, 0, 1].any()
