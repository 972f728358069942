import gc
import io
import logging
import tempfile

import numpy as np
import pytest
from pypdf import PdfReader
from support import binary, pdf_pages, scored

from evalsheet.documents.formats import render_files
from evalsheet.report.fonts import fonts_for

UNASSIGNED = "\U0003fffd"


def named(*names):
    return binary(scored().assign(g=np.resize(names, 300)), groups=["g"], report={"sections": ["subgroups"]})


@pytest.mark.parametrize("name", ["القاهرة", "東京"])
def test_another_script_is_drawn_by_an_installed_font(name, tmp_path, caplog):
    if fonts_for(name).missing:
        pytest.skip("No installed font has this script.")
    html, pdf = named(name, "Paris").write(tmp_path, "html,pdf")
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING and "font" in record.message]
    assert "LastResort" not in html.read_text("utf-8")
    assert "□" not in "".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_a_missing_font_is_reported_once_and_loses_nothing(tmp_path, caplog):
    results = named(f"a{UNASSIGNED}", "Paris")
    html, pdf = results.write(tmp_path, "html,pdf")
    assert [record.message.count("U+3FFFD") for record in caplog.records if "evalsheet" in record.name] == [1]
    assert ".notdef" not in caplog.text
    assert UNASSIGNED in html.read_text("utf-8")
    assert UNASSIGNED.encode() in PdfReader(io.BytesIO(pdf.read_bytes())).attachments["results.json"][0]


def test_a_pdf_leaves_no_copy_of_its_fonts_behind_though_garbage_is_never_collected(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    gc.disable()
    try:
        render_files(binary(scored(9)), ["brief"])
        assert list(tmp_path.iterdir()) == []
    finally:
        gc.enable()


def test_an_endless_word_is_set_whole_and_within_the_page():
    word = "abcdefghij" * 300
    lines = "\n".join(pdf_pages(f"<p>{word}</p>")).replace("\u200b", "").split()
    assert "".join(lines) == word
    assert max(map(len, lines)) < 200
