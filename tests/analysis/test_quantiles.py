from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from charts import plotted, undrawn_html
from scipy import stats
from sklearn.metrics import mean_pinball_loss
from support import Page, codes, measured, refused, task

from evalsheet import evaluate
from evalsheet.report.sections.prediction_intervals import prediction_intervals
from evalsheet.report.sections.quantiles import quantiles
from simulations.rows import prepared

LEVELS = {0.1: "q10", 0.5: "q50", 0.9: "q90"}
OLD = {"old": {"quantiles": {level: f"old_{name}" for level, name in LEVELS.items()}}}


def spread(rows=400):
    """The true quantiles, and a rival's that are three times too far apart."""
    frame = measured(rows)[["y", "p", "g", "w"]]
    for level, name in LEVELS.items():
        frame[name], frame[f"old_{name}"] = (frame.p + stats.norm.ppf(level) * size for size in (4, 12))
    return frame


def run(frame, **keys):
    return task("regression", frame, **{"truth": "y", "quantiles": LEVELS} | keys)


@cache
def compared():
    gates = [
        {"metric": "pinball", "at": {"level": 0.9}, "beats": "old", "in_each": "g"},
        {"metric": "interval_score", "beats": "baseline"},
        "wape <= 3%",
    ]
    return run(spread(), compare=OLD, groups=["g"], weight="w", gates=gates)


def test_pinball_matches_scikit_learn_and_the_interval_score_is_two_of_them():
    frame, results = spread(), compared()
    for slice, part in (({}, frame), ({"g": "b"}, frame[frame.g == "b"])):
        losses = {p: mean_pinball_loss(part.y, part[name], alpha=p, sample_weight=part.w) for p, name in LEVELS.items()}
        assert {p: results.estimate("pinball", slice=slice, at={"level": p}).value for p in LEVELS} == pytest.approx(
            losses
        )
        assert results.estimate("mean_pinball", slice=slice).value == pytest.approx(np.mean([*losses.values()]))
        score = results.estimate("interval_score", slice=slice, at={"level": 0.8})
        assert score.value == pytest.approx((losses[0.1] + losses[0.9]) * 2 / 0.2)
        wape = 100 * ((part.y - part.q50).abs() @ part.w) / (part.y.abs() @ part.w)
        assert results.estimate("wape", slice=slice).value == pytest.approx(wape)


def test_quantiles_carry_the_verdict_and_the_gates():
    frame, results = spread(), compared()
    best = min(mean_pinball_loss(frame.y, [c] * 400, alpha=0.9, sample_weight=frame.w) for c in frame.y.nlargest(60))
    assert results.value("pinball", model="baseline", at={"level": 0.9}) == pytest.approx(best)
    assert results.setup.rivals == {"old": "mean_pinball"}
    assert results.difference("interval_score", against="old", at={"level": 0.8}).verdict == "better"
    assert [gate.status for gate in results.gates] == ["pass", "pass", "fail"]
    assert "ranges should hold the truth 80% of the time, and do" in results.summary.verdict
    assert codes(results) == []


def test_the_section_plots_coverage_and_tabulates_each_level():
    frame = spread()
    levels, shares = plotted(quantiles, compared())["Each quantile against its level"].line("Model")
    assert levels == list(LEVELS)
    assert shares == pytest.approx([np.average(frame.y <= frame[name], weights=frame.w) for name in LEVELS.values()])
    page = Page(undrawn_html(compared())).text
    assert "Pinball loss, against “old”" in page
    assert "Interval score, against the baseline" in page


def test_a_model_of_one_high_quantile_is_not_judged_by_its_average_miss():
    results = run(spread(), quantiles={0.9: "q90"}, compare=["old_q90"], baseline={"column": "q50"}, groups=["g"])
    assert results.summary.opening.startswith("The truth should be at or under the model’s high estimate 90% of")
    assert results.setup.group_metrics == results.setup.key_metrics == ["mean_pinball"]
    assert results.difference("pinball", against="old_q90", at={"level": 0.9}).verdict == "better"
    assert results.value("pinball", model="baseline", at={"level": 0.9}) == results.value(
        "mean_pinball", model="baseline"
    )


def test_quantiles_that_are_off_are_named_and_true_ones_of_counts_are_not():
    shifted = run(spread().assign(q10=lambda f: f.q10 - 9), prediction="p")
    assert codes(shifted) == ["miscalibrated_quantiles"]
    assert "too low at 10%" in shifted.findings[0].message
    rng = np.random.default_rng(0)
    rates = rng.gamma(1, 1, 2000)
    counts = {"y": rng.poisson(rates)} | {name: stats.poisson.ppf(p, rates) for p, name in LEVELS.items()}
    results = run(counts)
    assert results.value("quantile_coverage", at={"level": 0.1}) > 0.4
    assert "miscalibrated_quantiles" not in codes(results)
    assert results.value("wape") == pytest.approx(100 * np.abs(counts["y"] - counts["q50"]).sum() / counts["y"].sum())


def test_what_nobody_asked_for_is_in_the_results_and_not_on_the_page():
    keys = {"quantiles": {}, "prediction": "p", "prediction_intervals": {0.8: ["q10", "q90"]}, "groups": ["g"]}
    results = run(spread(), **keys)
    assert results.value("wape") > 0
    assert results.value("interval_score", at={"level": 0.8}) > 0
    page = Page(undrawn_html(results)).text.lower()
    assert not [word for word in ("wape", "interval score", "pinball") if word in page]
    assert "misses add up to 6" in run(spread(), **keys, headline="wape").summary.opening


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"quantiles": {10: "q10"}}, "from 0 to 1"),
        ({"quantiles": {0.1: "q90", 0.9: "q10"}}, "above that of a higher level"),
        ({"quantiles": {0.9: "y"}}, "both the truth and the prediction"),
        ({"quantiles": {}}, "`prediction` is missing"),
        ({"compare": {"old": {"quantiles": {0.9: "old_q90"}}}}, "are not the model's"),
    ],
)
def test_faulty_quantiles_are_refused(keys, cause):
    assert cause in refused("regression", spread(40), **{"truth": "y", "quantiles": LEVELS} | keys)


def test_a_long_table_gives_each_system_its_own_quantiles():
    frame = spread(100).assign(n=range(100))
    theirs = frame.assign(**{name: frame[f"old_{name}"] for name in LEVELS.values()})
    long = pd.concat([frame.assign(model="new"), theirs.assign(model="old")])
    results = run(long, id="n", systems={"column": "model", "ours": "new"})
    expected = mean_pinball_loss(frame.y, frame.old_q10, alpha=0.1)
    assert results.value("pinball", model="old", at={"level": 0.1}) == pytest.approx(expected)


def walks(series=40, history=20, ahead=4):
    """Random walks of different sizes, with the quantiles of a model that knows half of each step."""
    rng, steps = np.random.default_rng(0), np.arange(history + ahead)
    size = rng.uniform(1, 5, (series, 1))
    known = 500 + (size * rng.normal(size=(series, len(steps)))).cumsum(1)
    columns = {"y": known + size * rng.normal(size=known.shape), "t": steps, "s": np.arange(series)[:, None]}
    columns |= {name: known + stats.norm.ppf(level) * size for level, name in LEVELS.items()}
    frame = pd.DataFrame({name: np.broadcast_to(each, known.shape).ravel() for name, each in columns.items()})
    return frame.assign(part=np.where(frame.t < history, "train", "test"))


FORECAST = {"truth": "y", "quantiles": LEVELS, "series": "s", "time": "t", "origin": "fixed"}


def test_a_forecasts_quantiles_are_set_against_the_naive_forecasts_own():
    frame = walks().drop(index=[23, 47])
    results, test = task("forecast", frame, **FORECAST, split="part"), frame[frame.part == "test"]
    past = frame[frame.part == "train"].groupby("s").y
    deviation = test.s.map(past.apply(lambda y: np.sqrt((y.diff() ** 2).mean()))) * np.sqrt(test.t - 19)
    shares = 1 / test.groupby("s").y.transform("size")
    for model, said in (("model", test.q90), ("baseline", test.s.map(past.last()) + stats.norm.ppf(0.9) * deviation)):
        expected = mean_pinball_loss(test.y, said, alpha=0.9, sample_weight=shares)
        assert results.value("pinball", model=model, at={"level": 0.9}) == pytest.approx(expected)
    assert results.value("wape") == pytest.approx(100 * (test.y - test.q50).abs().sum() / test.y.sum())
    assert results.difference("mean_pinball").verdict == "better"
    assert "Mean pinball loss by horizon" in undrawn_html(results)


@pytest.mark.parametrize("headline", ["mean_pinball", "wape"])
def test_forecasts_with_no_history_have_a_baseline_too(headline):
    results = task("forecast", walks().query("part == 'test'").drop(columns="part"), **FORECAST, headline=headline)
    assert results.difference(headline).verdict == "better"


@pytest.mark.parametrize("names", [("q10", "q50", "q90"), ("0.1", "0.5", "0.9"), ("pred_p10", "pred_p50", "pred_p90")])
def test_init_finds_quantiles(command, names):
    spread(100)[["y", *LEVELS.values()]].set_axis(["actual", *names], axis=1).to_csv("p.csv", index=False)
    assert command("init", "p.csv").exit_code == 0, Path("card.yaml").read_text()
    card = evaluate("card.yaml").settings
    assert (card.quantiles, card.prediction) == (dict(zip(LEVELS, names, strict=True)), names[1])


def test_init_gives_a_rival_its_own_quantiles(command):
    spread(100).drop(columns=["p", "w"]).rename(columns={"y": "actual"}).to_csv("p.csv", index=False)
    command("init", "p.csv")
    results = evaluate("card.yaml")
    assert list(results.setup.rivals.values()) == ["mean_pinball"]


def test_weak_spots_of_a_high_quantile_are_sought_by_its_own_loss():
    frame = spread(100)
    study = prepared({"name": "Test", "task": "regression", "truth": "y", "quantiles": {0.9: "q90"}}, frame)
    grades = study.model.losses(study.rows)
    assert grades.is_noisy
    assert grades.loss.mean() == pytest.approx(mean_pinball_loss(frame.y, frame.q90, alpha=0.9))


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [
        (-1.28, 0.5, "Only the upper end of the 80% range is shown to be off: it needs raising."),
        (0, 2.56, "Both ends of the 80% range are too high, so move it down before widening it."),
        (-0.5, 0.5, "less often than they claim."),
    ],
)
def test_a_range_that_misses_on_one_side_says_which_end_to_move(low, high, words):
    frame = pd.DataFrame({"y": np.random.default_rng(0).normal(size=1000), "p": (low + high) / 2, "a": low, "b": high})
    results = task("regression", frame, truth="y", prediction="p", quantiles={0.1: "a", 0.9: "b"})
    assert prediction_intervals(results).blocks[0].text.endswith(words)
