import io
import json
import shutil
from pathlib import Path

import jsonschema
import pytest
from pypdf import PdfReader, PdfWriter
from ruamel.yaml import YAML
from support import EXAMPLES, ROOT, scored

from evalsheet import InputError, evaluate, load
from evalsheet.documents.formats import FILE_NAMES, attachments
from evalsheet.documents.manifest import sha256
from evalsheet.results import FORMAT_VERSION
from evalsheet.schemas import card_schema, results_schema
from evalsheet.tasks import stored as storage
from evalsheet.tasks.loading import load_card

EVERY_FORMAT = ",".join(FILE_NAMES)
CARD = (
    "name: Loans\ntask: binary\npredictions: p.csv\ntruth: y\nscore: p\nid: row\ncompare: "
    "{old: {file: old.csv, column: old}}\nreport: {sections: [measures, comparison, provenance]}\n"
)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("made"), scored(200).assign(row=range(200))
    frame.to_csv(folder / "p.csv", index=False)
    frame[["row", "old"]].to_csv(folder / "old.csv", index=False)
    (folder / "card.yaml").write_text(CARD)
    evaluate(folder / "card.yaml").write(folder / "out", EVERY_FORMAT)
    return folder


@pytest.fixture
def copy(made, tmp_path):
    return shutil.copytree(made, tmp_path, dirs_exist_ok=True)


def test_render_rebuilds_the_same_bytes_from_the_results_alone(made, command):
    shutil.copy(made / "out/results.json", "alone.json")
    assert command("render", "alone.json", "--out", "again", "--format", EVERY_FORMAT).exit_code == 0
    assert len(contents("again")) == 9
    assert contents("again") == contents(made / "out")


def test_the_pdf_is_tagged_pdf_a_with_the_whole_record_and_a_fingerprint_on_every_page(made):
    pdf, results = PdfReader(made / "out/report.pdf"), load(made / "out")
    metadata = pdf.root_object["/Metadata"].get_data().decode()
    assert ('part="3"' in metadata, 'conformance="A"' in metadata, "/StructTreeRoot" in pdf.root_object) == (True,) * 3
    assert pdf.attachments["results.json"] == [(made / "out/results.json").read_bytes()]
    assert YAML().load(pdf.attachments["card.yaml"][0])["score"] == "p"
    assert all(results.provenance.fingerprint in page.extract_text() for page in pdf.pages)
    assert load(made / "out/report.pdf") == results


@pytest.fixture(scope="module")
def validators():
    return [jsonschema.Draft202012Validator(schema) for schema in (card_schema(), results_schema())]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_attached_card_is_a_card_with_the_same_meaning_and_both_fit_their_schemas(name, tmp_path, validators):
    stored, attached = load(ROOT / "reports" / name), tmp_path / "card.yaml"
    attached.write_bytes(attachments(stored)["card.yaml"])
    assert load_card(attached)[0].model_dump() == stored.settings.model_dump()
    for path in (ROOT / "examples" / name / "card.yaml", attached):
        validators[0].validate(json.loads(json.dumps(YAML(typ="safe").load(path))))
    brief = stored.model_copy(update={"estimates": stored.estimates[:30], "differences": stored.differences[:30]})
    validators[1].validate(json.loads(brief.to_json()))


def test_the_schemas_are_well_formed(validators):
    for validator in validators:
        validator.check_schema(validator.schema)


@pytest.mark.parametrize(
    "change", [{"treshold": 0.3}, {"task": "binry"}, {"threshold": {"costs": 3}}, {"score_type": "odds"}]
)
def test_the_card_schema_lets_an_editor_see_a_mistake(change, validators):
    card = YAML(typ="safe").load(CARD)
    validators[0].validate(card)
    with pytest.raises(jsonschema.ValidationError):
        validators[0].validate(card | change)


@pytest.mark.parametrize("name", ["card", "results"])
def test_the_published_schemas_have_todays_keys(command, name):
    def keys(schema):
        return {
            title: sorted(part.get("anyOf", [part])[0].get("properties", [])) for title, part in schema["$defs"].items()
        }

    published = json.loads((ROOT / f"schemas/{name}.schema.json").read_text("utf-8"))
    assert keys(json.loads(command("schema", name).stdout)) == keys(published)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text.replace(f'"format_version": {FORMAT_VERSION}', '"format_version": 99'), "Upgrade evalsheet"),
        (lambda text: text[:500], "not a whole results.json"),
        (lambda text: text.replace('"estimates"', '"guesses"'), "estimates is missing or wrong"),
        (lambda text: text.replace('"headline": "roc_auc"', '"headline": "luck"'), "do not fit together"),
    ],
)
def test_results_that_are_newer_or_broken_are_refused(made, command, change, words):
    Path("results.json").write_text(change((made / "out/results.json").read_text("utf-8")), "utf-8")
    result = command("render", "results.json", "--out", "again", "--format", "html")
    assert (result.exit_code, Path("again").exists()) == (2, False)
    assert words in result.stderr


@pytest.mark.parametrize("name", [*FILE_NAMES.values(), "manifest.json"])
def test_verify_names_any_file_that_changed_or_is_missing(copy, command, name):
    Path("out/notes.txt").write_text("Someone else's.")
    assert command("verify", "out").exit_code == 0
    path = Path("out", name)
    for damage in (lambda: path.write_bytes(path.read_bytes() + b"0"), path.unlink):
        damage()
        result = command("verify", "out")
        assert (result.exit_code, result.stderr.split()[0], result.stderr.count("\n")) == (1, name, 1)


def forge(folder, old, new, name="results.json"):
    """Edit a file, and mend the manifest to match."""
    file, manifest = folder / name, folder / "manifest.json"
    before = file.read_bytes()
    file.write_bytes(before.replace(old, new))
    manifest.write_text(manifest.read_text().replace(sha256(before), sha256(file.read_bytes())))


def test_a_mended_manifest_is_caught_by_the_pdf_or_else_by_recomputing(copy, command):
    assert command("verify", "out", "--inputs", "card.yaml").exit_code == 0
    assert command("report", "card.yaml", "--out", "bare", "--format", "json").exit_code == 0
    for folder in ("out", "bare"):
        forge(copy / folder, repr(load(folder).value("roc_auc")).encode(), b"0.99")
    assert "differs from the copy attached" in command("verify", "out").stderr
    assert command("verify", "bare").exit_code == 0
    result = command("verify", "bare", "--inputs", "card.yaml")
    assert result.exit_code == 1
    assert "(roc_auc model) value is 0.99 in the report" in result.stderr


@pytest.mark.parametrize("name", ["p.csv", "old.csv", "card.yaml"])
def test_verify_names_an_input_that_changed(copy, command, name):
    Path(name).write_text(Path(name).read_text() + "\n")
    result = command("verify", "out/report.pdf", "--inputs", "card.yaml")
    assert (result.exit_code, result.stderr.split()[0]) == (1, name)


def test_a_lone_pdf_is_checked_by_its_attachments(made, command):
    pdf = PdfReader(made / "out/report.pdf")
    assert command("verify", made / "out/report.pdf").exit_code == 0
    forged = PdfWriter()
    forged.add_page(pdf.pages[0])
    for name, (data,) in pdf.attachments.items():
        forged.add_attachment(name, data.replace(b"Loans", b"Leans") if name == "card.yaml" else data)
    forged.write(file := io.BytesIO())
    for data, words in (
        (file.getvalue(), "card.yaml, attached to a.pdf, has changed"),
        (file.getvalue()[:999], "no attachments"),
    ):
        Path("a.pdf").write_bytes(data)
        result = command("verify", "a.pdf")
        assert (result.exit_code, words in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("report.html", b"Loans", b"Leans", "report.html is not what these results give"),
        ("report.html", b"%3Cpath ", b"%3Cpath opacity='0' ", "report.html has a chart that is not"),
        ("summary.md", b"Loans", b"Leans", "summary.md is not what these results give"),
        ("results.json", b'[],\n  "rows"', b'[{"name": "Risk", "role": null, "date": null}], "rows"', "approvals"),
        ("results.json", b'"label": "Recall"', b'"label": "Precision"', "measures recall label"),
    ],
)  # fmt: skip
def test_recomputing_checks_the_documents_and_the_whole_record(copy, command, name, old, new, words):
    assert command("render", "out", "--out", "text", "--format", "html,json,md").exit_code == 0
    forge(copy / "text", old, new, name)
    result = command("verify", "text", "--inputs", "card.yaml")
    assert (result.exit_code, words in result.stderr) == (1, True), result.output


def test_recomputing_checks_a_lone_pdfs_pages_and_says_what_it_left(copy, command):
    said = command("verify", "out/report.pdf", "--inputs", "card.yaml").stdout
    assert "to the byte: report.pdf.\nNot checked: the date of the report." in said
    forged = PdfWriter(clone_from="out/report.pdf")
    forged.write("resaved.pdf")
    assert (
        "the drawing of report.pdf, though its words"
        in command("verify", "resaved.pdf", "--inputs", "card.yaml").stdout
    )
    forged.remove_page(1)
    forged.write("cut.pdf")
    assert "is not what these results give" in command("verify", "cut.pdf", "--inputs", "card.yaml").stderr


def test_an_attachment_may_be_larger_than_pypdf_usually_allows(monkeypatch):
    pdf, saved = PdfWriter(), io.BytesIO()
    pdf.add_attachment("results.json", b" " * 76_000_000)
    pdf.write(saved)
    assert len(storage.attached(saved.getvalue())["results.json"]) == 76_000_000
    monkeypatch.setattr(storage, "MOST_ATTACHED", 1000)
    with pytest.raises(InputError, match="past a limit"):
        storage.attached(saved.getvalue())
