"""What each forecast knew, and so what its baseline may know."""

import numpy as np
import pandas as pd
import pytest
from charts import plotted
from support import codes, refused, task

from evalsheet.report.sections.slices import periods
from evalsheet.tasks.forecast.sections import forecasts
from evalsheet.tasks.forecast.series import BySeries
from evalsheet.tasks.forecast.updates import follows_the_truth

KEYS = {"truth": "y", "prediction": "p", "series": "s", "time": "t"}
START = 40


def walks(series=4, length=70, seed=0, freq="D"):
    truth = 100 + np.random.default_rng(seed).normal(size=(series, length)).cumsum(1)
    steps = np.tile(np.arange(length), series)
    frame = pd.DataFrame({"s": np.repeat(range(series), length), "step": steps, "y": truth.ravel()})
    return frame.assign(t=pd.date_range("2019-01-01", periods=length, freq=freq)[steps])


def windows(whole, every=2, ahead=3):
    """A cross-validation table, with the last value that each forecast knew."""
    parts = []
    for origin in range(START - 1, whole.step.max() - ahead, every):
        known = whole.loc[whole.step == origin, ["s", "t", "y"]].rename(columns={"t": "cutoff", "y": "last"})
        parts.append(whole[whole.step.between(origin + 1, origin + ahead)].merge(known).assign(origin=origin))
    return pd.concat(parts, ignore_index=True).assign(p=lambda f: f.y + 1, h=lambda f: f.step - f.origin)


@pytest.fixture
def save(tmp_path):
    def to_file(frame, name="history"):
        frame.to_csv(path := tmp_path / f"{name}.csv", index=False)
        return path

    return to_file


@pytest.mark.parametrize(
    ("freq", "given"),
    [
        *((freq, "whole") for freq in ("D", "B", "MS", "ME", "h")),
        ("B", "training"),
        ("ME", "split"),
        ("h", "split for each cutoff"),
    ],
)
def test_the_baseline_follows_each_cutoff_and_the_scale_stops_at_the_first(freq, given, save):
    whole = walks(freq=freq)
    frame, past = windows(whole), whole[whole.step < START]
    if given.startswith("split"):
        each = (whole[whole.t <= cutoff].assign(cutoff=cutoff) for cutoff in frame.cutoff.unique())
        training = past if given == "split" else pd.concat(each)
        table, keys = pd.concat([training.assign(part="train"), frame.assign(part="test")]), {"split": "part"}
    else:
        table, keys = frame, {"history": save(whole if given == "whole" else past)}
    results = task("forecast", table, **KEYS, origin="cutoff", **keys)
    assert results.value("mae", model="baseline") == pytest.approx((frame.y - frame["last"]).abs().mean())
    assert results.value("mase") == pytest.approx((1 / past.groupby("s").y.agg(lambda y: y.diff().abs().mean())).mean())
    assert results.slicings["horizons"] == [{"horizon": step} for step in "123"]
    assert not results.setup.one_origin
    assert results.check("later").holds


@pytest.mark.parametrize(("freq", "late"), [("D", "18h"), ("MS", "10D")])
def test_a_cutoff_between_two_steps_knows_the_earlier(freq, late, save):
    whole = walks(freq=freq)
    frame = windows(whole).assign(cutoff=lambda f: f.cutoff + pd.Timedelta(late))
    results = task("forecast", frame, **KEYS, origin="cutoff", history=save(whole))
    assert results.value("mae", model="baseline") == pytest.approx((frame.y - frame["last"]).abs().mean())


def test_a_gap_after_the_cutoff_counts_towards_the_horizon():
    frame = windows(walks(), every=1, ahead=4).query("h > 2")
    assert task("forecast", frame, **KEYS, origin="cutoff").slicings["horizons"] == [{"horizon": "3"}, {"horizon": "4"}]


def test_with_no_history_the_first_window_is_a_tie():
    frame = windows(walks())
    results = task("forecast", frame, **KEYS, origin="cutoff")
    naive = frame["last"].where(frame.origin >= START, frame.p)
    assert results.value("mae", model="baseline") == pytest.approx((frame.y - naive).abs().mean())
    assert "nothing to go on for 12 forecasts" in results.setup.notes[0]


def test_a_rival_is_matched_on_series_time_and_cutoff(save):
    frame = windows(walks()).assign(old=lambda f: f["last"])
    file = save(frame.assign(p=frame.old).sample(frac=1, random_state=0), "rival")
    results = task("forecast", frame, **KEYS, origin="cutoff", id="s", compare={"old": "old", "far": {"file": file}})
    expected = (frame.y - frame.old).abs().mean()
    assert [results.value("mae", model=name) for name in ("old", "far")] == pytest.approx([expected, expected])


@pytest.mark.parametrize(
    ("change", "keys", "words"),
    [
        ({"cutoff": lambda f: f.t}, {}, "is not before the time that is forecast"),
        ({"cutoff": lambda f: f.origin}, {}, "these times are numbers"),
        ({"h": lambda f: f.h + 1}, {"horizon": "h"}, "is not the number of steps from this row’s origin"),
        ({}, {"time": None, "horizon": "h"}, "an origin needs the time"),
        ({}, {"origin": "rolling", "horizon": "h"}, "already says when"),
        ({}, {"origin": None}, "Add `origin: cutoff`"),
    ],
)
def test_origins_that_do_not_fit_are_refused(change, keys, words):
    assert words in refused("forecast", windows(walks()).assign(**change), **KEYS | {"origin": "cutoff"} | keys)


def test_a_baseline_that_would_know_less_than_the_model_stops_the_run(save):
    whole = walks()
    history = save(whole[whole.step < START])
    assert "Give the whole series" in refused("forecast", windows(whole, 6), **KEYS, origin="cutoff", history=history)


def in_parts(whole):
    return whole.assign(part=np.where(whole.step < START, "train", "test"))


def test_rolling_forecasts_are_asked_about_and_the_card_can_answer_either_way():
    whole = in_parts(walks(20))
    frame = whole.assign(p=whole.y.shift() + np.random.default_rng(1).normal(size=len(whole)))
    message = refused("forecast", frame, **KEYS, split="part")
    assert all(words in message for words in ("`origin: rolling`", "`origin: fixed`", "`horizon`"))
    rolling, fixed = (task("forecast", frame, **KEYS, split="part", origin=word) for word in ("rolling", "fixed"))
    assert rolling.value("mae", model="baseline") == pytest.approx(whole.y.diff()[whole.step >= START].abs().mean())
    assert (rolling.difference("mase").verdict, fixed.difference("mase").verdict) == ("worse", "better")


def test_the_baseline_knows_the_validation_rows():
    whole = walks(1).assign(y=lambda f: f.step * 1.0, p=0)
    frame = whole.assign(part=np.select([whole.step < START, whole.step < 67], ["train", "validation"], "test"))
    assert task("forecast", frame, **KEYS, split="part").value("mae", model="baseline") == 2


@pytest.mark.parametrize("runs", [1, 3])
def test_with_no_history_the_baseline_leaves_out_its_own_answer(runs):
    frame = pd.DataFrame({"s": list("aaabbbc"), "t": [1, 2, 3, 1, 2, 3, 1], "y": [0, 3, 6, 10, 10, 16, 500], "p": 499})
    results = task("forecast", pd.concat(frame.assign(run=run) for run in range(runs)), **KEYS, run="run")
    # The series of one row has no other value, and is a tie.
    assert results.value("mae", model="baseline") == pytest.approx((3 + 4 + 1) / 3)


def test_series_of_one_row_are_set_against_the_other_series():
    results = task("forecast", {"s": list("abc"), "t": 1, "y": [0, 3, 6], "p": 1}, **KEYS)
    assert results.value("mae", model="baseline") == 3


def test_only_forecasts_from_one_origin_are_marked_for_it():
    frame = walks(300, 8).assign(p=lambda f: f.y + np.random.default_rng(1).normal(size=len(f)), scale=1)
    frame = frame.assign(h=frame.step + 1, old=frame.p + 1, low=frame.p - 1, high=frame.p + 1)
    keys = {"time": None, "horizon": "h", "scale": "scale", "prediction_intervals": {0.7: ["low", "high"]}}
    results = task("forecast", frame, **KEYS | keys, compare=["old"], gates=["mase <= 2"])
    assert results.setup.one_origin
    assert all(r.approximate for r in (*results.estimates, *results.differences) if r.low is not None)
    assert results.gates[0].status == "pass"


def demand(ahead, rate, series=300):
    rng, steps = np.random.default_rng(0), np.tile(np.arange(START + ahead), series)
    rates = np.repeat(rate * rng.uniform(0.5, 1.5, series), START + ahead)
    columns = {"s": np.repeat(range(series), START + ahead), "t": steps, "step": steps, "y": rng.poisson(rates)}
    return in_parts(pd.DataFrame(columns | {"p": 0, "rate": rates}))


@pytest.mark.parametrize(
    ("ahead", "rate", "keys", "headline"),
    [
        (28, 0.3, {"split": "part"}, "rmsse"),
        (28, 0.3, {"where": {"part": "test"}}, "rmse"),
        (4, 0.2, {"split": "part"}, "mse"),
    ],
)
def test_a_forecast_of_zero_loses_to_the_true_rate(ahead, rate, keys, headline):
    results = task("forecast", demand(ahead, rate), **KEYS, **keys, compare=["rate"])
    assert results.difference("mae", against="rate").verdict == "better"
    assert (results.setup.headline, results.difference(headline, against="rate").verdict) == (headline, "worse")
    assert "worse_than_rival" in codes(results)
    assert not {"mase", "mae", "smape"} & set(results.setup.key_metrics)
    assert "large misses weigh more" in results.summary.verdict


def test_the_series_are_counted_by_the_headline():
    frame = demand(28, 0.3).query("part == 'test'").assign(zero=0, p=lambda f: f.rate)
    wins = (frame.y**2 - (frame.y - frame.p) ** 2).groupby(frame.s).sum() > 0
    results = task("forecast", frame, **KEYS, baseline={"column": "zero"})
    assert BySeries.of(results).better == wins.sum() > 200


@pytest.mark.parametrize("unit", [1e-160, 1e-300, 1e95])
def test_scaled_errors_do_not_depend_on_the_unit(unit):
    frame = in_parts(walks()).assign(p=100.0)
    plain, tiny = (
        task("forecast", frame.assign(y=frame.y * u, p=frame.p * u), **KEYS, split="part") for u in (1, unit)
    )
    assert [tiny.value(key) for key in ("mase", "rmsse")] == pytest.approx([plain.value("mase"), plain.value("rmsse")])
    assert tiny.value("rmse") / unit == pytest.approx(plain.value("rmse"))


@pytest.mark.parametrize("history", [lambda y: y * 1e-160, lambda y: y / 10 - (y - 3) / 10 + 100])
def test_a_history_that_moves_only_by_rounding_is_constant(history):
    frame = in_parts(walks()).assign(p=100.0)
    results = task("forecast", frame.assign(y=frame.y.where(frame.part == "test", history)), **KEYS, split="part")
    assert (results.value("mase"), results.setup.headline) == (None, "mae")


def test_a_miss_too_large_to_scale_is_refused():
    frame = in_parts(walks()).assign(y=lambda f: f.y * 1e-160, p=100.0)
    assert "in one unit" in refused("forecast", frame, **KEYS, split="part")


@pytest.mark.parametrize("show_series", [True, False])
def test_no_horizon_or_period_is_smaller_than_min_group(show_series):
    results = task(
        "forecast", windows(walks(3), ahead=12), **KEYS, origin="cutoff", min_group=50, show_series=show_series
    )
    sizes = [e.n for e in results.estimates if e.slice and "s" not in e.slice]
    assert results.slicings.keys() >= {"horizons", "periods"}
    assert min(sizes) >= 50


def test_folds_of_different_periods_are_not_one_origin_and_need_their_times(save):
    whole = walks()
    keys = KEYS | {"time": None, "horizon": "h", "fold": "origin"}
    assert not task("forecast", windows(whole), **keys).setup.one_origin
    assert "Add `time`" in refused("forecast", windows(whole), **keys, history=save(whole[whole.step < START]))


@pytest.mark.parametrize(("series", "length"), [(1, 200), (30, 12), (100, 28)])
def test_smoothed_forecasts_are_told_from_those_of_one_origin(series, length):
    stopped = {"rolling": 0, "fixed": 0}
    for seed in range(20):
        rng, frame = np.random.default_rng(seed), walks(series, length, seed + 100)
        truth = frame.y + rng.normal(size=(series, 7))[frame.s, frame.step % 7]
        smoothed = truth.groupby(frame.s).transform(lambda y: y.ewm(alpha=0.5).mean().shift().bfill())
        for kind, forecast in {"rolling": smoothed, "fixed": truth + rng.normal(size=len(truth))}.items():
            stopped[kind] += follows_the_truth(*(each.to_numpy() for each in (frame.s, frame.step, truth, forecast)))
    assert stopped["rolling"] == 20
    assert stopped["fixed"] <= 1


def test_on_intermittent_demand_zero_loses_to_the_baseline_and_the_true_rate_does_not():
    frame = demand(28, 0.3)
    zero, rate = (task("forecast", frame, **KEYS | {"prediction": name}, split="part") for name in ("p", "rate"))
    assert "does worse than always predicting each series’ training mean" in zero.summary.verdict
    assert "no_better_than_baseline" not in codes(rate)


def test_each_horizon_and_period_of_intermittent_demand_favours_the_true_rate():
    frame = demand(28, 0.3).assign(h=lambda f: f.t % 4 + 1)
    results = task("forecast", frame, **KEYS, split="part", horizon="h", compare=["rate"])
    for slice in (*results.slicings["horizons"], *results.slicings["periods"]):
        zero, rate = (results.estimate("mse", model=name, slice=slice).value for name in ("model", "rate"))
        assert rate < zero
    assert "MSE by horizon" in plotted(forecasts, results)
    assert "MSE by period" in plotted(periods, results)
