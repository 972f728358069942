"""The tally of the rest is that of the whole less that of a part, so its rows need not be read."""

import numpy as np
import pytest
from scipy.special import expit

from evalsheet.card.decisions import Calibration
from evalsheet.card.schema import Intervals
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rest, Rows
from evalsheet.estimators.scorecard import by_subtraction
from evalsheet.metrics.calibration import ECE
from evalsheet.metrics.decisions import F1, Stakes
from evalsheet.metrics.numbers import BIAS, MAE, R2, RMSE
from evalsheet.metrics.probabilities import BRIER
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.tasks.scores.metrics import MEAN_SCORE

N = 1500
RNG = np.random.default_rng(0)
LOG_ODDS = RNG.normal(-1, 1.5, N)
TRUTH, SCORES = RNG.random(N) < expit(LOG_ODDS), expit(1.5 * LOG_ODDS).round(3)
STAKES = Stakes(beta=2, miss=5, false_alarm=1, risk=0.3)
MODEL = TwoClassPredictions(TRUTH, SCORES, "probability", 0.3, None, STAKES, Calibration())


class Unreadable(Rest):
    @property
    def index(self):
        raise AssertionError("the rows were read")


@pytest.mark.parametrize("decimals", [1, 3, 12])
def test_the_rest_by_subtraction_is_the_other_rows_to_the_last_digit_and_reads_none(decimals):
    model = TwoClassPredictions(TRUTH, expit(LOG_ODDS).round(decimals), "probability", 0.3, None, STAKES, Calibration())
    whole, metrics = Rows(np.arange(N), None, Intervals()), (ROC_AUC, AVERAGE_PRECISION, BRIER, ECE, F1)
    part, others = (whole.other(np.flatnonzero(side)) for side in (np.arange(N) % 3 == 0, np.arange(N) % 3 > 0))
    rest = Rest(whole, part)
    unreadable = Unreadable(whole, part)
    found = by_subtraction(model.on(unreadable), model.on(whole), model.on(part), metrics)
    expected = model.on(others)
    assert np.array_equal(rest.index, others.index)
    for metric in metrics:
        assert found[metric].value(metric) == expected[metric].value(metric)
        assert found[metric].interval(metric) == expected[metric].interval(metric)


def test_a_proportion_is_not_subtracted_from_a_mean():
    """The rest's items can all have as many tries where the whole's do not."""
    whole = Rows(np.arange(4), None, Intervals())
    part, passed = whole.other(np.arange(1)), np.array([True, True, False, False])
    means = (Means(each, lambda each=each: each.of(passed) * 1.0) for each in (whole, part))
    assert proportion(Rest(whole, part), passed).by_subtraction(*means).value(MEAN_SCORE) == 1 / 3


def with_a_small_group(misses=1):
    """A model of numbers, on the whole and on a twentieth of it whose truths lie far from the others."""
    rng, is_inside = np.random.default_rng(0), np.arange(40_000) % 20 == 0
    truth = rng.normal(100, 5, len(is_inside)) + 50 * is_inside
    model = NumericPredictions(truth, truth + rng.normal(1, 2, len(truth)) * np.where(is_inside, misses, 1))
    whole = Rows(np.arange(len(truth)), None, Intervals())
    return model, whole, whole.other(np.flatnonzero(is_inside))


def test_the_errors_of_a_small_groups_rest_read_none_of_its_rows():
    (model, whole, part), metrics = with_a_small_group(), (MAE, RMSE, R2, BIAS)
    found = by_subtraction(model.on(Unreadable(whole, part)), model.on(whole), model.on(part), metrics)
    expected = model.on(Rest(whole, part))
    for metric in metrics:
        assert found[metric].value(metric) == pytest.approx(expected[metric].value(metric), rel=1e-12)
        ours, theirs = (each[metric].interval(metric) for each in (found, expected))
        assert ours.high - ours.low == pytest.approx(theirs.high - theirs.low, rel=0.08)


def test_a_group_whose_misses_dwarf_the_rest_is_not_subtracted():
    model, whole, part = with_a_small_group(misses=1e9)
    found = by_subtraction(model.on(Rest(whole, part)), model.on(whole), model.on(part), [RMSE])
    assert found[RMSE].value(RMSE) == model.on(Rest(whole, part))[RMSE].value(RMSE)
