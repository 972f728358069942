"""What the charts plot, and that none of it is a single case's."""

import numpy as np
import pytest
from charts import plotted, undrawn_html
from sksurv.nonparametric import kaplan_meier_estimator
from support import Page
from tasks.survival.made_up import followed, survival

from evalsheet.tasks.survival.sections import SECTIONS
from evalsheet.tasks.survival.series import RiskBins, RiskCurves, RiskThresholds, at_horizon

FRAME = followed(700, step=0.001)
RANKED = FRAME.sort_values("risk", kind="stable")


@pytest.fixture(scope="module")
def results():
    return survival(FRAME, threshold=0.4, compare=["old"], groups=["g"], event="relapse")


@pytest.fixture(scope="module")
def charts(results):
    return plotted(lambda: [section(results) for section in SECTIONS.values()])


def risk_by(frame, times):
    steps, surviving = kaplan_meier_estimator(frame.event == 1, frame.days)
    return 1 - np.append(1, surviving)[np.searchsorted(steps, times, "right")]


def parts(sizes):
    ends = np.cumsum(sizes, dtype=int)
    return [RANKED[end - int(size) : end] for end, size in zip(ends, sizes, strict=True)]


def test_each_risk_groups_curve_is_kaplan_meier_at_round_times_with_many_events_between(results, charts):
    curves, chart = RiskCurves.of(results), charts["Events through time, by risk group"]
    groups = parts(list(dict(zip(curves.group, curves.rows, strict=True)).values()))
    assert len(groups) == 4
    assert len(curves.time) > 10
    for group, (times, risks) in zip(reversed(groups), chart.lines, strict=False):
        assert risks == pytest.approx(risk_by(group, times))
        assert 300 in times
        assert not (np.array(times) % 50).any()
        between = np.diff(np.searchsorted(np.sort(group.days[group.event == 1]), times, "right"))
        assert ((between == 0) | (between >= 10)).all()
    crosses = np.array(chart.line("Predicted")[1])
    assert crosses[np.isfinite(crosses)] == pytest.approx([group.risk.mean() for group in groups])


def test_the_calibration_plot_is_kaplan_meier_in_bins_of_the_risk(results, charts):
    bins = parts(RiskBins.of(results, at_horizon(300)).rows)
    predicted, observed = charts["Calibration at 300 days"].line("Model")
    assert predicted == pytest.approx([each.risk.mean() for each in bins])
    assert observed == pytest.approx([risk_by(each, 300) for each in bins])


def test_the_decision_curve_is_each_models_net_benefit(charts):
    for label, column in (("Model", "risk"), ("old", "old")):
        for risk, benefit in list(zip(*charts["Decision curve at 300 days"].line(label), strict=True))[:12]:
            flags = FRAME[column] >= risk
            caught = flags.mean() * risk_by(FRAME[flags], 300)
            assert benefit == pytest.approx(caught - (flags.mean() - caught) * risk / (1 - risk))


def test_no_two_cuts_of_the_risk_have_only_a_few_rows_between_them(results, charts):
    thresholds = (
        RiskThresholds.of(results, at_horizon(300)).threshold + charts["Decision curve at 300 days"].lines[0][0]
    )
    bins = np.cumsum(RiskBins.of(results, at_horizon(300)).rows)
    assert np.diff(np.unique([0, *np.searchsorted(RANKED.risk, thresholds), *bins])).min() >= 10


def test_page_one_says_it_in_plain_words(results):
    text = Page(undrawn_html(results)).text
    assert f"It catches {results.value('recall'):.0%} of relapse cases" in text
    assert f"Within 300 days, the risk of relapse is {risk_by(FRAME, 300):.0%}" in text
    censored = ((FRAME.days <= 300) & (FRAME.event == 0)).mean()
    assert f"{censored:.0%} of the {results.setup.cases} were followed for less than 300 days" in text


@pytest.mark.parametrize("keys", [{"threshold": 0.4}, {"score": "risk", "horizons": {}}])
def test_a_handful_of_rows_gets_a_report_and_no_curves(keys):
    results = survival(FRAME[:14], **keys)
    assert not RiskCurves.find(results)
    assert "too few to draw" in Page(undrawn_html(results)).text
