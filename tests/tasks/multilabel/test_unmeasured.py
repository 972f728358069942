"""Labels that were not measured on every row."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from support import (
    Page,
    refusal,
    task,
    width,
)
from tasks.multilabel.made_up import COLUMNS, as_columns, made_up

from evalsheet.documents.html import render_html
from evalsheet.tasks.multilabel.series import ThresholdsInUse


def masked(mark=np.nan, rows=400):
    truth, ours, theirs = made_up(rows)
    rng = np.random.default_rng(1)
    measured = rng.random(truth.shape) < [0.9, 0.6, 0.4]
    frame = as_columns(**{"is": np.where(measured, truth, mark), "p": ours, "old": np.where(measured, theirs, np.nan)})
    return frame.assign(w=rng.integers(1, 5, rows), g=rng.choice(["x", "y"], rows))


def on_measured_cells(frame, prefix):
    truth, chances = (frame.filter(like=like).to_numpy() for like in ("is_", prefix))
    measured, weights = truth >= 0, np.tile(frame.w.to_numpy()[:, None], 3)
    each = [(truth[at, c], chances[at, c], weights[at, c]) for c, at in enumerate(measured.T)]
    pooled = {"y_true": truth[measured], "y_pred": chances[measured] >= 0.5, "sample_weight": weights[measured]}
    exact = ((truth == (chances >= 0.5)) | ~measured).all(1)
    return {
        "micro_f1": sk.f1_score(**pooled),
        "micro_precision": sk.precision_score(**pooled, zero_division=0),
        "hamming_loss": 1 - sk.accuracy_score(**pooled),
        "accuracy": np.average(exact, weights=frame.w * measured.any(1)),
        "macro_f1": np.mean([sk.f1_score(y, p >= 0.5, sample_weight=w) for y, p, w in each]),
        "roc_auc": np.mean([sk.roc_auc_score(y, p, sample_weight=w) for y, p, w in each]),
        "average_precision": np.mean([sk.average_precision_score(y, p, sample_weight=w) for y, p, w in each]),
    }


@pytest.mark.parametrize(("mark", "keys"), [(np.nan, {"missing": "drop"}), (-1, {"ignore": -1})])
def test_each_label_is_scored_on_the_rows_that_have_it(mark, keys):
    frame = masked(mark)
    results = task("multilabel", frame, **COLUMNS | keys, weight="w", groups=["g"], compare={"old": "old_*"})
    for rows, prefix, whose in (
        (frame, "p_", {}),
        (frame, "old_", {"model": "old"}),
        (frame[frame.g == "x"], "p_", {"slice": {"g": "x"}}),
    ):
        expected = on_measured_cells(rows, prefix)
        assert {key: results.estimate(key, **whose).value for key in expected} == pytest.approx(expected)
    red = frame[frame.is_red >= 0]
    brier = results.estimate("brier", at={"class": "red"})
    assert (brier.n, brier.value) == (
        len(red),
        pytest.approx(sk.brier_score_loss(red.is_red, red.p_red, sample_weight=red.w)),
    )
    assert results.setup.n == (frame.filter(like="is_") >= 0).any(axis=1).sum()
    assert f"where it was measured: {len(red)} to" in Page(render_html(results)).text


def test_the_baselines_are_the_best_constants_on_the_measured_cells():
    frame = masked()
    results = task("multilabel", frame, **COLUMNS, missing="drop", weight="w")
    constants = [
        on_measured_cells(frame.join(as_columns(c=np.tile(labels, (len(frame), 1)))), "c_")
        for labels in product([0, 1], repeat=3)
    ]
    for key, best in (("micro_f1", max), ("macro_f1", max), ("accuracy", max), ("hamming_loss", min)):
        assert results.value(key, model="baseline") == pytest.approx(best(each[key] for each in constants))


def test_intervals_rest_on_the_measured_cells_alone():
    frame, rng = masked(rows=1000).assign(w=1), np.random.default_rng(0)
    draws = pd.DataFrame([on_measured_cells(frame.iloc[rows], "p_") for rows in rng.integers(1000, size=(80, 1000))])
    results = task("multilabel", frame, **COLUMNS, missing="drop")
    for key in ("roc_auc", "micro_f1", "hamming_loss"):
        assert width(results.estimate(key)) == pytest.approx(3.92 * draws[key].std(), rel=0.2)


def test_a_threshold_is_tuned_on_the_validation_rows_that_have_the_label():
    frame = masked(rows=1000).assign(part=["validation", "test"] * 500)
    results = task("multilabel", frame, **COLUMNS | {"threshold": {"target": "f1"}}, missing="drop", split="part")
    rows = frame[::2].dropna(subset="is_red")
    chosen = ThresholdsInUse.of(results).threshold[2]
    best = max(sk.f1_score(rows.is_red, rows.p_red >= cut) for cut in rows.p_red[rows.is_red == 1])
    assert sk.f1_score(rows.is_red, rows.p_red >= chosen) == pytest.approx(best)


def test_a_label_that_was_never_measured_is_undefined_and_moves_no_mean():
    frame = masked()
    results = task("multilabel", frame.assign(is_red=np.nan), **COLUMNS, missing="drop")
    without = task("multilabel", frame.drop(columns=["is_red", "p_red"]), **COLUMNS, missing="drop")
    for key, model in product(results.setup.metrics, ("model", "baseline")):
        assert results.value(key, model=model) == pytest.approx(without.value(key, model=model))
    assert "undefined where the label was never measured" in Page(render_html(results)).text


def test_without_the_key_a_gap_or_a_mark_stops_the_run_and_names_it():
    card = {"name": "Test", "task": "multilabel"} | COLUMNS
    assert "`missing: drop` to the card to score each label" in refusal(card, masked())
    assert "`ignore`" in refusal(card, masked(-100))
