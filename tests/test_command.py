import builtins
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from charts import without_drawing
from support import BINARY, METRICS, binary, scored

from evalsheet import OutputError, evaluate, load

CARD = "name: Café / test\ntask: binary\npredictions: data/p.csv\ntruth: y\nscore: p\nid: who\nmodel: {version: 2.10}\n"


@pytest.fixture
def card(tmp_path):
    (tmp_path / "in/data").mkdir(parents=True)
    scored(120).assign(who=[f"person-{n}" for n in range(120)]).to_csv(tmp_path / "in/data/p.csv", index=False)
    (tmp_path / "in/card.yaml").write_text(CARD, encoding="utf-8")
    return tmp_path / "in/card.yaml"


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_report_writes_three_files_and_prints_the_verdict(command, card):
    result = command("report", card)
    (folder,) = Path("reports").iterdir()
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    assert result.exit_code == 0
    assert folder.name == f"café-test-2.10-{results['provenance']['fingerprint']}"
    assert names(folder) == ["manifest.json", "report.html", "report.pdf", "results.json"]
    assert result.output.startswith("No checks were set: no decision is made here.")
    assert f"How often it is wrong: {results['summary']['opening']}" in result.output
    assert str(folder / "report.pdf") in result.output
    assert results["estimates"] == evaluate(card).model_dump()["estimates"]


def test_other_predictions_never_replace_a_report(command, card):
    scored(120, seed=1).assign(who=range(120)).to_parquet("other.parquet")
    for arguments in ([], [], ["other.parquet"]):
        assert command("report", card, *arguments, "--format", "json").exit_code == 0
    assert len(names("reports")) == 2


def test_several_files_are_parts_of_one_table_and_one_file_is_as_if_the_card_named_it(command, card):
    whole = card.parent / "data/p.csv"
    header, *rows = whole.read_text().splitlines(keepends=True)
    for name, part in (("a.csv", rows[:100]), ("b.csv", rows[100:])):
        Path(name).write_text("".join([header, *part]))
    for out, files in (("parts", ["a.csv", "b.csv"]), ("one", [whole])):
        assert command("report", card, *files, "--out", out, "--format", "json").exit_code == 0
    named = evaluate(card)
    assert (load("parts").estimates, load("one").provenance.inputs) == (named.estimates, named.provenance.inputs)
    first = ["verify", "parts", "--inputs", card, "--predictions", "a.csv"]
    assert (command(*first).exit_code, command(*first, "--predictions", "b.csv").exit_code) == (1, 0)
    assert command("verify", "one", "--inputs", card, "--predictions", whole).exit_code == 0


def test_the_outputs_hold_hashes_but_no_path_or_id(command, card, tmp_path):
    command("report", card, card.parent / "data/p.csv", "--out", "out", "--format", "html,json")
    for path in (Path("out/report.html"), Path("out/results.json")):
        text = path.read_text(encoding="utf-8")
        assert hashlib.sha256((card.parent / "data/p.csv").read_bytes()).hexdigest() in text
        assert not any(secret in text for secret in (tmp_path.name, "data/p.csv", "person-"))


@pytest.mark.parametrize(
    ("extra", "arguments", "words"),
    [("weight: [w]", [], "line 8"), ("weight: '[bold]'", [], "[bold]"), ("", ["--format", "htm"], "'html'")],
)
def test_bad_input_exits_2_and_writes_nothing(command, card, extra, arguments, words):
    card.write_text(CARD + extra, encoding="utf-8")
    result = command("report", card, "--out", "out", *arguments)
    assert (result.exit_code, result.stdout, Path("out").exists()) == (2, "", False)
    assert words in result.stderr


def test_a_folder_that_cannot_be_made_exits_1(command, card):
    result = command("report", card, "--out", card / "out", "--format", "json")
    assert result.exit_code == 1
    assert "Cannot write to" in result.stderr


def test_a_failed_write_leaves_the_earlier_report_whole(tmp_path, monkeypatch):
    binary(scored()).write(tmp_path, "json")
    before = (tmp_path / "results.json").read_bytes()

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OutputError, match="No space left"):
        binary(scored(seed=1)).write(tmp_path, "json")
    assert (names(tmp_path), (tmp_path / "results.json").read_bytes()) == (["manifest.json", "results.json"], before)


@pytest.mark.parametrize(
    ("system", "release", "line"),
    [
        ("linux", {"ID": "ubuntu", "ID_LIKE": "debian"}, "apt"),
        ("linux", {"ID": "fedora"}, "dnf"),
        ("darwin", {}, "brew"),
    ],
)
def test_without_pango_the_other_files_are_written_and_the_exit_is_1(command, card, monkeypatch, system, release, line):
    monkeypatch.setattr("evalsheet.report.pdf.sys", SimpleNamespace(platform=system))
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: release)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    real_import = builtins.__import__

    def without_pango(name, *arguments, **keywords):
        if name == "weasyprint":
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real_import(name, *arguments, **keywords)

    monkeypatch.setattr(builtins, "__import__", without_pango)
    with without_drawing():
        result = command("report", card, "--out", "out")
    assert (result.exit_code, names("out")) == (1, ["manifest.json", "report.html", "results.json"])
    assert [name for name in ("apt", "dnf", "brew") if f"{name} install" in result.stderr] == [line]
    assert ("DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib:" in result.stderr) == (system == "darwin")


def test_starting_up_loads_no_heavy_library():
    code = "import sys, evalsheet.cli; print(*{'numpy', 'pyarrow', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_metrics_lists_every_key(command):
    assert {line.split()[0] for line in command("metrics").output.splitlines() if line.startswith(" ")} == set(METRICS)
    assert "roc_auc" not in command("metrics", "regression").output
    assert command("metrics", "regresion").exit_code == 2


def test_the_python_api_leaves_its_inputs_alone_and_shows_its_results():
    frame, card = scored(), dict(BINARY)
    results = evaluate(card, frame)
    assert (frame.equals(scored()), card) == (True, BINARY)
    assert results.to_frame().query("metric == 'roc_auc' and model == 'model'").value.item() == results.value("roc_auc")
    with without_drawing():
        assert results._repr_html_().startswith("<iframe")
    assert results.summary.verdict in repr(results)


def test_every_command_has_an_example_and_the_shell_can_complete_its_name(command):
    for name in ("init", "report", "render", "verify", "index", "schema", "metrics"):
        assert re.search(rf"  evalsheet {name}\s", command(name, "--help").stdout)
    asked = {"_EVALSHEET_COMPLETE": "complete_bash", "COMP_WORDS": "evalsheet re", "COMP_CWORD": "1"}
    answer = subprocess.run(
        [sys.executable, "-m", "evalsheet"], env=os.environ | asked, capture_output=True, check=False
    )
    assert answer.stdout.split() == [b"report", b"render"]
