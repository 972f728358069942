"""The report in Word, and its charts on their own."""

import io
from xml.etree.ElementTree import fromstring

import docx
import pytest
from PIL import Image
from support import ROOT, binary, scored

from evalsheet import InputError, load
from evalsheet.archive.verify import check_files
from evalsheet.documents.html import draw_sections
from evalsheet.report.blocks import Figures, Table

HOSTILE = "<b>&amp; {0}"
LOOK = {"sections": ["measures", "ranking", "card"], "marking": "Confidential"}


@pytest.fixture(scope="module")
def results():
    prose = "Not for **minors**.\n\n- One\n- See [the policy](https://example.org/p)"
    return binary(scored(), name=HOSTILE, limitations=prose, gates="roc_auc >= 0.99", report=LOOK)


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    results.write(folder := tmp_path_factory.mktemp("out"), "docx,figures")
    return folder


@pytest.fixture(scope="module")
def sections(results):
    return draw_sections(results)


def blocks(sections, kind):
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def test_word_has_each_heading_table_and_figure(folder, sections):
    word = docx.Document(folder / "report.docx")
    headings = [each.text.split("  ")[-1] for each in word.paragraphs if each.style.name == "Heading 1"]
    assert headings[-len(sections) :] == [section.title for section in sections]
    table, (found,) = blocks(sections, Table)[0], [each for each in word.tables if each.cell(0, 0).text == "Measure"]
    assert [row.cells[1].text.split("\n")[0] for row in found.rows[1:]] == [r.cells[:2][-1].text for r in table.rows]
    assert found.rows[0]._tr.xpath(".//w:tblHeader")
    described = [picture._inline.docPr.get("descr") for picture in word.inline_shapes]
    assert described == [figure.alt for block in blocks(sections, Figures) for figure in block.items] != []


def test_words_links_lead_to_a_findings_and_a_gates_own_row(tmp_path):
    load(ROOT / "reports/loan-default").write(tmp_path, "docx")
    body = docx.Document(tmp_path / "report.docx").element
    assert set(body.xpath("//w:hyperlink/@w:anchor")) <= set(body.xpath("//w:bookmarkStart/@w:name"))
    in_rows = set(body.xpath("//w:tbl//w:bookmarkStart/@w:name"))
    assert body.xpath("//w:hyperlink/@w:anchor")[0] in in_rows
    assert in_rows & set(body.xpath("//w:tbl//w:hyperlink/@w:anchor"))


def test_word_keeps_the_users_text_and_marking(folder, results):
    word = docx.Document(folder / "report.docx")
    styled = {each.text: each.style.name for each in word.paragraphs}
    assert (styled[HOSTILE], styled["See the policy (https://example.org/p)"]) == ("Title", "List Bullet")
    assert "minors" in [run.text for each in word.paragraphs for run in each.runs if run.bold]
    assert word.sections[0].header.paragraphs[0].text == "Confidential"
    assert results.provenance.fingerprint in word.sections[0].footer.paragraphs[0].text


def test_each_chart_is_an_svg_and_a_png_of_the_same_size(folder, sections):
    drawings = sorted(folder.glob("figures/*.svg"))
    assert len(drawings) == sum(len(block.items) for block in blocks(sections, Figures))
    for path in drawings:
        points, picture = float(fromstring(path.read_bytes()).get("width")[:-2]), Image.open(path.with_suffix(".png"))
        assert picture.width == pytest.approx(points / 72 * 300, abs=1)
        assert len(picture.getcolors(10**6)) > 10
        assert path.stem in (folder / "figures/captions.txt").read_text("utf-8")


def test_one_figure_comes_by_its_title_or_its_name(results):
    figure = results.figure("ROC curve")
    assert figure.axes[0].get_xlim() == results.figure("roc-curve").axes[0].get_xlim()
    figure.savefig(saved := io.BytesIO(), format="pdf")
    assert saved.getvalue().startswith(b"%PDF")
    with pytest.raises(InputError, match="Did you mean 'roc-curve'"):
        results.figure("rock-curve")


def test_figures_are_verified_and_set_aside_like_any_file_and_other_files_stay(results, tmp_path):
    results.write(tmp_path, "figures")
    (tmp_path / "figures/mine.png").write_bytes(b"Mine.")
    binary(scored(50), report=LOOK).write(tmp_path, "json")
    assert [path.name for path in tmp_path.glob("figures/*")] == ["mine.png"]
    assert check_files(tmp_path)[1] == check_files(tmp_path / "superseded/1")[1] == []
    (tmp_path / "superseded/1/figures/roc-curve.svg").write_text("<svg/>")
    assert check_files(tmp_path / "superseded/1")[1] == ["figures/roc-curve.svg has changed."]
