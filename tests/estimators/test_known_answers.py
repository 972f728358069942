"""Each estimator on plain arrays, against SciPy, scikit-learn or a direct calculation."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax, softmax
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

from evalsheet.card.schema import Intervals
from evalsheet.estimators.classes import Classes, OneClass, rank_each_class
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.decisions import Decisions
from evalsheet.estimators.dependence import Dependence
from evalsheet.estimators.errors import ErrorSizes, ErrorSums
from evalsheet.estimators.estimator import Caveats, Derived, Fixed
from evalsheet.estimators.fits import isotonic
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.estimators.scores import Scores
from evalsheet.metrics.classes import ACCURACY, MACRO_F1, marks_of_classes
from evalsheet.metrics.decisions import F1, RECALL, Confusion, Stakes, confusion_cells
from evalsheet.metrics.metric import Catalogue
from evalsheet.metrics.numbers import BIAS, MAX_ERROR, MEDIAN_AE, Errors
from evalsheet.metrics.ranking import ROC_AUC, Ranked
from evalsheet.results import Dependent
from evalsheet.stats.logistic import fit_line
from evalsheet.tasks.forecast.metrics import Forecasts
from evalsheet.tasks.multiclass.temperature import Temperature
from evalsheet.tasks.pairwise.metrics import Pairs
from evalsheet.tasks.scores.metrics import MEAN_SCORE


def rows(n, weights=None, **options):
    return Rows(np.arange(n), weights, Intervals(**options))


def ends(interval):
    return interval.low, interval.high


def decisions(tp, fp, fn, tn, **options):
    cells = confusion_cells(*(np.repeat(side, [tp, fp, fn, tn]) > 0 for side in ([1, 0, 1, 0], [1, 1, 0, 0])))
    return Decisions(rows(len(cells), **options), cells, Stakes())


@pytest.mark.parametrize(("rates", "method"), [("wilson", "wilson"), ("exact", "clopper_pearson")])
@pytest.mark.parametrize(("caught", "missed", "level"), [(0, 9, 0.95), (9, 0, 0.95), (7, 13, 0.9), (480, 20, 0.99)])
def test_rates_and_proportions_match_scipy(rates, method, caught, missed, level):
    expected = stats.binomtest(caught, caught + missed).proportion_ci(level, rates)
    plain = proportion(rows(caught + missed, rates=rates, level=level), np.arange(caught + missed) < caught)
    for interval in (
        decisions(caught, 3, missed, 5, rates=rates, level=level).interval(RECALL),
        plain.interval(ACCURACY),
    ):
        assert ends(interval) == pytest.approx(expected)
        assert (interval.method, interval.approximate) == (method, rates == "wilson" and caught + missed < 50)


def test_an_evenly_weighted_proportion_has_the_beta_posterior():
    interval = proportion(rows(200, np.full(200, 7.0)), np.arange(200) < 60).interval(ACCURACY)
    assert interval.method == "bayesian_bootstrap"
    assert ends(interval) == pytest.approx(stats.beta(60.4, 140.4).interval(0.95), abs=0.006)


def test_f1_has_the_interval_of_its_dirichlet_posterior():
    tp, fp, fn, _ = stats.dirichlet(np.array([40, 15, 25, 120]) + 0.4).rvs(50_000, 0).T
    expected = np.quantile(2 * tp / (2 * tp + fp + fn), [0.025, 0.975])
    assert ends(decisions(40, 15, 25, 120).interval(F1)) == pytest.approx(expected, abs=0.01)


def test_two_proportions_get_mcnemar_on_the_same_rows_and_fisher_on_others():
    whole, place = rows(100), np.arange(100)
    ours, theirs = place < 70, (place >= 12) & (place < 73)
    paired = proportion(whole, ours).difference(ACCURACY, proportion(whole, theirs))
    assert (paired.test, paired.p_value) == ("mcnemar", pytest.approx(stats.binomtest(12, 15).pvalue))
    group, rest = (proportion(whole.other(part), theirs) for part in (place[:20], place[20:]))
    gap = group.gap(ACCURACY, rest, proportion(whole, theirs), 1)
    assert (gap.test, gap.p_value) == ("fisher", pytest.approx(stats.fisher_exact([[8, 12], [53, 27]]).pvalue))


def test_delong_matches_the_pairwise_definition():
    rng = np.random.default_rng(0)
    truth = rng.random(150) < 0.4
    new, old = ((truth + rng.normal(0, noise, 150)).round(1) for noise in (1, 2))
    change = sum(sign * np.sign(np.subtract.outer(s[truth], s[~truth])) / 2 for sign, s in ((1, new), (-1, old)))
    error = np.hypot(stats.sem(change.mean(0)), stats.sem(change.mean(1)))
    gain = roc_auc_score(truth, new) - roc_auc_score(truth, old)

    difference = Scores(rows(150), truth, new).difference(ROC_AUC, Scores(rows(150), truth, old))
    assert difference.test == "delong"
    assert ends(difference) == pytest.approx(stats.norm.interval(0.95, gain, error))
    assert difference.p_value == pytest.approx(2 * stats.norm.sf(gain / error))


def test_a_constant_score_has_an_auc_of_a_half_by_construction():
    tied = Derived(Scores(rows(6), np.arange(6) > 2, np.arange(6.0)), Ranked.tied).interval(ROC_AUC)
    assert (*ends(tied), tied.method) == (0.5, 0.5, "by_construction")


def test_a_mean_and_a_bias_have_the_t_interval_and_the_paired_t_test():
    errors = np.linspace(-1, 3, 40)
    expected = stats.ttest_1samp(errors, 0)
    bias = ErrorSums(rows(40), np.full(40, 9.0), 9 + errors).interval(BIAS)
    assert ends(bias) == pytest.approx(tuple(expected.confidence_interval()))
    whole, noise = rows(40), np.random.default_rng(0).normal(size=40)
    difference = Means(whole, lambda: noise + errors).difference(MEAN_SCORE, Means(whole, lambda: noise))
    assert difference.p_value == pytest.approx(expected.pvalue)


def test_copies_within_clusters_give_the_t_interval_of_the_clusters():
    means, index = np.linspace(-1, 3, 40), np.arange(200)
    values, record = means[index // 5], Dependent(kind="cluster", column="c", source="card", units=0, design_effect=1)
    dependence = Dependence.measure(record, index // 5, index, [values - values.mean()], 0)
    interval = Means(Rows(index, None, Intervals(), (dependence,)), lambda: values).interval(MEAN_SCORE)
    assert (interval.method, dependence.record.design_effect) == ("cluster_jackknife", 5)
    assert ends(interval) == pytest.approx(tuple(stats.ttest_1samp(means, 0).confidence_interval()))


def test_the_median_error_has_order_statistics_and_the_largest_has_no_interval():
    errors = np.random.default_rng(0).normal(size=101)
    sizes = ErrorSizes(rows(101), np.zeros(101), errors)
    assert ends(sizes.interval(MEDIAN_AE)) == tuple(stats.quantile_test(np.abs(errors)).confidence_interval(0.95))
    assert (bool(sizes.interval(MAX_ERROR)), bool(sizes.interval(MAX_ERROR).reason)) == (False, True)


def test_leaving_a_row_out_of_the_classes_is_measuring_without_it():
    truth, predicted = np.random.default_rng(0).integers(3, size=(2, 15))
    estimator = Classes(rows(15), 3, lambda: marks_of_classes(truth, predicted))
    expected = [f1_score(np.delete(truth, row), np.delete(predicted, row), average="macro") for row in range(15)]
    assert MACRO_F1.formula(estimator.left_out(estimator.rows.units)) == pytest.approx(expected)


def test_caveats_mark_intervals_and_hold_back_a_test():
    values, whole = np.linspace(0, 1, 300), rows(300)
    marks = [Means(whole, lambda: values, caveats=Caveats(rough=r)).interval(MEAN_SCORE).approximate for r in (0, 1)]
    assert marks == [False, True]
    close = Fixed(whole, 0.4, Caveats(close_call=True))
    assert Means(whole, lambda: values).difference(MEAN_SCORE, close).approximate

    model = decisions(40, 5, 5, 50)
    sure, unsure = (
        model.difference(F1, Derived(model, lambda tally: tally.flagging(1), Caveats(exact_p_value=p)))
        for p in (0, 0.2)
    )
    assert sure.low > 0
    assert (unsure.low, unsure.p_value) == (0, 0.2)


def test_a_declared_metric_is_measured_by_whichever_estimator_holds_its_tally():
    new = Catalogue(label="", plain="", meaning="", family="", better=None)
    share = new("threat_score", lambda tally: tally.total(3) / tally.total(1, 2, 3), tally=Confusion)
    new("of_another_tally", lambda tally: tally.weight, tally=Errors)
    new("not_for_this_model", lambda tally: tally.total(), tally=Confusion, applies=lambda model: model != "ours")
    scorecard = measure(new.metrics, "ours", {Confusion: decisions(6, 1, 3, 9)})
    assert {metric: estimator.value(metric) for metric, estimator in scorecard.items()} == {share: 0.6}


def _macro(field, reference):
    def case(rng):
        truth, scores = np.arange(30) % 3, rng.random((3, 30)).round(1)
        each = [OneClass(truth == code, scores[code]) for code in range(3)]
        return (
            lambda weights: getattr(rank_each_class(each, weights), field).pseudo_values,
            lambda weights: np.mean([reference(one.truth, one.scores, sample_weight=weights) for one in each]),
        )

    return case


def _rmse(rng):
    errors = rng.normal(size=30)
    truth, series = np.zeros(30), np.zeros(30, int)
    return (
        lambda weights: Forecasts(truth, errors, series, weights, None, None, {}).rmse().pseudo_values,
        lambda weights: np.average(errors**2, weights=weights) ** 0.5,
    )


def _win_rate(rng):
    wins, longer = rng.integers(2, size=30).astype(float), rng.normal(0.2, 0.3, 30)
    fit = LogisticRegression(C=np.inf, tol=1e-14, solver="newton-cholesky").fit
    return (
        lambda weights: Pairs(wins[None], wins, wins, longer, weights).wins_at_equal_length(),
        lambda weights: expit(fit(longer[:, None], wins, weights).intercept_.item()),
    )


@pytest.mark.parametrize(
    "case",
    [_macro("roc_auc", roc_auc_score), _macro("average_precision", average_precision_score), _rmse, _win_rate],
    ids=["macro AUC", "macro average precision", "RMSE", "length-adjusted win rate"],
)
def test_pseudo_values_are_the_estimate_plus_its_derivative_in_each_weight(case):
    rng = np.random.default_rng(0)
    (pseudo_values, estimate), weights = case(rng), rng.uniform(0.5, 2, 30)
    found, value = pseudo_values(weights), estimate(weights)
    assert np.average(found, weights=weights) == pytest.approx(value)
    for row in range(0, 30, 7):
        nudge = 1e-4 * (np.arange(30) == row)
        derivative = (estimate(weights + nudge) - estimate(weights - nudge)) / 2e-4
        assert found[row] - value == pytest.approx(derivative * weights.sum(), abs=1e-5)


@pytest.mark.parametrize("shape", ["noisy", "rising", "rising, then a fall"])
def test_the_isotonic_fit_is_scikit_learns(shape):
    rng = np.random.default_rng(0)
    rates, sizes = np.linspace(0.01, 0.99, 500), rng.lognormal(size=500)
    if shape == "noisy":
        rates = rng.binomial(1, rates)
    elif shape != "rising":
        rates[-1], sizes[-1] = 0, 1e4
    fitted, edges = isotonic(np.stack([1 - rates, rates]) * sizes)
    assert fitted == pytest.approx(isotonic_regression(rates, sample_weight=sizes))
    assert len(edges) - 1 == len(np.unique(fitted))


def test_isotonic_rates_do_not_depend_on_the_unit_of_the_weights():
    rng = np.random.default_rng(0)
    trials = rng.integers(1, 4, 300)
    positives = rng.binomial(trials, np.linspace(0, 1, 300))
    whole, scaled = (isotonic(np.stack([trials - positives, positives]) / unit) for unit in (1, 1.37))
    assert [each.tolist() for each in whole] == [each.tolist() for each in scaled]


@pytest.mark.parametrize("unit", [1e-4, 1, 1e6])
def test_a_logistic_line_through_two_points_is_exact_in_any_units(unit):
    x, weights = np.array([0, unit]), np.array([[90.0, 20], [10, 60]])
    assert fit_line(x, weights) == pytest.approx((np.log(1 / 9), np.log(27) / unit), rel=1e-10)
    assert fit_line(x, weights, intercept=False) == pytest.approx((0, np.log(3) / unit), rel=1e-10)
    assert fit_line(x, np.array([[90.0, 0], [0, 60]])) is None


def test_an_intercept_is_found_however_far_off_the_log_odds_are():
    assert fit_line(np.array([800.0]), np.array([[3.0], [1]]), slope=False) == pytest.approx((-800 - np.log(3), 1))


def test_the_temperature_is_the_likeliest_and_none_fits_flawless_rows():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, (4, 500))
    truth = (logits / 2 + rng.gumbel(size=logits.shape)).argmax(0)
    best = minimize_scalar(lambda inverse: -log_softmax(logits * inverse, 0)[truth, np.arange(500)].sum(), tol=1e-10)
    assert Temperature(rows(500), truth, softmax(logits, 0)).inverse == pytest.approx(best.x, rel=1e-7)
    assert np.isnan(Temperature(rows(500), logits.argmax(0), softmax(logits, 0)).inverse)
