"""The manual's cards and code run, and it names everything that exists."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from pydantic import BaseModel
from ruamel.yaml import YAML
from support import EXAMPLES, METRICS, ROOT
from typer.main import get_command

from evalsheet import Results, evaluate
from evalsheet.cli import app
from evalsheet.documents.html import render_html
from evalsheet.tasks.outline import every_section_id
from scripts.reference import CARDS, refreshed

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", read(page), re.S)]


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {
            key
            for name, field in annotation.model_fields.items()
            for key in (field.alias or name, *keys_of(field.annotation))
        }
    return {key for inner in get_args(annotation) for key in keys_of(inner)}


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


@pytest.mark.parametrize("code", blocks("python"), ids=lambda _: "code")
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


def test_the_synopses_name_each_commands_options():
    manual = " ".join(map(read, PAGES))
    for name, each in get_command(app).commands.items():
        for option in (parameter.opts[0] for parameter in each.params if parameter.opts[0].startswith("--")):
            assert any(option in line for page in PAGES for line in re.findall(f"evalsheet {name} .*", read(page)))
        assert f"evalsheet {name}" in manual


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


def test_the_references_are_those_that_the_code_gives():
    for page in PAGES[1:]:
        assert refreshed(read(page), len(page.relative_to(ROOT / "docs").parents) - 1) == read(page), page.name
    stale = read("docs/card.md").replace("| `min_group` | `10` |", "| `min_group` | `11` |")
    assert stale != refreshed(stale, 0)


def test_every_key_metric_and_finding_is_documented():
    findings = {
        code
        for path in (ROOT / "src/evalsheet/analysis/findings").glob("*.py")
        for code in re.findall(r'(?:code=|_Consequence\(\s*)"(\w+)"', read(path))
    }
    card_keys = {key for card in CARDS.values() for key in keys_of(card)}
    for names, page in (
        (card_keys, "card"),
        (set(METRICS), "metrics"),
        (findings, "findings"),
        ({name.split("-")[-1] for name in every_section_id()}, "customising"),
        (set(Results.model_fields), "usage"),
    ):
        pages = [
            ROOT / f"docs/{page}.md",
            ROOT / "docs/release.md",
            ROOT / "docs/customising.md",
            *((ROOT / "docs/tasks").glob("*.md") if page in ("card", "metrics") else ()),
        ]
        in_code = " ".join(re.findall(r"`([^`\n]+)`", " ".join(map(read, pages))))
        assert names
        assert names - set(re.findall(r"\w+", in_code)) == set()


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", read(page)):
            assert (page.parent / target).exists(), (page.name, target)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_examples_script_makes_predictions_that_its_card_can_score(name, tmp_path):
    folder = shutil.copytree(
        ROOT / "examples" / name, tmp_path / name, ignore=shutil.ignore_patterns("*.csv", "*.jsonl")
    )
    runpy.run_path(folder / "train.py", run_name="__main__")
    fresh, kept = evaluate(folder / "card.yaml"), evaluate(ROOT / "examples" / name / "card.yaml")
    assert fresh.setup.n == kept.setup.n
    assert fresh.value(kept.setup.headline) == pytest.approx(kept.value(kept.setup.headline), rel=0.1)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_kept_reports_are_of_the_examples_and_still_render(name):
    kept, fresh = (
        Results.model_validate_json(read(f"reports/{name}/results.json")),
        evaluate(ROOT / "examples" / name / "card.yaml"),
    )
    assert kept.value(kept.setup.headline) == pytest.approx(fresh.value(kept.setup.headline))
    assert kept.provenance.fingerprint in render_html(kept)
