import json
from collections import Counter

import pytest
from support import ROOT

from evalsheet import load
from evalsheet.results.migration import migrated

KEPT = ROOT / "tests/formats/1"


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("pump-failure", {"group", "part", "period"}),
        ("handwritten-digits", {"group", "part", "set", "group in a set"}),
        ("diabetes-progression", {"group", "fold"}),
        ("store-sales", {"group", "horizon", "series"}),
        ("sentiment-tests", {"capability", "test", "type", "cell"}),
    ],
)
def test_every_slice_is_given_its_kind(name, kinds):
    results = load(KEPT / name)
    records = [*results.estimates, *results.differences, *results.gaps, *results.contrasts]
    assert {record.slice_kind for record in records if record.slice} == kinds
    assert {record.slice_kind for record in records if not record.slice} == {None}


def test_the_kinds_go_to_the_right_slices():
    results = load(KEPT / "pump-failure")
    kinds = Counter(e.slice_kind for e in results.estimates if e.slice in results.slicings["periods"])
    assert list(kinds) == ["period"]
    assert results.estimate("roc_auc", slice=results.slicings["training"][0]).slice_kind == "part"


def test_measures_learn_what_the_wording_needs():
    measures = load(KEPT / "loan-default").measures
    assert [measures[key].needs_threshold for key in ("recall", "tp", "base_rate", "roc_auc")] == [1, 1, 0, 0]
    assert measures["roc_auc"].counterparts == ("average_precision", "brier")


def test_the_opening_ends_at_no_full_stop_of_the_users_and_the_stored_values_are_left_alone():
    values = json.loads((KEPT / "loan-default/results.json").read_bytes())
    values["summary"]["verdict"] = "It misses by 3 sq. Ft in “St. Ives”. It beats the baseline."
    values["setup"]["unit"], values["card"]["score_type"] = "sq. Ft", "logit"
    new = migrated(values)
    assert (new["summary"]["opening"], new["setup"]["logit_threshold"]) == (
        "It misses by 3 sq. Ft in “St. Ives”.",
        True,
    )
    assert (values["format_version"], new["format_version"], new["provenance"]["upgraded_from"]) == (1, 2, 1)
