import numpy as np
import pytest
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit

from evalsheet.stats.isotonic import rising_blocks
from evalsheet.stats.logistic import fit_line

RISING = np.linspace(0.1, 0.9, 3000)


@pytest.mark.parametrize(
    ("rates", "totals"),
    [
        (np.random.default_rng(0).binomial(1, RISING) * 1.0, np.ones(3000)),
        (np.random.default_rng(1).beta(9 * RISING, 3), np.random.default_rng(2).lognormal(0, 3, 3000)),
        (np.append(RISING, 0), np.append(np.ones(3000), 1e4)),
        (RISING, np.ones(3000)),
        (RISING[::-1], np.ones(3000)),
        (np.ones(1), np.ones(1)),
    ],
    ids=["outcomes", "uneven weights", "one heavy cell undoes all", "rising", "falling", "one cell"],
)
def test_blocks_are_those_of_scipys_isotonic_regression(rates, totals):
    starts = rising_blocks(rates * totals, totals)
    fitted = np.add.reduceat(rates * totals, starts) / np.add.reduceat(totals, starts)
    expected = isotonic_regression(rates, weights=totals).x
    assert np.repeat(fitted, np.diff(starts, append=len(rates))) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (-9, 2), (30, 1), (0, 30), (-300, 100)])
def test_an_intercept_alone_is_the_root_that_brents_method_finds(centre, spread):
    rng = np.random.default_rng(0)
    x, weights = rng.normal(centre, spread, 40), rng.lognormal(0, 2, (2, 40))
    root = brentq(lambda shift: weights[1] @ expit(-x - shift) - weights[0] @ expit(x + shift), -2000, 2000, xtol=1e-14)
    assert fit_line(x, weights, slope=False).intercept == pytest.approx(root, abs=1e-9)
