"""An estimator that has only the added tallies of its rows gives what one with the rows gives."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from evalsheet.card.decisions import Calibration
from evalsheet.card.schema import Intervals
from evalsheet.estimators.classes import Classes
from evalsheet.estimators.counts import Proportions, proportion
from evalsheet.estimators.decisions import Decisions
from evalsheet.estimators.errors import ErrorSizes, ErrorSums
from evalsheet.estimators.means import Means
from evalsheet.estimators.probabilities import Probabilities
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rest, Rows, RowsNotKeptError, TalliedRows
from evalsheet.estimators.scorecard import by_subtraction, measure
from evalsheet.estimators.scores import Scores
from evalsheet.metrics import classes, decisions, numbers
from evalsheet.metrics.calibration import ECE, Bins
from evalsheet.metrics.classes import ByClass, ScoresByClass
from evalsheet.metrics.decisions import F1, Confusion, Stakes
from evalsheet.metrics.means import Proportion, Totals
from evalsheet.metrics.numbers import Errors, Sizes
from evalsheet.metrics.probabilities import BRIER, Losses
from evalsheet.metrics.ranking import AVERAGE_PRECISION, ROC_AUC, ByScore, Ranked
from evalsheet.metrics.tally import SampleSize, Units
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.predictions.two_class import OF_SCORES, TwoClassPredictions
from evalsheet.tasks.multiclass.predictions import MulticlassPredictions
from evalsheet.tasks.scores.metrics import MEAN_SCORE

N = 1500
RNG = np.random.default_rng(0)
LOG_ODDS = RNG.normal(-1, 1.5, N)
TRUTH, SCORES = RNG.random(N) < expit(LOG_ODDS), expit(1.5 * LOG_ODDS).round(3)
STAKES = Stakes(beta=2, miss=5, false_alarm=1, risk=0.3)
MODEL = TwoClassPredictions(TRUTH, SCORES, "probability", 0.3, None, STAKES, Calibration())
PARTS = slice(400), slice(400, None)


@pytest.fixture(params=[None, RNG.lognormal(size=N)], ids=["unweighted", "weighted"])
def rows(request):
    return Rows(np.arange(N), request.param, Intervals())


def added(rows, tally, *columns, by_unit=False):
    def of_part(part):
        weights = rows.weights[part] if rows.weighted else None
        units = {"units": Units(rows.units.codes[part], rows.units.count)} if by_unit else {}
        return tally(*(column[..., part] for column in columns), weights=weights, **units)

    return of_part(PARTS[0]) + of_part(PARTS[1])


def not_kept(rows):
    return TalliedRows(added(rows, lambda each, weights: SampleSize.of(len(each), weights), SCORES), rows.options)


def assert_same(found, expected):
    assert found
    for metric, estimator in found.items():
        ours, theirs = estimator.interval(metric), expected[metric].interval(metric)
        assert (estimator.value(metric), ours.low, ours.high) == pytest.approx(
            (expected[metric].value(metric), theirs.low, theirs.high), rel=1e-9, nan_ok=True
        ), metric.key
        assert (ours.method, ours.approximate) == (theirs.method, theirs.approximate), metric.key


def test_two_classes(rows):
    tallied = not_kept(rows)
    scores = Scores.from_tally(tallied, added(rows, ByScore.of, TRUTH, SCORES))
    confusion = added(rows, lambda *each, weights: Confusion.of(*each, weights, STAKES), TRUTH, MODEL.flags)
    sources = {
        Ranked: scores,
        Losses: Probabilities(scores, np.asarray),
        Bins: Reliability(scores, np.asarray, Calibration()),
        Confusion: Decisions.from_tally(tallied, confusion),
    }
    found = measure((*OF_SCORES, *decisions.METRICS), MODEL, sources)
    assert list(found) == list(MODEL.on(rows))
    assert_same(found, MODEL.on(rows))


def test_numbers(rows):
    columns, tallied = (100 + LOG_ODDS, 100 + SCORES), not_kept(rows)
    sources = {
        Errors: ErrorSums.from_tally(tallied, added(rows, Errors.of, *columns, by_unit=True)),
        Sizes: ErrorSizes.from_tally(tallied, added(rows, Sizes.of, *columns)),
    }
    assert_same(measure(numbers.METRICS, None, sources), NumericPredictions(*columns).on(rows))


def test_several_classes(rows):
    rng = np.random.default_rng(1)
    chances = softmax(rng.normal(size=(3, N)), 0).round(2)
    truth, predicted = (chances + rng.random((3, N))).argmax(0), chances.argmax(0)
    model = MulticlassPredictions(list("abc"), truth, predicted, None, chances, False, Calibration())
    by_class = added(rows, lambda *each, **given: ByClass.of(*each, 3, **given), truth, predicted, by_unit=True)
    sources = {
        ByClass: Classes.from_tally(not_kept(rows), by_class),
        Proportion: Proportions.from_tally(not_kept(rows), added(rows, Proportion.of, model.right)),
    }
    scorecard = model.on(rows)
    assert_same(measure(classes.OF_CLASSES, model, sources), scorecard)
    for metric in (classes.ROC_AUC, classes.AVERAGE_PRECISION):
        expected = scorecard[metric].value(metric)
        assert metric.value(added(rows, ScoresByClass.of, truth, chances)) == pytest.approx(expected)


def test_means_and_proportions(rows):
    found = Means.from_tally(not_kept(rows), added(rows, Totals.of, SCORES, by_unit=True))
    assert_same({MEAN_SCORE: found}, {MEAN_SCORE: Means(rows, lambda: SCORES)})
    found = Proportions.from_tally(not_kept(rows), added(rows, Proportion.of, TRUTH))
    assert_same({MEAN_SCORE: found}, {MEAN_SCORE: proportion(rows, TRUTH)})


def test_a_paired_test_says_that_it_needs_the_rows():
    tallied = TalliedRows(SampleSize.of(N), Intervals())
    ours, theirs = (Scores.from_tally(tallied, ByScore.of(TRUTH, each)) for each in (SCORES, SCORES.round(1)))
    with pytest.raises(RowsNotKeptError):
        ours.difference(ROC_AUC, theirs)


@pytest.mark.parametrize("decimals", [1, 3, 12])
def test_the_rest_by_subtraction_is_the_other_rows_to_the_last_digit_and_reads_none(decimals):
    model = TwoClassPredictions(TRUTH, expit(LOG_ODDS).round(decimals), "probability", 0.3, None, STAKES, Calibration())
    whole, metrics = Rows(np.arange(N), None, Intervals()), (ROC_AUC, AVERAGE_PRECISION, BRIER, ECE, F1)
    part, others = (whole.other(np.flatnonzero(side)) for side in (np.arange(N) % 3 == 0, np.arange(N) % 3 > 0))
    rest = Rest(whole, part)
    unreadable = TalliedRows(SampleSize.of(rest.n), Intervals())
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
