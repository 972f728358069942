"""The manual's cards, code and commands run, and so do the examples' scripts."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from charts import without_drawing
from manual import ON_ENGINES, PAGES, blocks, read
from ruamel.yaml import YAML
from support import EXAMPLES, ROOT

from evalsheet import evaluate, load
from evalsheet.documents.html import render_html


@cache
def evaluated(example):
    return evaluate(ROOT / "examples" / example / "card.yaml")


@pytest.fixture
def beside_the_loans(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/loan-default", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("card", blocks("yaml"), ids=lambda _: "card")
def test_the_cards_run(card, tmp_path):
    """Each runs beside the example whose name it shares."""
    title = card.splitlines()[0]
    example = next(name for name in EXAMPLES if read(f"examples/{name}/card.yaml").startswith(title))
    folder = shutil.copytree(ROOT / "examples" / example, tmp_path / example)
    (folder / "card.yaml").write_text(card, encoding="utf-8")
    shutil.copy(ROOT / "docs/page-one.png", folder / "logo.png")
    results = evaluate(folder / "card.yaml")
    assert results.estimate(results.setup.headline).low is not None


@pytest.mark.parametrize("code", blocks("python", [page for page in PAGES if page != ON_ENGINES]), ids=lambda _: "code")
def test_the_code_runs(code, beside_the_loans):
    if "import torch" in code:
        pytest.importorskip("torch", reason="Too large to install for one example.")
    exec(code, {})
    assert (beside_the_loans / "report/results.json").exists()


@pytest.mark.parametrize(
    "script", [block for block in blocks("sh") if block.startswith("evalsheet")], ids=lambda _: "sh"
)
def test_the_commands_run(script, beside_the_loans, command):
    if "evalsheet init" in script:
        Path("card.yaml").unlink()
    Path("house").mkdir()
    Path("house/extra.css").write_text(blocks("css")[0], "utf-8")
    for line in script.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert (program, command(*arguments).exit_code) == ("evalsheet", 0), line
    assert list(Path().rglob("report.html"))


@pytest.mark.skipif(not shutil.which("bash"), reason="The recipe is for a shell.")
@pytest.mark.parametrize(("gate", "code"), [("", 0), ("  - recall >= 0.99\n", 3)])
def test_the_ci_recipe_posts_the_summary_and_passes_on_the_exit_code(beside_the_loans, gate, code):
    (recipe,) = blocks("yml")
    step = next(
        step for step in YAML().load(recipe)["jobs"]["evaluate"]["steps"] if "evalsheet report" in step.get("run", "")
    )
    card = beside_the_loans / "card.yaml"
    card.write_text(card.read_text("utf-8").replace("gates:\n", f"gates:\n{gate}"), "utf-8")
    env = os.environ | {
        "GITHUB_STEP_SUMMARY": "posted.md",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    assert (
        subprocess.run(["bash", "-e", "-c", step["run"]], env=env, check=False, capture_output=True).returncode == code
    )
    assert "Release check" in (beside_the_loans / "posted.md").read_text("utf-8")


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_examples_script_makes_predictions_that_its_card_can_score(name, tmp_path):
    folder = shutil.copytree(
        ROOT / "examples" / name, tmp_path / name, ignore=shutil.ignore_patterns("*.csv", "*.jsonl")
    )
    runpy.run_path(folder / "train.py", run_name="__main__")
    fresh, kept = evaluate(folder / "card.yaml"), evaluated(name)
    assert fresh.setup.n == kept.setup.n
    assert fresh.value(kept.setup.headline) == pytest.approx(kept.value(kept.setup.headline), rel=0.1)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_kept_reports_are_of_the_examples_and_still_render(name):
    kept, fresh = load(ROOT / "reports" / name), evaluated(name)
    assert kept.value(kept.setup.headline) == pytest.approx(fresh.value(kept.setup.headline))
    with without_drawing():
        assert kept.provenance.fingerprint in render_html(kept)
