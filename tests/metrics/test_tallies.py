"""The tallies of parts add up to the tally of the whole, wherever the rows are cut."""

from functools import reduce
from operator import add

import numpy as np
import pytest
from scipy.special import expit, softmax

from evalsheet.metrics import classes, decisions, numbers, probabilities, ranking
from evalsheet.metrics.classes import ByClass, ScoresByClass
from evalsheet.metrics.decisions import Confusion, Stakes
from evalsheet.metrics.means import Proportion, Totals
from evalsheet.metrics.numbers import R2, Errors, Sizes
from evalsheet.metrics.probabilities import Losses
from evalsheet.metrics.ranking import ByScore
from evalsheet.metrics.tally import SampleSize, Units
from evalsheet.tasks.scores.metrics import ByItem

STAKES = Stakes(beta=2, miss=5, false_alarm=1, risk=0.3)


def make_rows(rng, weighted):
    """Tied scores, truths that drift far from zero, a rare class, and items with several tries."""
    n = int(rng.integers(20, 200))
    log_odds, amounts = rng.normal(-1, 2, n), 1e6 + np.sort(rng.normal(0, 9, n))
    return {
        "yes": rng.random(n) < expit(log_odds),
        "p": expit(log_odds).round(int(rng.integers(1, 4))),
        "amount": amounts,
        "guess": amounts + rng.normal(0, 3, n).round(1),
        "class": rng.choice(4, n, p=[0.5, 0.3, 0.18, 0.02]),
        "chances": softmax(rng.normal(size=(4, n)), 0).round(2),
        "item": rng.permutation(np.arange(n) % (n // 9)).astype(str),
        "unit": rng.integers(5, size=n),
        "w": rng.lognormal(size=n) * (np.arange(n) % 11 != 0) if weighted else None,
    }


def values(metrics, tally):
    found = [metric.value(tally) for metric in metrics if isinstance(tally, metric.tally)]
    assert found
    return found


# For each kind of tally: how to make it of some rows, and everything that is read from it.
KINDS = {
    "size": (
        lambda r: SampleSize.of(len(r["p"]), r["w"]),
        lambda t: [t.n, t.weight, t.effective_n, t.lightest, t.weighted],
    ),
    "confusion": (
        lambda r: Confusion.of(r["yes"], r["p"] >= 0.3, r["w"], STAKES),
        lambda t: [values(decisions.METRICS, t), t.squared_weights],
    ),
    "by score": (
        lambda r: ByScore.of(r["yes"], r["p"], r["w"]),
        lambda t: [t.scores, t.weights, t.squares, t.counts, values(ranking.METRICS, t.ranked)],
    ),
    "losses": (lambda r: Losses.of(r["yes"], r["p"], r["w"]), lambda t: values(probabilities.METRICS, t)),
    "errors": (lambda r: Errors.of(r["amount"], r["guess"], r["w"]), lambda t: values(numbers.METRICS, t)),
    "errors by unit": (
        lambda r: Errors.of(r["amount"], r["guess"], r["w"], Units(r["unit"], 5)),
        lambda t: [t.weight, t.absolute, t.squared, t.spread],
    ),
    "sizes": (lambda r: Sizes.of(r["amount"], r["guess"], r["w"]), lambda t: [t.sizes, values(numbers.METRICS, t)]),
    "by class": (
        lambda r: ByClass.of(r["class"], r["chances"].argmax(0), 4, r["w"]),
        lambda t: [*t, values(classes.OF_CLASSES, t)],
    ),
    "by class and unit": (
        lambda r: ByClass.of(r["class"], r["chances"].argmax(0), 4, r["w"], Units(r["unit"], 5)),
        list,
    ),
    "scores by class": (
        lambda r: ScoresByClass.of(r["class"], r["chances"], r["w"]),
        lambda t: values(classes.OF_CLASSES, t),
    ),
    "proportion": (lambda r: Proportion.of(r["yes"], r["w"]), lambda t: [t.mean, t.cells, t.squared_weights]),
    "totals": (lambda r: Totals.of(r["guess"], r["w"]), list),
    "by item": (
        lambda r: ByItem.of(r["item"], r["yes"].astype(float), r["w"]),
        lambda t: [t.sums, t.mean_score().mean, t.pass_at(3).mean],
    ),
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_parts_add_up_to_the_whole(kind, weighted):
    tally, read = KINDS[kind]
    for seed in range(15):
        rng = np.random.default_rng(seed)
        rows = make_rows(rng, weighted)
        n = len(rows["p"])
        # The first part has no row, and the second has one, of no weight if there are weights.
        places = np.split(np.arange(n), np.sort([0, 1, *rng.integers(n, size=3)]))
        parts = [tally({name: None if v is None else v[..., at] for name, v in rows.items()}) for at in places]
        in_any_order = reduce(add, [parts[at] for at in rng.permutation(len(parts))])
        in_pairs = reduce(add, parts[:3]) + reduce(add, parts[3:])
        for added in (in_any_order, in_pairs):
            for found, expected in zip(read(added), read(tally(rows)), strict=True):
                np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)


def test_two_halves_keep_the_spread_between_them():
    low, high = (Errors.of(truth, truth + 1) for truth in (np.array([0.0, 2]), np.array([10.0, 12])))
    assert R2.value(low) == R2.value(high) == 0
    assert R2.value(low + high) == pytest.approx(1 - 4 / 104)


def test_equal_truths_have_no_spread_however_they_are_added():
    parts = [Errors.of(np.full(n, 0.1), np.arange(n) / 7, np.arange(n) + 0.3) for n in (3, 7, 11)]
    assert np.isnan(R2.value(reduce(add, parts)))


def test_scores_merge_by_value():
    first = ByScore.of(np.array([True, False]), np.array([0.5, 0.2]))
    both = first + ByScore.of(np.array([False, True]), np.array([0.5, 0.9]))
    assert (both.scores.tolist(), both.weights.tolist()) == ([0.2, 0.5, 0.9], [[1, 1, 0], [0, 1, 1]])
    assert ranking.ROC_AUC.value(both.ranked) == 3.5 / 4
    assert both.without(first).scores.tolist() == [0.5, 0.9]


def test_an_item_counts_once_when_its_tries_lie_in_two_parts():
    both = (
        ByItem.of(np.array(["a", "a", "b"]), np.array([1.0, 0, 0]))
        + ByItem.of(np.array(["a", "a", "b"]), np.array([0.0, 0, 0]))
        + ByItem.of(np.array(["c", "c"]), np.array([1.0, 1]))
    )
    assert both.mean_score().mean == pytest.approx((1 / 4 + 0 + 1) / 3)
    assert both.pass_at(2).mean == pytest.approx((1 / 2 + 0 + 1) / 3)
    assert np.isnan(both.pass_at(3).mean)
