"""What each chart plots, against figures worked out from the rows."""

import numpy as np
import pytest
from charts import plotted
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from support import COSTS, binary, scored

from evalsheet.tasks.binary.sections import SECTIONS
from evalsheet.tasks.binary.sections.additions import ADDITIONS

# The scores are too high, so that the reliability diagram is not its own mirror image.
ROWS = scored(1500).assign(p=lambda frame: (frame.p**0.5).round(3))
FLAGGED = ROWS.p >= 0.6
RECALL, FPR, PRECISION = FLAGGED[ROWS.y == 1].mean(), FLAGGED[ROWS.y == 0].mean(), ROWS.y[FLAGGED].mean()


@pytest.fixture(scope="module")
def charts():
    results = binary(
        ROWS,
        threshold={"value": 0.6, "costs": COSTS},
        prevalence=[0.01],
        compare=["old"],
        calibration={"bins": 5, "strategy": "uniform"},
        min_group=1,
        report={"full": True},
    )
    sections = plotted(lambda: [section(results) for section in SECTIONS.values()])
    return sections | plotted(ADDITIONS.rival_charts, results, ["old"])


def counts_at(thresholds):
    """True and false positives, each as a share of all the rows."""
    flags = ROWS.p.to_numpy() >= np.array(thresholds)[:, None]
    return (flags & (ROWS.y.to_numpy() == 1)).mean(1), (flags & (ROWS.y.to_numpy() == 0)).mean(1)


def points(x, y):
    return set(zip(np.round(x, 9), np.round(y, 9), strict=True))


def band_holds(chart, x, y):
    return chart.axes.collections[0].get_paths()[0].contains_point((x, y))


@pytest.mark.parametrize(
    ("title", "line", "column"),
    [("ROC curve", "Model", "p"), ("ROC curves, by model", "Model", "p"), ("ROC curves, by model", "old", "old")],
)
def test_the_roc_curve_is_recall_against_the_false_alarm_rate(charts, title, line, column):
    fpr, recall, _ = sk.roc_curve(ROWS.y, ROWS[column], drop_intermediate=False)
    x, y = charts[title].line(line)
    assert charts[title].labels == ("False alarm rate", "Recall")
    assert points(x, y) <= points(fpr, recall)
    assert sk.auc(x, y) == pytest.approx(sk.auc(fpr, recall), abs=0.002)


@pytest.mark.parametrize(
    ("title", "line", "column"),
    [
        ("Precision against recall", "Model", "p"),
        ("Precision against recall, by model", "Model", "p"),
        ("Precision against recall, by model", "old", "old"),
    ],
)
def test_the_precision_recall_curve_falls_to_the_base_rate(charts, title, line, column):
    x, y = charts[title].line(line)
    assert charts[title].labels == ("Recall", "Precision")
    assert (x[0], x[-1], y[-1]) == pytest.approx((0, 1, ROWS.y.mean()))
    assert sk.auc(x, y) == pytest.approx(sk.average_precision_score(ROWS.y, ROWS[column]), abs=0.01)


@pytest.mark.parametrize(
    ("title", "x", "y"), [("ROC curve", FPR, RECALL), ("Precision against recall", RECALL, PRECISION)]
)
def test_the_threshold_in_use_is_marked_inside_each_curves_band(charts, title, x, y):
    assert np.ravel(charts[title].line("In use")) == pytest.approx([x, y])
    assert band_holds(charts[title], x, y)


@pytest.mark.parametrize(("label", "outcome"), [("Negative cases", 0), ("Positive cases", 1)])
def test_the_histogram_has_each_outcomes_own_scores(charts, label, outcome):
    [bars] = [patch.get_data() for patch in charts["Scores by outcome"].axes.patches if patch.get_label() == label]
    scores = ROWS.p[ROWS.y == outcome]
    shares = np.histogram(scores, bars.edges)[0] / len(scores)
    assert bars.values * np.diff(bars.edges) / 0.04 == pytest.approx(shares)


def test_the_confusion_matrix_has_the_truth_down_and_the_decision_across(charts):
    texts = charts["Confusion matrix"].texts
    drawn = [[int(texts[x + 0.5, y + 0.5].replace(",", "")) for x in (0, 1)] for y in (0, 1)]
    assert drawn == sk.confusion_matrix(ROWS.y, FLAGGED, labels=[1, 0]).tolist()
    assert (texts[0.5, -0.06], texts[-0.05, 0.5]) == ("Flagged", "Really\npositive")


def test_the_rates_are_those_at_each_threshold(charts):
    chart = charts["Rates against the threshold"]
    thresholds, recall = chart.line("Recall")
    caught, false_alarms = counts_at(thresholds)
    assert recall == pytest.approx(caught / ROWS.y.mean())
    assert chart.line("Precision")[1] == pytest.approx(caught / (caught + false_alarms))
    assert chart.line("False alarm rate")[1] == pytest.approx(false_alarms / (1 - ROWS.y.mean()))
    assert chart.line("In use: 0.6")[0] == [0.6]


def test_the_cost_curve_is_marked_at_its_lowest(charts):
    chart = charts["Cost against the threshold"]
    thresholds, costs = chart.line("Model")
    caught, false_alarms = counts_at(thresholds)
    assert costs == pytest.approx(1000 * (5 * (ROWS.y.mean() - caught) + false_alarms))
    assert chart.line("Flagging everything")[1] == pytest.approx([1000 * (1 - ROWS.y.mean())] * 2)
    cheapest = thresholds[np.argmin(costs)]
    assert np.ravel(chart.line(f"Cheapest: {cheapest}")) == pytest.approx([cheapest, min(costs)])


def test_the_decision_curve_is_net_benefit_against_the_risk(charts):
    risks, benefit = np.array(charts["Decision curve"].line("Model"))
    caught, false_alarms = counts_at(risks)
    assert benefit == pytest.approx(caught - false_alarms * risks / (1 - risks))
    risks, benefit = np.array(charts["Decision curve"].line("Flagging everything"))
    assert benefit == pytest.approx(ROWS.y.mean() - (1 - ROWS.y.mean()) * risks / (1 - risks))


def test_the_reliability_diagram_is_the_true_rate_against_the_probability(charts):
    observed, predicted = calibration_curve(ROWS.y, ROWS.p, n_bins=5)
    assert charts["Reliability"].labels == ("Predicted probability", "Share that were positive")
    assert np.array(charts["Reliability"].line("Model")) == pytest.approx(np.array([predicted, observed]))
    for (low, high), x, y in zip(charts["Reliability"].segments, predicted, observed, strict=True):
        assert low[0] == high[0] == pytest.approx(x)
        assert low[1] <= y <= high[1]
    sizes = np.bincount(np.searchsorted(np.linspace(0, 1, 6)[1:-1], ROWS.p))
    assert [bar.get_height() for bar in charts["Rows in each bin"].axes.patches] == sizes.tolist()


def test_recalibration_moves_each_bin_sideways_towards_the_diagonal(charts):
    before, after = (np.array(charts["Reliability, after recalibration"].line(name)) for name in ("As it is", "Platt"))
    assert before.tolist() == list(charts["Reliability"].line("Model"))
    assert after[1] == pytest.approx(before[1])
    assert np.abs(after[0] - after[1]).max() < np.abs(before[0] - before[1]).max() / 3


def test_precision_at_other_base_rates_follows_bayes_rule(charts):
    chart = charts["Precision against the base rate"]
    for line in ("Model, with its likely range", "The card’s base rates", "These rows"):
        rates, precision = np.array(chart.line(line))
        assert precision == pytest.approx(rates * RECALL / (rates * RECALL + (1 - rates) * FPR))
    assert band_holds(chart, ROWS.y.mean(), PRECISION)
