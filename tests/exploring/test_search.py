"""The search's parts, against libraries and against brute force."""

from itertools import combinations, product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from support import BINARY, scored

from evalsheet.card.schema import Intervals
from evalsheet.estimators.rows import Rows
from evalsheet.exploring import search
from evalsheet.exploring.confirmation import p_value
from evalsheet.exploring.features import of_names, of_numbers
from evalsheet.exploring.halves import halve
from evalsheet.exploring.suspicions import Suspicion
from evalsheet.reading.labels import Labels
from evalsheet.results import Between, OneOf
from evalsheet.stats.glm import BINOMIAL, NORMAL, POISSON, fit_glm
from simulations.rows import prepared


def binned(values, name="x"):
    return of_numbers(name, values, np.sort(values[~np.isnan(values)]))


def suspicion(signs, margin=0.0):
    return Suspicion([signs], np.ones(len(signs)), np.full(len(signs), margin), None)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(BINOMIAL, sm.families.Binomial), (POISSON, sm.families.Poisson), (NORMAL, sm.families.Gaussian)],
)
def test_fits_and_deviances_are_those_of_statsmodels(ours, theirs):
    rng = np.random.default_rng(0)
    inputs, offset, weights = np.stack([np.ones(300), rng.normal(size=300)]), rng.normal(size=300), rng.random(300)
    outcome = rng.poisson(np.exp(inputs[1] / 2)).astype(float)
    outcome = np.minimum(outcome, 1) if ours is BINOMIAL else outcome
    reference = sm.GLM(outcome, inputs.T, theirs(), offset=offset, var_weights=weights).fit()

    coefficients = fit_glm(ours, inputs, outcome, weights, offset, ridge=0)
    assert coefficients == pytest.approx(reference.params, rel=1e-5)
    assert weights @ ours.deviance(outcome, offset + coefficients @ inputs) == pytest.approx(reference.deviance)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_pair_is_that_of_brute_force(seed, monkeypatch):
    monkeypatch.setattr(search, "PENALTY", 0)
    rng = np.random.default_rng(seed)
    codes, signs, weights = rng.integers(2, size=(5, 400)), rng.normal(size=400), rng.uniform(0.5, 2, 400)
    features = [of_names(str(at), Labels(each, ["a", "b"]), 10) for at, each in enumerate(codes)]
    slices = [each == level for each in codes for level in (0, 1)]
    slices += [(one == a) & (two == b) for one, two in combinations(codes, 2) for a, b in product((0, 1), repeat=2)]
    variances = weights**2 * (0.8 + 0.2 * signs**2)
    z = [(weights * signs)[rows].sum() / np.sqrt(variances[rows].sum()) for rows in slices]

    best = search.Search(features, [suspicion(signs)], weights, 10).best()
    assert (search.rows_inside(best.slice, features) == slices[np.argmax(z)]).all()
    assert best.score == pytest.approx(max(z) ** 2 / 2, rel=1e-4)


def test_a_condition_can_be_a_range_or_several_names():
    rng = np.random.default_rng(0)
    age, town = 5.0 * rng.integers(4, 16, 3000), rng.integers(6, size=3000)
    features = [binned(age, "age"), of_names("town", Labels(town, list("abcdef")), 10)]
    signs = 3.0 * ((age >= 40) & (age < 50) & np.isin(town, [1, 4]))
    best = search.Search(features, [suspicion(signs)], np.ones(3000), 10).best()
    assert [features[at].condition(levels) for at, levels in best.slice.items()] == [
        Between(column="age", at_least=40, below=50),
        OneOf(column="town", values=["b", "e"]),
    ]


def test_edges_are_round_and_set_zero_and_blanks_apart():
    rng = np.random.default_rng(0)
    values = np.where(rng.random(2000) < 0.99, 0, rng.uniform(37, 900, 2000))
    values[:50] = np.nan
    feature = binned(values)
    assert not set(feature.edges) & set(values)
    assert ((feature.codes == 1) == (values > 0)).all()
    assert feature.condition(np.array([False, False, True])) == OneOf(column="x", values=["(missing)"])


def test_the_test_is_students_or_the_score_test_whichever_is_less_convinced():
    rows, inside = Rows(np.arange(40), None, Intervals()), np.ones(40, bool)
    noisy = np.resize([3.0, -1.5], 40)
    assert p_value(suspicion(noisy), inside, rows) == pytest.approx(stats.ttest_1samp(noisy, 0).pvalue / 2)
    assert p_value(suspicion(noisy / 10), inside, rows) == pytest.approx(stats.norm.sf(0.075 * np.sqrt(40)))
    assert p_value(suspicion(noisy, margin=1), inside, rows) == 1


def test_no_cluster_or_time_is_in_both_halves():
    rng = np.random.default_rng(0)
    frame = scored(600).assign(shop=rng.integers(30, size=600), day=rng.integers(50, size=600))
    rows = prepared(BINARY | {"cluster": "shop", "time": "day"}, frame).rows
    first, second = halve(rows, np.arange(600))
    shops, days = (each.codes for each in rows.dependence)
    assert not set(shops[first]) & set(shops[second])
    assert days[first].max() < days[second].min()
    assert min(len(first), len(second)) > 150
