"""What a phone is given, and how names are cut and ordered. tests/browser looks at the pages themselves."""

import re

import numpy as np
import pytest
from support import Page, binary, scored

from evalsheet.documents.html import draw_sections, render_html
from evalsheet.report.blocks import Cell, Figures, Row, Table
from evalsheet.report.figures.canvas import house_style, key_label, to_svg
from evalsheet.report.figures.grids import grid
from evalsheet.report.figures.phones import for_phone
from evalsheet.report.fonts import fonts_for
from evalsheet.report.measure import fitted_apart, text_width
from evalsheet.report.reflow import is_folded, is_stacked
from evalsheet.report.theme import palette
from evalsheet.wording.direction import MARK, in_reading_order

SITE = "University Hospitals of the Northern Region, {} campus, outpatient department"


def words_of(svg):
    return re.findall(r">([^<]+)</text>", svg)


@pytest.fixture(scope="module")
def drawn():
    results = binary(
        scored().assign(g=lambda f: f.g + ' xlink: id="<'), groups=["g"], report={"sections": ["subgroups"]}
    )
    return results, draw_sections(results)


def test_a_stacked_chart_names_its_rows_beside_each_panel_and_leaves_the_wide_one_as_it_was(drawn):
    results, (section,) = drawn
    drawing = next(block for block in section.blocks if isinstance(block, Figures)).items[0].svg
    with house_style(fonts_for(""), palette()):
        (stacked,) = for_phone(drawing)
        assert to_svg(drawing.sheet) == drawing
    assert words_of(stacked).count('a xlink: id="&lt;') == len(results.setup.group_metrics)


def test_the_pdf_is_spared_what_only_a_browser_shows(drawn):
    results, sections = drawn
    browser, pdf = (render_html(results, drawn=sections, for_browser=is_so) for is_so in (True, False))
    for mark in ("<svg", "data-label", "max-width: 815px", "--section"):
        assert (mark in browser, mark in pdf) == (True, False)
    assert 'a xlink: id="<' in Page(browser[browser.index("<body>") : browser.index("</svg>")]).pieces
    ids = Page(browser).attributes("id")
    assert len(ids) == len(set(ids))


def test_a_large_grid_is_cut_into_bands_that_keep_every_cell():
    names, cells = [f"c{at}" for at in range(14)], np.arange(1000, 1000 + 14 * 14).reshape(14, 14).astype(str)
    with house_style(fonts_for(""), palette()):
        bands = for_phone(grid(names, names, np.eye(14), cells.tolist(), np.full((14, 14), "C0"), ("Truth", "Guess")))
    assert [[word for word in words_of(band) if word.isdigit()] for band in bands] == [
        cells[:, :7].ravel().tolist(),
        cells[:, 7:].ravel().tolist(),
    ]


@pytest.mark.parametrize(
    ("columns", "rows", "style", "expected"),
    [(2, 3, "", (False, False)), (7, 3, "", (True, False)), (7, 9, "", (True, True)), (7, 9, "gaps", (True, False))],
)
def test_a_wide_table_is_stacked_and_a_long_one_folds_unless_it_is_evidence(columns, rows, style, expected):
    row = Row([Cell("Recall"), *[Cell("71%", "67–74%")] * columns])
    table = Table("", [Cell("Measure"), *[Cell("Model")] * columns], [row] * rows, style=style)
    assert (is_stacked(table), is_folded(table)) == expected


@pytest.mark.parametrize("room", [48, 75, 130])
@pytest.mark.parametrize(
    "names",
    [
        [SITE.format(side) for side in ("East", "West", "Western")],
        [f"{'x' * 60}{first}{'y' * 60}{second}{'z' * 60}" for first in "ab" for second in "ab"],
        ["a" * length for length in (80, 90, 100)],
    ],
)
def test_names_that_differ_are_cut_to_labels_that_differ_and_fit(names, room):
    labels = fitted_apart(names, room)
    assert len(set(labels)) == len(names)
    assert max(map(text_width, labels)) <= room


def test_a_label_keeps_the_word_that_tells_it_apart():
    names = [SITE.format("East"), SITE.format("West"), "Elsewhere"]
    assert [key_label(name, names)[:9] for name in names] == ["Univ…East", "Univ…West", "Elsewhere"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Worse for גיל “55 and over”", "Worse for גיל| “55 and over”"),
        ("In תל אביב 44% are missed", "In תל אביב| 44% are missed"),
        ("Worst is “רמה 5”: 44%", "Worst is “רמה 5|”: 44%"),
        ("Apart from القاهرة, دبي and 3 more", "Apart from القاهرة|, دبي| and 3 more"),
        ("גיל · 55 and over", "|גיל| · 55 and over"),
        ("מודל אשראי, גרסה 2", "מודל אשראי, גרסה 2"),
    ],
)
def test_a_right_to_left_name_is_closed_before_what_follows_it(line, expected):
    assert in_reading_order(line) == in_reading_order(in_reading_order(line)) == expected.replace("|", MARK)
