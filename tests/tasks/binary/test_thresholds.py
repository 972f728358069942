"""The threshold table, the curves and other base rates."""

import numpy as np
import pytest
from charts import undrawn_html
from sklearn import metrics as sk
from support import COSTS, Page, binary, from_counts, labelled, scored

from evalsheet.results import CROSS_FITTED
from evalsheet.tasks.binary.series import RankingCurves, ThresholdTable


def table(results):
    return ThresholdTable.of(results).threshold


def test_the_cards_table_and_the_operating_threshold_each_get_a_row():
    frame = scored(decimals=1)
    results = binary(frame, threshold={"value": 0.3, "table": [0.7, 0.2]})
    assert table(results) == [0.2, 0.3, 0.7]
    for threshold in table(results):
        assert results.value("fn", at={"threshold": threshold}) == ((frame.p < threshold) & (frame.y == 1)).sum()
    for key in ("recall", "mcc"):
        assert results.estimate(key, at={"threshold": 0.3}).model_copy(update={"at": {}}) == results.estimate(key)


@pytest.mark.parametrize(
    ("scale", "score_type"), [(1, "probability"), (0.001, "probability"), (850, "ranking"), (1e-9, "ranking")]
)
def test_the_default_grid_spans_the_scores_in_round_numbers(scale, score_type):
    results = binary(scored(2000, decimals=9).assign(p=lambda f: f.p * scale), score_type=score_type)
    recalls = [results.value("recall", at={"threshold": threshold}) for threshold in table(results)]
    assert 6 <= len(recalls) <= 15
    assert (max(recalls) > 0.9, min(recalls) < 0.2) == (True, True)
    assert all(float(f"{threshold:.3g}") == threshold for threshold in table(results))


@pytest.mark.parametrize("seed", range(4))
def test_the_cheapest_threshold_is_the_cheapest_of_all(seed):
    frame = scored(seed=seed)
    results = binary(frame, threshold={"costs": COSTS})
    least = min((5 * (frame.y * (frame.p < t)) + (1 - frame.y) * (frame.p >= t)).mean() for t in frame.p)
    cheapest = ThresholdTable.of(results).cheapest
    assert results.value("cost", at={"threshold": cheapest}) == pytest.approx(1000 * least)


def test_a_cheaper_threshold_outside_the_cards_table_is_reported():
    found = ThresholdTable.of(binary(scored(), threshold={"table": [0.7], "costs": COSTS}))
    assert found.cheapest == 0.5
    assert found.cheapest_unlisted < 0.4


def test_a_ranking_score_without_a_threshold_gets_only_the_table():
    results = binary(scored(), score_type="ranking")
    assert [results.estimate(key) for key in ("recall", "brier", "ece", "net_benefit")] == [None] * 4
    assert results.value("recall", at={"threshold": table(results)[0]}) > 0.9


def test_labels_drive_the_decisions_unless_a_threshold_is_set():
    frame = scored().assign(said=lambda f: f.old > 0.5)
    by_labels, by_scores = binary(frame, prediction="said"), binary(frame, prediction="said", threshold=0.5)
    assert (by_labels.value("flag_rate"), by_scores.value("flag_rate")) == (frame.said.mean(), (frame.p >= 0.5).mean())
    assert f"differ on {(frame.said != (frame.p >= 0.5)).sum()} rows" in by_labels.setup.notes[0]


def test_a_logit_threshold_is_on_the_logit_scale():
    frame = {"y": [0, 0, 1, 1], "p": [-3, 0.2, 0.7, 900]}
    assert binary(frame, score_type="logit").value("fp") == 1
    assert binary(frame, score_type="logit", threshold=0.5).value("fp") == 0


def test_a_99_percent_test_is_wrong_91_times_in_100_at_one_in_a_thousand():
    results = labelled(from_counts(tp=99, fp=1, fn=1, tn=99), prevalence=[0.001])
    precision = results.estimate("precision", at={"prevalence": 0.001})
    assert precision.value == pytest.approx(0.00099 / (0.00099 + 0.00999))
    assert precision.low < 0.03
    assert results.value("precision", model="baseline", at={"prevalence": 0.001}) == pytest.approx(0.001)


def test_the_curves_are_scikit_learns_thinned():
    frame = scored(20_000, decimals=9)
    curves = RankingCurves.of(binary(frame))
    fpr, recall, _ = sk.roc_curve(frame.y, frame.p, drop_intermediate=False)
    assert set(zip(np.round(curves.fpr, 9), np.round(curves.recall, 9), strict=True)) <= set(
        zip(fpr.round(9), recall.round(9), strict=True)
    )
    assert sk.auc(curves.fpr, curves.recall) == pytest.approx(sk.auc(fpr, recall), abs=5e-4)
    assert len(curves.fpr) < 200


@pytest.mark.parametrize(("in_use", "saves"), [(0.167, False), (0.8, True)])
def test_the_cheapest_threshold_is_offered_only_if_it_saves_on_other_rows(in_use, saves):
    results = binary(scored(), threshold={"value": in_use, "costs": COSTS})
    held_out = results.value("cost", model=CROSS_FITTED, at={"threshold": ThresholdTable.of(results).picked})
    text = Page(undrawn_html(results)).text
    assert (held_out < results.value("cost")) == saves
    assert ("Try it on others first" in text, "no reason to change" in text) == (saves, not saves)
