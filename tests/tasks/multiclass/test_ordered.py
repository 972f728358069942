from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import brier_score_loss, cohen_kappa_score
from support import codes, refused, task, width

from evalsheet import evaluate

NAMES = np.array(["poor", "fair", "good", "excellent"])
KEYS = {"truth": "y", "scores": "p_*", "classes": list(NAMES), "ordered": True}


def graded(rows=400, cuts=(-1.5, 0, 1.5), skill=1.5):
    """The true chances under a proportional-odds model, in columns that are not in the classes' order."""
    rng = np.random.default_rng(0)
    merit = skill * rng.normal(size=rows)
    chances = np.diff(expit(np.subtract.outer([-np.inf, *cuts, np.inf], merit)), axis=0)
    truth = np.digitize(merit + rng.logistic(size=rows), cuts)
    columns = {f"p_{NAMES[code]}": chances[code] for code in np.argsort(NAMES)}
    others = {"old": rng.choice(NAMES, rows), "g": rng.choice(["a", "b"], rows), "w": rng.random(rows)}
    return pd.DataFrame({"y": NAMES[truth], "code": truth, "said": chances.argmax(0), **columns, **others})


def test_kappa_and_the_ranked_probability_score_match_scikit_learn_with_weights_and_groups():
    frame = graded()
    gates = [{"metric": "quadratic_kappa", "beats": "old"}, {"rule": "within_one >= 0.99", "in_each": "g"}]
    results = task("multiclass", frame, **KEYS, weight="w", groups=["g"], compare=["old"], gates=gates)
    for slice, part in (({}, frame), ({"g": "a"}, frame[frame.g == "a"])):
        up_to = part[[f"p_{name}" for name in NAMES]].to_numpy().cumsum(1)
        briers = [brier_score_loss(part.code <= code, up_to[:, code], sample_weight=part.w) for code in range(3)]
        expected = {
            "quadratic_kappa": cohen_kappa_score(part.code, part.said, weights="quadratic", sample_weight=part.w),
            "ranked_probability_score": np.mean(briers),
            "within_one": np.average((part.code - part.said).abs() <= 1, weights=part.w),
        }
        assert {key: results.estimate(key, slice=slice).value for key in expected} == pytest.approx(expected)
    below = np.array([np.average(frame.code <= code, weights=frame.w) for code in range(3)])
    assert results.value("ranked_probability_score", model="baseline") == pytest.approx(np.mean(below * (1 - below)))
    near = max(np.average((frame.code - code).abs() <= 1, weights=frame.w) for code in range(4))
    assert results.value("within_one", model="baseline") == pytest.approx(near)
    assert results.setup.rivals == {"old": "quadratic_kappa"}
    assert [gate.status for gate in results.gates] == ["pass", "fail"]
    assert "of those are only one step off" in results.summary.opening
    assert [part.label for part in results.summary.breakdown.parts][1:] == ["one step away", "further away"]


def test_kappas_interval_is_as_wide_as_a_bootstraps():
    frame = graded()

    def kappa(a, b, axis):
        by_chance = a.var(axis) + b.var(axis) + (a.mean(axis) - b.mean(axis)) ** 2
        return 1 - np.mean((a - b) ** 2, axis) / by_chance

    resampled = stats.bootstrap((frame.code, frame.said), kappa, paired=True, method="percentile", rng=0)
    results = task("multiclass", frame, truth="code", prediction="said", ordered=True)
    assert width(results.estimate("quadratic_kappa")) == pytest.approx(np.ptp(resampled.confidence_interval), rel=0.1)


def test_true_chances_that_always_favour_one_class_are_not_condemned():
    results = task("multiclass", graded(3000, cuts=(-3, 3, 6), skill=0.7), **KEYS)
    assert results.value("quadratic_kappa") == 0
    assert [(each.code, each.severity) for each in results.findings] == [("no_better_than_baseline", "warning")]
    assert "Always saying “fair” would be wrong on" in results.summary.verdict
    assert "by ranked probability score it is better" in results.findings[0].message


def test_the_order_is_never_guessed():
    frame = graded(60)
    assert "under `classes`, the lowest first" in refused("multiclass", frame, **KEYS | {"classes": []})
    keys = {"truth": "code", "prediction": "said", "ordered": True}
    numbered = frame[["code", "said"]] * 5 - 10
    assert task("multiclass", numbered, **keys).setup.classes == ["-10", "-5", "0", "5"]
    assert "is not given" in refused("multiclass", numbered.replace(5, 10), **keys)
    with_a_gap = task("multiclass", numbered.replace(5, 10), **keys, classes=[-10, -5, 0, 5, 10])
    steps = frame[["code", "said"]].replace(3, 4)
    expected = cohen_kappa_score(steps.code, steps.said, labels=range(5), weights="quadratic")
    assert with_a_gap.value("quadratic_kappa") == pytest.approx(expected)
    assert "no_better_than_baseline" not in codes(with_a_gap)


def test_init_suggests_the_order_of_a_known_scale(command):
    graded(100).filter(regex="^y|^p_").to_csv("p.csv", index=False)
    command("init", "p.csv")
    card = Path("card.yaml")
    card.write_text(card.read_text().replace("# ordered", "ordered").replace("# classes", "classes"))
    setup = evaluate(card).setup
    assert (setup.headline, setup.classes) == ("quadratic_kappa", list(NAMES))
