"""Every "Evidence" link of every example lands on the figures that it vouches for."""

import re
from functools import cache

import pytest
from charts import without_drawing
from support import EXAMPLES, ROOT, Page, binary, scored

from evalsheet import load
from evalsheet.documents.html import draw_sections, render_html
from evalsheet.report.blocks import Heading, Table, Text
from evalsheet.report.sections.front import front_page
from evalsheet.tasks.outline import additions_of

FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
WITHOUT_FIGURES = ("constant_history",)
"""It counts series, which no table lists."""


@cache
def example(name):
    results = load(ROOT / "reports" / name)
    with without_drawing():
        return results, draw_sections(results)


def words(cells):
    return " ".join(f"{cell.text} {cell.detail}" for cell in cells).replace("\u00a0", " ")


def landing(sections, anchor):
    """The row or the paragraph that an anchor marks, and the whole of its table."""
    for section in sections:
        for block, after in zip(section.blocks, [*section.blocks[1:], None], strict=True):
            if isinstance(block, Heading) and block.id == anchor and isinstance(after, Text):
                return after.text, after.text
            for row in block.rows if isinstance(block, Table) else ():
                if row.id == anchor:
                    cells = [*block.head, *(cell for each in block.rows for cell in each.cells)]
                    return words(row.cells), " ".join([words(cells), *block.notes])
    raise AssertionError(f"{anchor} marks no row and no paragraph")


def missing(claim, shown):
    """The claim's figures that are not shown, even with another number of decimals. Names and ranges are left out."""
    bare = re.sub(
        r"“.*?”|\([^()]*(?:–| to )[^()]*\)|every [\d,]+|(?:top|within) \d+|\.[^.]*remove about.*|where .*? or more",
        "",
        claim,
    )

    def agree(one, other):
        decimals = min(len(each.partition(".")[2]) for each in (one, other))
        return abs(float(one.replace(",", "")) - float(other.replace(",", ""))) <= 0.5001 * 10**-decimals

    return [figure for figure in FIGURE.findall(bare) if not any(agree(figure, each) for each in FIGURE.findall(shown))]


def passages(name):
    results, sections = example(name)
    front = front_page(results, len(sections), additions_of(results.settings))
    found = (passage for answer in front.answers for point in answer.passages for passage in point)
    return {passage.text: passage.link_in(sections) for passage in found}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_finding_links_to_its_own_figures_under_the_same_names(name):
    results, sections = example(name)
    callouts = [block for section in sections if section.id == "findings" for block in section.blocks]
    for finding, callout in zip(results.findings, callouts, strict=True):
        if finding.code not in WITHOUT_FIGURES:
            row, table = landing(sections, callout.link)
            assert missing(finding.message, table) == [], finding.message
            assert len(missing(finding.message, row)) < len(missing(finding.message, "")), finding.message
            assert [each for each in re.findall(r"\. ([^.:]+): \d", finding.message) if each not in table] == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_gate_links_to_the_row_with_its_figure(name):
    results, sections = example(name)
    rows = [row for section in sections if section.id == "gates" for row in section.blocks[1].rows]
    for gate, row in zip(results.gates, rows, strict=True):
        figures = gate.observed.rpartition(": ")[2].partition(", a gap")[0]
        assert missing(figures, landing(sections, row.cells[-1].link)[0]) == []


@pytest.mark.parametrize(
    ("name", "said", "in_row", "in_table"),
    [
        ("pump-failure", "But it falls behind", "Quarry” 1,464 0.67 0.73", "version 1"),
        ("pump-failure", "33% of the time", "Quarry” 1,464 0.67 0.73", "33% of the time, against 27%"),
        ("credit-monitoring", "for grade “A”", "A 988 13 0.60%", "True rate"),
        ("credit-monitoring", "2.1 percentage points", "2.1 points", "Calibration error"),
        ("credit-monitoring", "scores have moved", "stability index is 0.14", ""),
        ("credit-scorecard", "It catches 54%", "Default cases caught Recall 54% 49%", "44,700 47,800"),
        ("credit-scorecard", "wrongly flags 40%", "18 to 24", "Other cases wrongly flagged"),
        ("handwritten-digits", "95% on average", "speckled scans 95.1% 85.8%", "True rate"),
        ("handwritten-digits", "wrong 14% of the time", "speckled scans 86%", "wrong 14% of the time"),
        ("sentiment-tests", "Two letters swapped", "Two letters swapped", "Failure rate"),
        ("benchmark-suite", "on “Coding”", "Coding 48.7%", "competitor"),
        ("speech-to-text", "worse than “version 1”", "noisy line 200 20", "version 1"),
        ("answer-judge", "longer answers", "Verbosity bias", ""),
        ("help-search", "that are relevant: 35%", "Top 10 results that are relevant Precision@10 35% 28%", "keywords"),
    ],
)
def test_each_finding_in_a_point_of_page_one_has_its_own_link(name, said, in_row, in_table):
    (link,) = (link for text, link in passages(name).items() if said in text)
    row, table = (" ".join(each.split()) for each in landing(example(name)[1], link))
    assert in_row in row
    assert in_table in table


def test_the_page_has_every_link_and_the_place_that_it_leads_to():
    results, sections = example("pump-failure")
    with without_drawing():
        html = render_html(results, drawn=sections)
    links = Page(html).attributes("href")
    assert {link[1:] for link in links if link.startswith("#")} <= set(Page(html).attributes("id"))
    (rival,) = (link for text, link in passages("pump-failure").items() if "33% of the time" in text)
    assert f"#{rival}" in Page(html[: html.index("</header>")]).attributes("href")
    assert f"#{sections[0].blocks[1].rows[0].cells[-1].link}" in links


def test_a_gate_whose_figure_is_in_no_section_has_no_link():
    results = binary(scored(), gates=["roc_auc >= 0.5"], report={"sections": ["gates"]})
    (gates,) = draw_sections(results)
    assert [row.cells[-1].link for row in gates.blocks[1].rows] == [""]
