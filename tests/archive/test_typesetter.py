"""The second process changes how long a run takes, and nothing else."""

import subprocess
import sys

import pytest
from support import binary, scored

from evalsheet.archive import typesetter
from evalsheet.archive.documents import render_files

FORMATS = ["html", "pdf", "json"]


@pytest.fixture(scope="module")
def results():
    return binary(scored(), name="A private letter: \U0010fffd")


@pytest.fixture
def children(monkeypatch):
    """As in a new command on two cores. Gives the processes that are started."""
    started, start = [], subprocess.Popen

    def watched(command, **keys):
        process = start(command, **keys)
        started.extend([process] * (typesetter.__name__ in command))
        return process

    monkeypatch.delitem(sys.modules, "evalsheet.report.html", raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", watched)
    return started


def test_it_gives_the_same_bytes_and_warnings_whatever_lies_in_the_folder(
    results, children, caplog, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "jinja2.py").write_text("raise SystemExit(9)")
    with typesetter.second_core(FORMATS) as render:
        files = render(results, FORMATS, None)
    assert ([child.returncode for child in children], caplog.text.count("U+10FFFD")) == ([0], 1)
    assert files == render_files(results, FORMATS)


def test_if_it_dies_the_first_process_does_the_work(results, children):
    with typesetter.second_core(["html"]) as render:
        children[0].kill()
        assert render(results, ["html"], None) == render_files(results, ["html"])


def test_it_ends_with_a_run_that_fails_and_never_starts_for_json(children):
    with pytest.raises(KeyError), typesetter.second_core(["html"]):
        raise KeyError
    with typesetter.second_core(["json"]):
        assert [child.returncode is not None for child in children] == [True]
