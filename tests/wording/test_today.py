"""What page one says of the model against what could be used in its place."""

import numpy as np
import pandas as pd
from support import ROOT, regression

from evalsheet import load
from evalsheet.wording.names import readers_words
from evalsheet.wording.today import against_what_is_used


def said_of(name, opponent=""):
    results = load(ROOT / "reports" / name)
    with readers_words(results.settings.names):
        return against_what_is_used(results, [], opponent)[0].text


def test_beating_a_baseline_column_is_not_beating_a_rival():
    said = said_of("diabetes-progression")
    assert said.startswith("Cannot tell. It cannot be told apart from “random forest”.")
    assert "It clearly beats the baseline “training median”." in said


def test_losing_to_a_baseline_column_counts_beside_a_rival():
    truth, noise = np.random.default_rng(0).normal(size=(2, 200))
    frame = pd.DataFrame({"y": truth, "p": truth + noise / 2, "old": truth + noise, "rule": truth + noise / 4})
    results = regression(frame, compare=["old"], baseline={"column": "rule"})
    assert results.summary.comparison[0].text.startswith("Mixed.")


def test_an_adverse_impact_that_the_rival_lacks_qualifies_the_verdict():
    said = said_of("credit-scorecard")
    assert said.startswith("Better overall.")
    assert said.endswith(
        "But it creates a gap for age “18 to 24”: favourable decisions come 0.64 times as often as for age “40 to 61”, "
        "against 1.01 under “old scorecard”."
    )


def test_an_adverse_impact_that_the_rival_shares_does_not():
    results = load(ROOT / "reports/credit-scorecard")
    shared = [
        each.model_copy(update={"value": 0.66, "low": 0.6, "high": 0.72})
        if (each.metric, each.model) == ("impact_ratio", "old scorecard")
        else each
        for each in results.estimates
    ]
    said = against_what_is_used(results.model_copy(update={"estimates": shared}), [], "")[0].text
    assert (said.partition(".")[0], "But" in said) == ("Better", False)


def test_nothing_is_claimed_of_which_rival_is_in_use():
    assert "in use" not in said_of("benchmark-suite")


def test_an_opponent_has_the_figures_and_the_name_that_its_table_has():
    assert said_of("answer-judge", "old").endswith("against 50% for an even match.")
