"""The manual names everything that exists."""

import re
from typing import get_args

from manual import PAGES, read
from pydantic import BaseModel
from support import METRICS, ROOT
from typer.main import get_command

from evalsheet import Results
from evalsheet.cli import app
from evalsheet.tasks.outline import every_section_id
from scripts.reference import CARDS, refreshed


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {
            key
            for name, field in annotation.model_fields.items()
            for key in (field.alias or name, *keys_of(field.annotation))
        }
    return {key for inner in get_args(annotation) for key in keys_of(inner)}


def test_the_synopses_name_each_commands_options():
    manual = " ".join(map(read, PAGES))
    for name, each in get_command(app).commands.items():
        for option in (parameter.opts[0] for parameter in each.params if parameter.opts[0].startswith("--")):
            assert any(option in line for page in PAGES for line in re.findall(f"evalsheet {name} .*", read(page)))
        assert f"evalsheet {name}" in manual


def test_the_references_are_those_that_the_code_gives():
    for page in PAGES[1:]:
        assert refreshed(read(page), len(page.relative_to(ROOT / "docs").parents) - 1) == read(page), page.name
    stale = read("docs/card.md").replace("| `min_group` | `10` |", "| `min_group` | `11` |")
    assert stale != refreshed(stale, 0)


def test_every_key_metric_and_finding_is_documented():
    findings = {
        code
        for path in (ROOT / "src/evalsheet").rglob("*.py")
        if "findings" in path.relative_to(ROOT).as_posix()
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
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", read(page)):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = (re.sub(r"[^\w -]", "", each) for each in re.findall(r"^#+ (.*)", read(path), re.M))
                assert anchor in [each.lower().replace(" ", "-") for each in headings], (page.name, target, anchor)
