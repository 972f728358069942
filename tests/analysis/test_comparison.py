import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from support import BINARY, REGRESSION, binary, codes, labelled, measured, numbers, refusal, regression, scored

from evalsheet import evaluate


def paired(fixed, broken, agreed=100, name="old"):
    counts = [fixed, broken, agreed]
    truth = np.arange(sum(counts)) % 2
    return pd.DataFrame(
        {"y": truth, "said": truth ^ np.repeat([0, 1, 0], counts), name: truth ^ np.repeat([1, 0, 0], counts)}
    )


def test_mcnemars_exact_test_comes_with_its_table():
    results = labelled(paired(fixed=15, broken=4), compare=["old"])
    difference = results.difference("accuracy", against="old")
    assert (difference.test, difference.verdict) == ("mcnemar", "better")
    assert difference.p_value == pytest.approx(stats.binomtest(4, 19).pvalue)
    assert results.series_of("agreement", "old").facts == {"both_right": 100, "fixed": 15, "broken": 4, "both_wrong": 0}


def test_auc_is_compared_by_delong():
    frame = scored()
    results = binary(frame, compare={"v1": "old"})
    difference = results.difference("roc_auc", against="v1")
    positives, negatives = frame[frame.y == 1], frame[frame.y == 0]
    wins = {
        c: (np.sign(np.subtract.outer(positives[c].to_numpy(), negatives[c].to_numpy())) + 1) / 2 for c in ("p", "old")
    }
    change = wins["p"] - wins["old"]
    error = np.hypot(stats.sem(change.mean(0)), stats.sem(change.mean(1)))
    assert difference.test == "delong"
    assert difference.p_value == pytest.approx(2 * stats.norm.sf(change.mean() / error))
    assert results.value("roc_auc", model="v1") == pytest.approx(sk.roc_auc_score(frame.y, frame.old))
    assert "clearly beats “v1”" in results.summary.verdict


def test_holm_can_turn_a_lone_win_into_cannot_tell():
    frame = paired(fixed=14, broken=4)
    frame = frame.assign(same=frame.said, alike=frame.said)
    alone, among = (
        labelled(frame, compare=rivals, headline="accuracy") for rivals in (["old"], ["old", "same", "alike"])
    )
    first, second = (results.difference("accuracy", against="old") for results in (alone, among))
    assert (first.verdict, second.verdict) == ("better", "cannot tell")
    assert (second.p_value, second.p_adjusted) == pytest.approx((first.p_value, 3 * first.p_value))
    assert "cannot be told apart from “old”" in among.summary.verdict


def test_the_rows_needed_would_settle_such_a_gap_about_four_times_in_five():
    needed = (
        labelled(paired(fixed=30, broken=22, agreed=448), compare=["old"])
        .difference("accuracy", against="old")
        .rows_needed
    )
    draws = np.random.default_rng(0).multinomial(needed, [0.06, 0.044, 0.896], 2000)
    settled = 2 * stats.binom.cdf(draws[:, 1], draws[:, :2].sum(1), 0.5) < 0.05
    assert 0.75 < settled.mean() < 0.9


def test_identical_models_need_no_number_of_rows():
    difference = regression(measured().assign(old=lambda f: f.p), compare=["old"]).difference("mae", against="old")
    assert (difference.value, difference.verdict, difference.rows_needed) == (0, "cannot tell", None)


def test_a_better_rival_is_a_finding():
    results = regression(measured(), prediction="old", compare={"v1": "p"}, groups=["g"])
    assert codes(results).count("worse_than_rival") == 1
    assert "does worse than “v1”" in results.summary.verdict


def test_the_group_in_which_a_better_model_is_worse_is_found():
    frame = measured(3000).assign(g=np.arange(3000) % 10)
    frame.loc[frame.g == 3, ["p", "old"]] = frame.loc[frame.g == 3, ["old", "p"]].to_numpy()
    results = regression(frame, compare=["old"], groups=["g"])
    assert results.difference("mae", against="old").verdict == "better"
    assert [f.slice for f in results.findings if f.code == "worse_than_rival"] == [{"g": "3"}]


def test_each_kind_of_rival_gets_the_metrics_that_it_can_support():
    frame = scored().assign(points=lambda f: 1000 * f.old, said=lambda f: np.where(f.old >= 0.3, "yes", "no"))
    rivals = {
        "shares the threshold": "old",
        "labels": "said",
        "ranking": {"column": "points", "score_type": "ranking"},
        "cut ranking": {"column": "points", "score_type": "ranking", "threshold": 299.9},
    }
    results = binary(frame, compare=rivals, threshold=0.3)
    has = {
        name: [key for key in ("recall", "roc_auc", "brier") if results.estimate(key, model=name)] for name in rivals
    }
    assert list(has.values()) == [["recall", "roc_auc", "brier"], ["recall"], ["roc_auc"], ["recall", "roc_auc"]]
    assert len({results.value("recall", model=name) for name in rivals if name != "ranking"}) == 1


@pytest.fixture
def two_files(tmp_path):
    """Writes the rival's file, after a change to it, and gives the card."""

    def write(change=lambda old: old, card=BINARY, make=scored, **csv):
        frame = make(60).assign(row=range(60))
        frame.drop(columns="old").to_csv(tmp_path / "new.csv", index=False)
        old = frame[["row", "y", "old"]].rename(columns={"old": "p"}).sample(frac=1, random_state=0)
        change(old).to_csv(tmp_path / "old.csv", index=False, **csv)
        return card | {
            "predictions": tmp_path / "new.csv",
            "id": "row",
            "compare": {"old": {"file": tmp_path / "old.csv"}},
        }

    return write


@pytest.mark.parametrize(("card", "make"), [(BINARY, scored), (REGRESSION, measured)])
@pytest.mark.parametrize("csv", [{}, {"sep": ";", "decimal": ",", "encoding": "utf-16"}])
def test_a_rival_in_another_file_equals_the_same_one_in_a_column(two_files, card, make, csv, tmp_path):
    results = evaluate(two_files(card=card, make=make, **csv))
    assert numbers(results) == pytest.approx(numbers(evaluate(card | {"compare": ["old"]}, make(60))))
    assert [(item.role, item.name) for item in results.provenance.inputs][1] == ("rival old", "old.csv")
    assert str(tmp_path) not in json.dumps(results.model_dump())


def test_ids_saved_as_floats_still_match_and_the_rivals_file_is_in_the_fingerprint(two_files):
    plain, floats = evaluate(two_files()), evaluate(two_files(lambda old: old.astype({"row": float})))
    assert numbers(plain) == numbers(floats)
    assert plain.provenance.fingerprint != floats.provenance.fingerprint


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda old: old[old.row >= 7], ["new.csv, line 2", "7 rows of 60 have no match in"]),
        (lambda old: old.assign(row=old.row + 3), ["3 rows of 60 have no match in", "old.csv, line"]),
        (lambda old: pd.concat([old, old[:2]]), ["old.csv, line 62", "2 rows of 62 have the id of an earlier row"]),
        (lambda old: old.assign(y=1 - old.y), ["is not the truth that the predictions give"]),
        (lambda old: old.assign(p=old.p.mask(old.row == 26)), ["old.csv, line 2, column 'p': the value is blank"]),
        (lambda old: old.rename(columns={"p": "prob"}), ["there is no column 'p'"]),
    ],
)
def test_rows_that_do_not_match_are_refused_and_counted(two_files, change, words):
    message = refusal(two_files(change))
    assert all(word in message for word in words), message


def test_a_rivals_file_is_matched_run_by_run_and_needs_only_the_test_rows(tmp_path):
    frame = scored(200).assign(row=np.arange(200) % 100, seed=np.arange(200) // 100)
    frame["part"] = np.where(frame.row < 30, "train", "test")
    frame[frame.part == "test"][["row", "seed", "old"]][::-1].to_csv(tmp_path / "old.csv", index=False)
    keys = {"id": "row", "run": "seed", "split": "part"}
    joined = binary(frame, compare={"old": {"file": tmp_path / "old.csv", "column": "old"}}, **keys)
    assert joined.value("brier", model="old") == binary(frame, compare=["old"], **keys).value("brier", model="old")


@pytest.mark.parametrize(
    ("compare", "words"),
    [
        ({"old": {"file": "old.csv"}}, "cannot be matched without an id"),
        ({"baseline": "old"}, "its own use for the name"),
        ({"cheat": "y"}, "both the truth and a rival"),
        ({"old": {"colum": "old"}}, "Did you mean 'column'?"),
        ({"old": {"column": "old", "threshold": 30}}, "outside 0 to 1"),
    ],
)
def test_a_rival_that_cannot_be_used_is_refused(compare, words):
    assert words in refusal(BINARY | {"compare": compare}, scored())


def test_a_rival_in_other_units_is_a_finding():
    assert "other_units" in codes(regression(measured().assign(old=lambda f: 100 * f.old), compare=["old"]))
    assert "other_units" not in codes(regression(measured(), compare=["old"]))


def test_a_rival_with_no_measure_in_common_is_refused():
    frame = scored().assign(said=lambda f: f.old > 0.5)
    assert "no measure in common" in refusal(BINARY | {"score_type": "ranking", "compare": ["said"]}, frame)


def test_a_copy_of_the_model_is_never_beaten(tmp_path):
    frame = scored(900).assign(row=range(900), said=lambda f: f.p > 0.2, part=["validation", "test", "test"] * 300)
    frame = frame.assign(p=frame.p.clip(0.001, 0.999) + 1e-5, logit=lambda f: np.log(f.p / (1 - f.p)))
    frame[frame.part == "test"].to_csv(tmp_path / "copy.csv", index=False)
    from_file = {"id": "row", "split": "part", "compare": {"copy": {"file": tmp_path / "copy.csv"}}}
    for keys in (
        from_file | {"prediction": "said"},
        from_file | {"threshold": {"target": {"recall": 0.8}}},
        {"threshold": 0.15, "compare": {"copy": {"column": "logit", "score_type": "logit"}}},
    ):
        assert binary(frame, **keys).difference("recall", against="copy").value == 0, keys


def test_a_rival_that_trained_on_the_test_rows_is_refused(tmp_path):
    frame = scored(60).assign(row=range(60), part=["train", "test"] * 30)
    frame.assign(part=["test", "train"] * 30).to_csv(tmp_path / "old.csv", index=False)
    keys = {"id": "row", "split": "part", "compare": {"old": {"file": tmp_path / "old.csv"}}}
    assert "this row is 'train' here" in refusal(BINARY | keys, frame)


def test_scrambled_ids_are_caught_however_large_the_truth(two_files):
    card = two_files(
        lambda old: old.assign(row=range(60)), REGRESSION, lambda rows: measured(rows).assign(y=lambda f: f.y + 1e5)
    )
    assert "is not the truth" in refusal(card)


def test_typed_dates_and_long_ids_match_their_text_in_a_csv(tmp_path):
    frame = measured(60).assign(shop=np.arange(60) % 3 + 1e12, day=pd.date_range("2024-01-13", periods=20).repeat(3))
    frame.astype({"shop": int}).to_csv(tmp_path / "old.csv", index=False, date_format="%d/%m/%Y")
    results = regression(frame, id="shop", time="day", compare={"old": {"file": tmp_path / "old.csv"}})
    assert results.difference("mae", against="old").value == 0


def test_a_rival_may_lack_the_rows_that_are_dropped(tmp_path):
    frame = measured(60).assign(row=range(60), y=lambda f: f.y.mask(f.index < 5))
    frame[5:].to_csv(tmp_path / "old.csv", index=False)
    assert regression(frame, id="row", missing="drop", compare={"old": {"file": tmp_path / "old.csv"}}).setup.n == 55
