"""The examples and the stored reports, evaluated and typeset in full."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from pages import assert_page_one_is_whole, squeezed
from support import EXAMPLES, ROOT, Page, pdf_pages, scored

from evalsheet import evaluate, load
from evalsheet.archive.verify import check_files
from evalsheet.documents.formats import FILE_NAMES, attachments
from evalsheet.documents.html import render_html

CARD = "{name: L, task: binary, predictions: p.csv, truth: y, score: p, id: row, groups: g, compare: old}"


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_examples_pdf_is_short_has_page_one_whole_and_holds_every_table_value(name):
    html = render_html(evaluate(ROOT / "examples" / name / "card.yaml"))
    pages = pdf_pages(html)
    assert len(html.encode()) < 750_000
    assert len(pages) <= (10 if name == "loan-default" else 14)
    assert_page_one_is_whole(html, pages)
    cells = re.findall(r"<t[dh][ >].*?</t[dh]>", html[html.index("<body>") :])
    values = Counter(squeezed(piece) for cell in cells for piece in Page("<body>" + cell).pieces if piece.strip())
    printed = squeezed("".join(pages))
    assert len(values) > 20
    assert [value for value, times in values.items() if printed.count(value) < times] == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_attached_card_runs_as_it_is_to_the_same_fingerprint(name, tmp_path):
    folder = shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    results = evaluate(folder / "card.yaml")
    (folder / "card.yaml").write_bytes(attachments(results)["card.yaml"])
    assert evaluate(folder / "card.yaml").provenance.fingerprint == results.provenance.fingerprint


@pytest.mark.parametrize("kept", sorted((ROOT / "tests/formats/1").iterdir()), ids=lambda path: path.name)
def test_a_version_1_report_is_rebuilt_in_every_format_and_verifies(kept, tmp_path):
    assert check_files(kept)[1] == []
    load(kept / "report.pdf").write(tmp_path, FILE_NAMES)
    assert check_files(tmp_path) == (sorted(FILE_NAMES.values()), [])
    assert load(tmp_path / "report.pdf") == load(kept)


def test_the_same_inputs_and_date_give_the_same_bytes_in_every_format(tmp_path):
    def written(name, **variables):
        (folder := tmp_path / name).mkdir()
        scored(200).assign(row=range(200)).to_csv(folder / "p.csv", index=False)
        (folder / "card.yaml").write_text(CARD)
        arguments = ["report", folder / "card.yaml", "--out", "out", "--format", ",".join(FILE_NAMES)]
        environment = os.environ | {"SOURCE_DATE_EPOCH": "1700000000"} | variables
        subprocess.run([sys.executable, "-m", "evalsheet", *arguments], cwd=folder, env=environment, check=True)
        return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}

    first = written("first", PYTHONHASHSEED="1")
    assert first.keys() == {*FILE_NAMES.values(), "manifest.json"}
    assert written("second", PYTHONHASHSEED="2", TZ="Asia/Tokyo") == first
