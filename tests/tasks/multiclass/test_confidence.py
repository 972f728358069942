"""Answering only when sure, and temperature scaling."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn import metrics as sk
from support import codes, task
from tasks.multiclass.made_up import classified, multiclass

from evalsheet.results.classifiers import RecalibrationMap


def test_the_threshold_table_is_accuracy_against_the_share_answered():
    frame = classified().assign(sure=lambda f: f.filter(like="p_").max(axis=1))
    results, kept = (
        task("multiclass", frame, truth="y", prediction="said", confidence="sure", threshold=[0.8]),
        frame[frame.sure >= 0.8],
    )
    assert results.value("answered_rate", at={"threshold": 0.8}) == pytest.approx(len(kept) / len(frame))
    assert results.value("accuracy", at={"threshold": 0.8}) == pytest.approx(sk.accuracy_score(kept.y, kept.said))
    assert results.value("ece") == pytest.approx(multiclass(frame).value("ece"))


def test_temperature_minimises_the_log_loss_of_the_validation_rows():
    frame = classified(2000, sharpness=2).assign(part=["validation", "test"] * 1000)

    def loss(temperature, rows):
        return sk.log_loss(rows.y, softmax(np.log(rows.filter(like="p_")) / temperature, 1))

    results, best = multiclass(frame, split="part"), minimize_scalar(loss, bounds=(0.5, 5), args=(frame[::2],)).x
    assert results.value("temperature", model="model+temperature") == pytest.approx(best, rel=1e-4)
    assert results.value("log_loss", model="model+temperature") == pytest.approx(loss(best, frame[1::2]), rel=1e-4)
    assert "miscalibrated" in codes(results)
    assert RecalibrationMap.of(multiclass(frame), "model+temperature").cross_fitted


def test_a_cut_off_of_zero_answers_every_case_for_certain():
    answered = multiclass(classified()).estimate("answered_rate", at={"threshold": 0})
    assert (answered.low, answered.value, answered.high) == (1, 1, 1)
