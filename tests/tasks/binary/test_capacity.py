"""Top shares, the gains table and scores that run the other way."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted, undrawn_html
from sklearn import metrics as sk
from support import BINARY, COSTS, Page, binary, codes, numbers, refusal, scored, width

from evalsheet.documents.html import in_full
from evalsheet.tasks.binary.sections.gains import gains
from evalsheet.tasks.binary.sections.ranking import ranking
from evalsheet.tasks.binary.series import GainsTable, ScoreHistogram, ThresholdCurves, ThresholdTable

FRAME = scored(2000, decimals=9)
POINTS = FRAME.assign(p=(700 - 100 * FRAME.p).round(), old=(700 - 100 * FRAME.old).round())
SAFER = {"score_type": "ranking", "higher_means": "negative"}


def flags_of(scores, flagged):
    """The chance of being among the highest, over every way to break the ties."""
    first, last = (scores.rank(method=method, ascending=False) for method in ("min", "max"))
    return ((flagged - first + 1) / (last - first + 1)).clip(0, 1)


@pytest.fixture(scope="module")
def at_capacity():
    gates = [{"metric": "recall", "at": {"top": 0.25}, "at_least": 0.1, "in_each": "g"}]
    return binary(POINTS, **SAFER, threshold={"top": "10%", "costs": COSTS}, compare=["old"], groups=["g"], gates=gates)


def test_each_model_flags_its_own_top_share_and_ties_share_the_cut(at_capacity):
    for model, column in (("model", "p"), ("old", "old")):
        flags = flags_of(-POINTS[column], 200)
        assert (flags % 1 > 0).any()
        # scikit-learn takes a part of a flag as two rows, weighted by their shares.
        both = np.tile(POINTS.y, 2), np.repeat([1, 0], 2000)
        for key, score in (("recall", sk.recall_score), ("precision", sk.precision_score), ("f1", sk.f1_score)):
            expected = score(*both, sample_weight=np.append(flags, 1 - flags))
            assert at_capacity.value(key, model=model) == pytest.approx(expected)
        rate = at_capacity.estimate("flag_rate", model=model)
        assert (rate.low, rate.value, rate.high) == pytest.approx((0.1, 0.1, 0.1))
    assert at_capacity.value("recall", model="baseline") == pytest.approx(0.1)
    assert at_capacity.estimate("f1", model="baseline").rule == "flagging just as many at random"
    assert at_capacity.summary.detail.startswith("Flagging the lowest-scoring 10% of cases, it catches")
    assert f"of positive cases, against {at_capacity.value('recall', model='old'):.0%}." in str(at_capacity)


def test_groups_and_their_gates_are_judged_under_the_one_cut(at_capacity):
    by_group = flags_of(-POINTS.p, 200).groupby(POINTS.g).mean()
    assert {g: at_capacity.estimate("flag_rate", slice={"g": g}).value for g in "abc"} == pytest.approx(dict(by_group))
    recalls = flags_of(-POINTS.p, 500)[POINTS.y == 1].groupby(POINTS.g).mean()
    assert at_capacity.gates[0].value == pytest.approx(recalls.min())


def test_intervals_are_as_wide_as_a_bootstrap_that_cuts_each_sample_again():
    frame = FRAME.assign(g=np.where(FRAME.index % 5, "most", "few"))
    results = binary(frame, threshold={"top": 0.3}, compare=["old"], groups=["g"])
    samples = np.random.default_rng(0).integers(2000, size=(500, 2000))
    truth, most, ours, theirs = (each.to_numpy()[samples] for each in (frame.y, frame.g == "most", frame.p, frame.old))
    ours, theirs = (each > np.quantile(each, 0.7, axis=1, keepdims=True) for each in (ours, theirs))
    for record, values in (
        (results.estimate("recall"), (ours * truth).sum(1) / truth.sum(1)),
        (results.estimate("fpr"), (ours * (1 - truth)).sum(1) / (1 - truth).sum(1)),
        (results.estimate("flag_rate", slice={"g": "most"}), (ours * most).sum(1) / most.sum(1)),
        (results.difference("recall", against="old"), (ours * truth - theirs * truth).sum(1) / truth.sum(1)),
    ):
        assert width(record) == pytest.approx(2 * 1.96 * values.std(), rel=0.13), record.metric


@pytest.mark.parametrize("key", ["run", "shift", "split"])
def test_each_run_set_and_part_has_its_own_top_share(key):
    frame = FRAME[:600].assign(k=["test", "train"] * 300)
    frame.loc[frame.k == "train", "p"] /= 10
    value = {"column": "k", "reference": "test"} if key == "shift" else "k"
    results = binary(frame, threshold={"top": 0.2}, **{key: value})
    for name, part in frame.groupby("k"):
        found = results.estimate("recall", slice={"k": name}) or results.estimate("recall")
        assert found.value == pytest.approx(part.nlargest(60, "p").y.sum() / part.y.sum())


def test_a_weight_counts_as_that_many_rows():
    frame = FRAME[:300]
    weighted = binary(frame, threshold={"top": 0.15}, weight="w")
    repeated = frame.loc[frame.index.repeat(frame.w)].reset_index()
    flags = flags_of(repeated.p, np.ceil((len(repeated) - 1) * 0.15))
    assert weighted.value("recall") == pytest.approx(flags[repeated.y == 1].mean())


def test_a_single_row_leaves_nothing_to_flag_and_still_renders():
    results = binary(FRAME[:1].assign(y=1), positive=1, threshold={"top": 0.1})
    assert "The model flags nothing" in Page(undrawn_html(results)).text


def test_the_gains_table_has_every_tenth_and_its_threshold():
    results = binary(FRAME, threshold={"value": "none", "costs": COSTS})
    table = GainsTable.of(results)
    assert {0.01, 0.05, 0.1, 0.5, 0.9} <= set(table.top)
    for share, threshold in zip(table.top, table.threshold, strict=True):
        flagged = FRAME.p >= threshold
        tn, fp, fn, tp = sk.confusion_matrix(FRAME.y, flagged).ravel()
        expected = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "flag_rate": share, "cost": (5 * fn + fp) / 2}
        expected["lift"] = FRAME.y[flagged].mean() / FRAME.y.mean()
        assert {key: results.value(key, at={"top": share}) for key in expected} == pytest.approx(expected)
    assert results.estimate("recall") is None
    assert not {"gini", "ks", "lift"} & set(results.setup.metrics)
    assert (
        "Nobody has set a score at which to act, so misses and false alarms cannot be counted."
        in results.summary.verdict
    )


@pytest.mark.parametrize(("rows", "decimals"), [(157, 9), (700, 2), (1503, 3), (1503, 1)])
def test_no_subtraction_among_the_gains_and_the_other_tables_leaves_a_few_rows(rows, decimals):
    frame = scored(rows, decimals=decimals)
    results, sizes = binary(frame), {0, rows}
    for record in (e for e in results.estimates if e.metric == "flag_rate" and e.model == "model"):
        flags = flags_of(frame.p, round(record.value * rows))
        # A part of a flag shows the outcomes on both sides of its tie.
        sizes |= {int((flags > 0).sum()), int((flags == 1).sum())}
    assert len(GainsTable.of(results).top) >= 6
    assert np.diff(sorted(sizes)).min() >= 10


def test_the_gains_curve_passes_through_the_table(at_capacity):
    chart = plotted(gains, at_capacity)["Gains curve"]
    for model, label in (("model", "Model"), ("old", "old")):
        recall = at_capacity.value("recall", model=model, at={"top": 0.5})
        assert np.interp(0.5, *chart.line(label)) == pytest.approx(recall)
    assert chart.line("In use") == ([pytest.approx(0.1)], [at_capacity.value("recall")])
    assert "Recall at equal capacity" in Page(undrawn_html(at_capacity)).text


def test_gini_is_tested_as_the_auc_is_and_a_useless_ks_beats_nothing(at_capacity):
    gini, auc = (at_capacity.difference(key, against="old") for key in ("gini", "roc_auc"))
    assert (gini.low, gini.p_value) == pytest.approx((2 * auc.low, auc.p_value))
    useless = binary(FRAME[:400].assign(y=FRAME.y[400:800].to_numpy()), headline="ks")
    assert useless.value("ks") > 0
    assert (useless.estimate("ks").low, useless.difference("ks").verdict) == (0, "cannot tell")


def test_points_are_flagged_at_or_under_the_threshold_and_shown_as_they_are():
    gate = {"metric": "recall", "at": {"threshold": 640}, "at_least": 0.1, "in_each": "g"}
    threshold = {"value": 660, "table": [640, 680], "costs": COSTS}
    rivals = {"old": {"column": "old", "threshold": 650}, "risk": {"column": "risk", "score_type": "probability"}}
    results = binary(POINTS.assign(risk=FRAME.old), **SAFER, threshold=threshold, compare=rivals, gates=[gate])
    bad = POINTS[POINTS.y == 1]
    assert results.value("roc_auc") == pytest.approx(sk.roc_auc_score(POINTS.y, -POINTS.p))
    assert results.value("recall") == (bad.p <= 660).mean()
    assert results.value("recall", model="old") == (bad.old <= 650).mean()
    assert results.gates[0].value == (bad.p <= 640).groupby(bad.g).mean().min()
    assert (results.setup.threshold, results.setup.thresholds) == (660, {"old": 650, "risk": 0.5})
    assert "inverted_score" not in codes(results)
    assert ThresholdTable.of(results).threshold == [640, 660, 680]
    curves, histogram = ThresholdCurves.of(results), ScoreHistogram.of(results)
    assert curves.recall == pytest.approx([(bad.p <= each).mean() for each in curves.threshold])
    bins = zip(histogram.left, histogram.right, strict=True)
    assert histogram.positives == pytest.approx([bad.p.between(*ends, "right").mean() for ends in bins])
    assert plotted(ranking, in_full(results))["Scores by outcome"].line("In use: 660")[0] == [660]
    text = Page(undrawn_html(results)).text
    assert "660 or less" in text
    assert not any(f"−{points}" in text for points in (640, 650, 660, 680))


def test_the_chance_of_a_negative_gives_the_numbers_of_its_complement():
    frame = scored(300)
    usual = binary(frame, threshold=0.3, headline="gini")
    turned = binary(frame.assign(p=(1 - frame.p).round(3)), higher_means="negative", threshold=0.7, headline="gini")
    overall = {key: value for key, value in numbers(usual).items() if key[5] == "{}"}
    assert {key: value for key, value in numbers(turned).items() if key[5] == "{}"} == pytest.approx(overall)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"threshold": {"top": 5}}, "Write 5% as 0.05"),
        ({"threshold": {"top": 0.1, "value": 0.3}}, "both a value and a top"),
        ({"threshold": {"top": 0.1}, "prevalence": [0.01]}, "another base rate"),
        ({"threshold": {"top": 0.1}, "score": None, "prediction": "said"}, "needs scores"),
        ({"higher_means": "negative", "score": None, "prediction": "said"}, "needs a score"),
        ({"threshold": "none", "gates": ["accuracy >= 0.5"]}, "at several settings"),
    ],
)
def test_cards_that_contradict_themselves_are_refused(keys, words):
    assert words in refusal(BINARY | keys, pd.DataFrame(FRAME[:200].assign(said=1)))
