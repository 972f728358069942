"""A short, seeded check that intervals hold the truth, are no wider than they need be, and raise few false alarms."""

import numpy as np
import pytest
from scipy import stats
from support import binary, measured, regression, scored

DATASETS = 150


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize(
    ("run", "make", "keys"),
    [
        (binary, scored, ("roc_auc", "average_precision", "brier", "log_loss", "recall", "f1", "mcc")),
        (regression, measured, ("mae", "rmse", "median_ae", "bias", "r2", "smape")),
    ],
)
def test_intervals_and_differences_cover_the_truth(run, make, keys, weight):
    truth = run(make(400_000, seed=DATASETS))
    samples = [run(make(250, seed), weight=weight) for seed in range(DATASETS)]
    for key in keys:
        for find in (lambda r, key=key: r.estimate(key), lambda r, key=key: r.difference(key)):
            covered = sum(find(sample).low <= find(truth).value <= find(sample).high for sample in samples)
            assert stats.binomtest(covered, DATASETS, 0.95, "less").pvalue > 0.001, key


def test_intervals_on_many_rows_have_the_textbook_width():
    frame, numbers = scored(60_000, decimals=9), measured(60_000)
    losses = {
        "brier": (binary(frame), (frame.p - frame.y) ** 2),
        "log_loss": (binary(frame), -np.log(np.where(frame.y, frame.p, 1 - frame.p))),
        "mae": (regression(numbers), (numbers.p - numbers.y).abs()),
    }
    for key, (results, per_row) in losses.items():
        estimate = results.estimate(key)
        assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * stats.sem(per_row), rel=0.12), key


def test_a_few_certain_misses_among_many_rows_widen_log_loss():
    frame = scored(60_000, decimals=9)
    frame.loc[:299, ["y", "p"]] = 1, 0
    per_row = -np.log(np.where(frame.y, frame.p, 1 - frame.p).clip(1e-15))
    estimate = binary(frame).estimate("log_loss")
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * stats.sem(per_row), rel=0.12)


def test_a_useless_model_with_rare_positives_seldom_beats_guessing():
    wins = 0
    for seed in range(60):
        frame = scored(600, seed, centre=-5).assign(p=np.random.default_rng([1, seed]).random(600))
        wins += binary(frame, score_type="ranking").difference("average_precision").verdict == "better"
    assert wins <= 3


def test_groups_that_do_not_differ_are_seldom_flagged():
    alarms = 0
    for seed in range(60):
        frame = measured(900, seed).assign(g=np.random.default_rng(seed).integers(30, size=900))
        alarms += any(gap.flagged for gap in regression(frame, groups=["g"]).gaps)
    assert alarms <= 6
