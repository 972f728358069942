import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import (
    BINARY,
    COSTS,
    REGRESSION,
    binary,
    codes,
    daily,
    from_counts,
    labelled,
    measured,
    numbers,
    refusal,
    regression,
    scored,
    width,
)

from evalsheet import evaluate


def copied(frame, times=20):
    return frame.loc[frame.index.repeat(times)].rename_axis("who").reset_index()


@pytest.mark.parametrize("key", ["cluster", "id"])
@pytest.mark.parametrize(("run", "make"), [(binary, scored), (regression, measured)])
def test_copies_of_rows_narrow_no_interval_gap_or_difference(run, make, key):
    keys = {"groups": ["g"], "compare": ["old"]}
    once, many = run(make(150), **keys), run(copied(make(150)), **keys, **{key: "who"})
    originals = {
        (type(r), getattr(r, "against", ""), r.identity): r for r in (*once.estimates, *once.differences, *once.gaps)
    }
    ratios = [
        width(record) / width(original)
        for record in (*many.estimates, *many.differences, *many.gaps)
        if (original := originals.get((type(record), getattr(record, "against", ""), record.identity)))
        and original.low is not None
        and width(original) > 0
        and many.measures[record.metric].unit != "count"
    ]
    assert len(ratios) > 50
    assert np.median(ratios) == pytest.approx(1.05, abs=0.15)
    assert np.quantile(ratios, 0.05) > 0.6


@pytest.mark.parametrize("misses", [0, 1])
def test_a_flawless_record_on_forty_people_is_as_uncertain_as_forty_rows(misses):
    frame = from_counts(tp=20, fp=0, fn=misses, tn=20 - misses)
    once, many = labelled(frame), labelled(copied(frame), cluster="who")
    assert many.estimate("accuracy").low == pytest.approx(once.estimate("accuracy").low, abs=0.03)


def test_the_cluster_jackknife_gives_the_textbook_error_for_a_mean():
    frame = copied(measured(200), 4).assign(y=lambda f: f.y + np.random.default_rng(0).normal(size=800))
    errors = (frame.p - frame.y).groupby(frame.who).mean()
    estimate = regression(frame, cluster="who").estimate("bias")
    assert estimate.method == "cluster_jackknife"
    assert width(estimate) / 2 == pytest.approx(1.97 * stats.sem(errors), rel=0.005)


def test_repeated_ids_are_clusters_unasked_and_the_report_says_so():
    frame = copied(scored(60), 3)
    found, declared = binary(frame, id="who"), binary(frame, cluster="who")
    assert numbers(found) == numbers(declared)
    assert ("dependent_rows" in codes(found), "dependent_rows" in codes(declared)) == (True, False)
    assert "60 related sets, by “who”" in found.summary.rows


def test_unique_or_blank_ids_change_nothing():
    frame = scored(100).assign(who=[*range(90), *[None] * 10])
    assert numbers(binary(frame, id="who")) == numbers(binary(frame))


def test_ids_that_cross_the_clusters_count_too():
    frame = copied(scored(50), 10).assign(site=np.random.default_rng(0).integers(40, size=500))
    both = binary(frame, id="who", cluster="site")
    assert [dependent.column for dependent in both.setup.dependence] == ["site", "who"]
    assert width(both.estimate("accuracy")) >= width(binary(frame, id="who").estimate("accuracy"))


def test_few_clusters_are_approximate_and_two_give_no_interval():
    assert binary(copied(scored(29)), cluster="who").estimate("brier").approximate
    assert not binary(copied(scored(30)), cluster="who").estimate("brier").approximate
    results = binary(scored().assign(site=[1, 2] * 150), cluster="site")
    assert "too few clusters" in results.estimate("roc_auc").reason
    assert "likely range" not in results.summary.verdict
    assert "cannot show whether it beats a simple rule" in results.summary.verdict


def test_one_odd_cluster_does_not_flag_its_group():
    frame = copied(from_counts(tp=90, fp=10, fn=10, tn=90).sample(frac=1, random_state=0).reset_index(drop=True), 30)
    unlucky = frame.who.isin(frame.who[frame.y != frame.said].unique()[:2]) | (frame.who < 3)
    frame["g"] = np.where(unlucky, "few", "many")
    assert any(gap.flagged for gap in labelled(frame, groups=["g"]).gaps)
    assert not any(gap.flagged for gap in labelled(frame, groups=["g"], cluster="who").gaps)


def test_time_widens_intervals_and_marks_them():
    ordered, independent = regression(daily(), time="day"), regression(daily(), time="none")
    for key in ("mae", "bias", "median_ae"):
        assert width(ordered.estimate(key)) > 1.5 * width(independent.estimate(key))
        assert (ordered.estimate(key).method, ordered.estimate(key).approximate) == ("cosine_jackknife", True)
    assert "dependent_rows" not in codes(ordered) + codes(independent)


@pytest.mark.parametrize("source", ["frame", "index", "csv", "parquet"])
def test_an_undeclared_date_that_errors_follow_is_treated_as_time(source, tmp_path):
    frame = daily()
    frame.to_csv(tmp_path / "p.csv", index=False, date_format="%d/%m/%Y")
    frame.to_parquet(tmp_path / "p.parquet")
    given = {"frame": frame, "index": frame.set_index("day").rename_axis(None)}.get(source, tmp_path / f"p.{source}")
    found = evaluate(REGRESSION, given)
    assert found.estimate("mae") == regression(frame, time="day").estimate("mae")
    assert "was treated as time" in found.findings[codes(found).index("dependent_rows")].message


def test_dates_that_errors_do_not_follow_and_birth_dates_are_left_alone():
    for frame in (daily(memory=0), daily().rename(columns={"day": "date_of_birth"})):
        assert regression(frame).setup.dependence == []


def test_a_date_that_only_some_rows_have_is_no_timeline():
    frame = scored(400).assign(day=pd.date_range("2023-01-01", periods=400))
    assert binary(frame.assign(day=frame.day.where(frame.y == 1))).setup.dependence == []


def test_the_headline_is_given_for_each_period():
    frame = daily(365)
    results = regression(frame, time="day")
    assert [slice["day"] for slice in results.slicings["periods"]] == [f"2023-{month:02}" for month in range(1, 13)]
    march = frame[frame.day.dt.month == 3]
    assert results.estimate("mae", slice={"day": "2023-03"}).value == pytest.approx((march.p - march.y).abs().mean())


def test_small_periods_are_joined_so_that_none_shows_a_single_row():
    results = regression(daily(366).assign(day=range(366)), time="day", min_group=100)
    assert min(results.estimate("mae", slice=slice).n for slice in results.slicings["periods"]) >= 100
    assert regression(daily(366), time="day").slicings["periods"][-1] == {"day": "2023-12 to 2024-01"}


@pytest.mark.parametrize(
    "keys", [{"cluster": "who"}, {"id": "who"}, {"time": "day"}, {"cluster": "who", "time": "day"}]
)
def test_row_order_changes_no_number(keys):
    rng = np.random.default_rng(0)
    frame = scored(4000, decimals=1).assign(who=rng.integers(2000, size=4000), day=rng.integers(300, size=4000))
    keys = keys | {"groups": ["g"], "compare": ["old"], "threshold": {"target": "cost", "costs": COSTS}}
    assert numbers(binary(frame.sample(frac=1, random_state=1), **keys)) == pytest.approx(
        numbers(binary(frame, **keys))
    )


def test_a_blank_cluster_is_refused():
    assert "row 2, column 'who': the value is blank" in refusal(
        BINARY | {"cluster": "who"}, scored(3).assign(who=[1, None, 2])
    )
