import re
from pathlib import Path

import numpy as np
import pytest
from support import Page, binary, measured, regression, scored

from evalsheet import evaluate
from evalsheet.results.provenance import are_same_rows


@pytest.fixture
def archive(command, monkeypatch):
    frame = scored(400)
    versions = {"1.9": frame.assign(p=frame.old), "1.10": frame, "2 <b>": scored(400, 1)}
    for day, (version, rows) in enumerate(versions.items()):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1_700_000_000 + 86_400 * day))
        binary(rows, name="Loans", model={"version": version}, gates="roc_auc >= 0.76").write(
            f"archive/year #1/{day}", "json,md"
        )
    regression(measured(), name="Prices").write("archive/prices", "json")
    return Path("archive")


def test_the_index_lists_each_models_versions_gates_and_scores_and_marks_shared_rows(command, archive):
    assert command("index", archive).exit_code == 0
    html = (archive / "index.html").read_text("utf-8")
    page = Page(html)
    rows = re.findall(r"(1\.9|1\.10|2 <b>)[0-9a-f]{10} (\d+) November 2023 (\w+) 0\.\d\d\S+ ([AB])400", page.text)
    assert [(version, day, letter) for version, day, _, letter in rows] == [
        ("2 <b>", "16", "B"),
        ("1.10", "15", "A"),
        ("1.9", "14", "A"),
    ]
    assert [status == "Passed" for _, _, status, _ in rows[1:]] == [True, False]
    assert "ROC AUC over time" in page.text
    assert "No checks" in page.text
    assert "./year%20%231/0/summary.md" in page.attributes("href")
    assert "<script" not in html


def test_a_letter_means_the_same_rows_throughout_the_index(command, archive):
    binary(scored(seed=1).assign(p=lambda f: f.p**2), name="Other loans").write("archive/other", "json")
    binary(scored(seed=1), name="Same loans").write("archive/same", "json")
    for name in ("Unrelated 1", "Unrelated 2"):
        items = {"item": range(300), "ok": np.random.default_rng(int(name[-1])).integers(2, size=300)}
        evaluate({"name": name, "task": "scores", "id": "item", "score": "ok"}, items).write(f"archive/{name}", "json")
    assert command("index", archive).exit_code == 0
    letters = re.findall(r"<strong>(\w)</strong>", (archive / "index.html").read_text("utf-8"))
    assert letters == ["B", "A", "A", "C", "D", "C", "E", "F"]


def test_a_changed_or_unreadable_report_is_shown_and_a_foreign_index_is_left_alone(command, archive):
    (archive / "year #1/0/summary.md").write_text("Edited.")
    (archive / "prices/results.json").write_text("{")
    assert command("index", archive).exit_code == command("index", archive).exit_code == 0
    text = Page((archive / "index.html").read_text("utf-8")).text
    assert "summary.md has changed" in text
    assert "not a whole results.json" in text
    (archive / "index.html").write_text("Mine.")
    assert (command("index", archive).exit_code, (archive / "index.html").read_text()) == (1, "Mine.")
    assert command("index", "nowhere").exit_code == 2


def same(first, second):
    return are_same_rows(first.provenance.rows, second.provenance.rows)


def test_rows_are_the_same_by_their_ids_and_truths_and_never_by_their_counts_alone():
    frame = scored(300).assign(row=range(300))
    assert same(binary(frame, id="row"), binary(frame[::-1].assign(p=0.5), id="row"))
    assert not same(binary(frame, id="row"), binary(frame.assign(row=frame.row + 1), id="row"))
    assert same(regression(measured()), regression(measured()[::-1], prediction="old"))
    balanced = [scored(300, seed).assign(y=np.repeat([0, 1], 150)) for seed in range(2)]
    assert not same(*map(binary, balanced))


def test_a_superseded_report_is_marked_listed_last_and_not_charted_even_if_it_is_newer(command, monkeypatch):
    for version, second in (("2", "1700000009"), ("1", "1700000000")):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", second)
        binary(scored(), model={"version": version}).write("archive/latest", "json")
    assert command("index", "archive").exit_code == 0
    page = Page(Path("archive/index.html").read_text("utf-8"))
    assert re.findall(r"(\d)[0-9a-f]{10} 14 November 2023(Superseded)?", page.text) == [("1", ""), ("2", "Superseded")]
    assert page.attributes("href") == ["./latest/results.json", "./latest/superseded/1/results.json"]
    assert "over time" not in page.text
