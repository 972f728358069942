"""Each figure against scikit-survival, or against a count of every pair or a refit without each row."""

import numpy as np
import pandas as pd
import pytest
from sksurv.metrics import brier_score, concordance_index_censored, cumulative_dynamic_auc
from sksurv.nonparametric import cumulative_incidence_competing_risks, kaplan_meier_estimator
from sksurv.util import Surv
from support import codes, numbers, width
from tasks.survival.made_up import followed, survival

from evalsheet.metrics.ranking import distinct_scores
from evalsheet.results.decisions import DecisionCurve
from evalsheet.tasks.survival.concordance import concordance
from evalsheet.tasks.survival.life_table import LifeTable
from evalsheet.tasks.survival.series import at_horizon

AT = {"time": 300}


def kaplan_meier(frame, time=300):
    times, surviving = kaplan_meier_estimator(frame.event == 1, frame.days)
    return 1 - np.append(1, surviving)[np.searchsorted(times, time, "right")]


def references(frame, column="risk", time=300):
    outcomes, risks = Surv.from_arrays(frame.event == 1, frame.days), frame[column].to_numpy()
    return {
        "roc_auc": cumulative_dynamic_auc(outcomes, outcomes, risks, time)[0][0],
        "brier": brier_score(outcomes, outcomes, 1 - risks, time)[1][0],
        "observed_expected": kaplan_meier(frame, time) / risks.mean(),
    }


def harrell(frame, column="risk"):
    return concordance_index_censored(frame.event == 1, frame.days, frame[column])[0]


@pytest.mark.parametrize("step", [0.001, 50])
def test_every_horizon_group_and_rival_agrees_with_scikit_survival(step):
    frame = followed(step=step)
    frame.loc[frame.days > 800, "event"] = 0  # scikit-survival refuses an event that is tied with the last censoring.
    results = survival(frame, horizons={100: "early", 300: "risk"}, groups=["g"], compare=["old"])
    for rows, column, time, where in (
        (frame, "risk", 300, {}),
        (frame, "early", 100, {}),
        (frame, "old", 300, {"model": "old"}),
        (frame[frame.g == "b"], "risk", 300, {"slice": {"g": "b"}}),
    ):
        for key, expected in references(rows, column, time).items():
            assert results.estimate(key, at={"time": time}, **where).value == pytest.approx(expected, rel=1e-10)
        if time == 300:
            assert results.estimate("c_index", **where).value == pytest.approx(harrell(rows, column), rel=1e-10)
    assert results.value("brier") == results.value("brier", at=AT)
    assert results.difference("brier", against="old", at=AT).verdict == "better"
    assert results.value("brier", model="baseline", at={"time": 100}) == pytest.approx(
        references(frame.assign(early=kaplan_meier(frame, 100)), "early", 100)["brier"]
    )
    assert not results.findings


@pytest.mark.parametrize("seed", range(12))
def test_the_c_index_counts_every_pair_with_weights_ties_and_competing_events(seed):
    rng = np.random.default_rng(seed)
    size, distinct = rng.choice([8, 300]), rng.choice([3, 40, 1000])
    (scores, times), endings, weights = (
        rng.integers(distinct, size=(2, size)),
        rng.integers(3, size=size),
        rng.random(size),
    )
    endings[0], times[0], times[1] = 1, 0, 1
    lasted = np.where(endings == 2, np.inf, times + 0.5 * (endings == 0))
    pairs = np.outer(weights * (endings == 1), weights) * (lasted[:, None] < lasted)
    right = pairs * (np.sign(scores[:, None] - scores) + 1) / 2
    found = concordance(distinct_scores(scores)[1], times, endings, weights)
    assert found.estimate == pytest.approx(right.sum() / pairs.sum(), rel=1e-12)
    excess = right - found.estimate * pairs
    influence = (excess.sum(0) + excess.sum(1)) / weights * weights.sum() / pairs.sum()
    assert np.std(found.influence - influence) <= 0.05 * np.std(influence) + 1e-12


def test_a_pseudo_value_is_the_change_that_a_little_more_weight_on_its_row_makes():
    rng = np.random.default_rng(0)
    steps, endings, strata = rng.integers(6, size=60), rng.integers(3, size=60), np.arange(60) % 2
    endings[steps == 5], weights, losses = 2, rng.random(60) + 0.5, rng.random(60)
    for of_table in (lambda table: table.pseudo_observations, lambda table: table.pseudo_values(losses)):

        def total(weights, of_table=of_table):
            return of_table(LifeTable.of(steps, endings, weights, strata)) @ weights

        changes = [(total(weights + 1e-6 * row) - total(weights)) / 1e-6 for row in np.eye(60)]
        assert of_table(LifeTable.of(steps, endings, weights, strata)) == pytest.approx(changes, abs=1e-4)


def test_the_threshold_table_takes_kaplan_meier_among_the_flagged_and_the_cleared():
    frame = followed()
    results = survival(frame, threshold={"value": 0.4, "table": [0.25]})
    for threshold, at in ((0.4, {}), (0.25, AT | {"threshold": 0.25})):
        flags = frame.risk >= threshold
        caught, missed = (side.mean() * kaplan_meier(frame[side]) for side in (flags, ~flags))
        assert results.value("recall", at=at) == pytest.approx(caught / (caught + missed))
        benefit = caught - (flags.mean() - caught) * threshold / (1 - threshold)
        assert results.value("net_benefit", at=at) == pytest.approx(benefit)
    assert sum(int(part.number) for part in results.summary.breakdown.parts) == 100


def test_a_competing_event_is_not_censoring():
    frame = followed(step=10)
    frame["event"] = np.where((frame.event == 0) & (frame.w == 1), 2, frame.event)
    times, incidence = cumulative_incidence_competing_risks(frame.event.to_numpy(), frame.days.to_numpy())
    found = survival(frame, positive=1, competing=2).value("observed_risk")
    assert found == pytest.approx(incidence[1][times <= 300][-1])
    assert (
        found
        < kaplan_meier(frame)
        == pytest.approx(survival(frame, positive=1, censored=[0, 2]).value("observed_risk"))
    )


def test_whole_weights_give_the_values_of_repeated_rows_but_not_their_certainty():
    frame = followed(300)
    weighted, repeated = (survival(frame, threshold=0.4, **{key: "w"}) for key in ("weight", "count"))
    for key in weighted.setup.metrics:
        assert weighted.value(key) == pytest.approx(repeated.value(key)), key
        assert width(weighted.estimate(key)) > 1.2 * width(repeated.estimate(key)), key


def test_copies_in_clusters_add_no_certainty_and_the_order_of_rows_moves_nothing():
    frame = followed(150).assign(patient=range(150))
    alone, copied = survival(frame), survival(pd.concat([frame] * 4), cluster="patient")
    for key in alone.setup.metrics:
        assert width(copied.estimate(key)) == pytest.approx(width(alone.estimate(key)), rel=0.05), key
    assert numbers(survival(frame.sample(frac=1, random_state=0))) == numbers(alone)


def test_a_study_that_closes_at_the_horizon_is_plain_counting():
    frame = followed()
    frame = frame[(frame.days > 300) | (frame.event == 1)]
    happened = frame.days <= 300
    results = survival(frame.assign(days=frame.days.clip(upper=300), event=happened.astype(int)))
    assert results.value("observed_risk") == pytest.approx(happened.mean())
    assert results.value("brier") == pytest.approx(((frame.risk - happened) ** 2).mean())


def test_gates_are_judged_at_a_horizon_in_each_group_and_at_a_threshold():
    frame = followed()
    gates = [
        {"metric": "roc_auc", "at": {"time": 100}, "at_least": 0.5, "in_each": "g"},
        {"metric": "brier", "at": {"time": 100}, "beats": "baseline"},
        {"metric": "precision", "at": AT | {"threshold": 0.33}, "at_least": 0.99, "in_each": "g"},
    ]
    results = survival(frame, horizons={100: "early", 300: "risk"}, gates=gates)
    assert [gate.status for gate in results.gates] == ["pass", "pass", "fail"]
    rows = frame[(frame.g == results.gates[2].slice["g"]) & (frame.risk >= 0.33)]
    assert results.gates[2].value == pytest.approx(kaplan_meier(rows))


def test_the_training_rows_give_the_baseline_and_need_no_predictions():
    frame = followed().assign(part=["train", "test"] * 200)
    frame.loc[frame.part == "train", "risk"] = np.nan
    rule = survival(frame, split="part").estimate("brier", model="baseline").rule
    assert f"the training average risk ({kaplan_meier(frame[::2]):.0%})" in rule


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda f: f.risk * 0.6, "within 300 days are too low"),
        (lambda f: f.risk**3 / (f.risk**3 + 0.55 * (1 - f.risk) ** 3), "are too extreme"),
        (lambda f: f.risk * np.where(f.g == "a", 0.7, 1), "For g “a”"),
    ],
)
def test_risks_that_are_off_are_a_finding(change, words):
    frame = followed(4000)
    results = survival(frame.assign(risk=change(frame)), groups=["g"])
    assert any(words in finding.message for finding in results.findings if finding.code == "miscalibrated")


def test_a_group_with_no_follow_up_to_the_horizon_has_no_figure_there_and_is_a_finding():
    frame = followed()
    is_cut = (frame.g == "a") & (frame.days > 250)
    results = survival(frame.assign(days=frame.days.mask(is_cut, 250), event=frame.event.mask(is_cut, 0)), groups=["g"])
    assert results.estimate("observed_risk", slice={"g": "a"}, at=AT).value is None
    assert results.estimate("c_index", slice={"g": "a"}).value > 0.6
    assert "short_follow_up" in codes(results)


def test_a_model_that_only_knows_the_group_is_named_and_bands_of_its_risk_are_not_blamed():
    frame = followed(1000)
    banded = survival(frame, groups=[{"column": "risk", "bins": [0.25, 0.5]}])
    assert banded.shortcuts[0].are_bands
    assert not banded.findings
    by_site = frame.assign(site=frame.risk > 0.4, lp=(frame.risk > 0.4) + frame.w / 100)
    assert codes(survival(by_site, score="lp", horizons={}, groups=["site"])) == ["group_shortcut"]


def test_the_decision_curve_ends_where_no_flagged_case_is_followed_to_the_horizon():
    frame = followed()
    frame.loc[frame.risk >= 0.7, ["days", "event"]] = 20, 0
    curve = DecisionCurve.of(survival(frame, censoring_by="none"), at_horizon(300))
    assert np.isfinite(curve.model).all()
    assert 0.6 < max(curve.risk) < 0.7


@pytest.mark.parametrize("keys", [{}, {"weight": "w"}, {"censoring_by": "g"}])
def test_the_decision_curve_of_many_tied_times_is_from_kaplan_meier_among_the_flagged(keys):
    frame = followed(20_000, step=100)
    curve = DecisionCurve.of(survival(frame, **keys), at_horizon(300))
    cases = frame.loc[frame.index.repeat(frame.w)] if "weight" in keys else frame
    assert len(curve.risk) > 20
    for risk, benefit in zip(curve.risk, curve.model, strict=True):
        flagged = cases[cases.risk >= risk]
        strata = [rows for _, rows in flagged.groupby("g")] if "censoring_by" in keys else [flagged]
        caught = sum(len(rows) * kaplan_meier(rows) for rows in strata)
        assert benefit == pytest.approx((caught - (len(flagged) - caught) * risk / (1 - risk)) / len(cases))


def test_a_group_of_like_risks_is_only_a_note_and_one_with_noisy_risks_is_a_warning():
    frame = followed(3000)
    is_middling = (frame.risk - 0.4 + np.random.default_rng(0).normal(0, 0.08, 3000)).abs() < 0.15
    alike = survival(frame.assign(g=is_middling), groups=["g"])
    assert [gap.explained_by for gap in alike.gaps if gap.flagged and gap.value < 0] == ["case mix"]
    assert [finding.severity for finding in alike.findings] == ["note"]
    noisy = survival(frame.assign(risk=frame.risk.mask(frame.g == "a", frame.old)), groups=["g"])
    assert [gap.slice for gap in noisy.gaps if gap.worse] == [{"g": "a"}]


def test_page_one_counts_the_events_up_to_its_horizon():
    frame = followed()
    by_then = frame.event[frame.days <= 300].sum()
    assert by_then < frame.event.sum()
    assert f"was seen in {by_then} of them within 300 days." in survival(frame).summary.rows
