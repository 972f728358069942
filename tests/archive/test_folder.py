import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import binary, scored

from evalsheet import OutputError, load
from evalsheet.archive.verify import check_files

FORMATS = "json,md,hf"
KILLED = """
import os, sys, evalsheet
step, calls = getattr(os, sys.argv[1]), []
def die(*arguments):
    calls.append(1)
    return os._exit(9) if len(calls) == 2 else step(*arguments)
setattr(os, sys.argv[1], die)
evalsheet.load("second.json").write("out", "json,md,hf")
"""


@pytest.fixture(scope="module")
def reports():
    return [binary(scored(40, seed)) for seed in range(4)]


def visible(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if not path.name.startswith(".")}


def kill(tmp_path, results, during):
    (tmp_path / "second.json").write_bytes(results.to_json())
    assert subprocess.run([sys.executable, "-c", KILLED, during], cwd=tmp_path, check=False).returncode == 9


def test_a_new_folder_appears_whole_or_not_at_all(tmp_path, reports):
    kill(tmp_path, reports[1], "fsync")
    assert list(visible(tmp_path)) == ["second.json"]


def test_a_run_killed_half_way_leaves_whole_files_and_a_mix_that_verify_exposes_and_a_rerun_mends(tmp_path, reports):
    reports[0].write(tmp_path / "out", "html,json")
    kill(tmp_path, reports[1], "replace")
    assert load(tmp_path / "out").provenance == reports[1].provenance
    assert check_files(tmp_path / "out")[1] == ["results.json has changed."]
    reports[2].write(tmp_path / "out", f"html,{FORMATS}")
    assert check_files(tmp_path / "out")[1] == []


def test_a_full_disk_leaves_nothing_behind(tmp_path, reports, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OutputError, match="No space left"):
        reports[0].write(tmp_path / "out", FORMATS)
    assert list(tmp_path.iterdir()) == []


def test_runs_at_once_leave_only_whole_files(tmp_path, reports):
    whole = set()
    for number, results in enumerate(reports):
        results.write(tmp_path / str(number), "json")
        whole |= set(visible(tmp_path / str(number)).values())
    for attempt in range(10):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda results, out=tmp_path / f"out{attempt}": results.write(out, "json"), reports))
        assert sorted(path.name for path in (tmp_path / f"out{attempt}").iterdir()) == ["manifest.json", "results.json"]
        assert set(visible(tmp_path / f"out{attempt}").values()) <= whole


@pytest.mark.parametrize("name", ["README.md", "results.json", "manifest.json"])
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


def test_other_formats_of_the_same_report_join_it_and_those_of_another_are_exposed(tmp_path, reports):
    reports[0].write(tmp_path, "md")
    reports[0].write(tmp_path, "json")
    assert check_files(tmp_path) == (["results.json", "summary.md"], [])
    reports[1].write(tmp_path, "json")
    assert check_files(tmp_path)[1] == ["summary.md is left over from another run."]
