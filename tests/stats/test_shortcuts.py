"""Each quick way to a number agrees with the plain way."""

import numpy as np
import pytest
from sklearn.metrics import f1_score
from support import binary, scored, task


def test_the_rest_by_subtraction_is_the_other_group_to_the_last_digit():
    results = binary(scored(900).assign(g=lambda f: f.g.replace("c", "b")), groups=["g"])
    assert len(results.gaps) == 10
    for gap in results.gaps:
        other = results.estimate(gap.metric, slice={"g": "a" if gap.slice["g"] == "b" else "b"})
        assert gap.rest == other.model_copy(update={"slice": {}, "slice_kind": None})


def test_small_classes_that_share_their_counts_each_get_their_own_figures():
    rng = np.random.default_rng(0)
    truth = np.arange(450) % 150
    said = np.where(rng.random(450) < 0.6, truth, rng.integers(150, size=450))
    results = task("multiclass", {"y": truth, "p": said}, truth="y", prediction="p")
    found = [results.value("f1", at={"class": str(code)}) for code in range(150)]
    assert found == pytest.approx(f1_score(truth, said, average=None))
