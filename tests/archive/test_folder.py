import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import binary, scored

from evalsheet import OutputError, load
from evalsheet.archive.verify import check_files
from evalsheet.documents.manifest import sha256

FORMATS = "json,md,hf"
KILLED = """
import os, sys, evalsheet
step, calls = getattr(os, sys.argv[1]), []
def die(*arguments):
    calls.append(1)
    return os._exit(9) if len(calls) == int(sys.argv[2]) else step(*arguments)
setattr(os, sys.argv[1], die)
evalsheet.load("second.json").write("out", "json,md,hf")
"""


@pytest.fixture(scope="module")
def reports():
    return [binary(scored(40, seed), report={"sections": ["measures"]}) for seed in range(4)]


def visible(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*") if path.is_file()}


def kill(tmp_path, results, during, call=2):
    (tmp_path / "second.json").write_bytes(results.to_json())
    command = [sys.executable, "-c", KILLED, during, str(call)]
    assert subprocess.run(command, cwd=tmp_path, check=False).returncode == 9


def test_a_new_folder_appears_whole_or_not_at_all(tmp_path, reports):
    kill(tmp_path, reports[1], "fsync")
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["second.json"]


def test_a_run_killed_half_way_leaves_whole_files_and_a_mix_that_verify_exposes_and_a_rerun_mends(tmp_path, reports):
    reports[0].write(tmp_path / "out", "html,json")
    kill(tmp_path, reports[1], "replace", call=3)
    assert load(tmp_path / "out").provenance == reports[1].provenance
    assert check_files(tmp_path / "out")[1] == ["report.html is missing.", "results.json has changed."]
    assert check_files(tmp_path / "out/superseded/1") == (["report.html", "results.json"], [])
    reports[2].write(tmp_path / "out", f"html,{FORMATS}")
    assert check_files(tmp_path / "out")[1] == []


def test_a_full_disk_leaves_nothing_behind(tmp_path, reports, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OutputError, match="No space left"):
        reports[0].write(tmp_path / "out", FORMATS)
    assert list(tmp_path.iterdir()) == []


def test_threads_that_write_to_one_folder_lose_no_report(tmp_path, reports):
    for attempt in range(10):
        out = tmp_path / str(attempt)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda results, out=out: results.write(out, "json"), reports))
        folders = [out, *out.glob("superseded/*")]
        assert [check_files(folder) for folder in folders] == [(["results.json"], [])] * 4
        assert {load(folder).to_json() for folder in folders} == {results.to_json() for results in reports}


@pytest.mark.parametrize("name", ["README.md", "results.json", "manifest.json", "report.pdf"])
def test_a_file_that_we_did_not_write_is_never_replaced(tmp_path, reports, name):
    (tmp_path / name).write_text("Mine.")
    with pytest.raises(OutputError, match=f"{name} was not written by evalsheet"):
        reports[0].write(tmp_path, FORMATS)
    assert visible(tmp_path) == {name: b"Mine."}


def test_our_own_files_are_replaced_but_not_a_readme_that_someone_has_added_to(tmp_path, reports):
    (tmp_path / "notes.txt").write_text("Mine.")
    for results in reports[:2]:
        results.write(tmp_path, FORMATS)
    assert (check_files(tmp_path)[1], visible(tmp_path)["notes.txt"]) == ([], b"Mine.")
    (tmp_path / "README.md").write_text("Ours, and then mine.")
    with pytest.raises(OutputError, match="edited since"):
        reports[2].write(tmp_path, FORMATS)


def test_other_formats_of_the_same_report_join_it(tmp_path, reports):
    for formats in ("md", "json", "json"):
        reports[0].write(tmp_path, formats)
    assert check_files(tmp_path) == (["results.json", "summary.md"], [])
    assert not (tmp_path / "superseded").exists()


def test_another_report_is_set_aside_whole_and_the_users_files_stay(tmp_path, reports, caplog):
    mine = {"README.md": b"Mine.", "notes.txt": b"Also mine."}
    for name, data in mine.items():
        (tmp_path / name).write_bytes(data)
    reports[0].write(tmp_path, "html,json,md")
    first = visible(tmp_path)
    for results in reports[1:3]:
        results.write(tmp_path, "json")
    assert visible(tmp_path).keys() == {"results.json", "manifest.json", *mine}
    assert visible(tmp_path).items() >= mine.items()
    assert visible(tmp_path / "superseded/1") | mine == first
    for folder, results in zip(("superseded/1", "superseded/2", "."), reports, strict=False):
        assert (load(tmp_path / folder), check_files(tmp_path / folder)[1]) == (results, [])
    assert f"summary.md, which you will now find in {tmp_path / 'superseded/1'}" in caplog.text


def test_changes_to_our_files_are_never_lost(tmp_path, reports):
    reports[0].write(tmp_path, FORMATS)
    for name in ("results.json", "README.md"):
        (tmp_path / name).write_text("Changed.")
    reports[0].write(tmp_path, "json")
    assert visible(tmp_path / "superseded/1") == {"results.json": b"Changed."}
    assert check_files(tmp_path)[1] == ["README.md has changed."]
    reports[1].write(tmp_path, "json")
    assert (visible(tmp_path / "superseded/2")["README.md"], check_files(tmp_path)[1]) == (b"Changed.", [])


def test_a_file_that_a_stored_manifest_calls_left_over_is_set_aside_by_the_next_run(tmp_path, reports):
    reports[0].write(tmp_path, "json")
    (tmp_path / "report.html").write_bytes(b"Old.")
    manifest = json.loads((tmp_path / "manifest.json").read_bytes()) | {"left_over": {"report.html": sha256(b"Old.")}}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert check_files(tmp_path)[1] == ["report.html is left over from another run."]
    reports[0].write(tmp_path, "md")
    assert check_files(tmp_path) == (["results.json", "summary.md"], [])
    assert visible(tmp_path / "superseded/1") == {"report.html": b"Old."}
