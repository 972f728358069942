"""A quick part of the study under simulations/: intervals hold the truth, are not wide, and raise few false alarms."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import METRICS, ROOT, binary, measured, regression, scored

from simulations import alarms, coverage, training

DATASETS = 100
PROMISED, FALSE_ALARMS, WIDEST = 0.93, 0.05, 1.15


def could_be(share, datasets, promised, alternative, tests=1):
    """Whether the promise is within simulation error."""
    return stats.binomtest(round(share * datasets), int(datasets), promised, alternative).pvalue > 0.01 / tests


@pytest.mark.parametrize(
    "name",
    [
        "Binary, 300 rows",
        "Binary, 1,000 rows, uneven weights",
        "Binary, 30 clusters of 25",
        "Regression, 1,000 rows, skewed errors",
        "Regression, 30 clusters of 25",
        "Regression, 5 series of 441 days",
        "Multiclass, 1,000 rows, 4 classes",
        "Forecast, 400 series of 8 steps",
        "Pairwise, 1,000 rows",
    ],
)
def test_intervals_and_differences_cover_the_truth(name):
    cells = coverage.measure(name, DATASETS, population=300_000)
    assert len(cells) > 15
    assert cells.coverage.mean() > 0.92
    assert cells.width.median() < (1.6 if "days" in name else 1.3)
    for cell in cells[cells.approximate < 0.5].itertuples():
        assert could_be(cell.coverage, cell.datasets, PROMISED, "less", len(cells)), cell


def test_the_study_can_fail_as_it_does_for_the_row_bootstrap_on_clusters():
    cells = coverage.measure("Regression, 30 clusters of 25", 30, bootstrapped=30, population=300_000)
    assert cells.row_bootstrap.mean() < 0.75


@pytest.mark.parametrize("experiment", [training.seeds, training.chosen_threshold])
def test_intervals_that_involve_fitting_cover_the_truth(experiment):
    for cell in training.measure(experiment, 60).itertuples():
        assert could_be(cell.coverage, cell.datasets, PROMISED, "less")


QUICK = [t for t in alarms.TRIALS if not (t.world.name.startswith("Binary") and t.makes_claim is alarms.flags_a_group)]


@pytest.mark.parametrize("trial", QUICK, ids=lambda trial: f"{trial.claim}: {trial.world.name}")
def test_false_claims_are_rare_and_true_ones_are_made(trial):
    if trial.is_true:
        assert alarms.rate(trial, 3) == 1
    else:
        assert could_be(alarms.rate(trial, 15), 15, FALSE_ALARMS, "greater")


def test_the_published_figures_keep_the_promises():
    cells, claims = (pd.read_csv(ROOT / f"simulations/figures/{name}.csv") for name in ("coverage", "alarms"))
    assert list(cells.job.unique()) == list(coverage.WORLDS)
    # The last two are among the intervals that involve fitting.
    assert set(METRICS) - set(cells.metric.str.split().str[0]) == {"max_error", "mean_prediction", "temperature"}
    firm = cells[cells.approximate < 0.5]
    for cell in firm.itertuples():
        assert could_be(cell.coverage, cell.datasets, PROMISED, "less"), cell
    # A standard deviation from n datasets has a relative error of 1 / sqrt(2n).
    large = firm[firm.job.isin(coverage.LARGE_AND_INDEPENDENT)]
    assert not (large.width > WIDEST * (1 + 2 / np.sqrt(2 * large.datasets))).any()
    for claim in claims[~claims.is_true].itertuples():
        assert could_be(claim.rate, claim.datasets, FALSE_ALARMS, "greater"), claim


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
