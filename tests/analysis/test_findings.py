import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import binary, codes, daily, measured, regression, scored


def test_good_models_raise_nothing():
    assert codes(binary(scored(3000), groups=["g"])) == []
    assert codes(regression(measured(3000), groups=["g"])) == []


def test_an_inverted_score_is_reported_and_not_flipped():
    results = binary(scored().assign(p=lambda f: 1 - f.p))
    assert codes(results)[0] == "inverted_score"
    assert results.value("roc_auc") == pytest.approx(1 - binary(scored()).value("roc_auc"))


def test_rare_positives_change_the_headline():
    results = binary(scored(3000, centre=-4.5))
    assert (results.setup.headline, codes(results)[-1]) == ("average_precision", "rare_positives")


def test_overstated_probabilities_are_miscalibrated():
    assert "miscalibrated" in codes(binary(scored(2000).assign(p=lambda f: f.p**0.5)))


def test_a_threshold_chosen_on_the_test_rows():
    assert "tuned_on_test" in codes(binary(scored(), threshold={"value": 0.4, "chosen_on": "test"}))


def test_a_few_large_misses():
    frame = measured()
    frame.loc[:2, "y"] += 80
    assert "large_misses" in codes(regression(frame))


@pytest.mark.parametrize("weight", [None, "w"])
def test_only_the_weak_group_is_served_worse(weight):
    rng = np.random.default_rng(0)
    scores, values = scored(3000), measured(3000)
    scores["p"] = np.where(scores.g == "b", rng.permutation(scores.p), scores.p)
    values["y"] += np.where(values.g == "b", rng.normal(0, 6, 3000), 0)
    for results in (binary(scores, groups=["g"], weight=weight), regression(values, groups=["g"], weight=weight)):
        assert [f.slice for f in results.findings if f.code == "subgroup_gap"] == [{"g": "b"}]


def test_a_trade_of_misses_for_false_alarms_is_told_whole():
    results = binary(scored(6000).assign(p=lambda f: f.p ** np.where(f.g == "a", 2.5, 1)), groups=["g"])
    (message,) = (f.message for f in results.findings if (f.code, f.slice) == ("subgroup_gap", {"g": "a"}))
    assert all(words in message for words in ("misses more", "cases caught", "wrongly flagged"))


def test_a_group_with_biased_predictions_is_served_worse():
    frame = measured(3000).assign(p=lambda f: f.p + 1.2 * (f.g == "c"))
    worse = {(gap.slice["g"], gap.metric) for gap in regression(frame, groups=["g"]).gaps if gap.worse}
    assert ("c", "bias") in worse
    assert {name for name, _ in worse} == {"c"}


def test_gaps_are_against_the_rest_and_corrected_over_every_test():
    frame = scored().assign(h=["x", "y"] * 150)
    gaps = binary(frame, groups=["g", "h"]).gaps
    assert {gap.metric for gap in gaps} == {"roc_auc", "flag_rate", "recall", "fpr", "precision"}

    positives = frame[frame.y == 1]
    caught, inside = positives.p >= 0.5, positives.g == "a"
    gap = next(gap for gap in gaps if (gap.metric, gap.slice) == ("recall", {"g": "a"}))
    assert gap.value == pytest.approx(caught[inside].mean() - caught[~inside].mean())
    assert gap.p_value == pytest.approx(stats.fisher_exact(stats.contingency.crosstab(caught, inside).count).pvalue)
    smallest = min(gaps, key=lambda gap: gap.p_value)
    assert smallest.p_adjusted == pytest.approx(min(1, 25 * smallest.p_value))


def test_advice_names_a_card_key_in_quotes():
    results = regression(daily())
    assert (
        "Declare it as “time”, or say “time: none”" in results.findings[codes(results).index("dependent_rows")].advice
    )


def test_an_error_that_the_mean_hides_is_said_to_go_both_ways():
    frame = scored(9000, centre=0)
    extreme = frame.p**4 / (frame.p**4 + (1 - frame.p) ** 4)
    overall, in_one = (
        binary(frame.assign(p=extreme)),
        binary(frame.assign(p=extreme.where(frame.g == "a", frame.p)), groups=["g"]),
    )
    for results, slice in ((overall, {}), (in_one, {"g": "a"})):
        (finding,) = (each for each in results.findings if each.code == "miscalibrated" and each.slice == slice)
        assert results.estimate("observed_expected", slice=slice).value == pytest.approx(1, abs=0.05)
        assert finding.message.endswith("Some are too high and others too low, which their mean hides.")
    assert finding.advice.startswith("Recalibrate for those cases alone")
    assert "Some are too high" not in binary(frame.assign(p=frame.p / 2)).findings[0].message


def test_recalibration_is_not_advised_where_it_was_tried_to_no_gain():
    test = scored(3000).assign(part="test", p=lambda f: f.p**0.5)
    validation = scored(3000, 1).assign(part="validation", p=lambda f: f.p**2)
    results = binary(pd.concat([test, validation]), split="part")
    advice = results.findings[codes(results).index("miscalibrated")].advice
    assert advice.startswith("Do not read the scores as chances. Recalibration makes the Brier score worse")
