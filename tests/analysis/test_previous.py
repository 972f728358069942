"""What has changed since an earlier report."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted, undrawn_html
from scipy import stats
from scipy.special import expit, logit
from statsmodels.stats.proportion import confint_proportions_2indep
from support import BINARY, ROOT, Page, binary, codes, measured, refusal, regression, scored, width

from evalsheet import load
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.previous import previous
from evalsheet.results import cited
from evalsheet.results.stability import ScoreBands
from evalsheet.stats.stability import psi_interval

KEYS = {"threshold": 0.4, "groups": "g"}
BEFORE = scored(2000, decimals=9)


def decayed(rows=2000, seed=1):
    """Higher scores than before, and a good deal of noise in them."""
    frame = scored(rows, seed, decimals=9)
    return frame.assign(p=expit(logit(frame.p) + np.random.default_rng(9).normal(1, 2, rows)))


def textbook_psi(before, after, edges=None):
    edges = np.quantile(before, np.arange(1, 10) / 10) if edges is None else edges
    shares = [pd.cut(side, [-np.inf, *edges, np.inf]).value_counts(sort=False) for side in (before, after)]
    return stats.entropy(*shares) + stats.entropy(*shares[::-1])


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("earlier")
    binary(BEFORE, **KEYS, data={"evaluation": {"period": "2025 Q1"}}).write(folder, "json")
    return folder


@pytest.fixture(scope="module")
def results(earlier):
    gates = [
        {"metric": "roc_auc", "no_worse_than": "previous", "margin": 0.03},
        {"metric": "recall", "no_worse_than": "previous", "margin": 0.2, "in_each": "g"},
        "psi <= 0.25",
    ]
    return binary(decayed(), **KEYS, previous=earlier, gates=gates, compare=["old"])


def test_a_rates_change_has_newcombes_unpaired_interval(results):
    now, then = ((frame.p >= 0.4)[frame.y == 1] for frame in (decayed(), BEFORE))
    change = results.difference("recall", against="previous")
    assert change.value == pytest.approx(now.mean() - then.mean())
    expected = confint_proportions_2indep(now.sum(), len(now), then.sum(), len(then), method="newcomb")
    assert (change.low, change.high) == pytest.approx(expected)


def test_psi_is_the_textbook_one_in_the_earlier_deciles(results):
    assert results.value("psi") == pytest.approx(textbook_psi(BEFORE.p, decayed().p))


def test_with_no_change_the_interval_of_psi_is_the_chi_squared_test():
    same, rows = np.full(10, 0.1), (1000, 3000)
    critical = stats.chi2.ppf(0.975, 9) * (1 / 1000 + 1 / 3000)
    under, over = (psi_interval(critical * factor, (same, same), rows, 0.95) for factor in (0.99, 1.01))
    assert under.low == 0 < over.low
    assert stats.ncx2.cdf(critical * 1.01 * 750, 9, over.high * 750) == pytest.approx(0.025)


def test_a_fall_reaches_the_gates_the_findings_and_page_one(results):
    assert [gate.status for gate in results.gates] == ["fail", "pass", "fail"]
    assert {"worse_than_previous", "population_shift"} <= set(codes(results))
    assert all(cited(results, citation) for finding in results.findings for citation in finding.records)
    assert results.summary.verdict.count("It does worse than in the previous report.") == 1
    assert "scored 2,000 rows (2025 Q1)" in Page(undrawn_html(results)).text
    assert list(results.setup.rivals) == ["old"]


def test_the_chart_shows_both_sets_in_the_earlier_bands(results):
    bars = plotted(previous, results, Additions())["How the scores have moved"].axes.containers
    edges = [-np.inf, *np.quantile(BEFORE.p, np.arange(1, 10) / 10), np.inf]
    assert bars[0].datavalues == pytest.approx([0.1] * 10)
    assert bars[1].datavalues == pytest.approx(np.histogram(decayed().p, edges)[0] / 2000)


def test_a_fall_in_one_group_is_found_and_a_new_group_cannot_pass(earlier):
    frame = scored(2000, 2)
    frame = frame.assign(p=frame.p.where(frame.g != "a", frame.old), g=frame.g.replace("c", "new"))
    frame = pd.concat([frame, scored(6000, 3).assign(g="b")])
    gate = {"metric": "roc_auc", "no_worse_than": "previous", "margin": 0.3, "in_each": "g"}
    results = binary(frame, **KEYS, previous=earlier, gates=[gate])
    assert [f.slice for f in results.findings if f.code == "worse_than_previous"] == [{"g": "a"}]
    assert (results.gates[0].status, results.gates[0].slice) == ("inconclusive", {"g": "new"})


def test_fewer_positives_are_no_fall_in_average_precision(earlier):
    frame = scored(6000, 4)
    results = binary(frame[(frame.y == 0) | (frame.index % 6 == 0)], threshold=0.4, previous=earlier)
    change = results.difference("average_precision", against="previous")
    assert (change.verdict, change.explained_by) == ("worse", "base rate")
    assert [f.severity for f in results.findings if f.code == "worse_than_previous"] in ([], ["note"])


def test_decisions_at_another_threshold_are_not_compared_but_a_listed_one_is(earlier):
    results = binary(scored(500, 1), threshold={"value": 0.2, "table": [0.4]}, previous=earlier)
    assert results.difference("recall", against="previous") is None
    assert results.difference("recall", against="previous", at={"threshold": 0.4})
    assert results.difference("roc_auc", against="previous")
    assert "not compared, because decisions are made at the threshold of 0.2" in Page(undrawn_html(results)).text


@pytest.mark.parametrize(
    ("keys", "frame", "cause"),
    [
        ({"positive": "0"}, scored(99, 1), "the positive class is '0' here, and was '1'"),
        (KEYS, BEFORE, "these very rows"),
        ({"compare": {"previous": "old"}}, scored(99), "both named 'previous'"),
        ({"gates": [{"metric": "recall", "beats": "previous"}]}, scored(99, 1), "were made at the threshold of 0.4"),
        ({"score_type": "ranking", "gates": "psi <= 0.1"}, scored(99, 1), "differ in “score_type”"),
        ({"previous": ROOT / "tests/formats/1/diabetes-progression"}, scored(99), "is of a regression task"),
    ],
)
def test_what_is_not_comparable_is_refused(earlier, keys, frame, cause):
    assert cause in refusal(BINARY | {"previous": earlier} | keys, frame)


def test_errors_in_another_unit_are_not_compared_but_a_share_is(tmp_path):
    regression(measured(80), unit="kWh").write(tmp_path, "json")
    results = regression(measured(80, 1), unit="MWh", previous=tmp_path)
    assert {"mae", "rmse", "psi"} <= results.previous.not_compared.keys()
    assert [key for key in ("mae", "mape") if results.difference(key, against="previous")] == ["mape"]


def test_the_same_cases_and_a_later_period_are_said(earlier):
    keys = {"previous": earlier, "data": {"evaluation": {"period": "Q4 2024"}}}
    verdict = binary(BEFORE.assign(p=BEFORE.old), **keys).summary.verdict
    assert "scored the same cases" in verdict
    assert "runs backwards in time" in verdict


def test_a_version_1_pdf_gives_changes_and_psi_from_its_curves():
    kept, loans = ROOT / "tests/formats/1/loan-default", pd.read_csv(ROOT / "examples/loan-default/predictions.csv")
    then = load(kept)
    truth, score = (loans[then.setup.columns[key]] for key in ("truth", "score"))
    frame = pd.DataFrame({"y": truth, "p": score**0.97})[::2]
    results = binary(frame, positive=then.setup.positive, previous=kept / "report.pdf")
    edges = ScoreBands.of(results, "previous").upper[:-1]
    assert len(edges) == 9
    assert results.value("psi") == pytest.approx(textbook_psi(score, frame.p, edges))
    assert results.value("brier", model="previous") == then.value("brier")


def test_clusters_and_the_level_of_the_earlier_report_are_allowed_for(tmp_path):
    frame, widths = measured(100).loc[np.repeat(range(100), 8)].rename_axis("who").reset_index(), []
    for keys in ({"count": "one"}, {"count": "one", "intervals": 0.8}, {"cluster": "who"}):
        regression(frame.assign(one=1), **keys).write(folder := tmp_path / str(len(widths)), "json")
        results = regression(measured(3000, 1), previous=folder)
        widths.append([width(results.difference("mae", against="previous")), width(results.estimate("psi"))])
    assert widths[1] == pytest.approx(widths[0], rel=0.03)
    assert (np.array(widths[2]) > [2, 1.2] * np.array(widths[0])).all()


def test_a_weight_of_two_moves_the_deciles_as_two_rows_do(earlier):
    frame = decayed(600)
    weighted = binary(frame, weight="w", previous=earlier).value("psi")
    assert weighted == pytest.approx(textbook_psi(BEFORE.p, frame.p.repeat(frame.w)))


def test_verify_notices_that_the_earlier_report_has_changed(command, tmp_path):
    regression(measured(80)).write("q1", "json")
    measured(80, 1).to_csv("p.csv", index=False)
    card = "{name: T, task: regression, predictions: p.csv, truth: y, prediction: p, previous: q1}"
    (tmp_path / "card.yaml").write_text(card)
    assert command("report", "card.yaml", "--out", "q2", "--format", "json,md,xlsx").exit_code == 0
    assert command("verify", "q2", "--inputs", "card.yaml").exit_code == 0
    regression(measured(80, 2)).write("q1", "json")
    assert "is not the previous report file" in command("verify", "q2", "--inputs", "card.yaml").output
