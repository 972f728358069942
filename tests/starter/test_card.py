import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, measured, scored

from evalsheet import InputError, evaluate
from evalsheet.pipeline import prepare
from evalsheet.tasks.loading import load_card


def save(frame, name):
    {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}[name.split(".")[-1]](name)


def prepared(card):
    """The card with its rows read and checked, but not yet analysed."""
    return prepare(*load_card(card), None)[0]


@pytest.fixture
def guessed(command):
    """The results of the card that `init` writes for a table, run as it is."""

    def run(frame, *options, name="rows.csv"):
        save(frame, name)
        assert command("init", name, *options).exit_code == 0
        return evaluate("card.yaml")

    return run


@pytest.mark.parametrize("card", sorted((ROOT / "examples").glob("*/card.yaml")), ids=lambda path: path.parent.name)
def test_each_examples_task_and_truth_are_found_and_the_card_runs(card, command):
    written = load_card(card)[0]
    for name in filter(None, [written.predictions, written.files().get("qrels")]):
        shutil.copy(card.parent / name, ".")
    assert "evalsheet report card.yaml" in command("init", written.predictions).stdout
    guess = evaluate("card.yaml").settings
    assert (guess.task, guess.truth_column) == (written.task, written.truth_column)


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx", "rows.parquet"])
def test_groups_ids_dates_and_splits_are_found(command, name):
    frame = scored(600).rename(columns={"y": "Churned?", "p": "p: churn", "g": "no", "w": "sample_weight"})
    frame = frame.assign(
        customer_id=range(600),
        when=pd.date_range("2024-01-01", periods=600),
        stage=["Train"] * 300 + ["Test"] * 300,
        age=np.arange(600) % 50 + 20,
    )
    save(frame, name)
    assert command("init", name).exit_code == 0
    card = prepared("card.yaml").card
    assert (card.truth, card.score, card.id, card.weight) == ("Churned?", "p: churn", "customer_id", "sample_weight")
    assert (card.time.column, card.split.column) == ("when", "stage")
    assert [grouping[0].column for grouping in card.groups] == ["no", "age"]
    assert list(card.compare) == ["old"]


def test_the_optional_lines_work_once_they_are_uncommented(guessed):
    guessed(scored())
    guesses, optional = Path("card.yaml").read_text("utf-8").split("own values.\n")
    Path("card.yaml").write_text(guesses + "\n" + optional.replace("# ", ""), "utf-8")
    assert evaluate("card.yaml").setup.headline == "recall"


def test_unclear_dates_are_left_out_with_the_reason(guessed):
    results = guessed(measured(120).assign(day=[f"0{n % 9 + 1}/04/2024" for n in range(120)]))
    assert (results.card["task"], results.card["time"]) == ("regression", None)
    assert "day_first" in Path("card.yaml").read_text("utf-8")


@pytest.mark.parametrize("column", ["y", "p"])
def test_it_never_decides_to_drop_rows(command, column):
    frame = scored()
    frame.assign(**{column: frame[column].mask(frame.index == 3)}).to_csv("rows.csv", index=False)
    assert "missing: drop" in command("init", "rows.csv").stderr
    with pytest.raises(InputError, match="blank"):
        evaluate("card.yaml")


@pytest.mark.parametrize("name", ["rows.csv", "rows.parquet"])
def test_a_column_of_lists_is_guessed_as_scores(guessed, name):
    chances = np.random.default_rng(0).dirichlet([1, 1, 1], 90)
    truth = np.where(np.arange(90) < 81, chances.argmax(1), chances.argmin(1))
    frame = pd.DataFrame({"label": np.array(["cat", "dog", "emu"])[truth], "probs": chances.tolist()})
    assert guessed(frame, name=name).value("accuracy") == pytest.approx(0.9)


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


def test_a_harness_log_under_two_filters_waits_for_one_to_be_chosen(command):
    items = pd.DataFrame({"doc_id": range(60), "target": "a", "resps": [[["b"]]] * 60, "filtered_resps": [["b"]] * 60})
    both = pd.concat([items.assign(filter="strict", exact_match=0), items.assign(filter="loose", exact_match=1)])
    both.to_json("samples.jsonl", orient="records", lines=True)
    command("init", "samples.jsonl")
    stopped = command("report", "card.yaml")
    assert (stopped.exit_code, "`where`" in stopped.stderr, "{filter: loose}" in stopped.stderr) == (2, True, True)


def test_a_rare_class_is_found_beyond_the_sample(guessed):
    frame = scored(200_000)[["y", "p"]]
    assert guessed(frame.assign(y=(frame.index == frame.p.idxmax()).astype(int))).value("roc_auc") == 1


def run_init(**options):
    return subprocess.run([sys.executable, "-m", "evalsheet", "init", "rows.csv"], check=False, timeout=40, **options)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("9\naki\n1\n", ["truth: aki ", "higher_means: negative "]),
        ("\n\n", ["truth: {choose: [aki, dialysis]}", "higher_means: {choose: [negative, positive]}"]),
    ],
)
def test_on_a_terminal_it_asks_and_enter_leaves_the_choice_in_the_card(command, typed, lines):
    frame = scored()
    points = (700 - 100 * frame.p).round()
    dialysis = frame.y.mask(frame.index % 3 == 0, 0)
    pd.DataFrame({"aki": frame.y, "dialysis": dialysis, "points": points}).to_csv("rows.csv", index=False)
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed.encode())
    assert run_init(stdin=terminal, stdout=terminal, stderr=subprocess.DEVNULL).returncode == 0
    assert "2. dialysis" in os.read(keyboard, 10_000).decode()
    os.close(keyboard)
    os.close(terminal)
    assert [line for line in lines if line not in Path("card.yaml").read_text("utf-8")] == []


def test_a_card_that_cannot_be_written_whole_is_not_left_to_block_the_next_try(command):
    resource = pytest.importorskip("resource")
    scored().to_csv("rows.csv", index=False)
    full = run_init(capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert (full.returncode, b"Cannot write" in full.stderr, Path("card.yaml").exists()) == (1, True, False)
    assert command("init", "rows.csv").exit_code == 0


@pytest.mark.parametrize("arguments", [["out"], ["out/*.csv.gz"], ["out/a.csv.gz", "out/b.csv.gz"]])
def test_a_folder_a_glob_and_several_files_are_one_table(command, arguments):
    Path("out").mkdir()
    for seed, name in enumerate("ab"):
        scored(100, seed).to_csv(f"out/{name}.csv.gz", index=False)
    assert command("init", *arguments, "--out", "cards/card.yaml").exit_code == 0
    assert prepared("cards/card.yaml").rows.n == 200


def test_an_encoding_is_passed_on_to_the_card(command):
    frame = scored().assign(g=lambda f: f.g.map({"a": "Москва", "b": "Казань", "c": "Пермь"}))
    frame.to_csv("rows.csv", index=False, encoding="cp1251")
    assert "--encoding" in command("init", "rows.csv").stderr
    assert command("init", "rows.csv", "--encoding", "cyrillic-2").exit_code == 2
    command("init", "rows.csv", "--encoding", "windows-1251")
    assert {"g": "Пермь"} in [estimate.slice for estimate in evaluate("card.yaml").estimates]
