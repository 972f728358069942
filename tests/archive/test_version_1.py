"""The ten reports of the first release. They are never written again: a later format migrates them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from charts import without_drawing
from support import ROOT, Page, scored

from evalsheet import Results, evaluate, load
from evalsheet.archive.verify import check_files
from evalsheet.documents.formats import FILE_NAMES, render_files
from evalsheet.documents.html import in_full
from evalsheet.documents.manifest import sha256
from evalsheet.results import FORMAT_VERSION
from evalsheet.tasks import find_task

KEPT = ROOT / "tests/formats/1"
MANIFESTS = {
    "answer-judge": "9432ed553f9385092ed84d295d25f8c9c1fa767609e9a40fa9b050f56ee3b348",
    "code-benchmark": "f49119b93d3793a77bbf6ee262c4704d37f174bbf0ac28c65f95f2d79c42b10f",
    "diabetes-progression": "b8395fbd21e6f5e483964d9018b26f33d15f4558a3b35e169b6de5485abfa4cc",
    "handwritten-digits": "f184d822cd08b8a688e8b91911f3be0b4635e2471151253ccd4175ae47edd597",
    "language-model": "e835c489af3603e1615602174dedf94a2e30587db7e24e91f0e743f82c6fdf5a",
    "loan-default": "bf304d5ac57ed7e7895d857065c4e6e40f4399b8e16ff12d7a81d6241147ac37",
    "pump-failure": "cbf7775d93231383e20c678b0c6e1cd05906c20cd7d75d76e3a499425f3bcf34",
    "sentiment-tests": "c341a298b45c8b46146b56422ea91047a9fa56f13362c5f372e2571cc66e075b",
    "store-sales": "438898dbd68828f914394382d22b3f37f3b20c7ff3b2a95357ce613f57abbcd8",
    "ticket-tags": "9db005e4a6dc6710ebcb6a7b6a0b6bbb1ef6ab41fe223a76a47d33a66e607544",
}
each_report = pytest.mark.parametrize("name", MANIFESTS)


@each_report
def test_it_is_byte_for_byte_as_released_and_verifies(name):
    """The manifest's hash pins those of the other files."""
    assert sha256((KEPT / name / "manifest.json").read_bytes()) == MANIFESTS[name]
    assert check_files(KEPT / name, open_pdf=False) == (["report.html", "report.pdf", "results.json"], [])


def retitled(title):
    """How its title starts today."""
    title = title.replace("The groups in which the model is most clearly behind", "Each group, against")
    return title.replace("Each group minus the rest", "Each group’s results")


def outline(html):
    return re.findall(r'<section id="([\w-]+)"', html), re.findall(r"(?:Figure|Table) \d+</span> ([^<]+)", html)


@each_report
def test_in_full_it_renders_with_every_section_figure_and_table_that_it_had(name):
    results, released = in_full(load(KEPT / name)), (KEPT / name / "report.html").read_text("utf-8")
    with without_drawing():
        files, failure = render_files(results, ["html", "md", "hf", "xlsx"])
    html = files["report.html"].decode()
    (sections, titles), (old_sections, old_titles) = outline(html), outline(released)
    assert (len(files), failure, sections) == (4, None, old_sections)
    assert [title for title in old_titles if not any(each.startswith(retitled(title)) for each in titles)] == []
    assert results.summary.verdict in Page(html).text
    assert f"{results.summary.opening} " in Page(released).text


def assert_holds(kept, now):
    """Fields may be added, but none lost or changed."""
    if isinstance(kept, dict):
        for key in kept:
            assert_holds(kept[key], now[key])
    elif isinstance(kept, list):
        for pair in zip(kept, now, strict=True):
            assert_holds(*pair)
    else:
        assert kept == now


@each_report
def test_migration_keeps_every_field_and_types_the_card(name):
    kept, results = json.loads((KEPT / name / "results.json").read_bytes()), load(KEPT / name)
    assert_holds(kept | {"format_version": FORMAT_VERSION}, json.loads(results.to_json()))
    assert all(hasattr(results, field) for field in kept)
    assert (type(results.settings), results.card) == (find_task(kept["card"]["task"]).card, kept["card"])
    assert Results.model_validate_json(results.to_json()) == results


def test_written_again_in_part_or_whole_it_keeps_its_fingerprint_and_verifies(command):
    shutil.copytree(KEPT / "sentiment-tests", "old")
    assert command("render", "old/report.pdf", "--out", "new", "--format", ",".join(FILE_NAMES)).exit_code == 0
    assert command("render", "old", "--out", "old", "--format", "json").exit_code == 0
    assert [command("verify", path).exit_code for path in ("old", "old/report.pdf", "new", "new/report.pdf")] == [0] * 4
    assert load("new").provenance.fingerprint == json.loads(Path("old/manifest.json").read_bytes())["fingerprint"]
    assert not Path("old/superseded").exists()


def test_they_are_all_indexed_without_a_fault(command):
    shutil.copytree(KEPT, "archive")
    assert command("index", "archive").exit_code == 0
    page = Page(Path("archive/index.html").read_text("utf-8"))
    assert {link.split("/")[1] for link in page.attributes("href")} == set(MANIFESTS)
    assert "has changed" not in page.text


def test_recomputing_by_later_methods_says_what_still_agrees_and_accuses_nobody(command):
    result = command("verify", KEPT / "code-benchmark", "--inputs", ROOT / "examples/code-benchmark/card.yaml")
    assert result.exit_code == 1
    for words in ("is 'fisher' in the report", "21 of the 21 estimates have the same value", "format version 1"):
        assert words in result.stderr


def test_recomputing_passes_where_later_methods_give_the_same_numbers(command):
    scored(60).to_csv("p.csv")
    Path("card.yaml").write_text("name: T\ntask: binary\npredictions: p.csv\ntruth: y\nscore: p\n")
    values = json.loads(evaluate("card.yaml").to_json())
    earlier = values | {"format_version": 1, "estimates": values["estimates"][1:], "findings": []}
    Results.model_validate(earlier).write("out", "json")
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 0
    Results.model_validate(earlier | {"format_version": FORMAT_VERSION}).write("out", "json")
    assert "and not in the report" in command("verify", "out", "--inputs", "card.yaml").stderr


def test_the_python_names_of_the_first_release_still_work(tmp_path):
    results = load(KEPT / "pump-failure/report.pdf")
    group = results.gaps[0].slice
    assert results.estimate("recall", model="model", slice=group, at={}).n == results.gaps[0].n
    assert results.estimate("luck") is None
    assert results.value("roc_auc", model="baseline", at=None) == 0.5
    difference = results.difference("roc_auc", model="model", against="version 1", slice={}, at={})
    assert difference.value == pytest.approx(results.value("roc_auc") - results.value("roc_auc", model="version 1"))
    assert results.series_of("ranking_curves", "version 1") == results.series["ranking_curves/version 1"]
    assert results.check(results.checks[1].key) == results.checks[1]
    assert results.blocked == any(gate.status != "pass" and gate.severity == "block" for gate in results.gates)
    assert results.to_frame().metric.tolist() == [estimate.metric for estimate in results.estimates]
    assert results.write(dir=tmp_path, formats=["json"], templates=None) == [tmp_path / "results.json"]
