"""Metrics, scales and steps, from each way of giving a history."""

import json

import numpy as np
import pandas as pd
import pytest
from support import Page, codes, numbers, refused, task

from evalsheet.documents.html import render_html
from evalsheet.results import cited

AHEAD, SEASON = 6, 4


def sales(series=5, length=26, seed=0):
    """Quarterly series of very different sizes. Their last six quarters are to be forecast."""
    rng, quarters = np.random.default_rng(seed), pd.period_range("2007Q3", periods=length, freq="Q")
    sizes = 10.0 ** (np.arange(series) % 3)[:, None]
    truth = sizes * (50 + 5 * (np.arange(length) % SEASON) + rng.normal(size=(series, length)).cumsum(1))
    frame = pd.DataFrame({"shop": np.repeat([f"shop {n}" for n in range(series)], length), "y": truth.ravel()})
    return frame.assign(
        p=(truth + sizes * rng.normal(size=truth.shape)).ravel(),
        quarter=np.tile(quarters.strftime("%Y Q%q"), series),
        h=np.tile(np.arange(length) - length + AHEAD + 1, series),
    )


@pytest.fixture
def card(tmp_path):
    """Saves a history, and gives the card's keys."""

    def save(past, **keys):
        past[["shop", "quarter", "y"]].to_csv(tmp_path / "history.csv", index=False)
        own = {"truth": "y", "prediction": "p", "series": "shop", "time": "quarter", "season": SEASON}
        return own | {"history": {"file": tmp_path / "history.csv", "time": "quarter"}} | keys

    return save


def by_hand(frame):
    rows = []
    for _, one in frame.groupby("shop"):
        past, future = one[one.h < 1].y.to_numpy(), one[one.h >= 1]
        errors, changes = (future.p - future.y).to_numpy(), past[SEASON:] - past[:-SEASON]
        naive = np.resize(past[-SEASON:], len(future))
        rows.append({
            "mase": np.abs(errors).mean() / np.abs(changes).mean(),
            "rmsse": np.sqrt((errors**2).mean() / (changes**2).mean()),
            "mae": np.abs(errors).mean(),
            "rmse": np.sqrt((errors**2).mean()),
            "bias": errors.mean(),
            "mape": 100 * np.abs(errors / future.y).mean(),
            "smape": 200 * (np.abs(errors) / (future.y + future.p)).mean(),
            "naive": np.abs(naive - future.y).mean() / np.abs(changes).mean(),
        })  # fmt: skip
    return pd.DataFrame(rows)


def test_metrics_are_scaled_by_the_history_and_averaged_over_uneven_series(card):
    frame = sales().query("not (shop == 'shop 1' and h > 2)")
    results, expected = task("forecast", frame[frame.h >= 1], **card(frame[frame.h < 1])), by_hand(frame).mean()
    assert results.value("mase", model="baseline") == pytest.approx(expected.pop("naive"))
    assert {key: results.value(key) for key in expected.index} == pytest.approx(expected.to_dict())


def test_every_way_of_giving_the_order_and_the_history_agrees(card):
    frame = sales()
    past, future = frame[frame.h < 1], frame[frame.h >= 1]
    expected = by_hand(frame)[["mase", "naive"]].mean().tolist()
    in_one_file = frame.assign(part=np.where(frame.h < 1, "train", "test"), p=frame.p.where(frame.h >= 1))
    for table, history, keys in (
        (future.sample(frac=1, random_state=0), past.sample(frac=1, random_state=1), {}),
        (future, past, {"time": None, "horizon": "h"}),
        (future, past, {"horizon": "h"}),
        (future, frame, {}),
        (future, frame, {"time": None, "horizon": "h"}),
        (in_one_file, past, {"history": None, "split": "part"}),
    ):
        results = task("forecast", table, **card(history, **keys))
        assert [results.value("mase"), results.value("mase", model="baseline")] == pytest.approx(expected), keys


def test_a_history_that_runs_into_the_test_period_is_cut_and_the_report_says_so(card):
    frame = sales()
    assert "test period or later: 30 rows" in task("forecast", frame[frame.h >= 1], **card(frame)).setup.notes[0]


def test_a_gap_in_the_history_does_not_shift_the_season(card):
    frame = sales(1).assign(y=lambda f: f.index % SEASON * 10.0 + f.index)
    results = task(
        "forecast", frame[frame.h >= 1].assign(p=lambda f: f.y + 2), **card(frame[frame.h < 1].drop(index=9))
    )
    assert results.value("mase") == pytest.approx(2 / SEASON)


def test_working_days_are_consecutive_steps(card):
    days = pd.bdate_range("2024-01-01", periods=40)
    frame = pd.DataFrame({"shop": "a", "quarter": days, "y": np.arange(40.0) % 5 * 10 + np.arange(40)})
    results = task("forecast", frame[30:].assign(p=lambda f: f.y + 1), **card(frame[:30], season=5))
    assert results.value("mase") == pytest.approx(1 / 5)


def test_with_rolling_origins_the_baseline_knows_what_the_model_could(card):
    frame = sales(1)
    future = frame[frame.h >= 1].assign(h=1)
    results = task("forecast", future, **card(frame[frame.h < 1], horizon="h", season=1))
    assert results.value("mae", model="baseline") == pytest.approx(frame.y.diff().abs()[-AHEAD:].mean())


def test_a_constant_history_is_left_out_of_mase_and_counted(card):
    frame = sales()
    frame.loc[(frame.shop == "shop 0") & (frame.h < 1), "y"] = 7
    results = task("forecast", frame[frame.h >= 1], **card(frame[frame.h < 1]))
    assert results.value("mase") == pytest.approx(by_hand(frame[frame.shop != "shop 0"]).mase.mean())
    finding = results.findings[codes(results).index("constant_history")]
    assert "leave out 1 of the 5 series" in finding.message
    assert [cited(results, each).facts["undefined"] for each in finding.records] == [1]


def test_a_scale_column_gives_mase_and_no_history_gives_none(card):
    future = sales().query("h >= 1").assign(scale=2)
    scaled, bare = (task("forecast", future, **card(future, history=None, scale=s)) for s in ("scale", None))
    assert scaled.value("mase") == pytest.approx(scaled.value("mae") / 2)
    assert (bare.estimate("mase"), bare.setup.headline) == (None, "mae")


def test_horizons_series_and_ranges_are_reported_and_series_can_be_hidden(card, tmp_path):
    frame = sales(40)
    future = frame[frame.h >= 1].assign(low=lambda f: f.p - 1, high=lambda f: f.p + 1)
    keys = card(frame[frame.h < 1], prediction_intervals={0.9: ["low", "high"]})
    results, last = task("forecast", future, **keys), future[future.h == AHEAD]
    assert results.estimate("mae", slice={"horizon": "6"}).value == pytest.approx((last.p - last.y).abs().mean())
    assert results.value("interval_coverage", at={"level": 0.9}) == pytest.approx(
        future.y.between(future.low, future.high).mean()
    )
    worst = sorted(frame.shop.unique())[by_hand(frame).mase.argmax()]
    text = Page(render_html(results)).text
    for words in (f"The worst forecast: {worst}", "MAPE has two defects", "MASE by horizon", "Mean width"):
        assert words in text
    assert "narrow_intervals" in codes(results)
    hidden = json.dumps(task("forecast", future, **keys, show_series=False).model_dump())
    assert "shop 1" not in hidden
    assert str(tmp_path) not in hidden


def test_row_order_changes_no_number(card):
    frame = sales(300)
    future, keys = frame[frame.h >= 1], card(frame[frame.h < 1])
    assert numbers(task("forecast", future.sample(frac=1, random_state=0), **keys)) == pytest.approx(
        numbers(task("forecast", future, **keys))
    )


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        (lambda past: past[past.shop != "shop 2"], {}, "'shop 2' has no history"),
        (lambda past: pd.concat([past, past[:1].assign(y=0)]), {}, "the history has another value at '2007 Q3'"),
        (lambda past: past[past.shop == "shop 0"], {"series": None}, "name their column under `series`"),
        (lambda past: past, {"time": None}, "have no order"),
        (lambda past: past, {"horizon": "y"}, "is not a number of steps ahead"),
    ],
)
def test_bad_input_is_refused(card, change, keys, words):
    frame = sales()
    assert words in refused("forecast", frame[frame.h >= 1], **card(change(frame[frame.h < 1]), **keys))


def climbing(times, ahead=6):
    """One series that rises by 10 a step, with a forecast that is always 50 too low."""
    truth = 100.0 + 10 * np.arange(len(times))
    part = np.where(np.arange(len(times)) < len(times) - ahead, "train", "test")
    return pd.DataFrame({"t": times, "y": truth, "p": truth - 50, "part": part})


ONE = {"truth": "y", "prediction": "p", "time": "t", "split": "part"}
HOURS, DAYS = pd.date_range("2024-01-01", periods=24 * 20, freq="h"), pd.date_range("2024-01-01", periods=40)
MONTHS = pd.date_range("2018-01-01", periods=66, freq="MS")


@pytest.mark.parametrize(
    ("times", "season"),
    [
        (MONTHS[:22].strftime("%Y%m").astype(int), 12),
        ([10 * year + quarter for year in range(2000, 2008) for quarter in range(1, 5)], 4),
        (DAYS[DAYS.day_of_week < 6], 6),
        (HOURS[(HOURS.hour >= 9) & (HOURS.hour < 17) & (HOURS.day_of_week < 5)], 8),
        (MONTHS[MONTHS.month.isin(range(4, 10))], 6),
    ],
    ids=["YYYYMM", "YYYYQ", "closed on Sundays", "business hours", "summers"],
)
def test_times_that_never_occur_are_not_steps(times, season):
    results, counted = (task("forecast", climbing(t), **ONE, season=season) for t in (times, range(len(times))))
    assert results.value("mase") == pytest.approx(50 / (10 * season))
    assert results.value("mae", model="baseline") == counted.value("mae", model="baseline")


def test_a_season_of_seven_days_is_a_week_though_weekends_never_occur():
    assert task("forecast", climbing(DAYS[DAYS.day_of_week < 5]), **ONE, season=7).value("mase") == 1


def test_each_fold_has_its_own_origin():
    folds = pd.concat(climbing(range(end)).assign(fold=end) for end in (30, 40, 50))
    results = task("forecast", folds, **ONE, fold="fold")
    assert results.value("mae", model="baseline") == 35
    assert "up to 6 steps ahead" in results.summary.rows


def test_training_rows_with_no_fitted_value_stay_in_the_history():
    frame = climbing(range(30)).assign(y=lambda f: f.y.where(f.t != 3, 900))
    warming_up = frame.assign(p=frame.p.where(frame.t >= 12))
    assert task("forecast", warming_up, **ONE).value("mase") == task("forecast", frame, **ONE).value("mase")


def test_a_history_follows_where_its_own_dates_and_its_blanks(tmp_path):
    frame, file = climbing(MONTHS[:30]).assign(h=np.arange(30) - 23, kind="units"), tmp_path / "history.csv"
    past, keys = frame[frame.h < 1], {"truth": "y", "prediction": "p", "horizon": "h", "history": file, "season": 4}
    for history, more in (
        (pd.concat([past, past.assign(y=past.y * 99, kind="sales")]), {"where": {"kind": "units"}}),
        (past[::-1], {}),
        (past.assign(y=past.y.where(past.h != -9))[["y", "kind"]], {"missing": "drop"}),
    ):
        history.to_csv(file, index=False)
        results = task("forecast", frame[frame.h >= 1], **keys, **more)
        assert (results.value("mase"), results.value("mae", model="baseline")) == pytest.approx((1.25, 160 / 3))


def test_page_one_gives_a_miss_as_a_share_of_the_true_value(card):
    frame = sales().assign(p=lambda f: 10 * f.y)
    assert "misses by 900% of" in task("forecast", frame[frame.h >= 1], **card(frame[frame.h < 1])).summary.verdict


VARIANTS = ["SHOP 0", "shop 0.", "\uff53\uff48\uff4f\uff50\u3000\uff10", "shop 0\u3002", "shop  0\u200b"]


def test_the_spellings_of_a_name_are_one_series_in_both_files(card):
    frame = sales(2)
    named = frame.copy()
    named.loc[[20, 21, 22, 23], "shop"] = VARIANTS[1:]
    named.loc[3:7, "shop"] = VARIANTS
    results = task("forecast", named[named.h >= 1], **card(named[named.h < 1]))
    assert results.value("mase") == pytest.approx(by_hand(frame).mase.mean())
    assert {each["shop"] for each in results.slicings["series"]} == {"shop 0", "shop 1"}
    assert any("were merged" in note for note in results.setup.notes)


@pytest.mark.parametrize("variant", VARIANTS[:3])
def test_names_that_are_alike_stay_apart_where_both_share_a_time_and_others_still_merge(card, variant):
    frame = sales(3)
    named = frame.assign(shop=frame.shop.replace("shop 1", variant).where(frame.index != 75, "shop 2."))
    results = task("forecast", named[named.h >= 1], **card(named[named.h < 1]))
    assert results.value("mase") == pytest.approx(by_hand(frame).mase.mean())


@pytest.mark.parametrize(
    ("rows", "series"),
    [
        ({"h": [1, 2], "y": [5, 5]}, "one series"),
        ({"h": [1, 2], "y": [5, 6]}, "2 series"),
        ({"h": [1, 1], "y": [5, 5]}, "2 series"),
    ],
    ids=["one value from two origins", "two values", "one forecast twice"],
)
def test_two_spellings_at_one_time(rows, series):
    frame = {"shop": ["Acme Inc", "Acme Inc."], "t": 9, "p": 4} | rows
    results = task("forecast", frame, truth="y", prediction="p", series="shop", time="t", horizon="h")
    assert f" in {series}," in results.summary.rows
