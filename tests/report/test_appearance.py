"""An organisation's logo, colour, words, paper, sections and templates."""

import io
import re
from base64 import b64decode
from pathlib import Path

import pytest
from charts import undrawn_html, without_drawing
from PIL import Image, PngImagePlugin
from pypdf import PdfReader
from support import BINARY, Page, binary, pdf_pages, refusal, scored

from evalsheet import load
from evalsheet.documents.html import render_html
from evalsheet.report.theme import BLUE, palette

CARD = "name: Test\ntask: binary\npredictions: p.csv\ntruth: y\nscore: p\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" viewBox="0 0 90 30" {}>{}</svg>'


@pytest.fixture
def run(command):
    def run(keys="", *options):
        scored().to_csv("p.csv")
        Path("card.yaml").write_text(CARD + keys, "utf-8")
        with without_drawing():
            return command("report", "card.yaml", "--out", "out", *options)

    return run


def picture(results):
    return b64decode(results.logo.partition(",")[2])


def test_a_logo_is_stored_small_and_clean_and_is_an_input_like_any_other(run, command):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Author", "somebody")
    Image.new("RGBA", (4000, 1000), "teal").save("logo.png", pnginfo=notes)
    assert run(f"report: {{logo: {Path('logo.png').resolve()}, sections: [measures]}}").exit_code == 0
    results = load("out")
    assert (Image.open(io.BytesIO(picture(results))).size, results.card["report"]["logo"]) == ((560, 140), "logo.png")
    assert b"somebody" not in picture(results)
    (image,) = PdfReader("out/report.pdf").pages[0].images
    assert not image.indirect_reference.get_object()["/Interpolate"].value
    Image.new("RGB", (4, 4)).save("logo.png")
    assert "is not the logo file" in command("verify", "out", "--inputs", "card.yaml").output
    assert results.logo in render_html(load("out"))


def test_an_svg_logo_keeps_only_its_drawing(run):
    inside = '<!-- somebody --><e:view/><script>somebody</script><rect width="90" height="30" fill="url(#a)"/>'
    Path("logo.svg").write_text(SVG.format('e:file="/home/somebody"', inside))
    assert run("report: {logo: logo.svg, sections: [measures]}").exit_code == 0
    assert re.findall(rb"rect|somebody|editor", picture(load("out"))) == [b"rect"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("logo.svg", SVG.format("", '<image href="data:,"/>'), "holds a bitmap"),
        ("logo.svg", SVG.format("", '<use href="other.svg#a"/>'), "refers to another file"),
        ("logo.svg", SVG.format("", "<style>a { fill: url(other.svg) }</style>"), "refers to another file"),
        ("logo.svg", "<svg", "not a whole SVG"),
        ("logo.png", "a password", "not a whole PNG"),
    ],
)
def test_an_unusable_logo_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    assert cause in refusal(BINARY | {"report": {"logo": tmp_path / name}}, scored())


def test_the_accent_colours_the_page_and_the_charts():
    html = render_html(binary(scored(), report={"accent": "00695C", "sections": ["ranking"]}))
    assert ("#00695c" in html, "%2300695c" in html, BLUE[1:] in html) == (True, True, False)


def test_a_pale_accent_is_darkened_and_one_like_an_alert_stays_out_of_the_charts():
    assert palette("#66ccff").accent == palette("#66ccff").model != "#66ccff"
    assert palette("#c8102e")[:2] == ("#c8102e", BLUE)
    assert palette("#333333")[:2] == ("#333333", BLUE)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("report:\n  accent: #00695c\n", "line 7: the accent is blank"),
        ("report: {accent: teal}", "'teal' is not a colour"),
        ("report: {omit: calibraton}", "Did you mean 'calibration'"),
        ("report: {omit: card, sections: measures}", "Keep one of them"),
        ("report: {paper: A3}", "'a4' or 'letter'"),
    ],
)
def test_a_slip_is_named(run, keys, words):
    result = run(keys)
    assert (result.exit_code, words in result.output) == (2, True)


def test_the_marking_and_footer_are_text_on_every_page_and_in_the_other_formats(run):
    marking, footer = 'Secret "} <b>', "Risk & Co \\A"
    run(
        f"report: {{marking: '{marking}', footer: '{footer}', paper: Letter, sections: [measures, thresholds]}}",
        "--format",
        "html,pdf,brief,md,hf",
    )
    for page in (*PdfReader("out/report.pdf").pages, *PdfReader("out/brief.pdf").pages):
        assert [page.extract_text().count(words) for words in (marking, footer)] == [1, 1]
        assert (page.mediabox.width, page.mediabox.height) == (612, 792)
    assert Page(Path("out/report.html").read_text("utf-8")).text.count(marking) == 2
    assert all("**Secret" in Path("out", name).read_text("utf-8") for name in ("summary.md", "README.md"))


def test_sections_can_be_chosen_or_left_out_and_the_report_says_so():
    frame = scored(2000).assign(p=lambda f: f.p**0.3)
    chosen = undrawn_html(binary(frame, report={"sections": ["glossary", "judge", "measures"]}))
    assert re.findall(r'<section id="([\w-]+)"', chosen) == ["glossary", "measures"]
    assert "may leave others out" in "".join(pdf_pages(chosen))
    rest = Page(undrawn_html(binary(frame, report={"omit": "calibration"})))
    assert "leaves out these sections: calibration" in rest.text
    assert "cannot be taken at face value" in rest.text
    assert {link[1:] for link in rest.attributes("href")} <= set(rest.attributes("id")) - {"calibration"}


def test_single_templates_can_be_replaced_or_wrapped(run, command):
    Path("house/blocks").mkdir(parents=True)
    Path("house/extra.css").write_text("h1 { text-transform: uppercase; }", "utf-8-sig")
    Path("house/blocks/table.html.j2").write_text('{% include "default/blocks/table.html.j2" %}<p>Source: us</p>')
    assert (
        run("report: {sections: [measures, thresholds, protocol, calibration]}", "--templates", "house").exit_code == 0
    )
    html = Path("out/report.html").read_text("utf-8")
    assert html.count("Source: us") == html.count("<table>") > 3
    assert "TEST" in PdfReader("out/report.pdf").pages[0].extract_text()
    with without_drawing():
        command("render", "out", "--out", "plain", "--format", "html")
    assert "Source: us" not in Path("plain/report.html").read_text("utf-8")


def test_a_users_template_can_read_the_card_as_it_is_stored(tmp_path):
    (tmp_path / "footer.html.j2").write_text(
        "{{ results.card['model']['owner'] }}, {{ look['paper'] }}, {{ look.paper }}"
    )
    assert "Risk, a4, a4" in render_html(binary(scored(9), model={"owner": "Risk"}), brief=True, templates=tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("extras.css", "", "Did you mean 'extra.css'"),
        ("notes.txt", "", "no template in this folder"),
        ("footer.html.j2", "\n{% if %}", "footer.html.j2, line 2"),
        ("footer.html.j2", "\n\n{{ nothing }}", "footer.html.j2, line 3: 'nothing' is undefined"),
        ("front.html.j2", '<img src="file:///logo.png">', "file:///logo.png"),
    ],
)
def test_a_faulty_template_is_named_and_nothing_is_written(run, name, content, words):
    Path("house").mkdir()
    Path("house", name).write_text(content)
    result = run("report: {sections: [measures]}", "--templates", "house")
    assert (result.exit_code, words in result.output, Path("out").exists()) == (2, True, False)
