"""The pages after page one: what they leave out, where their links lead, and that text agrees with its tables."""

import io
import re

import pytest
from charts import without_drawing
from openpyxl import load_workbook
from support import ROOT, Page, binary, scored

from evalsheet import evaluate, load
from evalsheet.documents.html import draw_sections, in_full, render_html
from evalsheet.documents.workbook import render_workbook
from evalsheet.report.blocks import Callout, Heading, Table, Text, anchors_of
from evalsheet.report.cells import KEPT, RecordCell, mark_notes
from evalsheet.wording.numbers import decimals_in


def written(results):
    with without_drawing():
        return {section.id: section for section in draw_sections(results)}


def tables(section):
    return [block for block in section.blocks if isinstance(block, Table)]


def prose(section):
    notes = (note for table in tables(section) for note in table.notes)
    return " ".join([*(block.text for block in section.blocks if isinstance(block, Text)), *notes])


def table_under(sections, anchor):
    blocks = [block for section in sections.values() for block in section.blocks]
    start = next(place for place, block in enumerate(blocks) if isinstance(block, Heading) and block.id == anchor)
    return next(block for block in blocks[start:] if isinstance(block, Table))


@pytest.fixture(scope="module")
def loans():
    return evaluate(ROOT / "examples/loan-default/card.yaml")


@pytest.fixture(scope="module")
def usual(loans):
    return written(loans)


@pytest.fixture(scope="module")
def stored():
    """The first release's reports, which need no evaluating."""
    names = ("answer-judge", "diabetes-progression", "handwritten-digits", "pump-failure", "ticket-tags")
    return {name: written(load(ROOT / "tests/formats/1" / name)) for name in names}


def test_each_section_that_is_cut_says_where_the_rest_is(loans, usual):
    full = written(in_full(loans))
    assert full.keys() - usual.keys() == {"by-group"}
    for name in ("measures", "thresholds", "gains", "ranking", "calibration", "base-rates", "subgroups", "methods"):
        assert KEPT in prose(usual[name]), name
    assert [table.title for table in tables(usual["gains"])] == ["What flagging each share would do"]


def test_the_workbook_has_what_the_report_leaves_out(loans):
    book = load_workbook(io.BytesIO(render_workbook(loans)), read_only=True)

    def column(sheet, name):
        head, *rows = book[sheet].values
        return [row[head.index(name)] for row in rows]

    assert {"tn", "mce", "brier_reliability"} <= set(column("Overall", "metric"))
    assert {"model+platt", "model+isotonic"} <= set(column("Overall", "model"))
    assert "wilson" in column("Overall", "method")
    assert all(column("Thresholds", "recall low"))
    assert loans.estimate("lift", at={"top": 0.1}).low in map(pytest.approx, column("By top", "lift low"))
    assert loans.estimate("mcc", slice={"region": "West"}).value in map(pytest.approx, column("Slices", "mcc"))
    assert (len(column("Gaps", "value")), len(column("Shortcuts", "columns"))) == (len(loans.gaps), 3)
    assert set(column("Figures", "series")) == {series.name for series in loans.series.values()}


def test_a_card_can_still_name_the_section_that_is_left_out():
    named = written(binary(scored(), groups=["g"], report={"sections": ["by-group"]}))
    assert [table.title for table in tables(named["by-group"])] == ["Every measure, by g"]
    assert "subgroups" in written(binary(scored(), groups=["g"], report={"omit": ["by-group"]}))


def test_a_group_findings_link_lands_on_its_own_figures_under_the_same_names(usual, stored):
    checked = 0
    for sections in (usual, *stored.values()):
        for callout in sections["findings"].blocks if "findings" in sections else ():
            if not (isinstance(callout, Callout) and "elsewhere" in callout.text):
                continue
            # The first release's findings cite no records, so they lead to a heading and not to a row.
            marked = (t for t in tables(sections["subgroups"]) if callout.link in (row.id for row in t.rows))
            table = next(marked, None) or table_under(sections, callout.link)
            (row,) = (row for row in table.rows if row.cells[0].text in callout.text.partition(". ")[0])
            cells = {head.text: cell for head, cell in zip(table.head, row.cells, strict=True)}
            for name, own, rest in re.findall(r"\. ([^.:]+): (\S+) .*?against (\S+)[^.]* elsewhere", callout.text):
                assert (cells[name].text, cells[name].detail.split()[-2]) == (own, rest)
                checked += 1
    assert checked >= 7


def test_every_group_has_its_own_value(loans, usual):
    printed = {
        row.cells[0].text: row.cells[2].text for t in tables(usual["subgroups"])[:2] for row in t.rows if row.cells[1:]
    }
    for region in ("East", "North", "South", "West"):
        assert printed[region] == f"{loans.estimate('recall', slice={'region': region}).value:.0%}"
    assert len(printed) == 9


def test_every_gate_has_a_row_for_page_one_to_link_to(loans, usual):
    (table,) = tables(usual["gates"])
    assert {row.id: row.cells[2].text for row in table.rows} == {
        f"gate-{number}": gate.observed for number, gate in enumerate(loans.gates, 1)
    }
    assert "gate-4" in anchors_of(usual.values())
    with without_drawing():
        page = Page(render_html(loans))
    assert ("#gate-4" in page.attributes("href"), "gate-4" in page.attributes("id")) == (True, True)


def test_every_site_is_shown_against_the_rival(stored):
    rows = [row.cells for row in table_under(stored["pump-failure"], "behind").rows if row.cells[1:]]
    sites = ["Site “Harbour”", "Site “Quarry”", "Site “Reservoir”"]
    assert [cells[0].text for cells in rows] == sites * 2
    assert [cells[-1].text for cells in rows[:3]] == ["Better", "Worse", "Better"]


def test_a_range_that_the_text_speaks_of_is_given(usual):
    assert re.search(r"it is \S+ \([\d,]+–[\d,]+\), a range that allows for the choice", prose(usual["thresholds"]))


def test_a_finding_about_one_group_is_not_said_of_all_the_rows(usual):
    conclusion = usual["calibration"].blocks[0].text
    assert conclusion.startswith("Taken together, these rows do not show that the probabilities are off. They are")


def test_the_judges_measures_are_not_the_models(stored):
    found = {t.head[-1].text: [row.cells[0].text for row in t.rows] for t in tables(stored["answer-judge"]["measures"])}
    assert ("Win rate" in found["Model is"], "Position consistency" in found["Judge is"]) == (True, True)
    assert "Position consistency" not in found["Model is"]


def test_a_column_has_even_decimals(usual, stored):
    every_table = [t for sections in (usual, *stored.values()) for each in sections.values() for t in tables(each)]
    for table in every_table:
        decimals = {}
        for place, cell in (pair for row in table.rows for pair in enumerate(row.cells)):
            if isinstance(cell, RecordCell) and not cell.is_quoted and (found := decimals_in(cell.text)) is not None:
                assert decimals.setdefault((place, cell.record.metric), found) == found, (table.title, cell.text)
    (thresholds,) = tables(usual["thresholds"])
    false_alarm_rates = [row.cells[5].text for row in thresholds.rows]
    assert false_alarm_rates == ["52%", "31%", "21%", "17%", "15%", "8%", "4%", "2%", "1%", "<1%", "<1%"]
    assert [row.cells[-1].text for row in thresholds.rows][2:4] == ["38,600", "38,300"]


def test_the_glossary_has_just_the_measures_that_are_printed(loans, usual):
    def terms(sections):
        return {term for term, _ in sections["glossary"].blocks[0].items}

    assert "Recall" in terms(usual)
    assert "Brier resolution" in terms(written(in_full(loans))) - terms(usual)


def test_a_table_says_when_it_pools_the_folds():
    results = load(ROOT / "tests/formats/1/diabetes-progression")
    pooled, mean = results.estimate("mae"), results.estimate("mae", at={"over": "folds"})
    note = "The folds are pooled here, so a mean over them can differ."
    assert (note in mark_notes(results, [pooled]), note in mark_notes(results, [pooled, mean])) == (True, False)


def test_a_weak_spot_of_a_score_in_points_shows_its_figures_and_states_no_chance():
    section = written(load(ROOT / "reports/credit-scorecard"))["weak-spots"]
    assert "happens in 21 of every 100 applications, against 10 for all those with the same scores" in prose(section)
    assert "expects" not in prose(section)
    assert [[cell.text for cell in row.cells[:2]] for row in tables(section)[0].rows[:2]] == [
        ["Default happens", "21 in 100"],
        ["For all those with the same scores", "10 in 100"],
    ]


def test_the_groups_whose_probabilities_are_off_are_named_and_bands_are_explained_at_their_table():
    section = written(load(ROOT / "reports/credit-monitoring"))["subgroups"]
    assert "off for grade “A”, grade “BBB” and grade “CCC”. They are also off for branch" in section.blocks[0].text
    branches, grades, off = tables(section)
    assert ["bands" in " ".join(table.notes) for table in (branches, grades)] == [False, True]
    assert {row.cells[0].text.split()[-1] for row in off.rows} == {"A", "BBB", "CCC", "Ashby"}


def test_a_suites_gate_counts_the_rows_that_it_judged_and_no_bound_on_rare_faults_is_pooled():
    html = render_html(load(ROOT / "reports/benchmark-suite"))
    assert "On 3,200 of the 3,600 rows" in html
    assert "a fault that strikes" not in html


def test_page_one_says_when_its_chart_pools_the_folds():
    assert "RMSE (points), pooled" in render_html(load(ROOT / "reports/diabetes-progression"))
