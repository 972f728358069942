"""The second process changes how long a run takes, and nothing else."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from evalsheet import load
from evalsheet.archive.verify import check_files
from evalsheet.documents.formats import render_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It needs signals, and every start method.")
# Linux forks, or from Python 3.14 uses a fork server. macOS and Windows spawn.
every_start_method = pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
REPORT = "report card.yaml --out out"
AT_START = """
import multiprocessing, os, signal, sys, time
os.cpu_count = lambda: 2
multiprocessing.set_start_method({method!r})
def watch(event, arguments):
    if event == "open" and "weasyprint-" in str(arguments[0]) and "scratch" in str(arguments[0]):
        {while_typesetting}
sys.addaudithook(watch)
"""
STALL = "print('typesetting', flush=True); time.sleep(600)"


@pytest.fixture
def start(real_command, tmp_path):
    """Starts a report on two cores. Its pipes stay open for as long as any of its processes lives."""
    # A fork server's socket goes there too, and its path may not be as long as `tmp_path` can be.
    scratch = tempfile.TemporaryDirectory(prefix="scratch")
    (tmp_path / "scratch").symlink_to(scratch.name)

    def started(method, while_typesetting="pass", also=""):
        arguments = real_command(REPORT, AT_START.format(method=method, while_typesetting=while_typesetting) + also)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = os.environ | {"TMPDIR": scratch.name}
        return subprocess.Popen(arguments, env=environment, start_new_session=True, **pipes)

    with scratch:
        yield started


def leaked():
    # A fork server's own socket is the standard library's to remove.
    return [path.name for path in Path("scratch").iterdir() if not path.name.startswith("pymp-")]


@every_start_method
def test_it_gives_the_same_bytes_and_warnings_and_leaks_nothing_whatever_prints_or_lies_in_the_folder(start, method):
    card = Path("card.yaml")
    card.write_text(card.read_text().replace("Test", "A private letter \U0010fffd"), "utf-8")
    for library in ("jinja2", "signal"):
        Path(f"{library}.py").write_text("raise SystemExit(9)")
    say_where = "print('second' if multiprocessing.parent_process() else 'first', 'process', flush=True)"
    process = start(method, say_where, also="print('Welcome to the cluster.', flush=True)")
    out, err = process.communicate()
    assert (process.returncode, "second process" in out, "first process" in out, leaked()) == (3, True, False, [])
    assert ["U+10FFFD" in line for line in err.splitlines()] == [True]
    for name, data in render_files(load("out"), ["html", "pdf"]).by_name.items():
        assert Path("out", name).read_bytes() == data


@every_start_method
def test_it_ends_and_cleans_up_when_the_command_is_killed(start, method):
    process = start(method, STALL)
    assert process.stdout.readline() == "typesetting\n"
    assert leaked()
    process.kill()
    process.communicate(timeout=60)
    assert leaked() == []


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
def test_a_signal_to_both_ends_both_cleanly(start, number, code):
    process = start("fork", STALL, also="signal.signal(signal.SIGINT, signal.default_int_handler)")
    assert process.stdout.readline() == "typesetting\n"
    os.killpg(process.pid, number)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, err, leaked()) == (code, "", [])


def test_if_it_dies_the_results_are_kept_and_the_message_says_so(start):
    process = start("fork", "os.kill(os.getpid(), signal.SIGKILL)")
    _, err = process.communicate()
    assert (process.returncode, check_files(Path("out")), leaked()) == (1, (["results.json"], []), [])
    assert "was stopped" in err


def test_bad_input_does_not_wait_for_it(start):
    Path("p.csv").unlink()
    stall_on_import = "sys.addaudithook(lambda event, what: what[:1] == ('matplotlib',) and time.sleep(600))"
    process = start("fork", also=stall_on_import)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err, leaked()) == (2, False, [])


def test_a_host_without_semaphores_works_on_one_core(start):
    process = start("fork", also="sys.modules['multiprocessing.synchronize'] = None")
    process.communicate()
    assert (process.returncode, Path("out/report.pdf").exists(), leaked()) == (3, True, [])
