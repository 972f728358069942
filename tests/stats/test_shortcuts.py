"""Each quick way to a number agrees with the plain way."""

import numpy as np
import pytest
from scipy import stats
from sklearn.isotonic import isotonic_regression
from sklearn.metrics import f1_score
from support import binary, scored, task

from evalsheet.estimators.fits import isotonic
from evalsheet.stats.bootstrap import WELL_FILLED, draw_cells


@pytest.mark.parametrize("rows", [1, WELL_FILLED - 1, WELL_FILLED, 50, 10**7])
def test_a_cells_draws_are_gamma_and_independent_of_its_neighbours(rows):
    weights = np.array([[3.0 * rows, 0], [3.0 * rows, 6]])
    draws = np.concatenate([draw_cells(weights, 3 * weights, seed) for seed in range(30)])
    assert stats.kstest(draws[:, 0, 0], stats.gamma(rows, scale=3).cdf).statistic < 0.01
    assert abs(np.corrcoef(draws[:, 0, 0], draws[:, 1, 0])[0, 1]) < 0.02
    assert not draws[:, 0, 1].any()


@pytest.mark.parametrize("headline", ["roc_auc", "average_precision", "brier", "ece", "f1"])
@pytest.mark.parametrize("decimals", [1, 3, 12])
def test_the_rest_by_subtraction_is_the_other_group_to_the_last_digit(headline, decimals):
    frame = scored(900, decimals=decimals).assign(g=lambda f: f.g.replace("c", "b"))
    results = binary(frame, groups=["g"], headline=headline)
    assert len(results.gaps) == 10
    for gap in results.gaps:
        other = results.estimate(gap.metric, slice={"g": "a" if gap.slice["g"] == "b" else "b"})
        assert gap.rest == other.model_copy(update={"slice": {}})


def test_small_classes_that_share_their_counts_each_get_their_own_figures():
    rng = np.random.default_rng(0)
    truth = np.arange(450) % 150
    said = np.where(rng.random(450) < 0.6, truth, rng.integers(150, size=450))
    results = task("multiclass", {"y": truth, "p": said}, truth="y", prediction="p")
    found = [results.value("f1", at={"class": str(code)}) for code in range(150)]
    assert found == pytest.approx(f1_score(truth, said, average=None))


@pytest.mark.parametrize("shape", ["noisy", "rising", "rising, then a fall"])
def test_the_isotonic_fit_is_scikit_learns(shape):
    rng = np.random.default_rng(0)
    rates, sizes = np.linspace(0.01, 0.99, 500), rng.lognormal(size=500)
    if shape == "noisy":
        rates = rng.binomial(1, rates)
    elif shape != "rising":
        rates[-1], sizes[-1] = 0, 1e4
    fitted, edges = isotonic(np.stack([1 - rates, rates]) * sizes)
    assert fitted == pytest.approx(isotonic_regression(rates, sample_weight=sizes))
    assert len(edges) - 1 == len(np.unique(fitted))
