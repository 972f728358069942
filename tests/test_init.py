import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, measured, scored

from evalsheet import evaluate
from evalsheet.card.load import load_card


@pytest.fixture
def guessed(command):
    """The results of the card that `init` writes for a table, run as it is."""

    def run(frame, *options, name="rows.csv"):
        {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}[name.split(".")[-1]](name)
        assert command("init", name, *options).exit_code == 0
        return evaluate("card.yaml")

    return run


@pytest.mark.parametrize("card", sorted((ROOT / "examples").glob("*/card.yaml")), ids=lambda path: path.parent.name)
def test_each_examples_task_and_truth_are_found_and_the_card_runs(card, command):
    written = load_card(card)[0]
    shutil.copy(card.parent / written.predictions, ".")
    assert "evalsheet report card.yaml" in command("init", written.predictions).stdout
    guess = evaluate("card.yaml").card
    assert (guess["task"], guess.get("truth")) == (written.task, written.model_dump().get("truth"))


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx", "rows.parquet"])
def test_groups_ids_dates_and_splits_are_guessed_and_marked(guessed, name):
    frame = scored(600).rename(columns={"y": "Churned?", "p": "p: churn", "g": "no", "w": "sample_weight"})
    frame = frame.assign(
        customer_id=range(600),
        when=pd.date_range("2024-01-01", periods=600),
        stage=["Train"] * 300 + ["Test"] * 300,
        age=np.arange(600) % 50 + 20,
    )
    card = guessed(frame, name=name).card
    assert [card[key] for key in ("truth", "score", "id", "weight")] == [
        "Churned?",
        "p: churn",
        "customer_id",
        "sample_weight",
    ]
    assert (card["time"]["column"], card["split"]["column"]) == ("when", "stage")
    assert [grouping[0]["column"] for grouping in card["groups"]] == ["no", "age"]
    text = Path("card.yaml").read_text("utf-8")
    assert all("# guess" in line for line in text.split("\n\n")[0].splitlines()[3:])
    assert "# compare: [old]" in text


def test_the_optional_lines_work_once_they_are_uncommented(guessed):
    guessed(scored())
    guesses, optional = Path("card.yaml").read_text("utf-8").split("own values.\n")
    Path("card.yaml").write_text(guesses + "\n" + optional.replace("# ", ""), "utf-8")
    assert evaluate("card.yaml").setup.headline == "recall"


def test_blanks_and_unclear_dates_still_give_a_card_that_runs(guessed):
    frame = measured(120).assign(p=lambda f: f.p.mask(f.index == 3), day=[f"0{n % 9 + 1}/04/2024" for n in range(120)])
    results = guessed(frame)
    assert (results.card["task"], results.setup.dropped, results.card["time"]) == ("regression", 1, None)
    assert "day_first" in Path("card.yaml").read_text("utf-8")


@pytest.mark.parametrize("name", ["rows.csv", "rows.parquet"])
def test_a_column_of_lists_is_guessed_as_scores(guessed, name):
    chances = np.random.default_rng(0).dirichlet([1, 1, 1], 90)
    frame = pd.DataFrame({"label": np.array(["cat", "dog", "emu"])[chances.argmax(1)], "probs": chances.tolist()})
    assert guessed(frame, name=name).value("accuracy") == 1


def test_the_task_can_be_given_and_the_card_put_elsewhere(command, tmp_path):
    (tmp_path / "März.csv").write_text("Results, March\n\ny;p\n" + "".join(f"{n % 5};{n % 4}\n" for n in range(60)))
    assert command("init", "März.csv", "--task", "regression", "--out", "cards/a.yaml").exit_code == 0
    assert evaluate("cards/a.yaml").value("mae") == np.mean([abs(n % 5 - n % 4) for n in range(60)])


def test_it_never_overwrites_and_says_what_it_cannot_guess(command, tmp_path):
    pd.DataFrame({"a": ["x", "y"], "b": ["u", "v"]}).to_csv("words.csv", index=False)
    failed = command("init", "words.csv")
    assert (failed.exit_code, "'a', 'b'" in failed.stderr, Path("card.yaml").exists()) == (2, True, False)
    scored().assign(p=lambda f: f.p.astype(object).where(f.index != 5, "oops")).to_csv("rows.csv", index=False)
    assert "line 7" in command("init", "rows.csv").stderr
    Path("card.yaml").write_text("mine")
    assert (command("init", "rows.csv").exit_code, Path("card.yaml").read_text()) == (1, "mine")


def test_the_score_is_the_positive_classs_and_a_harness_file_is_already_graded(guessed):
    frame = scored()
    assert (
        guessed(pd.DataFrame({"y_test": frame.y, "prob_0": 1 - frame.p, "prob_1": frame.p})).card["score"] == "prob_1"
    )
    Path("card.yaml").unlink()
    harness = pd.DataFrame({"doc_id": range(300), "doc.answer": frame.g, "target": frame.g, "exact_match": frame.y})
    assert guessed(harness).card["score"] == "exact_match"
