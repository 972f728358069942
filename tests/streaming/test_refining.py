"""Figures that rest on where the rows are cut are those in memory, to a hundredth of the interval's half-width."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from evalsheet.metrics.classes import ANSWERED
from evalsheet.streaming import closer, layout, merging, sketch
from evalsheet.tasks.binary.series import GainsTable
from tests.streaming.batched import MULTICLASS, NUMBERS, ROWS, SCORES, Shipped, in_memory, rows, streamed
from tests.support import BINARY, width

SHIFT = {"split": "part", "shift": {"column": "site", "reference": "home"}}
AT_CUTS = {"ece", "mce", "ks", "median_ae", "psi", "recall", "precision", "lift", "average_precision"}
CARDS = {
    "groups": BINARY | {"groups": ["g", "site"], "compare": {"old": "old"}, "threshold": {"top": 0.07}},
    "weights": BINARY | {"groups": "g", "weight": "w", "headline": "ece", "compare": {"old": "old"}},
    "a target": BINARY | SHIFT | {"groups": "g", "threshold": {"target": {"recall": 0.8}}},
    "turned": BINARY | {"score": "safety", "higher_means": "negative", "groups": "site", "headline": "ks"},
    "median": NUMBERS | SHIFT | {"groups": "g", "compare": {"old": "other"}, "headline": "median_ae"},
    "periods": NUMBERS | {"time": "day", "headline": "median_ae", "baseline": {"value": 43}},
    "scores": SCORES | SHIFT,
    "classes": MULTICLASS | {"groups": ["g", "site"]},
}


@pytest.fixture(autouse=True)
def _as_if_large(monkeypatch):
    monkeypatch.setattr(sketch, "KEPT", 1024)
    monkeypatch.setattr(merging, "FEWEST_PIECES", 3000)


def at_cuts(results):
    """Those of fitted maps and constants are left out, since the fits themselves may differ."""
    is_fitted = results.settings.task == "regression" and results.settings.baseline.value is None
    return {
        (type(each), each.identity, getattr(each, "against", None)): each
        for each in (*results.estimates, *results.differences, *results.gaps, *results.contrasts)
        if each.metric in AT_CUTS and each.low != each.high and "+" not in each.model and "threshold" not in each.at
        if not (is_fitted and "baseline" in (each.model, getattr(each, "against", None)))
    }


def assert_near(found, expected):
    ours, theirs = at_cuts(found), at_cuts(expected)
    assert theirs
    assert ours.keys() >= theirs.keys()
    errors = {key: 2 * abs(ours[key].value - record.value) / width(record) for key, record in theirs.items()}
    assert {key: error for key, error in errors.items() if error > 0.01} == {}


@pytest.mark.parametrize("name", CARDS)
def test_every_slice_is_cut_where_it_is_in_memory(name):
    frame = rows().assign(safety=1 - rows().p)
    assert_near(streamed(CARDS[name], frame), in_memory(CARDS[name], frame))


def test_a_design_too_large_for_one_closer_look_takes_more_and_the_order_of_the_rows_does_not_matter(monkeypatch):
    monkeypatch.setattr(layout, "USUAL_CELLS", 1000)
    monkeypatch.setattr(closer, "USUAL_PARTS", 2000)
    jobs, run = [], Shipped.run
    monkeypatch.setattr(Shipped, "run", lambda self, job, request: run(self, jobs.append(job) or job, request))
    found = streamed(CARDS["classes"], rows())
    assert sum(isinstance(job, closer.CloserLook) for job in jobs) > 1
    assert_near(found, in_memory(CARDS["classes"], rows()))
    shuffled = streamed(CARDS["classes"], rows().sort_values("sure"), 900)
    assert [each.value for each in shuffled.estimates] == pytest.approx([each.value for each in found.estimates])


def test_few_distinct_scores_take_no_further_pass(monkeypatch):
    monkeypatch.delattr(closer.CloserLook, "tally")
    frame = rows().assign(p=rows().p.round(2))
    assert_near(streamed(BINARY, frame), in_memory(BINARY, frame))


def test_rounded_scores_that_share_a_cell_still_tie(monkeypatch):
    monkeypatch.undo()
    rng = np.random.default_rng(0)
    points = rng.normal(size=400_000).round(3)
    frame = pd.DataFrame({"y": (rng.random(len(points)) < expit(2 * points)).astype(int), "p": points})
    card = BINARY | {"score_type": "ranking"}
    assert_near(streamed(card, frame, 100_000), in_memory(card, frame))


def test_the_order_inside_a_cell_is_close_enough_to_tell_two_similar_models_apart():
    rng = np.random.default_rng(0)
    log_odds, groups = rng.normal(-1, 1.5, 300_000), np.repeat(["few", "many"], [300, 299_700])
    truth, old = rng.random(len(groups)) < expit(log_odds), expit(log_odds + rng.normal(0, 0.02, len(groups)))
    frame = pd.DataFrame({"y": truth * 1, "p": expit(log_odds), "old": old, "g": groups})
    card = BINARY | {"groups": "g", "compare": {"old": "old"}}
    found, expected = streamed(card, frame, 100_000), in_memory(card, frame)
    for slice in ({}, {"g": "few"}):
        ours, theirs = (each.difference("roc_auc", against="old", slice=slice) for each in (found, expected))
        assert abs(ours.value - theirs.value) <= width(ours) / 200


def test_the_thresholds_of_the_gains_table_flag_the_rows_that_it_counts():
    frame, results = rows(), streamed(BINARY | {"split": "part"}, rows())
    table, tested = GainsTable.find(results), frame[frame.part == "test"]
    assert len(table.top) > 5
    for share, threshold in zip(table.top, table.threshold, strict=True):
        assert results.value("tp", at={"top": share}) == tested.y[tested.p >= threshold].sum()


def test_confidences_that_crowd_near_one_get_cutoffs_with_exact_counts():
    frame = rows().assign(sure=1 - rows().p / 1000)
    answered = [each for each in streamed(MULTICLASS, frame).estimates if each.metric == ANSWERED.key]
    assert len(answered) > 5
    for record in answered:
        assert record.value * ROWS == pytest.approx((frame.sure >= record.at["threshold"]).sum())


def test_the_scores_are_counted_exactly_in_an_earlier_reports_bands(tmp_path):
    earlier, later = rows()[:5000], rows()[5000:]
    streamed(BINARY, earlier).write(tmp_path / "streamed", "json")
    in_memory(BINARY, earlier).write(tmp_path / "whole", "json")
    found = streamed(BINARY | {"previous": str(tmp_path / "streamed")}, later)
    assert found.value("psi") == pytest.approx(
        in_memory(BINARY | {"previous": str(tmp_path / "whole")}, later).value("psi")
    )


def test_cross_fitting_gives_no_credit_for_fitting_the_same_rows():
    rng = np.random.default_rng(0)
    chances = rng.random(200_000)
    frame = pd.DataFrame({"p": chances, "y": (rng.random(len(chances)) < chances).astype(int)})
    results = streamed(BINARY, frame, 100_000)
    assert results.difference("brier", model="model+isotonic", against="model").value > 0
    assert not results.estimate("ece", model="model+isotonic")
    assert any("error after recalibration" in each.topic for each in results.skipped)
