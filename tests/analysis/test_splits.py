import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn import metrics as sk
from support import BINARY, COSTS, binary, codes, measured, refusal, regression, scored


def in_parts(frame):
    size = len(frame) // 3
    days = pd.date_range("2020-01-01", periods=len(frame))
    return frame.assign(part=np.repeat(["train", "validation", "test"], size), row=range(len(frame)), day=days)


def part(frame, name):
    return frame[frame.part == name]


def status(results, key):
    return results.check(key).status, results.check(key).holds


def cost(frame, threshold):
    return 5 * ((frame.y == 1) & (frame.p < threshold)).sum() + ((frame.y == 0) & (frame.p >= threshold)).sum()


def test_only_the_test_rows_are_scored():
    frame = in_parts(scored(900))
    results, alone = binary(frame, split="part", groups=["g"]), binary(part(frame, "test"), groups=["g"])
    for key, slice in (("roc_auc", {}), ("recall", {"g": "a"})):
        assert results.estimate(key, slice=slice) == alone.estimate(key, slice=slice)
    assert results.gaps == alone.gaps
    assert results.setup.parts == {"training": 300, "validation": 300}


def test_the_training_rows_give_the_baseline_even_without_predictions():
    frame = in_parts(scored(900)).assign(p=lambda f: f.p.mask(f.part == "train"))
    results, test = binary(frame, split="part"), part(frame, "test")
    assert results.value("brier", model="baseline") == pytest.approx(
        ((part(frame, "train").y.mean() - test.y) ** 2).mean()
    )
    assert results.contrasts == []
    frame = in_parts(measured())
    results, training, test = regression(frame, split="part"), part(frame, "train").y, part(frame, "test").y
    assert results.value("mse", model="baseline") == pytest.approx(((test - training.mean()) ** 2).mean())
    assert results.value("mae", model="baseline") == pytest.approx((test - training.median()).abs().mean())
    assert "No training baseline" not in results.summary.baseline


def test_a_hole_in_the_training_rows_is_still_refused():
    frame = in_parts(scored(30)).assign(p=lambda f: f.p.mask(f.index == 2))
    assert "row 3, column 'p': the value is blank" in refusal(BINARY | {"split": "part"}, frame)


@pytest.mark.parametrize(("run", "make"), [(binary, scored), (regression, measured)])
def test_memorised_training_rows_are_a_finding(run, make):
    frame = in_parts(make(900))
    memorised = frame.assign(p=frame.p.mask(frame.part == "train", frame.y))
    assert "overfit" in codes(run(memorised, split="part"))
    assert "overfit" not in codes(run(frame, split="part"))


def test_oversampled_training_rows_are_not_overfitting():
    frame = in_parts(scored(9000, centre=-4.5))
    positives = frame[(frame.part == "train") & (frame.y == 1)]
    assert "overfit" not in codes(binary(pd.concat([frame, *[positives] * 5]), split="part"))


def test_the_validation_rows_choose_the_cheapest_threshold():
    frame = in_parts(scored(900))
    results, validation = binary(frame, split="part", threshold={"costs": COSTS}), part(frame, "validation")
    assert cost(validation, results.setup.threshold) == min(cost(validation, t) for t in validation.p)
    assert results.value("cost") == pytest.approx(cost(part(frame, "test"), results.setup.threshold) / 0.3)
    assert status(results, "threshold") == ("checked", True)
    flipped = frame.assign(y=frame.y.mask(frame.part == "test", 1 - frame.y))
    assert binary(flipped, split="part", threshold={"costs": COSTS}).setup.threshold == results.setup.threshold


@pytest.mark.parametrize("rate", ["recall", "precision"])
def test_the_validation_rows_choose_for_a_target(rate):
    frame = in_parts(scored(900))
    validation = part(frame, "validation")
    precision, recall, thresholds = sk.precision_recall_curve(validation.y, validation.p)
    best = thresholds[recall[:-1] >= 0.8].max() if rate == "recall" else thresholds[precision[:-1] >= 0.8].min()
    chosen = binary(frame, split="part", threshold={"target": {rate: 0.8}}).setup.threshold
    caught = [((validation.p >= t) & (validation.y == 1)).sum() for t in (chosen, best)]
    assert caught[0] == caught[1]
    assert getattr(sk, f"{rate}_score")(validation.y, validation.p >= chosen) >= 0.8


def test_a_rival_is_tuned_by_the_same_rule():
    frame = in_parts(scored(900)).assign(old=lambda f: f.p / 10)
    results = binary(frame, split="part", threshold={"target": {"recall": 0.8}}, compare=["old"])
    assert results.value("recall", model="old") == pytest.approx(results.value("recall"), abs=0.02)


def test_a_target_that_cannot_be_met_is_refused():
    frame = pd.DataFrame({"y": [0, 1] * 10, "p": 0.4})
    assert "no threshold reaches that precision" in refusal(
        BINARY | {"threshold": {"target": {"precision": 0.9}}}, frame
    )


def test_a_threshold_chosen_on_the_test_rows_is_cross_fitted_and_said_to_be():
    results = binary(scored(), threshold={"target": "cost", "costs": COSTS})
    fixed = binary(scored(), threshold={"value": results.setup.threshold, "table": [0.5], "costs": COSTS})
    held_out = results.estimate("cost", model="model+cross-fitted")
    assert held_out.value > results.value("cost") == fixed.value("cost")
    assert results.estimate("cost").high == held_out.high
    assert results.estimate("cost").low < held_out.low
    assert "tuned_on_test" in codes(results)
    assert results.difference("cost").high > fixed.difference("cost").high


def test_refitted_validation_rows_tune_nothing():
    frame = in_parts(scored(900))
    results = binary(frame, split="part", refit=True, threshold={"costs": COSTS})
    assert (results.setup.threshold, results.setup.parts) == (0.5, {"training": 600})
    assert results.series_of("recalibration", "model+platt").facts["cross_fitted"]
    assert not binary(frame, split="part").series_of("recalibration", "model+platt").facts["cross_fitted"]


def test_a_threshold_copied_from_a_test_rows_score_is_found():
    frame = scored(decimals=12)
    assert "tuned_on_test" in codes(binary(frame, threshold=frame.p[7]))
    assert "tuned_on_test" not in codes(binary(scored(), threshold=scored().p[7]))


def test_a_clean_split_passes_every_check_that_can_be_made():
    results = binary(in_parts(scored(900)), split="part", id="row", time="day")
    for key in ("same_rows", "same_measure", "held_out", "validation_apart", "later", "threshold"):
        assert status(results, key) == ("checked", True)
    assert {status(results, key) for key in ("preprocessing", "runs", "settings")} == {("unknown", None)}
    assert codes(results) == []


def test_what_only_the_card_can_say_is_marked_declared():
    fair = {"preprocessing_fitted_on": "training", "settings_chosen_on": "validation", "runs": 5}
    results = binary(scored(), protocol=fair)
    assert {status(results, key) for key in ("preprocessing", "runs", "settings")} == {("declared", True)}
    unfair = binary(scored(), protocol={"preprocessing_fitted_on": "all", "settings_chosen_on": "test"})
    assert codes(unfair) == ["split_leak", "tuned_on_test"]


def test_ids_in_two_parts_are_counted_and_never_named():
    frame = in_parts(scored(900)).assign(row=lambda f: "case-" + (f.row % 893).astype(str))
    results = binary(frame, split="part", id="row")
    finding = results.findings[0]
    assert (finding.code, finding.severity) == ("split_leak", "critical")
    assert finding.message.startswith("7 values of “row”")
    assert "not a fair one" in results.summary.verdict
    assert "case-" not in results.model_dump_json()


def test_a_cluster_on_both_sides_is_a_leak_unless_the_split_is_in_time():
    frame = in_parts(scored(900)).assign(who=lambda f: f.row % 50)
    assert "split_leak" in codes(binary(frame, split="part", cluster="who"))
    assert "split_leak" not in codes(binary(frame, split="part", cluster="who", time="day"))


def test_test_rows_earlier_than_training_rows_are_counted():
    frame = in_parts(scored(900))
    frame.loc[895:, "day"] = pd.Timestamp("2020-02-01")
    finding = binary(frame, split="part", time="day").findings[0]
    assert (finding.code, finding.message[:22]) == ("test_before_train", "5 of the 300 test rows")


def test_parts_go_by_their_usual_names_or_the_cards():
    frame = in_parts(scored(90))
    usual = frame.assign(part=frame.part.map({"train": " Training", "validation": "DEV", "test": "Holdout"}))
    own = frame.assign(part=frame.part.map({"train": 1, "validation": 2, "test": 3}))
    expected = binary(frame, split="part").estimate("brier", model="baseline")
    assert binary(usual, split="part").estimate("brier", model="baseline") == expected
    names = {"column": "part", "train": 1, "validation": 2, "test": 3}
    assert binary(own, split=names).estimate("brier", model="baseline") == expected
    assert "'1' is not a name of the train" in refusal(BINARY | {"split": "part"}, own)
    assert "no test rows" in refusal(BINARY | {"split": "part"}, frame[:60])


def test_the_stored_parameters_reproduce_each_recalibration():
    """Isotonic steps are stored exactly only where single rows may be shown. test_privacy.py bounds the others."""
    frame = in_parts(scored(3000, decimals=9))
    results, test = binary(frame, score="old", split="part", min_group=1), part(frame, "test")
    for name in ("model+temperature", "model+platt", "model+isotonic"):
        fit = results.series_of("recalibration", name)
        if fit.columns:
            corrected = np.interp(test.old, fit.numbers("given"), fit.numbers("corrected"))
        else:
            corrected = expit(fit.facts["slope"] * logit(test.old) + fit.facts["intercept"])
        assert results.value("brier", model=name) == pytest.approx(sk.brier_score_loss(test.y, corrected))
        assert results.difference("brier", model=name, against="model").verdict == "better"
    assert "improves the Brier score" in results.findings[codes(results).index("miscalibrated")].advice


def test_cross_fitting_gives_no_credit_for_fitting_the_same_rows():
    gains = [
        binary(scored(200, seed)).difference("brier", model="model+isotonic", against="model") for seed in range(8)
    ]
    assert np.mean([gain.value for gain in gains]) > 0
    assert all(gain.approximate for gain in gains)


@pytest.mark.parametrize("decimals", [1, 2])
def test_tied_scores_give_a_calibrated_model_nothing_to_gain_from_recalibration(decimals):
    rng = np.random.default_rng(0)
    chances = rng.uniform(0.1, 0.9, 20_000).round(decimals)
    results = binary(pd.DataFrame({"p": chances, "y": (rng.random(len(chances)) < chances).astype(int)}))
    assert results.difference("brier", model="model+isotonic", against="model").value > 0


@pytest.mark.parametrize("time", ["none", "same"])
def test_only_a_real_split_in_time_excuses_shared_clusters(time):
    frame = in_parts(scored(900)).assign(who=lambda f: f.row % 50, same="2024-01-01")
    assert "split_leak" in codes(binary(frame, split="part", cluster="who", time=time))


def test_a_panel_split_in_time_may_keep_its_ids():
    frame = in_parts(scored(900)).assign(shop=lambda f: f.row % 50)
    assert "split_leak" not in codes(binary(frame, split="part", id="shop", time="day"))


def test_no_check_passes_on_ids_that_are_blank_or_dropped():
    frame = in_parts(scored(90))
    assert (
        binary(frame.assign(row=frame.row.mask(frame.part == "test")), split="part", id="row").check("held_out").status
        == "declared"
    )
    frame.loc[0, ["row", "p"]] = 89, np.nan
    assert "split_leak" in codes(binary(frame, split="part", id="row", missing="drop"))


def test_a_part_that_the_card_names_loses_its_usual_names():
    keys = {"split": {"column": "part", "test": "validation"}}
    assert "'test' is not a name of" in refusal(BINARY | keys, in_parts(scored(90)))
    assert binary(in_parts(scored(90)), **keys, where={"part": ["train", "validation"]}).setup.n == 30


def test_a_tuned_threshold_is_judged_by_its_decisions_and_not_by_the_scale():
    frame = in_parts(scored(900))
    keys = {"split": "part", "threshold": {"target": {"recall": 0.8}}}
    assert "no_better_than_baseline" not in codes(binary(frame.assign(p=frame.p**3), **keys))
