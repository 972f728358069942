"""The HTML in a real browser. These need Chromium on the PATH, and AXE_CORE to name axe-core's axe.min.js.

Each page is loaded once, and probes.js looks it over for every kind of fault.
"""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from support import EXAMPLES, ROOT, binary, scored

from evalsheet import evaluate
from evalsheet.archive.index import write_index

PHONE, DESKTOP = 390, 1280
LONG = "Donaudampfschifffahrtsgesellschaft" * 3
AGE = "גיל"
PROBES = ("astray", "noWayBack", "unfold", "cutOff", "unreadable", "namesAlike")


@pytest.fixture(scope="module")
def page():
    """One for all, as a new one takes a process. The probes are scripts, so each report's policy is lifted."""
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(bypass_csp=True)
        for script in (os.environ["AXE_CORE"], Path(__file__).with_name("probes.js")):
            page.add_init_script(path=script)
        yield page


def awkward_names(folder):
    Image.new("RGB", (3000, 200), "gold").save(folder / "logo.png")
    look = {"logo": folder / "logo.png", "accent": "#ffd700", "marking": LONG[:40], "footer": 'No "leaks" \\ </style>'}
    frame = scored(600).assign(g=lambda f: LONG + f.g + LONG, **{AGE: np.arange(600) % 60 + 20})
    frame["p"] = frame.p.mask(frame[AGE] >= 55, 1 - frame.p)
    prose = f"| {LONG} | b |\n|---|---|\n| 1 | 2 |\n\n    {LONG}\n\n[a link](https://example.com/{LONG})"
    keys = {
        "groups": ["g", {"column": AGE, "bins": [55]}],
        "compare": {LONG: "old"},
        "gates": [{"metric": "recall", "above": 0.9, "in_each": "g"}],
    }
    return binary(frame, name=LONG, report=look, ethics=prose, **keys).write(folder / "out", "html")[0]


def index(folder):
    for version in (1, 2):
        binary(scored(seed=version), model={"version": version}).write(folder / str(version), "json")
    return write_index(folder)


def faults_of(page, path, audited=(DESKTOP, PHONE)):
    """By kind. With its policy lifted, the report hides no request."""
    faults = defaultdict(list)
    page.route(
        lambda url: url != path.as_uri(), lambda route: (faults["requests"].append(route.request.url), route.abort())
    )
    page.goto(path.as_uri())
    # A reader prints a page as it opens, before anything is unfolded.
    if page.locator(".marking").count():
        faults |= faults_in_print(page)
    for width in (DESKTOP, PHONE):
        page.set_viewport_size({"width": width, "height": 800})
        for probe in PROBES:
            faults[probe] += page.evaluate(f"probes.{probe}()")
        faults["digits"] += page.evaluate("name => probes.digitsBefore(name)", AGE)
        faults["axe"] += page.evaluate("probes.inaccessible()") if width in audited else []
    page.emulate_media(media="print")
    faults["pointless"] = page.evaluate("probes.pointless()")
    page.emulate_media(media="null")
    page.unroute_all()
    return faults


def faults_in_print(page):
    def squeezed(text):
        return re.sub(r"\s", "", text)

    text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=page.pdf(), capture_output=True, check=True).stdout
    sheets = squeezed(text.decode().replace("\f", "¶")).split("¶")[:-1]
    margins = [page.get_attribute("main", f"data-{part}") for part in ("marking", "footer", "origin")]
    return {
        "unmarked": [(at, line) for at, sheet in enumerate(sheets) for line in margins if squeezed(line) not in sheet]
    }


MADE = {make.__name__: make for make in (awkward_names, index)}
# With --dist loadgroup, the tests of one page share a process, and so one visit.
PAGES = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in (*EXAMPLES, *MADE)]


@pytest.fixture(scope="module", params=PAGES)
def faults(page, request, tmp_path_factory):
    name, folder = request.param, tmp_path_factory.mktemp("page")
    if name in MADE:
        return faults_of(page, MADE[name](folder))
    (path,) = evaluate(ROOT / "examples" / name / "card.yaml").write(folder / "out", "html")
    # Axe costs as much as all the other probes together, so the examples take the two widths in turn.
    return faults_of(page, path, [(DESKTOP, PHONE)[EXAMPLES.index(name) % 2]])


def test_it_is_accessible_and_self_contained(faults):
    assert (faults["axe"], faults["requests"]) == ([], [])


def test_nothing_is_cut_off_or_scrolls_sideways(faults):
    assert faults["cutOff"] == []


def test_charts_and_tables_can_be_read(faults):
    assert faults["unreadable"] == []


def test_every_row_is_shown_or_can_be_unfolded(faults):
    assert faults["unfold"] == []


def test_every_link_lands_on_its_target(faults):
    assert faults["astray"] == []


def test_every_section_leads_back_to_the_summary_and_the_contents(faults):
    assert faults["noWayBack"] == []


def test_in_print_every_page_is_marked_and_evidence_names_its_section(faults):
    assert (faults["unmarked"], faults["pointless"]) == ([], [])


def test_names_stay_apart_and_in_order(faults):
    assert (faults["namesAlike"], faults["digits"]) == ([], [])


def test_in_a_notebook_a_link_stays_within_the_report(page, tmp_path):
    path = tmp_path / "notebook.html"
    path.write_text(binary(scored(), report={"sections": ["methods"]})._repr_html_(), "utf-8")
    page.goto(path.as_uri())
    page.frames[1].click("nav a")
    page.frames[1].wait_for_url("about:srcdoc#methods")
    assert page.frames[1].locator("#methods:target").is_visible()


def test_each_kind_of_fault_is_noticed(page):
    faults = faults_of(page, Path(__file__).with_name("faulty.html"))
    assert {kind for kind, found in faults.items() if found} == {
        *PROBES, "axe", "requests", "digits", "unmarked", "pointless"
    }  # fmt: skip
    assert {fault.partition(":")[0] for fault in faults["unreadable"]} == {"small", "touching", "broken", "unnamed"}
