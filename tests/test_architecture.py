"""A task lives in one place, and shared code knows none."""

import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader
from support import ROOT, Page

from evalsheet import load
from evalsheet.documents.formats import FILE_NAMES
from evalsheet.results import cited
from evalsheet.tasks import TASKS

SOURCE = ROOT / "src/evalsheet"
EVERYDAY_WORDS = {"ranking", "scores", "spans", "text"}
"""Where a task's name is also a word for something else, only its package and its classes count."""


def test_a_task_that_is_defined_in_one_file_gets_every_format(command, monkeypatch):
    monkeypatch.setitem(TASKS, "latency", "latency_task")
    rng, region = np.random.default_rng(0), np.array(["near", "far"] * 200)
    waits = rng.gamma(4, np.where(region == "far", 0.45, 0.25))
    pd.DataFrame({"wait_s": waits, "old": waits + rng.gamma(2, 0.2, 400), "region": region}).to_csv(
        "p.csv", index=False
    )

    assert "for a latency task" in command("init", "p.csv").output
    with Path("card.yaml").open("a") as card:
        card.write("\ncompare: [old]\ngates: [{rule: late <= 0.1, at: {patience: 3}}]\n")
    assert command("report", "card.yaml", "--out", "out", "--format", ",".join(FILE_NAMES)).exit_code == 0
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 0

    results, out = load("out/report.pdf"), Path("out")
    assert results.value("wait") == pytest.approx(waits.mean())
    assert results.gates[0].value == pytest.approx((waits > 3).mean())
    assert results.difference("wait", against="old").verdict == "better"
    assert {finding.code: finding.slice for finding in results.findings} == {
        "slow_tail": {},
        "subgroup_gap": {"region": "far"},
    }
    assert cited(results, results.findings[0].records[0]).name == "deciles"
    assert f"Half take under {np.median(waits):.1f} s." in Page((out / "report.html").read_text("utf-8")).text
    for name in ("report.pdf", "brief.pdf"):
        assert "The model answers in" in PdfReader(out / name).pages[0].extract_text()
    for name in ("summary.md", "README.md"):
        assert "One answer in ten is over the limit." in (out / name).read_text("utf-8")
    cells = [cell for sheet in openpyxl.load_workbook(out / "results.xlsx") for row in sheet.values for cell in row]
    assert {"patience", "deciles"} <= set(cells)


def names_the_task(text, task):
    if task in EVERYDAY_WORDS:
        return bool(re.search(rf"tasks\.{task}\b|{task.capitalize()}(Card|Predictions|Study)|task\W+{task}\b", text))
    # Spark's name for a column of bytes.
    text = text.replace("answer binary", "")
    # `pairwise` is also a function of itertools.
    if re.search(r"from itertools import .*\bpairwise\b", text):
        text = re.sub(r"from itertools import .*|\bpairwise\(", "", text)
    as_a_word = re.search(rf"(?<!isotonic )(?<!logistic )\b{task}(s|al)?\b", text, re.IGNORECASE)
    return bool(as_a_word or re.search(rf"{task.capitalize()}[A-Z]", text))


@pytest.mark.parametrize("task", TASKS)
def test_at_most_three_files_outside_a_tasks_folder_name_it(task):
    others = (path for path in SOURCE.rglob("*.py") if SOURCE / "tasks" / task not in path.parents)
    naming = [path.relative_to(SOURCE).as_posix() for path in others if names_the_task(path.read_text("utf-8"), task)]
    assert "tasks/__init__.py" in naming
    assert len(naming) <= 3, naming


def test_only_storage_reads_the_card_or_a_series_untyped():
    untyped = re.compile(r"""results\.card\b|results\.series(\[|\.get\()"|" in results\.series|\.series_of\(("|cls)""")
    readers = {
        path.relative_to(SOURCE).parts[0] for path in SOURCE.rglob("*.py") if untyped.search(path.read_text("utf-8"))
    }
    assert "results" in readers
    assert readers <= {"results", "archive", "documents"}
