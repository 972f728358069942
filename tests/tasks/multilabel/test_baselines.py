"""The constant sets of labels that a model has to beat."""

from itertools import product

import numpy as np
import pytest
from sklearn import metrics as sk
from support import (
    codes,
)
from tasks.multilabel.made_up import multilabel, tagged


def test_the_baselines_are_the_best_constants():
    frame = tagged()
    results, truth = multilabel(frame), frame.filter(like="is_")
    assert results.value("hamming_loss", model="baseline") == pytest.approx(
        np.minimum(truth.mean(), 1 - truth.mean()).mean()
    )
    assert results.value("accuracy", model="baseline") == pytest.approx(truth.value_counts(normalize=True).max())


@pytest.mark.parametrize("average", ["micro", "macro", "weighted"])
def test_no_constant_set_of_labels_has_a_better_f1_than_the_baseline(average):
    frame = tagged()
    truth = frame.filter(like="is_")
    constants = (np.tile(labels, (len(frame), 1)) for labels in product([0, 1], repeat=3))
    best = max(sk.f1_score(truth, said, average=average, sample_weight=frame.w) for said in constants)
    assert multilabel(frame, weight="w").value(f"{average}_f1", model="baseline") == pytest.approx(best)


def test_the_best_set_of_labels_is_fitted_on_the_training_rows():
    frame = tagged(1000).assign(part=["train", "test"] * 500)
    frame.loc[::2, ["is_a", "is_b", "is_c"]] = [0, 0, 1]
    baseline = multilabel(frame, split="part").estimate("micro_f1", model="baseline")
    assert baseline.rule == "always giving the commonest label (“c”)"
    assert baseline.value == pytest.approx(
        sk.f1_score(frame[1::2].filter(like="is_"), np.tile([0, 0, 1], (500, 1)), average="micro")
    )


@pytest.mark.parametrize("labels", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)])
def test_a_model_that_always_gives_the_same_labels_is_condemned(labels):
    frame = tagged().assign(**{f"p_{name}": given for name, given in zip("abc", labels, strict=True)})
    assert "no_better_than_baseline" in codes(multilabel(frame))
    assert "no_better_than_baseline" in codes(multilabel(frame, scores=None, prediction="p_*"))
