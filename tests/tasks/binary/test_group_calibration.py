"""Calibration by group, grade and site, and the smooth curve, against statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from charts import plotted, undrawn_html
from patsy import cr
from scipy import stats
from scipy.special import expit, logit
from statsmodels.stats.meta_analysis import combine_effects
from support import BINARY, Page, binary, codes, refusal, scored, width

from evalsheet.results.calibration import GroupEvents, SiteSpread, SmoothCurve
from evalsheet.stats.random_effects import pool
from evalsheet.tasks.binary.sections.calibration import calibration
from evalsheet.tasks.binary.sections.group_calibration import group_calibration
from evalsheet.tasks.binary.sections.threshold_charts import decision_curve

LEANS = {"a": -0.9, "b": -0.3, "c": 0.2, "d": 0.9}
GRADES = pd.DataFrame(
    {"p": [0.001, 0.01, 0.05, 0.2], "rows": [300, 900, 600, 200], "events": [0, 24, 33, 30]}, ["AAA", "A", "BB", "C"]
)
IN_ORDER = [{"column": "grade", "order": ["AAA", "AA", "A", "BB", "C"]}]


def hospitals():
    frame = scored(2400, decimals=9).assign(site=np.tile(list(LEANS), 600))
    return frame.assign(p=expit(logit(frame.p) - frame.site.map(LEANS)))


def loans():
    frame = GRADES.loc[GRADES.index.repeat(GRADES.rows)].rename_axis("grade").reset_index()
    return frame.assign(y=(frame.groupby("grade").cumcount() < frame.events).astype(int))


def glm(truth, inputs, **options):
    return sm.GLM(truth, inputs, sm.families.Binomial(), **options)


@pytest.fixture(scope="module")
def sites():
    gates = [{"rule": "observed_expected <= 2", "at": at} for at in ({"over": "sites"}, {"site": "new"})]
    return binary(hospitals(), calibration={"sites": "site"}, compare=["old"], gates=gates)


@pytest.fixture(scope="module")
def grades():
    return binary(loans(), groups=IN_ORDER)


def test_a_groups_intercept_and_slope_are_statsmodels_with_robust_errors(sites):
    rows = hospitals().query("site == 'd'")
    fits = {
        "calibration_slope": glm(rows.y, sm.add_constant(logit(rows.p))).fit(cov_type="HC0"),
        "calibration_intercept": glm(rows.y, np.ones(600), offset=logit(rows.p)).fit(cov_type="HC0"),
    }
    for key, fit in fits.items():
        found = sites.estimate(key, slice={"site": "d"})
        assert found.value == pytest.approx(fit.params.iloc[-1])
        assert width(found) == pytest.approx(2 * 1.96 * fit.bse.iloc[-1], rel=0.04)
    for model, column in (("model", rows.p), ("old", rows.old)):
        ratio = sites.estimate("observed_expected", model=model, slice={"site": "d"})
        assert ratio.value == pytest.approx(rows.y.sum() / column.sum())


def test_pooling_is_paule_and_mandels_with_hartung_and_knapps_interval():
    values, variances = np.array([-0.5, -0.1, 0.05, 0.4, 0.7]), np.array([0.01, 0.04, 0.02, 0.03, 0.09])
    ours, theirs = pool(values, variances, 0.95), combine_effects(values, variances, method_re="pm", use_t=True)
    assert (ours.spread**2, ours.mean) == pytest.approx((theirs.tau2, theirs.mean_effect_re), rel=1e-4)
    assert ours.mean + np.array([-1, 1]) * ours.reach == pytest.approx(theirs.conf_int()[3], rel=1e-4)
    assert (ours.inconsistency, ours.p_value) == pytest.approx((theirs.i2, theirs.test_homogeneity().pvalue))
    reach = stats.t.ppf(0.975, 3) * np.hypot(theirs.tau2**0.5, theirs.sd_eff_w_re)
    assert ours.reach_at_a_new_site == pytest.approx(reach, rel=1e-4)


def test_sites_that_differ_give_a_wide_range_for_a_new_one(sites):
    mean, new = (sites.estimate("calibration_intercept", at=at) for at in ({"over": "sites"}, {"site": "new"}))
    assert mean.low < np.mean(list(LEANS.values())) < mean.high
    assert new.low < mean.low < mean.high < new.high
    assert SiteSpread.of(sites).tau[1] == pytest.approx(np.std(list(LEANS.values()), ddof=1), abs=0.15)
    assert "sites_differ" in codes(sites)
    assert [gate.status for gate in sites.gates] == ["pass", "inconclusive"]
    assert "At a new site, expect roughly" in Page(undrawn_html(sites)).text


def test_sites_that_are_also_the_clusters_keep_their_own_intervals(sites):
    clustered = binary(hospitals(), calibration={"sites": "site"}, cluster="site")
    for where in ({"slice": {"site": "a"}}, {"at": {"site": "new"}}):
        found, plain = (each.estimate("observed_expected", **where) for each in (clustered, sites))
        assert width(found) == pytest.approx(width(plain), rel=1e-3)


def test_grades_keep_their_order_and_have_scipys_tests_and_intervals(grades):
    assert [slice["grade"] for slice in grades.slicings["calibration"]] == list(GRADES.index)
    found, (p, rows, events) = GroupEvents.of(grades), GRADES.to_numpy().T
    assert found.events == events.tolist()
    assert found.jeffreys == pytest.approx(stats.beta.cdf(p, events + 0.5, rows - events + 0.5))
    assert found.binomial == pytest.approx(stats.binom.sf(events - 1, rows, p))
    for name, grade in GRADES.iterrows():
        ratio = grades.estimate("observed_expected", slice={"grade": name})
        exact = stats.binomtest(int(grade.events), int(grade.rows)).proportion_ci()
        assert (ratio.low, ratio.high) == pytest.approx(np.array(exact) / grade.p)
    assert not {"group_shortcut", "subgroup_gap"} & set(codes(grades))
    warnings = [each for each in grades.findings if each.code == "miscalibrated" and each.slice]
    assert [(each.slice, "understates" in each.message) for each in warnings] == [({"grade": "A"}, True)]


def test_copies_in_a_cluster_or_a_heavy_weight_are_not_more_evidence(grades):
    frame = loans().assign(w=5)
    copies = frame.loc[frame.index.repeat(3)].rename_axis("who").reset_index()
    for results in (binary(frame, groups=IN_ORDER, weight="w"), binary(copies, groups=IN_ORDER, cluster="who")):
        assert GroupEvents.of(results).binomial == pytest.approx(GroupEvents.of(grades).binomial, rel=0.02)


@pytest.mark.parametrize("keys", [{}, {"weight": "w"}, {"cluster": "who"}])
def test_the_smooth_curve_is_a_logistic_regression_on_a_natural_spline(keys):
    frame = scored(600, decimals=9)
    if "cluster" in keys:
        frame = frame.loc[frame.index.repeat(2)].rename_axis("who").reset_index()
    weights = frame.w if "weight" in keys else pd.Series(1, frame.index)
    x, curve = logit(frame.p), SmoothCurve.of(binary(frame, **keys))
    first, *inner, last = np.quantile(x.repeat(weights), [0.05, 0.35, 0.65, 0.95], method="inverted_cdf")
    inputs, drawn = (
        cr(np.asarray(at), knots=inner, lower_bound=first, upper_bound=last) for at in (x, logit(curve.predicted))
    )
    model = glm(frame.y, inputs, var_weights=weights if "weight" in keys else None)
    assert curve.observed == pytest.approx(model.fit().predict(drawn), rel=1e-5)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": frame.who}} if "who" in frame else {"cov_type": "HC0"}
    reach = 1.96 * model.fit(**robust).get_prediction(drawn, which="linear").se
    assert np.median((logit(curve.high) - logit(curve.observed)) / reach) == pytest.approx(1.04, abs=0.06)


def test_rivals_are_drawn_on_the_reliability_diagram_and_the_decision_curve(sites):
    curve = SmoothCurve.of(sites, "old")
    assert plotted(calibration, sites)["Reliability"].line("old") == (curve.predicted, curve.observed)
    risks, benefits = plotted(decision_curve, sites)["Decision curve"].line("old")
    frame = hospitals()
    expected = [((frame.old >= risk) * (frame.y - risk) / (1 - risk)).mean() for risk in risks]
    assert len(risks) > 30
    assert benefits == pytest.approx(expected)


def test_the_charts_plot_each_grade_and_site(sites, grades):
    ladder = plotted(group_calibration, grades)["Predicted and true rates, by grade"]
    assert ladder.line("Predicted") == ([0, 1, 2, 3], pytest.approx(GRADES.p.tolist()))
    assert ladder.line("More than predicted") == ([1], [24 / 900])
    charts, means = plotted(group_calibration, sites), hospitals().groupby("site")[["p", "y"]].mean()
    dots = [np.ravel(panel.lines[-1]) for panel in charts["Calibration curves, by site"].panels]
    assert np.array(dots) == pytest.approx(means.to_numpy())
    new = sites.estimate("observed_expected", at={"site": "new"})
    assert charts["Calibration at each site, and pooled"].segments[-1] == [[new.low, 5], [new.high, 5]]


def test_groups_that_are_not_asked_about_get_figures_and_no_section():
    results = binary(scored(), groups="g")
    assert results.estimate("calibration_slope", slice={"g": "a"})
    assert group_calibration(results) is None


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"groups": [{"column": "grade", "order": ["AAA", "A", "C"]}]}, "'BB' is not in the card's `order`"),
        ({"calibration": {"by": "grade"}, "score_type": "ranking"}, "needs probabilities"),
    ],
)
def test_what_cannot_be_checked_is_refused(keys, cause):
    assert cause in refusal(BINARY | keys, loans())


def test_groups_that_share_the_models_error_are_not_named_however_many_rows_they_have():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"p": rng.uniform(0.3, 0.7, 400_000).round(2), "g": np.tile(["a", "b"], 200_000)})
    frame["y"] = rng.binomial(1, frame.p - np.where(frame.g == "a", 0.11, 0.09))
    assert [each.slice for each in binary(frame, groups="g").findings if each.code == "miscalibrated"] == [{}]


def test_every_part_of_the_report_names_the_same_groups_as_off(grades):
    text = Page(undrawn_html(grades)).text
    assert "understates the risk for grade “A”." in text
    assert text.count("The probabilities are off for grade “A”.") == 3
    assert "Where the probabilities are off" in text


def test_a_group_whose_probabilities_are_off_is_not_said_to_be_served_alike():
    frame = scored(6000).assign(p=lambda f: f.p.mask(f.g == "a", f.p / 2))
    text = Page(undrawn_html(binary(frame, groups=["g"], threshold={"none": True}))).text
    assert text.count("on the measures compared") == text.count("The probabilities are off for g “a”.") == 2
    assert "shown to be served worse" not in text
