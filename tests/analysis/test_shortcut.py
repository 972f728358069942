import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from support import binary, codes, labelled, measured, regression, scored


def by_site(rows=2000):
    rng = np.random.default_rng(0)
    site = rng.integers(5, size=rows)
    risk = np.array([0.05, 0.15, 0.4, 0.7, 0.9])[site]
    frame = pd.DataFrame({"site": site, "y": (rng.random(rows) < risk).astype(int), "g": rng.integers(3, size=rows)})
    return frame.assign(p=(risk + rng.normal(0, 0.02, rows)).clip(0, 1), said=(risk > 0.5).astype(int))


@pytest.mark.parametrize("run", [binary, labelled, regression])
def test_a_score_that_knows_only_the_site_is_found_once(run):
    results = run(by_site(), groups=["g", "site", ["g", "site"]])
    assert codes(results).count("group_shortcut") == 1
    assert "“site” alone" in results.findings[codes(results).index("group_shortcut")].message
    assert results.shortcuts[1].share == pytest.approx(1, abs=0.06)


def test_the_score_within_groups_is_reported():
    frame = by_site()
    parts = [part for _, part in frame.groupby("site")]
    aucs, spreads = zip(*((sk.roc_auc_score(p.y, p.p), len(p) * p.y.var(ddof=0)) for p in parts), strict=True)
    assert binary(frame, groups=["site"]).shortcuts[0].within.value == pytest.approx(np.average(aucs, weights=spreads))
    unexplained = ((frame.y - frame.p) ** 2).sum() / sum(spreads)
    assert regression(frame, groups=["site"]).shortcuts[0].within.value == pytest.approx(1 - unexplained)


@pytest.mark.parametrize(("run", "make"), [(binary, scored), (regression, measured)])
def test_many_small_groups_get_no_credit_for_their_own_rows(run, make):
    results = run(make(400).assign(g=np.arange(400) % 80), groups=["g"], min_group=1)
    assert results.shortcuts[0].share < 0.2
    assert "group_shortcut" not in codes(results)


def test_a_model_that_does_not_beat_the_baseline_has_no_shortcut():
    frame = by_site().assign(p=np.random.default_rng(1).random(2000))
    assert "group_shortcut" not in codes(binary(frame, groups=["site"]))


def test_a_cluster_that_is_also_the_group_does_not_hide_the_shortcut():
    assert binary(by_site(), groups=["site"], cluster="site").shortcuts[0].share > 0.9
