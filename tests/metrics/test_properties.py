"""What must hold for every metric, on seeded random data."""

import json

import numpy as np
import pytest
from scipy.special import logit
from support import COSTS, METRICS, binary, labelled, measured, numbers, regression, scored

EVERYTHING = {
    "threshold": {"value": 0.3, "table": [0.1, 0.6], "costs": COSTS},
    "beta": 2,
    "prevalence": [0.01],
    "groups": ["g"],
    "min_group": 1,
}
RANGES = {"prediction_intervals": {0.8: ["low", "high"]}, "groups": ["g"], "min_group": 1}
TASKS = pytest.mark.parametrize(("run", "make", "keys"), [(binary, scored, EVERYTHING), (regression, measured, RANGES)])
AT_A_THRESHOLD = {"threshold": {"value": 0.3, "table": [0.3], "costs": COSTS}, "beta": 2}


@TASKS
@pytest.mark.parametrize(
    ("rows", "extra"), [(1200, {}), (60, {"weight": "w"}), (1200, {"baseline": {"column": "old"}, "weight": "w"})]
)
def test_row_order_changes_no_number(run, make, keys, extra, rows):
    frame = make(rows, seed=rows)
    shuffled = frame.sample(frac=1, random_state=1)
    assert numbers(run(shuffled, **keys, **extra)) == pytest.approx(numbers(run(frame, **keys, **extra)))


@pytest.fixture(scope="module")
def with_plain_names():
    return numbers(binary(scored(30), **AT_A_THRESHOLD))


@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [("fraud", "ok", "FRAUD"), ("a", "z", "a"), ("TRUE", "false", None), (" Yes", "NO", None), ("1.0", "0.0", None),
     ("no", "yes", "no"), (0, 1, 0), (1, 2, 1), (True, False, None), ("Major", "None", "major")],
)  # fmt: skip
def test_renaming_the_classes_changes_no_number(yes, no, positive, with_plain_names):
    frame = scored(30)
    renamed = frame.assign(y=frame.y.map({1: yes, 0: no}))
    assert numbers(binary(renamed, positive=positive, **AT_A_THRESHOLD)) == with_plain_names


@TASKS
def test_whole_weights_give_the_estimates_of_repeated_rows(run, make, keys):
    frame = make(120)
    frame["w"] = np.random.default_rng(0).integers(0, 6, len(frame))
    repeated = frame.loc[frame.index.repeat(frame.w)]
    weighted, plain = (
        numbers(results, ["value"]) for results in (run(frame, weight="w", **keys), run(repeated, **keys))
    )
    # Cross-fitting deals rows into folds, and the copies of a row need not stay together.
    exact = [key for key in plain if key[2] in ("model", "baseline")]
    assert [weighted[key] for key in exact] == pytest.approx([plain[key] for key in exact])


@pytest.mark.parametrize(
    ("run", "make", "keys"), [(binary, scored, ["recall", "brier"]), (regression, measured, ["mae"])]
)
def test_weights_never_count_as_extra_rows(run, make, keys):
    frame = make()
    results = [run(frame), *(run(frame.assign(w=frame.w * scale), weight="w") for scale in (0.001, 1000))]
    for key in keys:
        plain, light, heavy = (each.estimate(key) for each in results)
        assert (heavy.low, heavy.high, heavy.n) == pytest.approx((light.low, light.high, len(frame)))
        assert heavy.high - heavy.low > 0.95 * (plain.high - plain.low)


def test_logits_give_what_their_probabilities_give():
    frame = scored(decimals=9)
    from_logits = numbers(binary(frame.assign(p=logit(frame.p)), score_type="logit"))
    overall = {key: value for key, value in numbers(binary(frame)).items() if key[5] == "{}"}
    assert {key: from_logits[key] for key in overall} == pytest.approx(overall)


@TASKS
@pytest.mark.parametrize("seed", range(12))
def test_small_and_degenerate_slices_give_numbers_in_range_or_reasons(run, make, keys, seed):
    rng = np.random.default_rng(seed)
    frame = make([1, 2, 3, 5, 12, 40][seed // 2], seed)
    for column in ("y", "p"):
        if rng.random() < 0.35:
            frame[column] = rng.integers(2)
    extra = [{}, {"weight": "w"}, {"baseline": {"column": "old"}}, {"baseline": {"value": 0.4}}][seed % 4]
    results = run(frame, **keys, **extra)

    json.loads(results.model_dump_json(), parse_constant=pytest.fail)
    for record in (*results.estimates, *results.differences, *results.gaps):
        if record.low is None:
            assert record.reason, record
        else:
            assert record.method, record
            assert record.low <= record.value <= record.high, record
    for estimate in results.estimates:
        lowest, highest = METRICS[estimate.metric].bounds
        assert all(lowest <= x <= highest for x in (estimate.low, estimate.value, estimate.high) if x is not None)


@pytest.mark.parametrize(
    ("frame", "undefined"),
    [
        ({"y": [0, 0, 0], "said": [0, 1, 0]}, {"recall", "fnr", "balanced_accuracy", "mcc"}),
        ({"y": [1, 1, 1], "said": [0, 1, 0]}, {"specificity", "fpr", "balanced_accuracy", "mcc"}),
        ({"y": [0, 1, 0], "said": [0, 0, 0]}, {"precision", "mcc"}),
        ({"y": [0, 1, 0], "said": [1, 1, 1]}, {"npv", "mcc"}),
        ({"y": [0, 0], "said": [0, 0]}, {"recall", "fnr", "precision", "balanced_accuracy", "mcc", "kappa", "f1"}),
    ],
)
def test_an_undefined_value_is_null_and_never_zero(frame, undefined):
    results = labelled(frame)
    assert {key for key in results.measures if results.value(key) is None} == undefined


def test_mape_is_withheld_only_where_a_truth_is_zero():
    frame = measured()
    frame.loc[frame.index[frame.g == "a"][0], "y"] = 0
    results = regression(frame, groups=["g"])
    assert [results.estimate("mape", slice=s).value is None for s in ({}, {"g": "a"}, {"g": "b"})] == [
        True,
        True,
        False,
    ]
    assert "zero" in results.estimate("mape").reason


def test_the_largest_numbers_allowed_do_not_overflow():
    frame = measured()
    small, large = (
        regression(frame.assign(y=frame.y * k, p=frame.p * k), groups=["g"], headline="mse") for k in (1, 1e97)
    )
    assert [gap.p_value for gap in large.gaps] == pytest.approx([gap.p_value for gap in small.gaps])


def test_r2_is_undefined_when_the_truth_does_not_vary():
    assert regression({"y": [0.1] * 7, "p": np.arange(7) / 10}).value("r2") is None
