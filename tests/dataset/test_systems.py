"""Long tables with a row for each model and case, and ids of several columns."""

import numpy as np
import pandas as pd
import pytest
from support import BINARY, binary, numbers, refusal, scored, task

SYSTEMS = {"id": ["batch", "case"], "systems": {"column": "model", "ours": "v2"}}


def wide():
    return scored(200).assign(batch=np.arange(200) // 50, case=np.arange(200) % 50, ms=np.arange(200.0))


def long(rival="v1"):
    both = [wide().assign(model="v2"), wide().assign(model=rival, p=wide().old, ms=wide().ms * 2)]
    return pd.concat(both).drop(columns="old").sample(frac=1, random_state=0)


def test_a_long_table_gives_what_a_wide_one_does():
    results = binary(long(), groups="g", **SYSTEMS)
    assert numbers(results) == numbers(binary(wide(), groups="g", compare={"v1": "old"}, id=SYSTEMS["id"]))
    assert results.card["compare"] == {}


def test_a_system_has_its_own_threshold_and_measures():
    results = binary(long(), compare={"v1": {"threshold": 0.2}}, measures={"ms": "lower"}, **SYSTEMS)
    assert results.value("recall", model="v1") == pytest.approx((wide().query("y == 1").old >= 0.2).mean())
    assert results.difference("ms", against="v1").value == pytest.approx(-wide().ms.mean())


def test_a_system_named_baseline_is_a_rival_like_any_other():
    assert list(binary(long("baseline"), **SYSTEMS).setup.rivals) == ["baseline system"]


def test_a_rivals_file_joins_on_several_columns_under_its_own_names(tmp_path):
    wide().rename(columns={"batch": "lot"})[::-1].to_csv(tmp_path / "old.csv")
    rival = {"file": str(tmp_path / "old.csv"), "column": "old", "id": ["lot", "case"]}
    results = binary(wide(), id=["batch", "case"], compare={"v1": rival}, groups="batch")
    assert results.value("roc_auc", model="v1") == binary(wide(), score="old").value("roc_auc")
    assert not results.setup.dependence


def test_the_parts_of_an_id_do_not_run_together():
    frame = pd.DataFrame({"a": ["1", "11"] * 10, "b": np.repeat([f"{n}" for n in range(10)], 2), "ok": [0, 1] * 10})
    frame["b"] = np.where(frame.a == "1", "1" + frame.b, frame.b)
    assert not task("scores", frame, score="ok", id=["a", "b"]).setup.dependence


@pytest.mark.parametrize(
    ("keys", "change", "cause"),
    [
        ({"systems": {"column": "model", "ours": "v3"}}, None, "no row is of the system 'v3'"),
        ({"compare": {"v0": {"threshold": 0.2}}}, None, "no row is of the system 'v0'"),
        ({"id": None}, None, "Add `id`"),
        ({"id": "case"}, None, "the id of an earlier row"),
        ({"groups": [["batch", "case"]]}, None, "a report names no single case"),
        ({}, lambda f: f.query("model == 'v2' or case > 0"), "4 rows of 200 have no match"),
        ({}, lambda f: f.assign(y=np.where(f.model == "v1", 1 - f.y, f.y)), "is not the truth that the predictions"),
        ({}, lambda f: f.assign(model=f.model.where(f.case > 0)), "Say which model each row is of"),
    ],
)
def test_faults_name_their_cause(keys, change, cause):
    assert cause in refusal(BINARY | SYSTEMS | keys, change(long()) if change else long())
