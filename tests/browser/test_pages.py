"""The HTML in a real browser. These need Chromium on the PATH, and AXE_CORE to name axe-core's axe.min.js."""

import os
import shutil

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from support import EXAMPLES, ROOT, binary, scored

from evalsheet import evaluate
from evalsheet.archive.index import write_index

PHONE, DESKTOP = 390, 1280
LONG = "Donaudampfschifffahrtsgesellschaft" * 3


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def an_awkward_report(folder):
    Image.new("RGB", (3000, 200), "gold").save(folder / "logo.png")
    look = {"logo": folder / "logo.png", "accent": "#ffd700", "marking": LONG[:40], "footer": LONG}
    frame = scored(600).assign(g=lambda f: f.g + LONG)
    prose = f"| {LONG} | b |\n|---|---|\n| 1 | 2 |\n\n    {LONG}\n\n[a link](https://example.com/{LONG})"
    keys = {"groups": ["g"], "compare": {LONG: "old"}, "gates": [{"metric": "recall", "above": 0.9, "in_each": "g"}]}
    return binary(frame, name=LONG, report=look, ethics=prose, **keys).write(folder / "out", "html")[0]


def an_index(folder):
    for version in (1, 2):
        binary(scored(seed=version), model={"version": version}).write(folder / str(version), "json")
    return write_index(folder)


def faults_of(browser, path):
    """Axe is a script, so the page's own policy is lifted. That also means that it hides no request."""
    page, requests, faults = browser.new_page(bypass_csp=True), [], set()
    page.route(lambda url: url != path.as_uri(), lambda route: (requests.append(route.request.url), route.abort()))
    page.goto(path.as_uri())
    page.add_script_tag(path=os.environ["AXE_CORE"])
    for width in (DESKTOP, PHONE):
        page.set_viewport_size({"width": width, "height": 800})
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.add("sideways scroll")
        faults |= {found["id"] for found in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]}
    page.close()
    return faults | {"outside request" for _ in requests}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_accessible_self_contained_and_fits_a_phone(browser, name, tmp_path):
    (path,) = evaluate(ROOT / "examples" / name / "card.yaml").write(tmp_path / "out", "html")
    assert faults_of(browser, path) == set()


@pytest.mark.parametrize("make", [an_awkward_report, an_index])
def test_so_are_long_names_a_pale_accent_and_the_index(browser, make, tmp_path):
    assert faults_of(browser, make(tmp_path)) == set()


def test_each_kind_of_fault_is_noticed(browser, tmp_path):
    path = tmp_path / "page.html"
    path.write_text('<p style="width: 500px; color: #ccc">Faint</p><img src="other.png">')
    assert faults_of(browser, path) >= {"sideways scroll", "outside request", "color-contrast", "image-alt"}
